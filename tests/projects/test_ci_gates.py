"""The GitHub Action and the pre-commit hooks pass their linters, and run the gate."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from frameworks import standins
from support import PROJECT, Executable, real, venv

from .workbench import manifest

TOOLS = Path(sys.executable).parent
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
STEPS = ACTION["runs"]["steps"]
STEP = STEPS[-1]
HOOKS = PROJECT / ".pre-commit-hooks.yaml"


def lint(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr


def documented(marker):
    """The manual's YAML example that has this text."""
    blocks = re.findall(r"```yaml\n(.*?)```", (PROJECT / "docs/ci.md").read_text(), re.S)
    [block] = [block for block in blocks if marker in block]
    return block


@pytest.mark.real
def test_the_linters_accept_the_action_and_the_manuals_workflow(tmp_path):
    tools = real.conda_packages("actionlint=1.7.12", "shellcheck=0.11.0") / "bin"
    schema = ["--builtin-schema", "vendor.github-actions"]
    lint(TOOLS / "check-jsonschema", *schema, PROJECT / "action.yml")
    lint(tools / "shellcheck", "--shell=bash", "-", input="".join(step["run"] for step in STEPS))
    shutil.copy(PROJECT / "action.yml", tmp_path)
    (tmp_path / ".git").mkdir()
    (workflows := tmp_path / ".github/workflows").mkdir(parents=True)
    (workflows / "gate.yml").write_text(re.sub(r"OWNER/cupath@\S+", "./", documented("jobs:")))
    lint(tools / "actionlint", "-shellcheck", tools / "shellcheck", cwd=tmp_path)


def run_action(project, status, program="cupath", **inputs):
    """As a runner does. pipx would build cupath, so a stand-in runs the one under test."""
    machine = project.machine
    pipx = f'#!/bin/sh\nshift 5\nexec {program} "$@"\n'
    machine.add({"/usr/local/bin/pipx": Executable(pipx.encode())})
    for variable, expression in STEP["env"].items():
        machine.env[variable] = inputs.get(re.fullmatch(r"\S+ inputs\.(\S+) }}", expression)[1], "")
    machine.env["GITHUB_ACTION_PATH"] = "/action"
    return machine.run("bash", "-e", "-o", "pipefail", "-c", STEP["run"], status=status).stdout


def test_the_action_fails_unless_every_node_is_ready(project):
    project.machine.add({"/app/a list.txt": "torch", "/app/.venv": venv(*standins.new_torch())})
    for inputs in ({}, {"requirements": "a list.txt\n"}, {"paths": "torch"}):
        run_action(project, 0, nodes="H100@595\r\n\n  RTX 5090@595 \n", **inputs)
        assert "V100@535" in run_action(project, 1, nodes="H100@595\nV100@535", **inputs)
    assert "'nodes' is empty" in run_action(project, 2, nodes=" \n")


def test_the_actions_inputs_stay_text(project):
    assert not any("${{" in step["run"] for step in STEPS)
    text = """--help "$(touch /tmp/a)" `touch /tmp/a`; * \\ '"""
    names = ACTION["inputs"].keys() - {"working-directory"}
    words = run_action(project, 0, "printf '%s\\n'", **dict.fromkeys(names, text)).splitlines()
    options = [f"{name}={text}" for name in ("--node", "--root", "--python", "--ignore", "-r")]
    assert words == ["check", *options, "--", text]
    assert not project.machine.file("/tmp/a").exists()


def test_pre_commit_accepts_the_hooks_and_the_manuals_settings(tmp_path):
    (settings := tmp_path / "config.yaml").write_text(documented("repos:"))
    variables = os.environ | {"PRE_COMMIT_HOME": str(tmp_path)}
    lint(TOOLS / "pre-commit", "validate-manifest", HOOKS, env=variables)
    lint(TOOLS / "pre-commit", "validate-config", settings, env=variables)


def run_hook(project, name, node, status):
    """pre-commit would build cupath, so the hook takes the one under test from the system."""
    [hook] = [each for each in yaml.safe_load(HOOKS.read_text()) if each["id"] == name]
    hook |= {"language": "system", "args": ["--node", node]}
    settings = json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
    project.machine.add({"/app/.pre-commit-config.yaml": settings})
    run = f"VIRTUAL_ENV=/venv {sys.executable} -m pre_commit run --all-files"
    return project.sh(f"git init -q && git add . && {run}", status)


@pytest.mark.parametrize("hook", ["cupath", "cupath-uv"])
def test_a_hook_runs_the_gate(project, hook):
    project.with_uv(manifest("torch"), "uv lock && echo torch > requirements.txt")
    assert "Passed" in run_hook(project, hook, "H100@595", 0)
    assert "Fix:  uv add torch" in run_hook(project, hook, "RTX 5090@575", 1)
