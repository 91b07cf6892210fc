"""The cache of views: one path for an environment, on any home directory."""

import os
import re
import subprocess

import pytest

from support import SITE, SYSTEM_LIB, fake, gpu, kernel_module, venv
from support.binaries import program
from support.views import files_of

CACHE = "/home/user/.cache/cupath"


@pytest.fixture(autouse=True)
def runtime(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart"), "/app": program(needs=["libcudart.so.12"])})


def path_of(machine, *options):
    return machine.json("env", *options)["path"]


def inside(machine, sandbox_options, *command):
    """Runs a command with more of bubblewrap's options."""
    line = machine.command_line(*command)
    end = line.index("--clearenv")
    result = subprocess.run(
        [*line[:end], *sandbox_options, *line[end:]], capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return result


def path_on(machine, node):
    named = ["--unshare-uts", "--hostname", node]
    return inside(machine, named, "cupath", "run", "printenv", "CUDA_HOME").stdout.strip()


def test_a_view_keeps_its_path_as_packages_come_and_go(machine):
    view = path_of(machine)
    machine.add({SITE: fake.wheels("12.9", "cublas", "cudnn")})
    assert path_of(machine) == view
    assert {"include/cublas_v2.h", "lib64/libcudnn.so"} <= files_of(machine, view).keys()
    machine.add({f"{SITE}/nvidia": {"cublas": None, "cudnn": None}})
    machine.add({"/usr/local/cuda": fake.toolkit("12.9", "curand")})
    assert path_of(machine) == view
    files = files_of(machine, view)
    assert ("include/cublas_v2.h" in files, "include/curand.h" in files) == (False, True)
    assert "curand.h" not in os.listdir(machine.file(f"{SITE}/nvidia/cuda_runtime/include"))


def test_a_header_in_the_wheels_one_directory_shows_at_once(machine):
    machine.add({f"{SITE}/nvidia": None}, {SITE: fake.wheels("13.0", "cudart")})
    view = path_of(machine)
    machine.add({SITE: fake.wheels("13.0", "cccl")})
    assert "include/cccl/cub/cub.cuh" in files_of(machine, view)


def test_other_options_and_environments_have_other_views(machine):
    machine.add({SITE: fake.wheels("13.0", "cudart"), "/other": venv(fake.wheels("12.1"))})
    options = [[], ["--cuda", "12"], ["--sources", "wheel"], ["--python", "/other"]]
    paths = [path_of(machine, *given) for given in options]
    before = files_of(machine, paths[0])
    machine.cupath("run", "/app")
    assert len(set(paths)) == len(options)
    assert files_of(machine, paths[0]) == before


NODES = {
    "its own toolkit": {"/usr/local/cuda": fake.toolkit("12.9", "curand")},
    "a GPU that needs the older major": {
        SYSTEM_LIB: fake.driver("575.57.08"),
        **kernel_module("575.57.08"),
        **gpu("volta"),
    },
}


@pytest.mark.parametrize("difference", NODES)
def test_nodes_that_share_a_home_leave_each_others_views_alone(machine, difference):
    if "GPU" in difference:
        machine.add({SITE: fake.wheels("13.0", "cudart")})
    login = path_on(machine, "login")
    assert path_on(machine, "alike") == login
    before = files_of(machine, login)
    machine.add(NODES[difference])
    other = path_on(machine, "other")
    assert files_of(machine, login) == before != files_of(machine, other)
    assert path_on(machine, "like-the-other") == other


def test_a_view_goes_only_with_its_environment(machine):
    released = f"{CACHE}/view-0123456789abcdef"
    machine.add({released: {".cupath-manifest": "cupath view 1\nd\tbin\t\n", "bin": {}}})
    machine.add({f"/{name}/.venv": venv(fake.wheels("12.1")) for name in ("gone", "kept", "far")})
    gone, kept = (path_of(machine, "--python", f"/{name}/.venv") for name in ("gone", "kept"))
    on_another_node = ["--unshare-uts", "--hostname", "far"]
    command = ["cupath", "run", "--python", "/far/.venv", "printenv", "CUDA_HOME"]
    far = inside(machine, on_another_node, *command).stdout.strip()
    machine.add({"/gone": None, "/far": None})
    path_of(machine)
    there = [machine.file(view).exists() for view in (gone, kept, far, released)]
    assert there == [False, True, True, True]


def test_a_read_only_root_runs_on_the_view_that_it_has(machine):
    view = path_of(machine)
    machine.add({f"{SITE}/later.txt": ""})
    read_only = ["--remount-ro", "/", "--remount-ro", "/dev"]
    assert inside(machine, read_only, "cupath", "run", "/app").stderr == ""
    assert (
        inside(machine, read_only, "cupath", "run", "printenv", "CUDA_HOME").stdout == f"{view}\n"
    )


def test_with_nowhere_to_write_a_command_runs_as_it_is(machine):
    result = inside(machine, ["--remount-ro", "/", "--remount-ro", "/dev"], "cupath", "run", "true")
    assert "XDG_CACHE_HOME" in result.stderr


def test_a_full_home_directory_gives_way_to_the_temporary_one(machine):
    full = ["--size", "4096", "--tmpfs", "/home/user"]
    script = "head -c 4096 /dev/zero > fill; cupath run /app && cupath run printenv CUDA_HOME"
    assert inside(machine, full, "sh", "-c", script).stdout.startswith("/tmp/cupath-")


def test_run_makes_few_file_calls(machine):
    machine.add({SITE: fake.wheels("12.9") + fake.wheels("12.9", "cudnn", "nccl", "nvshmem")})

    def calls():
        trace = [
            "strace",
            "-e",
            "trace=%file,getdents64",
            "cupath",
            "run",
            "/venv/bin/python",
            "-V",
        ]
        lines = machine.run("env", "ASAN_OPTIONS=detect_leaks=0", *trace, status=0).stderr
        return len(re.split(r'execve\("/venv/bin/python"', lines)[0].splitlines())

    assert calls() <= 1500
    assert any(calls() <= 250 for _ in range(50))
