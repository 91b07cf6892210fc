"""NVIDIA's real Windows wheels, from the command, from C and from conda-forge's Windows Python."""

import re
import subprocess

import pytest

from support import tree, windows
from support.config import BUILD, PROJECT
from support.windows import BIN, native

pytestmark = pytest.mark.real

RELEASES = {
    12: ("12.9.86", "nvidia/cuda_nvrtc/bin/nvrtc64_120_0.dll"),
    13: ("13.0.88", "nvidia/cu13/bin/x86_64/nvrtc64_130_0.dll"),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Both majors, side by side."""
    path = tmp_path_factory.mktemp("site")
    tree.write(path, windows.wheels(12) + windows.wheels(13))
    return path


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """cupath and the drop-in. pip cannot cross-build, so this links the module as CMake does."""
    path, python = tmp_path_factory.mktemp("packages"), windows.python()
    sources = PROJECT / "python"
    tree.write(path, {"cupath": sources / "cupath", "cuda": sources / "pathfinder/cuda"})
    command = [windows.CC, "-shared", "-std=c11", "-Wall", "-Wextra", "-Werror", "-DCUPATH_STATIC"]
    command += ["-DPy_LIMITED_API=0x030A0000", "-isystem", python / "include"]
    command += ["-I", PROJECT / "include", *sources.glob("extension/*.c")]
    command += ["-I", PROJECT / "records", *PROJECT.glob("records/*.c")]
    command += [BUILD / "windows/lib/libcupath.a", python / "python3.dll"]
    subprocess.run([*command, "-o", path / "cupath/__init__.pyd"], check=True)
    return path


@pytest.fixture
def python(pc, site, packages):
    def run(*arguments, **variables):
        variables |= {"PYTHONPATH": [packages, site], "PYTHONUTF8": "1"}
        result = pc.run(windows.python() / "python.exe", "-B", *arguments, **variables)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return run


def assert_compiled(output, site, major):
    version, library = RELEASES[major]
    assert native(site / library) in output
    assert f"V{version}" in output
    assert ".entry twice" in output


@pytest.mark.parametrize("major", RELEASES)
def test_list_gives_one_major_with_versions(pc, site, major):
    listed = pc.json("list", "--cuda", str(major), PYTHONPATH=site)["components"]
    found = {(hit["kind"], hit["name"]): hit for hit in listed}
    version, library = RELEASES[major]
    assert found["lib", "nvrtc"]["path"] == native(site / library)
    assert found["lib", "nvrtc"]["version"] == version
    assert {("lib", "cudart"), ("header", "cudart"), ("static", "cudadevrt")} <= set(found)
    assert {hit["cuda"] for hit in listed} == {major}


def test_the_c_example_compiles_a_kernel_through_the_dll(pc, site):
    result = pc.run(BIN / "compile_kernel.exe", PYTHONPATH=site)
    assert_compiled(result.stdout, site, 13)


def test_the_python_example_compiles_a_kernel(python, site):
    assert_compiled(python(PROJECT / "examples/compile_kernel.py", CUPATH_CUDA="12"), site, 12)


def test_the_drop_in_and_a_library_that_is_already_loaded(python, site):
    script = """if True:
        import ctypes, sys, cupath
        from cuda import pathfinder
        assert cupath.find("lib", "nvrtc").cuda == 13
        own = ctypes.WinDLL(sys.argv[1])
        assert cupath.find("lib", "nvrtc").source == "loaded"
        loaded = pathfinder.load_nvidia_dynamic_lib("nvrtc")
        assert loaded.was_already_loaded_from_elsewhere and loaded._handle_uint == own._handle
        print(loaded.abs_path)
        print(pathfinder.load_nvidia_dynamic_lib("cudart").abs_path)
        print(pathfinder.find_nvidia_header_directory("cudart"))
        print(pathfinder.find_static_lib("cudadevrt"))
        print(cupath.doctor().python)
    """
    runtime = site / "nvidia/cuda_runtime"
    inside = ["bin/cudart64_12.dll", "include", "lib/x64/cudadevrt.lib"]
    paths = [site / RELEASES[12][1], *(runtime / name for name in inside)]
    expected = [native(path) for path in [*paths, windows.python() / "python.exe"]]
    assert python("-c", script, paths[0]).splitlines() == expected


def test_a_directory_that_python_adds_for_dlls_meets_a_dependency(pc, python):
    name = "curand64_10.dll"
    library = pc.add(f"bin/{name}", windows.dll(name, exports=["run"], needs={"own.dll": "work"}))
    added = pc.add("added", {"own.dll": windows.dll("own.dll")})
    script = "import os, sys, cupath; os.add_dll_directory(sys.argv[1]); "
    script += "print(cupath.load('curand').path)"
    assert python("-c", script, added, PATH=library.parent).strip() == native(library)


def test_every_other_command(pc):
    pc.variables["PYTHONPATH"] = site = pc.add("site", windows.wheels(13))
    pc.add("work/cuda.lock", pc.cupath("freeze").stdout)
    commands = [["doctor"], ["load", "nvrtc", "cudart"], ["explain", "lib", "nvrtc"], ["env"]]
    for command in [*commands, ["verify", "cuda.lock"], ["check", site], ["view", "cuda"]]:
        result = pc.cupath(*command, "--json")
        assert result.returncode == 0, result.stdout + result.stderr
        assert not re.search(r"[CZ]:[^\s\"]*/", result.stdout)
    from_view = pc.cupath("run", "--", BIN / "compile_kernel.exe")
    assert ".entry twice" in from_view.stdout
    from_view = pc.run(BIN / "compile_kernel.exe", PYTHONPATH="", CUDA_PATH=pc.cwd / "cuda")
    assert native(pc.cwd / "cuda/bin/nvrtc64_130_0.dll") in from_view.stdout
    assert ".entry twice" in from_view.stdout
