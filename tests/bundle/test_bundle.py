"""`cupath bundle`: just the libraries that programs need, in a directory that can move."""

import re
import shlex
import shutil
import subprocess

import pytest

from bundle.bundles import LAX, OPENER, app, bundle, names, replace_wheels
from support import SITE, SYSTEM_LIB, fake, real
from support.binaries import library, program
from support.places import CU13


def test_just_what_is_needed_and_never_the_driver(machine):
    machine.add({"/dist/bin/app": app("libcusparse.so.12", "libcuda.so.1", rpath="$ORIGIN/../lib")})
    made = machine.json("bundle", "/dist/lib", "/dist/bin/app")
    assert names(machine) == {"libcusparse.so.12", "libnvJitLink.so.12"}
    sizes = {name: machine.file(f"/dist/lib/{name}").lstat().st_size for name in names(machine)}
    assert {item["name"]: item["size"] for item in made["libraries"]} == sizes
    assert (made["size"], made["notes"]) == (sum(sizes.values()), [])
    assert re.search(r"2 libraries, \d+ kB, in /dist/lib", bundle(machine, "/dist/bin/app").stdout)
    machine.run("sh", "-ec", f"mv /dist /moved; rm -r {SITE}/nvidia*; /moved/bin/app", status=0)
    machine.cupath("check", "/moved/bin/app")


@pytest.mark.parametrize("name", ["libnvrtc.so.12", "libnvrtc.so"])
def test_a_library_that_is_opened_by_name_comes_with_its_parts(machine, name):
    machine.add({"/app": program(OPENER % name, flags=LAX)})
    assert "LD_LIBRARY_PATH" in bundle(machine, "/app").stdout
    assert names(machine) == {name, "libnvrtc.so.12", "libnvrtc-builtins.so.12.9"}
    machine.run("env", "LD_LIBRARY_PATH=/dist/lib", "/app", status=0)


def test_cudnn_brings_its_parts_and_what_it_opens(machine):
    machine.add({"/libmine.so": library("libmine.so", needs=["libcudnn.so.9"])})
    bundle(machine, "/libmine.so")
    expected = {"libcudnn_ops.so.9", "libcudnn_heuristic.so.9", "libcublasLt.so.12"}
    assert expected | {"libnvrtc-builtins.so.12.9"} <= names(machine)
    assert not names(machine) & {"libcublas.so.12", "libnccl.so.2", "libmine.so"}


def test_the_programs_own_copy_comes_first_and_the_systems_last(machine):
    machine.add(
        {"/own": fake.prefix("12.1", "curand"), SYSTEM_LIB: fake.prefix("12.1", "cudart", lib=".")}
    )
    machine.add({"/app": app("libcurand.so.10", "libcudart.so.12", runpath="/own/lib")})
    libraries = machine.json("bundle", "/dist/lib", "/app")["libraries"]
    assert [item["source"].split("/")[1] for item in libraries] == ["own", "venv"]


def test_a_second_bundle_replaces_only_its_own_files(machine):
    machine.add({SITE: fake.wheels("13.0"), "/dist/lib/notes.txt": "mine"})
    machine.add({"/dist/app": app("libcudart.so.12", "libcurand.so.10", runpath="$ORIGIN/lib")})
    machine.add({"/dist/other": app("libnccl.so.2")})
    bundle(machine, "/dist/app", "/dist/other")
    machine.run("sh", "-ec", "cp -r /dist /copy; rm -r /dist; mv /copy /dist", status=0)
    machine.add({"/dist/app": app("libcudart.so.13", "libcurand.so.10", runpath="$ORIGIN/lib")})
    assert "other" in bundle(machine, "/dist/app").stdout
    assert names(machine) == {"libcudart.so.13", "libcurand.so.10", "libnccl.so.2", "notes.txt"}
    machine.run("cmp", "/dist/lib/libcurand.so.10", f"{CU13}/lib/libcurand.so.10", status=0)


@pytest.mark.parametrize("was_made", [False, True])
def test_a_users_file_of_a_librarys_name_stops_it(machine, was_made):
    machine.add({"/app": app("libcurand.so.10", "libcudart.so.12")})
    if was_made:
        bundle(machine, "/app")
    machine.add({"/dist/lib/libcudart.so.12": "mine"})
    before = machine.run("ls", "-lA", "/dist/lib").stdout
    assert "/dist/lib/libcudart.so.12 is in the way" in bundle(machine, "/app", status=1).stderr
    assert machine.run("ls", "-lA", "/dist/lib").stdout == before


def test_two_majors_cannot_share_a_soname(machine):
    machine.add({SITE: fake.wheels("13.0")})
    machine.add({f"/for{n}": app(f"libcudart.so.{n}", "libcurand.so.10") for n in (12, 13)})
    assert "directory of its own" in bundle(machine, "/for12", "/for13", status=2).stderr
    bundle(machine, "/for12")
    assert "for12" in bundle(machine, "/for13", status=1).stderr


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        (app("libcufft.so.11"), 1, "nvidia-cufft-cu12"),
        ("#!/bin/sh\n", 2, "not a compiled program"),
        ({}, 2, "directory"),
        (None, 2, "/app"),
    ],
    ids=["missing library", "script", "directory", "absent"],
)
def test_nothing_is_made_after_an_error(machine, content, status, words):
    machine.add({"/app": content})
    assert words in bundle(machine, "/app", status=status).stderr
    assert not machine.file("/dist").exists()


@pytest.mark.parametrize("harm", ["signal=KILL", "error=ENOSPC"])
def test_an_end_at_any_write_is_fixed_by_the_next_bundle(machine, harm):
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    machine.add({"/app": app("libcusparse.so.12")})
    script = f"""
        for call in write '?rename,?renameat,?renameat2'; do for number in 1 2 3 4; do
            rm -rf /dist
            ASAN_OPTIONS=detect_leaks=0 strace -o /dev/null -e "trace=$call" \\
                -e "inject=$call:{harm}:when=$number" cupath bundle /dist/lib /app && exit 1
            cupath bundle /dist/lib /app && LD_LIBRARY_PATH=/dist/lib /app || exit
        done; done
    """
    machine.run("sh", "-c", script, status=0)


def test_python_makes_the_same_bundle(machine):
    machine.add({"/app": app("libcudart.so.12")})
    made = machine.python("""
        import os, pathlib
        bundle = cupath.bundle(pathlib.Path("/dist/lib"), "/app")
        result = [os.fspath(bundle), bundle.size, [item.name for item in bundle.libraries]]
    """)
    size = machine.file("/dist/lib/libcudart.so.12").stat().st_size
    assert made == ["/dist/lib", size, ["libcudart.so.12"]]


COMPILES = r"""
    #include <nvrtc.h>
    int main(void) {
        nvrtcProgram program;
        return nvrtcCreateProgram(&program, "__global__ void k(float *x) { *x = sinf(*x); }",
                                  "k.cu", 0, 0, 0) || nvrtcCompileProgram(program, 0, 0);
    }
"""


@pytest.mark.real
@pytest.mark.parametrize("release", ["12.9", "13.0"])
def test_a_bundled_program_compiles_a_kernel_in_a_bare_root(machine, release):
    machine.add({"/main.c": COMPILES, "/root/app": {}})
    replace_wheels(machine, real.wheels(release, "nvrtc"))
    build = ["run", "cc", "/main.c", "-o", "/root/app/main", "-lnvrtc"]
    machine.cupath(*build)
    (note,) = machine.json("bundle", "/root/app/lib", "/root/app/main")["notes"]
    machine.cupath(*build, *shlex.split(note.partition(":  ")[2]))
    assert machine.json("bundle", "/root/app/lib", "/root/app/main")["notes"] == []
    root = machine.file("/root")
    needs = machine.run("sh", "-c", "ldd /root/app/main /root/app/lib/*", status=0).stdout
    for path in re.findall(r"(?<=\s)/(?!root/)\S+", needs):
        (root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, root / path[1:])
    bare = ["bwrap", "--ro-bind", root, "/", "--clearenv"]
    (root / "proc").mkdir()
    subprocess.run([*bare, "--ro-bind", "/proc", "/proc", "/app/main"], check=True)
    machine.cupath("check", "--root", "/root", "/app/main")
