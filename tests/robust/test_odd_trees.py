"""Trees that nobody meant to make, and files that change while they are read."""

import os

import pytest

from support import COMMAND, MULTIARCH, SITE, VENV, Link, binaries, fake
from support.binaries import library
from support.places import CUDART_12, EVERY_KIND

WHOLE_SET = [("list",), ("doctor",), ("freeze",), ("check", SITE), ("view", "/tmp/view")]
TEXT_FILES = [
    f"{SITE}/odd.pth",
    f"{SITE}/nvidia_cuda_runtime_cu12-12.9.79.dist-info/RECORD",
    f"{SITE}/nvidia/cuda_runtime/include/cuda_runtime_api.h",
    f"{VENV}/bin/pyvenv.cfg",
    "/opt/cuda/version.json",
    "/opt/cuda/conda-meta",
    "/sys/module/nvidia/version",
    "/proc/driver/nvidia/version",
    "/proc/driver/nvidia/gpus/0000:01:00.0/information",
]


def every_command_answers(machine):
    for command in WHOLE_SET:
        result = machine.cupath(*command, "--json", status=None)
        assert result.returncode in (0, 1)
        assert result.stdout.startswith("{"), result.stderr


@pytest.mark.parametrize("oddity", ["pipe", "endless device", "link loop", "directory"])
def test_text_files_that_are_not_files(two_cudas, oddity):
    for path in TEXT_FILES:
        others = {"endless device": Link("/dev/zero"), "link loop": Link(path), "directory": {}}
        two_cudas.add({path: [None, others.get(oddity)]})
        if oddity == "pipe":
            os.mkfifo(two_cudas.file(path))
    two_cudas.finds_in(SITE, ("lib", "nvrtc"))
    every_command_answers(two_cudas)


def test_directories_that_lead_back_to_themselves(two_cudas):
    include = f"{SITE}/nvidia/cuda_runtime/include"
    two_cudas.add({include: {"a": Link("."), "b": Link(".."), "c": Link("/")}})
    two_cudas.add({f"{SITE}/nvidia/cu12": Link("cu12"), "/usr/local/cuda": Link("/usr/local")})
    two_cudas.finds_in(SITE, *EVERY_KIND)
    every_command_answers(two_cudas)


def test_variables_longer_than_any_path(two_cudas):
    for name in ["CUDA_HOME", "CONDA_PREFIX", "PYTHONPATH", "LD_LIBRARY_PATH", "CUDNN_PATH"]:
        two_cudas.env[name] = "/" + "x" * 300 + "/y/.." * 4000
    two_cudas.finds_in(SITE, *EVERY_KIND)
    every_command_answers(two_cudas)


def test_a_long_path_that_is_not_utf8(machine):
    home = "/" + "/".join([os.fsdecode(b"\xff\xc0" * 120)] * 15)
    machine.add({home: fake.toolkit("12.9")})
    machine.env["CUDA_HOME"] = home
    machine.finds_in(home, *EVERY_KIND)
    machine.cupath("load", "cusolver")


def test_a_cycle_falls_with_any_of_its_members(machine):
    for first, second in [("cublas", "cusparse"), ("cusparse", "cublas")]:
        whole, broken = f"lib{first}.so.12", f"lib{second}.so.12"
        machine.add({f"/cycle/{whole}": library(whole, needs=[broken])})
        machine.add({f"/cycle/{broken}": library(broken, needs=[whole, "libgone.so.1"])})
        machine.env["LD_LIBRARY_PATH"] = "/cycle"
        assert "libgone.so.1" in machine.miss("lib", first)
        assert machine.json("list")["components"] == []


def test_the_library_path_has_the_loaders_tokens(machine):
    machine.add({f"/sw/{lib}": fake.driver("575.57.08") for lib in ["lib64", f"lib/{MULTIARCH}"]})
    machine.add({"/app": binaries.program(needs=["libcuda.so.1"])})
    machine.env["LD_LIBRARY_PATH"] = "/sw/$LIB"
    loaded = machine.run("env", "LD_TRACE_LOADED_OBJECTS=1", "/app", status=0).stdout
    assert f"=> {machine.path('lib', 'cuda')} " in loaded


def test_a_path_that_the_loader_would_read_as_another_is_not_loaded(machine):
    for name in ["$LIB", "lib64", f"lib/{MULTIARCH}"]:
        machine.add({f"/sw/{name}": fake.toolkit("12.9", "cudart")})
    machine.env["CUDA_HOME"] = "/sw/$LIB"
    assert "would expand the $ in /sw/$LIB/" in machine.cupath("load", "cudart", status=1).stderr


# Runs CHANGE just before the command opens TARGET for the time given by TURN.
MEDDLER = r"""
#include <dlfcn.h>
char *getenv(const char *);
int atoi(const char *), strcmp(const char *, const char *), system(const char *);
int unsetenv(const char *);
int open64(const char *path, int flags, int mode) {
    static int turn;
    unsetenv("LD_PRELOAD");
    if (!strcmp(path, getenv("TARGET")) && ++turn == atoi(getenv("TURN")))
        system(getenv("CHANGE"));
    return ((int (*)(const char *, int, int))dlsym((void *)-1, "open64"))(path, flags, mode);
}
"""


def meddled(machine, target, change, *arguments, turn=1):
    machine.add({"/meddler.so": library("meddler.so", code=MEDDLER)})
    variables = [f"TARGET={target}", f"TURN={turn}", f"CHANGE={change}", "LD_PRELOAD=/meddler.so"]
    result = machine.run("env", *variables, COMMAND, *arguments)
    return result.returncode, result.stdout + result.stderr


@pytest.mark.parametrize(
    "change",
    [
        "truncate -s 0 $TARGET",
        "truncate -s 200 $TARGET",
        "rm $TARGET",
        "ln -sf /dev/zero $TARGET",
        "rm $TARGET; mkfifo $TARGET",
        "rm $TARGET; mkdir $TARGET",
    ],
)
def test_a_library_that_changes_after_it_was_listed(two_cudas, change):
    status, output = meddled(two_cudas, CUDART_12, change, "find", "lib", "cudart")
    assert (status, output.startswith("/opt/cuda/")) == (0, True)


def test_a_library_that_shrinks_before_its_symbols_are_read(two_cudas):
    linker = two_cudas.path("lib", "nvJitLink")
    question = ["explain", "lib", "cusparse"]
    outcome, output = meddled(two_cudas, linker, "truncate -s 99 $TARGET", *question, turn=2)
    assert two_cudas.file(linker).stat().st_size == 99
    assert (outcome, SITE in output) == (0, True)


@pytest.mark.parametrize("question", ["cupath.find('lib', 'nvrtc').path", "found.version"])
def test_no_descriptor_left_is_an_error_and_not_another_answer(two_cudas, question):
    code = f"""
        import resource
        found = cupath.find("lib", "cublas")
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (3, limits[1]))
        try:
            result = [{question}]
        except OSError as error:
            result = [str(error)]
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        result.append({question})
    """
    refusal, answer = two_cudas.python(code)
    assert "Too many open files" in refusal
    assert answer.startswith((SITE, "12.9"))
