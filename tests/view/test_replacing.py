"""A view is replaced whole, and nothing but cupath's own files is ever touched."""

import os
import shutil

import pytest

from support import SITE, Link, fake
from support.places import CU13, CUDART_12
from support.views import files_of

WRITING_CALLS = ["?mkdir", "?mkdirat", "?symlink", "?symlinkat", "?rename", "?renameat"]
WRITING_CALLS += ["?renameat2", "?unlink", "?unlinkat", "?rmdir", "write", "ftruncate", "flock"]


@pytest.fixture(autouse=True)
def two_majors(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart") + fake.wheels("13.0", "cudart")})


def make(machine, major, directory="/view", **options):
    return machine.cupath("view", directory, "--cuda", str(major), **options)


def trees(machine):
    return list(machine.file("/view/.cupath-view").glob("view-*"))


def test_a_new_view_takes_the_place_of_the_old(machine):
    make(machine, 12)
    make(machine, 13)
    files = files_of(machine, "/view")
    assert files["lib64/libcudart.so"] == f"{CU13}/lib/libcudart.so.13"
    assert "lib64/libcudart.so.12" not in files
    assert len(trees(machine)) == 1


@pytest.mark.parametrize("given", ["deep/er/", "./empty", "link", "empty/../new", "a:b\n'c"])
def test_the_directory_as_people_name_it(machine, given):
    machine.add({"/home/user": {"empty": {}, "link": Link("empty")}})
    make(machine, 13, given)
    make(machine, 12, given)
    assert files_of(machine, f"/home/user/{given}")["lib64/libcudart.so"] == CUDART_12


@pytest.mark.parametrize("content", [{"notes.txt": "mine"}, "a file", Link("/nowhere")])
def test_anything_else_is_refused(machine, content):
    machine.add({"/view": content})
    before = machine.run("ls", "-lAR", "/view").stdout
    assert "/view" in make(machine, 12, status=1).stderr
    assert machine.run("ls", "-lAR", "/view").stdout == before


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("echo mine > include/mine.h", "include/mine.h"),
        ("ln -s /etc/passwd lib64/libmine.so", "lib64/libmine.so"),
        ("mkdir nvvm/mine", "nvvm/mine"),
        ("ln -sf /etc/passwd lib64/libcudart.so", "lib64/libcudart.so"),
        ("rm include/cuda.h; echo mine > include/cuda.h", "include/cuda.h"),
        ("echo mine >> version.txt", ".cupath-view/current/version.txt"),
        ("rm bin; mkdir bin", "bin"),
    ],
)
def test_a_users_file_inside_stops_the_replacement(machine, command, name):
    make(machine, 12)
    machine.run("sh", "-ec", f"cd /view; {command}", status=0)
    before = files_of(machine, "/view")
    assert f"/view/{name}" in make(machine, 13, status=1).stderr
    assert files_of(machine, "/view") == before
    machine.run("rm", "-r", f"/view/{name}", status=0)
    make(machine, 13)
    assert len(trees(machine)) == 1


def test_a_users_file_stays_where_it_is_in_nobodys_way(machine):
    make(machine, 12)
    machine.add({"/view/notes.txt": "mine"})
    make(machine, 13)
    machine.run("sh", "-ec", "touch /view/include/mine.h; rm /view/lib64/libcudart.so", status=0)
    make(machine, 13)
    assert {"notes.txt", "include/mine.h", "lib64/libcudart.so"} <= files_of(
        machine, "/view"
    ).keys()


def test_a_view_of_the_first_release_is_replaced(machine):
    name = "view-0123456789abcdef"
    entries = {"lib64/libcudart.so": Link(CUDART_12), "version.txt": "CUDA Version 12.9.79\n"}
    manifest = f"cupath view 1\nd\tlib64\t\nl\tlib64/libcudart.so\t{CUDART_12}\n"
    manifest += "f\tversion.txt\tCUDA Version 12.9.79\\n\n"
    store = {name: entries | {".cupath-manifest": manifest}, "current": Link(name)}
    links = {top: Link(f".cupath-view/current/{top}") for top in ("lib64", "version.txt")}
    machine.add({"/view": {".cupath-view": store, **links}})
    make(machine, 13)
    assert files_of(machine, "/view")["lib/libcudart.so"] == f"{CU13}/lib/libcudart.so.13"
    assert len(trees(machine)) == 1


def test_a_view_of_a_newer_format_is_left_alone(machine):
    make(machine, 12)
    manifest = trees(machine)[0] / ".cupath-manifest"
    manifest.write_text(manifest.read_text().replace("cupath view 1", "cupath view 2"))
    assert "newer cupath" in make(machine, 13, status=1).stderr
    assert files_of(machine, "/view")["lib64/libcudart.so"] == CUDART_12


def test_a_view_that_is_its_own_source_does_not_link_to_itself(machine):
    machine.add({"/cuda": fake.toolkit("12.9"), f"{SITE}/nvidia": None})
    machine.env["CUDA_HOME"] = "/cuda"
    make(machine, 12)
    before = files_of(machine, "/view")
    machine.env |= {"CUDA_HOME": "/view", "LD_LIBRARY_PATH": "/view/lib64"}
    machine.add({SITE: fake.wheels("12.9", "nccl")})
    make(machine, 12)
    after = files_of(machine, "/view")
    assert "lib64/libnccl.so" in after
    linked = {name: path for name, path in before.items() if path.startswith("/cuda/")}
    assert linked
    assert linked.items() <= after.items()


def test_many_writers_never_show_a_reader_a_gap(machine):
    make(machine, 12)
    script = """
        pids=
        for major in 12 13 12 13 12 13 12 13; do
            for directory in /view /new; do
                (for round in 1 2 3; do cupath view $directory --cuda $major; done) &
                pids="$pids $!"
            done
        done
        while kill -0 $! 2>/dev/null; do test -e /view/lib64/libcudart.so; done
        for pid in $pids; do wait $pid; done
    """
    machine.run("bash", "-ec", script, status=0)
    for directory in ("/view", "/new"):
        files = files_of(machine, directory)
        assert ("cu13" in files["lib64/libcudart.so"]) == ("cu13" in files["include/cuda.h"])
    assert len(trees(machine)) == 1


@pytest.mark.parametrize("harm", ["signal=KILL", "error=ENOSPC"])
@pytest.mark.parametrize("start", ["cupath view /view --cuda 12", "rm -rf /view"])
def test_an_end_at_any_call_leaves_the_old_view_or_the_new(machine, harm, start):
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    script = f"""
        state() {{ cat /view/version.txt; readlink -e /view/lib64/* /view/include/*; }} 2>/dev/null
        cupath view /view --cuda 13; new=$(state)
        {start}; old=$(state)
        for call in {" ".join(f"'{call}'" for call in WRITING_CALLS)}; do
            for number in $(seq 100); do
                {start} || exit
                ASAN_OPTIONS=detect_leaks=0 strace -o /tmp/trace -e "trace=$call" \\
                    -e "inject=$call:{harm}:when=$number" cupath view /view --cuda 13
                status=$?
                grep -qE 'INJECTED|killed' /tmp/trace || break
                case $status,$(state) in
                    *,"$new") echo new ;;
                    [1-9]*,"$old") echo old ;;
                    *) echo "broken at $call $number" ;;
                esac
                cupath view /view --cuda 13 && test "$(state)" = "$new" || exit
                test "$(ls -d /view/.cupath-view/view-* | wc -l)" = 1 || exit
            done
        done
    """
    outcomes = machine.run("bash", "-c", script, status=0).stdout.splitlines()
    assert set(outcomes) <= {"old", "new"}
    assert outcomes.count("old") > 10
    assert not os.path.lexists(machine.file("/view/.cupath-view/next"))
