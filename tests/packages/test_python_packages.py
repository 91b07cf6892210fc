"""The wheel, the sdist and a git URL, each installed into a new environment and put to work."""

import json
import os
import sys
import tarfile
import zipfile

import pytest
from packaging.version import Version

from support import ARCH, PROJECT, fake, packing, real
from support.programs import TOOLS, UNOPTIMISED, in_container, needs, run

pytestmark = pytest.mark.real

EXAMPLE = PROJECT / "examples/compile_kernel.py"
OLDEST_PYTHON = ("python=3.10", "libstdcxx")  # NVRTC needs the latter.
PROJECT_WITH_NVRTC = """
[project]
name = "app"
version = "1"
requires-python = ">=3.10"
dependencies = ["nvidia-cuda-nvrtc-cu12==12.9.86"]
"""
MANY_THREADS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import cupath

start = Barrier(8)

def work(_):
    start.wait()
    paths = set()
    for _ in range(20):
        paths |= {cupath.find("lib", "nvrtc").path, cupath.Context().load("nvrtc").path}
        assert cupath.load("nvrtc").version == "12.9.86"
    return paths

with ThreadPoolExecutor(8) as pool:
    print(*set().union(*pool.map(work, range(8))), sys._is_gil_enabled())
"""


@pytest.fixture(scope="module")
def dist(tmp_path_factory, repository):
    needs("micromamba")
    directory = tmp_path_factory.mktemp("dist")
    run(repository / "scripts/build-dist", directory)
    return directory


@pytest.fixture(scope="module")
def wheel(dist):
    (only,) = dist.glob("*.whl")
    return only


@pytest.fixture(scope="module")
def sdist(dist):
    (only,) = dist.glob("*.tar.gz")
    return only


def write_image(venv):
    layer = {"usr/local/cuda": fake.toolkit("12.9", "cudart")}
    (venv / "image.tar").write_bytes(packing.tar(packing.oci(layer)))
    return venv / "image.tar"


def assert_works(venv, nvrtc):
    """Both front ends find the environment's own wheels, without activation."""
    assert run(venv / "bin/cupath", "find", "lib", "nvrtc", env={}) == f"{nvrtc}\n"
    compiled = run(venv / "bin/python", EXAMPLE, env={})
    assert nvrtc in compiled
    assert ".entry twice" in compiled
    image = write_image(venv)
    assert "cudart" in run(venv / "bin/cupath", "list", "--root", image, env={})
    ask = f"import cupath; print(cupath.Context(root='{image}').find('lib', 'cudart').cuda)"
    assert run(venv / "bin/python", "-c", ask, env={}) == "12\n"


def test_one_wheel_serves_glibc_2_17_and_python_3_10_up(wheel, version):
    platforms = f"manylinux2014_{ARCH}.manylinux_2_17_{ARCH}"
    assert wheel.name == f"cupath-{Version(version)}-cp310-abi3-{platforms}.whl"
    verdict = json.loads(run("auditwheel", "show", "--json", wheel))
    assert verdict["overall_tag"] == f"manylinux_2_17_{ARCH}"
    assert verdict["external_libs"] == {}


def test_the_wheel_keeps_to_the_stable_abi(wheel):
    report = json.loads(run("abi3audit", "--strict", "--report", wheel))
    (module,) = [each for each in report["specs"][str(wheel)]["wheel"] if "abi3" in each["name"]]
    assert module["result"]["is_abi3"]
    assert module["result"]["is_abi3_baseline_compatible"]


def test_the_wheel_holds_the_module_its_types_and_the_command(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {"cupath/__init__.abi3.so", "cupath/__init__.pyi", "cupath/py.typed"} <= set(names)
    assert [name for name in names if name.endswith((".a", ".h", ".c", ".cmake"))] == []
    assert any(name.endswith(".data/scripts/cupath") for name in names)
    assert any(name.startswith("cupath/licenses/isa-l/") for name in names)
    assert any(name.endswith("/LICENSE") for name in names)


@pytest.mark.parametrize("python", [OLDEST_PYTHON, ["python-gil=3.14"]], ids=["3.10", "3.14"])
def test_the_wheel_works(wheel, new_venv, nvrtc, python):
    venv = new_venv(real.conda_packages(*python) / "bin/python")
    run("uv", "pip", "install", "--python", venv, wheel)
    assert_works(venv, nvrtc)


def test_the_wheel_runs_on_glibc_2_17(wheel, new_venv, nvrtc):
    python = real.conda_packages(*OLDEST_PYTHON)
    venv, glibc = new_venv(python / "bin/python"), real.glibc_2_17()
    run("uv", "pip", "install", "--python", venv, wheel)
    visible = [venv, python, EXAMPLE, *real.wheels("12.9", "nvrtc", "cudart"), "/proc"]
    mounts = {"/lib64": glibc, "/lib": glibc} | {path: path for path in visible}
    ask = "import os; print(os.confstr('CS_GNU_LIBC_VERSION'))"
    assert in_container(mounts, venv / "bin/python", "-c", ask) == "glibc 2.17\n"
    assert ".entry twice" in in_container(mounts, venv / "bin/python", EXAMPLE)
    assert "cudart" in in_container(
        mounts, venv / "bin/cupath", "list", "--root", write_image(venv)
    )
    load = [venv / "bin/cupath", "load", "nvrtc"]
    assert nvrtc in in_container(mounts, *load, LD_LIBRARY_PATH=f"{python}/lib")


def test_the_command_from_pipx_sees_the_users_own_environment(wheel, new_venv, nvrtc, tmp_path):
    homes = {f"PIPX_{name}": str(tmp_path / name) for name in ("HOME", "BIN_DIR", "MAN_DIR")}
    run(TOOLS / "pipx", "install", wheel, env=os.environ | homes | {"PATH": f"{TOOLS}:/usr/bin"})
    command, venv = [tmp_path / "BIN_DIR/cupath", "find", "lib", "nvrtc"], new_venv()
    assert run(*command, env={"VIRTUAL_ENV": str(venv)}) == f"{nvrtc}\n"
    assert run(*command, env={"PATH": f"{venv}/bin"}) == f"{nvrtc}\n"


@pytest.mark.parametrize("start", ["uvx --from", "uv run --with"])
def test_uvx_and_uv_run_judge_the_project(wheel, start, tmp_path):
    (tmp_path / "pyproject.toml").write_text(PROJECT_WITH_NVRTC)
    env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    run(TOOLS / "uv", "sync", "--python", sys.executable, cwd=tmp_path, env=env)
    tool, *options = start.split()
    ask = [TOOLS / tool, *options, wheel, "cupath", "doctor", "--json", "--sources=wheel"]
    said = json.loads(run(*ask, cwd=tmp_path, env=env))
    assert {each["path"].partition("/lib/")[0] for each in said["installations"]} == {
        f"{tmp_path}/.venv"
    }


def test_the_sdist_holds_the_sources_and_nothing_built(sdist, repository):
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert names - {"PKG-INFO"} <= {str(p.relative_to(repository)) for p in repository.rglob("*")}
    assert {"LICENSE", "CMakeLists.txt", "python/pathfinder/pyproject.toml"} <= names


def test_the_sdist_builds_for_free_threaded_python_and_leaves_the_gil_off(sdist, new_venv, nvrtc):
    venv = new_venv(real.conda_packages("python-freethreading=3.14") / "bin/python")
    run("uv", "pip", "install", "--python", venv, UNOPTIMISED, sdist)
    assert_works(venv, nvrtc)
    assert run(venv / "bin/python", "-W", "error", "-c", MANY_THREADS, env={}) == f"{nvrtc} False\n"


def test_pip_installs_cupath_and_the_drop_in_from_a_git_url(repository, new_venv, nvrtc):
    venv, url = new_venv(), f"git+file://{repository}"
    install = [sys.executable, "-m", "pip", "--python", venv, "install", UNOPTIMISED]
    run(*install, url, f"{url}#subdirectory=python/pathfinder")
    assert_works(venv, nvrtc)
    ask = "import cuda.pathfinder as p; print(p.load_nvidia_dynamic_lib('nvrtc').abs_path)"
    assert run(venv / "bin/python", "-c", ask, env={}) == f"{nvrtc}\n"
