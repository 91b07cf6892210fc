"""In a uv or Poetry project a fix is pasted for real, and must still hold after a sync."""

import re

import pytest

from frameworks import standins
from support import SITE, host, patient, venv

from .workbench import INDEX, manifest

OLD_DRIVER = ["--gpu", "5090", "--driver", "575"]
OLD_GPU = ["--gpu", "GTX 1080", "--driver", "575"]
CU128 = f'[[tool.uv.index]]\nname = "mine"\nurl = "{INDEX}/whl/cu128"\nexplicit = true\n'


def assert_mended(project, hardware, sync="uv sync --locked", use="torch"):
    """The fix must work at once, and again after the sync."""
    fix = project.fix("doctor", *hardware)
    works = f"{project.report('doctor')['python']} -c 'import {use}'"
    project.sh(f"{fix} && {works} && {sync} && {works}")
    report = project.report("doctor", *hardware)
    assert {each["verdict"] for each in report["packages"]} == {"ready"}, fix
    assert [each for each in report["findings"] if each["severity"] != "note"] == [], fix
    return fix


@pytest.mark.parametrize("first", ["uv lock", "uv sync"])
def test_one_table_and_one_pin_make_every_node_ready(project, first):
    machine = project.machine
    machine.add_driver("595.45.04", "hopper")
    machine.add(host.device_nodes())
    project.with_uv(manifest("torch", "numpy"), f"cupath freeze > h100.lock && {first}")
    nodes = "--node V100@535 --node 5090@575 --node h100.lock"
    line = f"uv export | XDG_CONFIG_HOME= cupath check -r - {nodes}"
    output = project.sh(line, status=1)
    assert re.search(r"^torch +fails +ready$", output, re.M), output
    [fix] = re.findall(r"Fix: +(.*)", output)
    assert fix.startswith("uv add torch==2.10.0")
    project.sh(f"{fix} && uv sync --locked && uv run python -c 'import torch'")
    for check in (line, f"cupath doctor {nodes}"):
        assert re.search(r"^torch +ready$", project.sh(check), re.M)


def test_uvs_list_is_the_projects_whichever_environment_is_active(project):
    project.with_uv(manifest("torch"), "uv lock")
    project.machine.env["VIRTUAL_ENV"] = "/venv"
    check = "| cupath check -r - --node 5090@575"
    assert "Fix:  uv add " in project.sh(f"uv export {check}", status=1)
    assert "Fix:  uv pip install --python /venv/" in project.sh(f"echo torch {check}", status=1)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (manifest("trainer"), '"trainer"'),
        (manifest("torch>=2.14", "torchvision>=0.29"), "torchvision==0.26.0+cu128"),
        (manifest("torch>=2.14; os_name == 'posix'", "torch; os_name == 'nt'"), "os_name == 'nt'"),
        (manifest(more='[dependency-groups]\ndev = ["Torch>=2.14"]'), "dependencies = []"),
        (manifest(more='[tool.uv]\ndev-dependencies = ["torch>=2.14"]'), "dependencies = []"),
    ],
    ids=["required by another", "with a companion", "with markers", "in a group", "in uv's group"],
)
def test_uv_changes_the_line_that_the_project_has(project, text, kept):
    project.with_uv(text)
    assert_mended(project, OLD_DRIVER)
    assert kept in project.text()


def test_the_projects_own_pin_is_no_obstacle(project):
    backend = '[build-system]\nrequires = ["uv_build"]\nbuild-backend = "uv_build"\n'
    project.machine.add({"/app/src/app/__init__.py": ""})
    project.with_uv(manifest("torch==2.16.0", more=backend))
    assert "app" in project.sh("uv pip list").split()
    assert_mended(project, OLD_DRIVER)


def test_what_is_outside_the_default_sync_stays_installed(project):
    extras = '[project.optional-dependencies]\ngpu = ["torch>=2.14"]\nimages = ["pillow"]\n'
    project.with_uv(manifest(more=extras), "uv sync --all-extras && uv pip install numpy")
    project.sh(f"{project.fix('doctor', *OLD_DRIVER)} && .venv/bin/python -c 'import torch'")
    assert {"numpy", "pillow"} <= set(project.sh("uv pip list").split())
    project.sh("uv sync --locked --all-extras && .venv/bin/python -c 'import torch'")
    project.machine.cupath("doctor", *OLD_DRIVER)
    assert "dependencies = []" in project.text()


def test_a_workspaces_member_is_changed_from_anywhere(project):
    member = manifest("torch>=2.14").replace('"app"', '"model"')
    project.machine.add({"/app/libs/the model/pyproject.toml": member, "/app/docs": {}})
    workspace = '[tool.uv.workspace]\nmembers = ["libs/*"]\n'
    project.with_uv(manifest(more=workspace), "uv sync --all-packages")
    project.machine.cwd = "/app/docs"
    assert_mended(project, OLD_DRIVER, "uv sync --locked --all-packages")
    assert "torch" not in project.text()


def test_each_member_that_has_a_line_is_changed(project):
    member = manifest("torch>=2.14", "torchvision").replace('"app"', '"model"')
    project.machine.add({"/app/model/pyproject.toml": member})
    workspace = '[tool.uv.workspace]\nmembers = ["model"]\n'
    project.with_uv(manifest("torch>=2.15", more=workspace), "uv sync --all-packages")
    assert_mended(project, OLD_DRIVER, "uv sync --locked --all-packages", "torchvision")


def test_an_extra_of_another_major_is_replaced(project):
    project.with_uv(manifest("jax[cuda13]"))
    assert_mended(project, OLD_DRIVER, use="jax")
    assert "cuda13" not in project.text()


def test_the_index_of_builds_serves_nothing_else_and_may_be_pasted_twice(project):
    project.with_uv(manifest("torch", "numpy"))
    fix = assert_mended(project, OLD_GPU)
    project.sh(f"{fix} && uv lock --upgrade")
    assert (project.locked("torch"), project.locked("numpy")) == (["2.14.1+cu126"], ["1"])


@pytest.mark.parametrize("variables", [{}, {"UV_DEFAULT_INDEX": f"{INDEX}/simple"}])
def test_the_projects_own_index_gives_way_to_its_sibling(project, variables):
    project.with_uv(manifest("torch", more=CU128 + '[tool.uv.sources]\ntorch.index = "mine"'))
    project.machine.env |= variables
    assert f"{INDEX}/whl/cu126" in assert_mended(project, OLD_GPU)


def test_other_systems_keep_their_source(project):
    source = """[tool.uv.sources]\ntorch = [{ index = "mine", marker = "os_name == 'posix'" }]"""
    project.machine.add({"/index/simple/torch": patient.wheel_file(standins.torch("2.11.0"))})
    project.with_uv(manifest("torch", more=CU128 + source))
    assert_mended(project, OLD_GPU)
    assert project.locked("torch") == ["2.11.0", "2.11.0+cu126"]


def test_sources_by_extra_are_left_to_the_user(project):
    extra = '[project.optional-dependencies]\ngpu = ["torch"]\n'
    source = '[tool.uv.sources]\ntorch = [{ index = "mine", extra = "gpu" }]'
    project.with_uv(manifest(more=extra + CU128 + source), "uv sync --extra gpu")
    found = project.report("doctor", *OLD_GPU)["findings"][0]
    assert (found["fix"], "edit it by hand" in found["message"]) == (None, True)


def test_the_files_that_a_sync_deleted_come_back(project):
    """`uv add` leaves the old major's cuDNN, and the sync that removes it takes the new one's."""
    project.with_uv(manifest("torch"), "uv sync && uv add torch==2.10.0 && uv sync")
    project.sh(".venv/bin/python -c 'import torch'", status=1)
    assert assert_mended(project, OLD_DRIVER).startswith("uv sync --inexact --reinstall-package")


def test_a_failed_search_names_the_projects_tool_only_for_its_environment(project):
    project.with_uv(manifest())
    assert "uv add" not in project.machine.miss("lib", "cudnn")
    assert "With uv:  uv add nvidia-cudnn" in project.machine.miss("lib", "cudnn", "--python", ".")


@pytest.mark.parametrize("run", ["uv run", "uv run --with pillow", "cd / && uv run --project app"])
def test_the_project_is_changed_when_its_environment_is_active(project, run):
    project.with_uv(manifest("torch"))
    output = project.sh(f"{run} cupath doctor --node 5090@575", status=1)
    assert "Fix:  uv add 'torch" in output


@pytest.mark.parametrize(("installer", "tool"), [("Poetry 2.2.1", "poetry add"), ("pip", "uv pip")])
def test_poetry_owns_an_active_environment_that_it_has_filled(project, installer, tool):
    signature = {"torch-2.16.0.dist-info/INSTALLER": installer}
    files = {"pyproject.toml": manifest("torch"), "poetry.lock": ""}
    project.machine.add({SITE: [*standins.new_torch(), signature], "/app": files})
    project.machine.env["VIRTUAL_ENV"] = "/venv"
    assert f"{tool} " in project.fix("doctor", *OLD_DRIVER)


@pytest.mark.parametrize(
    "line", ["torch", "torch @ https://me:hunter2@a.test/t.whl ; os_name=='nt'"]
)
def test_no_credential_of_the_manifest_is_repeated(project, line):
    index = CU128.replace(INDEX, "https://me:hunter2@a.test")
    source = """[tool.uv.sources]\ntorch = { index = "mine", marker = "os_name == 'posix'" }"""
    files = {"pyproject.toml": manifest("torch", line, more=index + source), "uv.lock": ""}
    project.machine.add({"/app": files | {".venv": venv(*standins.new_torch())}})
    output = project.machine.cupath("doctor", "--json", *OLD_GPU, status=1).stdout
    assert ("hunter2" in output, "uv add torch" in output) == (False, line == "torch")


def test_an_environment_without_a_lock_is_changed_as_any_other(project):
    project.with_uv(manifest("torch"), "uv sync && rm uv.lock")
    assert project.fix("doctor", *OLD_DRIVER).startswith("uv pip install --python /app/.venv/")


LEGACY = """[tool.poetry]
package-mode = false
[tool.poetry.dependencies]
python = "^3.10"
[tool.poetry.group.gpu.dependencies]
jax = { version = "^0.10", extras = ["cuda13"] }
"""
WITH_SOURCE = f"""[tool.poetry]
package-mode = false
dependencies.torch.source = "mine"
[[tool.poetry.source]]
name = "mine"
url = "{INDEX}/whl/cu128"
priority = "explicit"
"""


@pytest.mark.real
@pytest.mark.parametrize(
    ("text", "hardware", "package", "locked"),
    [
        (LEGACY, OLD_DRIVER, "jax", "jax-cuda12-plugin 0.10.2"),
        (manifest("torch", "numpy", more=WITH_SOURCE), OLD_GPU, "torch", "torch 2.11.0+cu126"),
    ],
    ids=["another major", "another index"],
)
def test_poetry(project, text, hardware, package, locked):
    project.with_poetry(text)
    fix = assert_mended(project, hardware, "poetry sync", package)
    name, version = locked.split()
    assert (fix.startswith("poetry "), project.locked(name, "poetry.lock")) == (True, [version])
    assert "0.5" not in project.locked("numpy", "poetry.lock")
