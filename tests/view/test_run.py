"""`cupath run`, and the cache that it shares with `cupath env`."""

import os
import signal
import stat

import pytest

from support import SITE, SYSTEM_LIB, Executable, Link, fake, kernel_module, venv
from support.binaries import library, program
from support.places import CU13, CUDART_12
from support.views import files_of

CACHE = "/home/user/.cache/cupath"
LAX = ["-Wl,--allow-shlib-undefined"]


@pytest.fixture(autouse=True)
def runtime(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart")})


def build_of(machine, soname, *options, python="/venv/bin/python"):
    """Which copy of a library the loader gives a program that opens it by name."""
    code = f"from ctypes import *; print(string_at(CDLL({soname!r}).built_as).decode())"
    return machine.run(*options, python, "-Sc", code).stdout.strip()


def chosen(machine, name, *command):
    script = f"readlink -e $CUDA_HOME/lib64/{name} || :"
    return machine.cupath("run", *command, "sh", "-c", script).stdout.strip()


def test_a_program_that_cannot_start_by_itself_does_under_run(machine):
    machine.add({"/app": program(needs=["libcudart.so.12"])})
    assert "libcudart.so.12" in machine.run("/app", status=127).stderr
    assert machine.cupath("run", "--", "/app").stderr == ""


def test_arguments_input_and_status_are_the_commands(machine):
    script = 'cat; printf "[%s]" "$@"; exit 42'
    result = machine.cupath(
        "run", "sh", "-c", script, "", "--json", "", "a b", status=42, input="x"
    )
    assert result.stdout == "x[--json][][a b]"


def test_the_command_takes_the_place_of_the_process(machine):
    result = machine.python("""
        import subprocess
        child = subprocess.Popen(
            ["cupath", "run", "sh", "-c", "echo $$; exec sleep 60"], stdout=subprocess.PIPE)
        same = int(child.stdout.readline()) == child.pid
        child.terminate()
        result = [same, child.wait()]
    """)
    assert result == [True, -signal.SIGTERM]


@pytest.mark.parametrize(
    ("command", "status"), [("nothing", 127), ("/nothing", 127), ("/text", 126), ("/tmp", 126)]
)
def test_a_command_that_cannot_start(machine, command, status):
    machine.add({"/text": "words"})
    assert f"cannot run '{command}'" in machine.cupath("run", command, status=status).stderr


@pytest.mark.parametrize("command", ["/bin/app", "app", "../../bin/app", "/indirect"])
def test_the_programs_dependencies_pick_the_major(machine, command):
    code = """
        #include <dlfcn.h>
        #include <stdio.h>
        int main(void) { return puts(dlsym(dlopen("libcurand.so.10", RTLD_NOW), "built_as")) < 0; }
    """
    machine.add(
        {
            SITE: fake.wheels("12.9", "curand") + fake.wheels("13.0", "cudart", "curand"),
            "/usr/bin/app": program(code, needs=["libcudart.so.12"], flags=["-ldl"]),
            "/libs/libmine.so": library("libmine.so", needs=["libcudart.so.12"]),
            "/indirect": program(code, needs=["libmine.so"], runpath="/libs", flags=["-ldl", *LAX]),
        }
    )
    assert machine.cupath("run", command).stdout == "10.3.10.19\n"
    assert build_of(machine, "libcurand.so.10", "cupath", "run") == "10.4.0.35"


def test_an_explicit_major_outranks_the_program(machine):
    machine.add({SITE: fake.wheels("13.0", "cudart"), "/app": program(needs=["libcudart.so.12"])})
    assert "libcudart.so.12" in machine.cupath("run", "--cuda", "13", "/app", status=127).stderr
    assert "asks for 11" in machine.cupath("run", "--cuda", "11", "true", status=1).stderr


def test_an_interpreter_runs_on_its_own_wheels_if_it_has_any(machine):
    machine.add({"/other": venv(fake.wheels("12.1", "cudart")), "/bare": venv()})

    def runtime_of(python, *options):
        return build_of(machine, "libcudart.so.12", "cupath", "run", *options, python=python)

    assert runtime_of("/other/bin/python") == "12.1.105"
    assert runtime_of("/bare/bin/python") == "12.9.79"
    assert runtime_of("/other/bin/python", "--python", "/venv") == "12.9.79"


def test_an_older_soname_that_the_program_names_is_added(machine):
    machine.add(
        {
            SITE: fake.wheels("12.9", "nvshmem"),
            "/old/lib/libnvshmem_host.so.2": library("libnvshmem_host.so.2"),
            "/app": program(needs=["libnvshmem_host.so.2"]),
        }
    )
    machine.env["NVSHMEM_HOME"] = "/old"
    machine.cupath("run", "/app")


@pytest.mark.parametrize("name", ["libcuda.so.1", "libcuda.so"])
@pytest.mark.parametrize("obstacle", ["stub", "old", "truncated"])
def test_the_real_driver_is_put_before_what_the_loader_would_take(machine, name, obstacle):
    content = {
        "stub": library("libcuda.so.1", stub=True),
        "old": fake.driver("535.54.03")["libcuda.so.535.54.03"],
        "truncated": library("libcuda.so.1")[:2000],
    }[obstacle]
    machine.add(
        {SYSTEM_LIB: fake.driver("575.57.08")},
        {"/first": fake.versioned("libcuda.so.1", "535.54.03", content)},
        kernel_module("575.57.08"),
    )
    machine.env["LD_LIBRARY_PATH"] = "/first"
    assert build_of(machine, name) != "575.57.08"
    assert build_of(machine, name, "cupath", "run") == "575.57.08"


def test_a_driver_off_the_loaders_path_brings_its_compilers(machine):
    compiler = "libnvidia-ptxjitcompiler.so.1"
    mark = 'const char built_as[] = "beside the driver";'
    machine.add({"/compat": [fake.driver("595.45.04"), {compiler: library(compiler, code=mark)}]})
    machine.env["CUPATH_LIB_CUDA"] = "/compat"
    assert build_of(machine, "libcuda.so.1", "cupath", "run") == "595.45.04"
    assert build_of(machine, compiler, "cupath", "run") == "beside the driver"
    assert build_of(machine, "libnvidia-ml.so.1", "cupath", "run") == ""


@pytest.mark.parametrize("library_path", [None, "", "/mine::/yours"])
def test_a_run_inside_a_run_changes_nothing(machine, library_path):
    machine.add({"/cuda": fake.toolkit("12.9")})
    machine.env["CUDA_HOME"] = "/cuda"
    if library_path is not None:
        machine.env["LD_LIBRARY_PATH"] = library_path
    once = machine.cupath("run", "env").stdout.splitlines()
    assert machine.cupath("run", *["cupath", "run"] * 3, "env").stdout.splitlines() == once
    variables = dict(line.split("=", 1) for line in once)
    view = variables["CUDA_HOME"]
    assert variables["PATH"] == f"{view}/bin:{machine.env['PATH']}"
    assert variables["LD_LIBRARY_PATH"] == ":".join(filter(None, [f"{view}/lib64", library_path]))


def test_an_inner_run_is_not_bound_by_the_outer_one(machine):
    machine.add({"/cuda": fake.toolkit("13.0", "cudart", "nvrtc")})
    machine.env["CUDA_PATH"] = "/cuda"
    inner = ["--cuda", "12", "cupath", "run", "--cuda", "13"]
    assert chosen(machine, "libnvrtc.so", *inner).startswith("/cuda/")
    assert chosen(machine, "libcudart.so.12", *inner) == ""


def test_programs_are_found_without_path(machine):
    del machine.env["PATH"]
    machine.cupath("run", "true")


CHANGES = {
    "a wheel is added": ({SITE: fake.wheels("13.0", "cudart")}, {}),
    "a file is damaged": ({CUDART_12: b"\x7fELF"}, {}),
    "a toolkit appears": ({"/usr/local/cuda-12.9": fake.toolkit("12.9", "nvrtc")}, {}),
    "a driver appears": ({"/run/opengl-driver/lib": fake.driver("575.57.08")}, {}),
    "a header is added": ({f"{SITE}/nvidia/cuda_runtime/include/new.h": ""}, {}),
    "a link finds its target": ({"/later": fake.wheels("12.9", "nccl")}, {}),
    "a path file is added": ({f"{SITE}/more.pth": "/more\n"}, {}),
    "a product's home is set": ({}, {"NCCL_HOME": "/more/nvidia/nccl"}),
    "an override is set": ({}, {"CUPATH_LIB_NCCL": "/more/nvidia/nccl/lib"}),
    "the sources are narrowed": ({}, {"CUPATH_SOURCES": "standard"}),
}


def opened_by_env(machine):
    trace = ["env", "ASAN_OPTIONS=detect_leaks=0", "strace", "-e", "trace=openat"]
    return machine.run(*trace, "cupath", "env", status=0).stderr


def settle(machine):
    """Runs until the search is remembered, which it is not while the files are brand new."""
    assert any(CUDART_12 not in opened_by_env(machine) for _ in range(200))


@pytest.mark.parametrize("change", CHANGES)
def test_a_remembered_search_notices_every_change(machine, change):
    machine.add(
        {
            "/more": fake.wheels("12.9", "nccl"),
            "/opt/cuda": fake.toolkit("12.1", "cudart"),
            f"{SITE}/nvidia/nccl": Link("/later/nvidia/nccl"),
        }
    )
    settle(machine)

    def everything():
        view = machine.json("env")
        libraries = view["variables"].get("LD_LIBRARY_PATH", "").split(":")
        return [files_of(machine, path) for path in [view["path"], *libraries]]

    before = everything()
    files, variables = CHANGES[change]
    machine.add(files)
    machine.env |= variables
    after = everything()
    assert after != before
    machine.add({CACHE: None})
    assert everything() == after


@pytest.mark.parametrize(
    "damage",
    [
        "rm -r view-*",
        "rm view-*/lib64/libcudart.so",
        "truncate -s 20 view-*/.cupath-manifest; rm view-*/lib",
        "truncate -s 300 memo*; rm -r view-*/lib64",
    ],
)
def test_a_damaged_cache_mends_itself(machine, damage):
    settle(machine)
    machine.run("sh", "-ec", f"cd {CACHE}; {damage}", status=0)
    assert files_of(machine, machine.json("env")["path"])["lib/libcudart.so"] == CUDART_12


def test_many_first_runs_at_once_share_one_view(machine):
    machine.add({SITE: fake.wheels("13.0"), "/app": program(needs=["libcudart.so.13"])})
    machine.run("sh", "-c", "seq 32 | xargs -P 32 -n 1 cupath run /app", status=0)
    (view,) = machine.file(CACHE).glob("view-*")
    assert os.readlink(view / "bin/nvcc") == f"{CU13}/bin/nvcc"


@pytest.mark.parametrize(
    ("variables", "cache"),
    [
        ({}, CACHE),
        ({"XDG_CACHE_HOME": "/new/place/"}, "/new/place/cupath"),
        ({"XDG_CACHE_HOME": "relative"}, CACHE),
        ({"XDG_CACHE_HOME": "/open"}, "/open/cupath"),
        ({"HOME": ""}, f"/tmp/cupath-{os.geteuid()}"),
        ({"HOME": "/.host"}, f"/tmp/cupath-{os.geteuid()}"),
    ],
)
def test_the_cache_is_private(machine, variables, cache):
    machine.add({"/open/cupath": {}})
    machine.file("/open/cupath").chmod(0o777)
    machine.env |= variables
    assert os.path.dirname(machine.json("env")["path"]) == cache
    assert stat.S_IMODE(machine.file(cache).stat().st_mode) == 0o700


def test_a_cache_of_another_user_is_not_used(machine):
    machine.add({"/theirs": {}, "/app": Executable(b"#!/bin/sh\necho $CUDA_HOME")})
    if os.geteuid() == 0:
        os.chown(machine.file("/theirs"), 12345, 12345)
    machine.add({CACHE: Link("/theirs" if os.geteuid() == 0 else "/usr/share")})
    assert machine.cupath("run", "/app").stdout.startswith("/tmp/cupath-")
    assert os.listdir(machine.file("/theirs")) == []


@pytest.mark.parametrize("name", ["a:b", "a;b", "$ORIGIN"])
def test_a_cache_that_the_loader_would_misread_is_not_used(machine, name):
    machine.env["XDG_CACHE_HOME"] = f"/tmp/{name}"
    assert "XDG_CACHE_HOME" in machine.cupath("run", "true").stderr
    assert not machine.file(f"/tmp/{name}").exists()


def test_python_gives_the_same_views(machine):
    machine.add({SITE: fake.wheels("13.0", "cudart"), "/app": program(needs=["libcudart.so.12"])})
    result = machine.python("""
        import os, pathlib, subprocess
        from concurrent.futures import ThreadPoolExecutor
        view = cupath.env("/app")
        subprocess.run("/app", env=os.environ | view.variables, check=True)
        with ThreadPoolExecutor(8) as pool:
            made = list(pool.map(
                lambda major: cupath.Context(cuda=major).view(pathlib.Path("/view")), [12, 13] * 8))
        try:
            cupath.view("/venv")
        except OSError as error:
            result = [view.cuda, cupath.env().path, os.fspath(made[0]), made[0].cuda, str(error)]
    """)
    assert result[:4] == [12, machine.json("env")["path"], "/view", 12]
    assert "neither empty nor a view" in result[4]
