"""The command searches the real sys.path of environments that the usual tools make."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support import COMMAND, real
from support.host import PYTHON

pytestmark = pytest.mark.real

UV = Path(sys.executable).with_name("uv")
SITES = "import json, sys; print(json.dumps([p for p in sys.path if p.endswith('-packages')]))"
PROJECT = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.10"\n'


@pytest.fixture
def run(tmp_path):
    """Runs a command in an empty directory, outside any environment, and returns its output."""
    env = {"HOME": str(tmp_path), "PATH": f"{PYTHON.parent}:/usr/bin:/bin", "UV_OFFLINE": "1"}

    def run(*command, **variables):
        result = subprocess.run(
            command, cwd=tmp_path, env=env | variables, capture_output=True, text=True, check=False
        )
        assert result.stdout or not result.returncode, result.stderr
        return result.stdout

    return run


def existing(paths):
    return list(dict.fromkeys(os.path.realpath(path) for path in paths if os.path.isdir(path)))


def assert_same_sites(run, *start, python="python", options=(), **variables):
    """`start` is what runs a command in the environment."""
    ask = '"$0" -c "$1"; shift; "$@"'
    explain = [COMMAND, "explain", "lib", "cudart", "--json", "--sources", "wheel", *options]
    # One run for both, since `uv run --with` removes its environment afterwards.
    output = run(*start, "sh", "-c", ask, python, SITES, *explain, **variables)
    theirs, _, ours = output.partition("\n")
    searched = existing(place["path"] for place in json.loads(ours)["places"])
    assert searched
    assert searched == existing(json.loads(theirs))


@pytest.mark.parametrize("options", [[], ["--system-site-packages"]])
@pytest.mark.parametrize("maker", ["venv", "virtualenv", "uv"])
def test_a_virtual_environment_made_from_a_link(run, tmp_path, maker, options):
    (tmp_path / "links").mkdir()
    (python := tmp_path / "links/python3").symlink_to(PYTHON)
    if maker == "uv":
        run(UV, "venv", "--python", python, *options, "env")
    elif maker == "venv":
        run(python, "-m", "venv", "--without-pip", *options, "env")
    else:
        site = str(real.wheel("virtualenv==20.35.4", "--deps"))
        run(python, "-m", "virtualenv", "--no-seed", *options, "env", PYTHONPATH=site)
    assert_same_sites(run, python="env/bin/python", options=["--python", "env"])
    assert_same_sites(run, "sh", "-c", '. env/bin/activate && "$@"', "sh")


def test_uv_run_with(run, tmp_path):
    with zipfile.ZipFile(wheel := tmp_path / "extra-1-py3-none-any.whl", "w") as archive:
        info = "extra-1.dist-info"
        archive.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: extra\nVersion: 1\n")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        archive.writestr(f"{info}/RECORD", "")
    (tmp_path / "pyproject.toml").write_text(PROJECT)
    assert_same_sites(run, UV, "run", "--python", PYTHON, "--with", wheel)


def test_poetry_run(run, tmp_path):
    (tmp_path / "pyproject.toml").write_text(PROJECT)
    site = str(real.wheel("poetry==2.2.1", "--deps"))
    poetry = (
        f"import sys; sys.path[:0] = [{site!r}]; import poetry.console.application as a; a.main()"
    )
    assert_same_sites(run, PYTHON, "-c", poetry, "run", VIRTUALENV_NO_SEED="1")


@pytest.mark.parametrize("specs", [["python=3.12"], ["python=3.14", "python-freethreading"]])
def test_conda(run, specs):
    prefix = real.conda_packages(*specs)
    assert_same_sites(run, PATH=f"{prefix}/bin:/usr/bin:/bin", CONDA_PREFIX=str(prefix))
    assert_same_sites(run, python=prefix / "bin/python", options=["--python", prefix])
