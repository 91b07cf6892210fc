"""Which environment doctor and check take in a project, and what never takes it."""

import base64
import hashlib

import pytest

from frameworks import standins
from support import COMMAND, Executable, Link, fake, host, patient, venv

from .workbench import manifest

HARDWARE = ["--gpu", "H100", "--driver", "575"]
CACHE = "/home/user/.cache/pypoetry/virtualenvs"


def judged(project, *options):
    """The environment that doctor judged, and what it said of the project."""
    report = project.report("doctor", *options)
    notes = [each for each in report["findings"] if each["code"] == "project-environment"]
    return report["python"].rpartition("/bin/")[0], "".join(each["message"] for each in notes)


def test_doctor_and_check_take_the_nearest_venv_and_say_so(project):
    machine = project.machine
    machine.add({"/app/.venv": venv(*standins.new_torch()), "/app/src/deep": {}, "/.venv": venv()})
    machine.cwd = "/app/src/deep"
    for command in (["doctor"], ["check", "torch"]):
        output = machine.cupath(*command, *HARDWARE, status=1).stdout
        assert "fails" in output
        assert "the project in /app: /app/.venv" in " ".join(output.split())


@pytest.mark.parametrize(
    ("variables", "is_taken"),
    [
        ({"VIRTUAL_ENV": "/venv"}, False),
        ({"CUPATH_PYTHON": "/venv"}, False),
        ({"CONDA_PREFIX": "/conda", "CONDA_DEFAULT_ENV": "work"}, False),
        ({"CONDA_PREFIX": "/conda", "CONDA_DEFAULT_ENV": "base"}, True),
        ({"VIRTUAL_ENV": "/gone"}, True),
    ],
)
def test_an_active_environment_comes_first(project, variables, is_taken):
    project.machine.add({"/app/.venv": venv(), "/conda/conda-meta": {}})
    project.machine.env |= variables
    environment, note = judged(project)
    assert (environment == "/app/.venv", bool(note)) == (is_taken, is_taken)


@pytest.mark.parametrize(("named", "environment"), [("env", "/app/env"), ("/opt/e", "/opt/e")])
def test_uv_may_keep_it_elsewhere(project, named, environment):
    project.machine.env["UV_PROJECT_ENVIRONMENT"] = named
    project.with_uv(manifest())
    assert judged(project)[0] == environment


def test_a_project_without_an_environment_does_not_take_its_parents(project):
    project.machine.add({"/.venv": venv()})
    project.with_uv(manifest(), "uv lock")
    environment, note = judged(project)
    assert (environment != "/.venv", "`uv sync`" in note) == (True, True)
    assert "run 'uv sync'" in project.machine.cupath("--python", ".", status=2).stderr


def poetry_name(name, directory):
    digest = hashlib.sha256(directory.encode()).digest()
    return f"{name}-{base64.urlsafe_b64encode(digest).decode()[:8]}"


@pytest.mark.parametrize("length", [1, 50, 51, 59, 120])
def test_poetrys_environment_is_named_by_the_projects_path(project, length):
    directory = f"/app/{'d' * length}"
    files = {"pyproject.toml": '\ufeff[tool.poetry]\r\nname = "My_App"\r\n', "poetry.lock": ""}
    own = f"{CACHE}/{poetry_name('my-app', directory)}-py3.11"
    project.machine.add({directory: files, own: venv(), f"{CACHE}/my-app-AAAAAAAA-py3.12": venv()})
    project.machine.cwd = directory
    assert judged(project)[0] == own


NAME = poetry_name("app", "/app")


@pytest.mark.parametrize(
    ("settings", "variables", "environment"),
    [
        ({f"{CACHE}/envs.toml": f'[{NAME}]\nminor = "3.9"'}, {}, f"{CACHE}/{NAME}-py3.9"),
        ({}, {}, f"{CACHE}/{NAME}-py{host.PYTHON_VERSION}"),
        ({"/app/.venv": venv()}, {}, "/app/.venv"),
        ({}, {"POETRY_CACHE_DIR": "/c"}, f"/c/virtualenvs/{NAME}-py3.9"),
        (
            {"/app/poetry.toml": "virtualenvs = {in-project = false, path = '/e'}"}
            | {"/app/.venv": venv()},
            {},
            f"/e/{NAME}-py3.9",
        ),
        (
            {"/home/user/.config/pypoetry/config.toml": '[virtualenvs]\npath = "~/e"'},
            {},
            f"/home/user/e/{NAME}-py3.9",
        ),
    ],
)
def test_poetrys_settings_count(project, settings, variables, environment):
    others = {f"{CACHE}/{NAME}-py{each}": venv() for each in ("3.9", host.PYTHON_VERSION, "3.99")}
    files = {"pyproject.toml": manifest(), "poetry.lock": ""}
    project.machine.add({"/app": files, environment: venv()}, others, settings)
    project.machine.env |= variables
    assert judged(project)[0] == environment


@pytest.mark.parametrize("file", [{"pixi.toml": ""}, {"pyproject.toml": "[tool.pixi.workspace]"}])
def test_pixis_default_environment_counts_as_if_it_were_active(project, file):
    prefix = "/app/.pixi/envs/default"
    python = {"bin/python3": Link(str(host.PYTHON)), host.SITE_PACKAGES: {}}
    project.machine.add({"/app": file, prefix: [*fake.conda("13.0", "nvrtc"), python]})
    project.machine.add({"/app/.pixi/envs/docs": python})
    assert judged(project)[0] == prefix
    assert project.fix("doctor", *HARDWARE) == "pixi add --manifest-path /app cuda-version=12"


def test_python_names_a_project(project):
    machine = project.machine
    machine.add({"/app/.venv": venv(fake.wheels("12.9", "nvrtc")), "/app/src": {}})
    machine.env["VIRTUAL_ENV"] = "/venv"
    for machine.cwd, path in [("/app", "."), ("/app/src", "."), ("/", "app"), ("/app/src", "..")]:
        machine.finds_in("/app/.venv", ("lib", "nvrtc", "--python", path))
    machine.cwd = "/"
    machine.cupath("find", "lib", "nvrtc", "--python", "/app/src", status=2)


def test_nothing_is_loaded_or_run_from_a_project_that_was_not_named(project):
    machine = project.machine
    trap = {"bin/python": Executable(b"#!/bin/sh\necho > /tmp/was-run\n")}
    machine.add({"/app/.venv": venv(*standins.old_torch()) | trap})
    machine.miss("lib", "nvrtc")
    machine.cupath("load", "nvrtc", status=1)
    assert "/app/.venv" not in machine.cupath("run", "--", "env", status=None).stdout
    found = patient.finding(machine, "project-environment", "note", options=["--probe"])
    assert not machine.file("/tmp/was-run").exists()
    machine.run("sh", "-c", found.fix)
    assert machine.file("/tmp/was-run").exists()


@pytest.mark.parametrize(
    ("prefix", "receipt"),
    [
        ("/home/user/.cache/uv/archive-v0/AbC", {}),
        ("/tools/cupath", {"uv-receipt.toml": ""}),
        ("/pipx/venvs/cupath", {"pipx_metadata.json": ""}),
        ("/pre-commit/repo/py_env-python3", {".install_state_v2": ""}),
    ],
    ids=["uvx", "uv tool", "pipx", "pre-commit"],
)
def test_a_tools_own_environment_is_never_judged_or_changed(project, prefix, receipt):
    machine = project.machine
    own = venv(fake.wheels("13.0", "nvrtc")) | {"bin/cupath": Executable(COMMAND.read_bytes())}
    machine.add({prefix: own | receipt, "/tmp/list.txt": "torch"})
    machine.env["PATH"] = f"{prefix}/bin:{machine.env['PATH']}"
    commands = ["doctor", "doctor --python python3", "find lib cudnn", "check -r /tmp/list.txt"]
    for command in commands:
        result = machine.run("cupath", *command.split(), *HARDWARE, status=1)
        assert prefix not in result.stdout + result.stderr
    machine.add({"/app/.venv": venv()})
    assert "/app/.venv/bin/python3" in machine.run("cupath", status=0).stdout
