"""Dead mounts, and directories that may be entered but not listed."""

import pytest

from support import SITE, fake
from support.binaries import library


def findings(machine, status=0):
    report = machine.json("doctor", status=status)
    return [f for f in report["findings"] if f["code"] == "unreachable-place"]


@pytest.fixture
def toolkit(machine):
    machine.add({"/usr/local/cuda-12.9": fake.toolkit("12.9", "cudart", "nvrtc", "nvcc")})
    return machine


@pytest.mark.parametrize("variable", ["LD_LIBRARY_PATH", "PATH", "PYTHONPATH"])
def test_a_dead_mount_on_a_search_path_is_skipped_with_a_warning(toolkit, variable):
    toolkit.dead_mount("/nfs")
    toolkit.env[variable] = "/nfs/apps/lib:/usr/bin"
    toolkit.finds_in("/usr/local/cuda-12.9", ("lib", "nvrtc"), ("header", "cudart"))
    assert toolkit.cupath("run", "--", "/bin/echo", "ran").stdout == "ran\n"
    [finding] = findings(toolkit)
    assert finding["severity"] == "warning"
    assert finding["fix"] == f"export {variable}=/usr/bin"


def test_a_dead_mount_among_the_usual_places_is_skipped_and_shown(toolkit):
    toolkit.dead_mount("/usr/local/cuda-11.8")
    toolkit.finds_in("/usr/local/cuda-12.9", ("lib", "nvrtc"), ("tool", "nvcc"))
    assert list(toolkit.json("explain", "lib", "nvrtc")["unreachable"]) == ["/usr/local/cuda-11.8"]
    assert "/usr/local/cuda-11.8 was skipped" in toolkit.miss("lib", "cublas")
    assert toolkit.cupath("run", "--", "/bin/echo", "ran").stdout == "ran\n"
    assert [f["severity"] for f in findings(toolkit)] == ["warning"]


@pytest.mark.parametrize("variable", ["CUDA_HOME", "CUPATH_LIB_NVRTC"])
def test_a_dead_place_that_was_named_for_cuda_hides_no_choice(toolkit, variable):
    toolkit.dead_mount("/nfs")
    toolkit.env[variable] = "/nfs/cuda"
    assert "cannot reach /nfs/cuda" in toolkit.miss("lib", "nvrtc")


def test_a_dead_home_does_not_matter_where_a_wheel_comes_first(toolkit):
    toolkit.add({SITE: fake.wheels("12.9", "nvrtc")})
    toolkit.dead_mount("/nfs")
    toolkit.env["CUDA_HOME"] = "/nfs/cuda"
    toolkit.finds_in(SITE, ("lib", "nvrtc"))
    assert [f["fix"] for f in findings(toolkit, status=1)] == ["unset CUDA_HOME"]


@pytest.mark.parametrize("closed", ["targets/*/lib", "targets", "."])
def test_a_toolkit_that_cannot_be_listed_is_found_by_known_names(toolkit, closed):
    toolkit.add({"/cuda": fake.toolkit("12.1", "cudart", "nvrtc", "cublas")})
    toolkit.env["CUDA_HOME"] = "/cuda"
    root = toolkit.file("/cuda")
    for directory in [root] if closed == "." else root.glob(closed):
        directory.chmod(0o111)
    toolkit.finds_in("/cuda", ("lib", "nvrtc"), ("lib", "cublas"), ("header", "cudart"))
    assert "libnvrtc-builtins.so.12.1" in toolkit.cupath("load", "nvrtc", "--json").stdout


def test_wheels_that_cannot_be_listed_are_found(machine):
    machine.add({SITE: fake.wheels("13.0", "nvrtc")})
    for directory in ("nvidia/cu13/lib", "nvidia"):
        machine.file(f"{SITE}/{directory}").chmod(0o111)
    assert machine.path("lib", "nvrtc") == f"{SITE}/nvidia/cu13/lib/libnvrtc.so.13"


def test_every_part_of_cudnn_is_found_in_a_directory_that_cannot_be_listed(machine):
    lib, newest = f"{SITE}/nvidia/cudnn/lib", "libcudnn_engines_tensor_ir.so.9"
    machine.add({SITE: fake.wheels("13.0", "cudnn", "cublas"), f"{lib}/{newest}": library(newest)})
    machine.file(lib).chmod(0o111)
    assert newest in machine.cupath("load", "cudnn", "--json").stdout
