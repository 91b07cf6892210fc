"""find, load, list and check share one model of the loader, and it agrees with the real one."""

import json
import os

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

from support import ARCH, COMMAND, SITE, SYSTEM_LIB, Link, Machine, fake, tree
from support.binaries import library, program

NCCL, CUDART = "libnccl.so.2", "libcudart.so.12"


def test_a_copy_whose_dependency_lacks_its_own_dependency_is_passed_over(machine):
    machine.add({f"/bad/{NCCL}": library(NCCL, needs=["libfabric.so.1"])})
    machine.add({"/bad/libfabric.so.1": library("libfabric.so.1", needs=["libgone.so.1"])})
    machine.add({f"/good/{NCCL}": library(NCCL)})
    machine.env["LD_LIBRARY_PATH"] = "/bad:/good"
    assert machine.path("lib", "nccl") == f"/good/{NCCL}"
    assert machine.json("load", "nccl")["components"][0]["path"] == f"/good/{NCCL}"
    reason = machine.explain("lib", "nccl")[f"/bad/{NCCL}"].reason
    assert "/bad/libfabric.so.1 needs libgone.so.1" in reason
    assert "libgone.so.1" in machine.cupath("doctor", status=None).stdout


def test_an_unversioned_symbol_picks_the_copy_that_has_it(machine):
    machine.add({f"/one/{NCCL}": library(NCCL, needs={CUDART: ["cudaNewCall"]})})
    machine.add({f"/one/{CUDART}": library(CUDART)})
    machine.add({f"/two/{CUDART}": library(CUDART, ["cudaNewCall"])})
    machine.env["LD_LIBRARY_PATH"] = "/one:/two"
    assert machine.json("load", "nccl")["components"][0]["needs"] == [f"/two/{CUDART}"]
    assert "cudaNewCall" in machine.cupath("check", f"/one/{NCCL}", status=1).stdout


def test_a_symbol_that_another_makers_library_lacks_rejects_the_copy(machine):
    machine.add({f"/one/{NCCL}": library(NCCL, needs={"libfabric.so.1": ["fi_open"]})})
    machine.add({"/one/libfabric.so.1": library("libfabric.so.1")})
    machine.env["LD_LIBRARY_PATH"] = "/one"
    assert "fi_open" in machine.miss("lib", "nccl")


def test_a_default_directory_that_is_older_than_the_cache_is_searched(machine):
    machine.add({f"{SYSTEM_LIB}/marker": ""})
    machine.ldconfig()
    machine.add({f"{SYSTEM_LIB}/{NCCL}": library(NCCL)})
    machine.run("true")
    os.utime(machine.file(SYSTEM_LIB), (0, 0))
    assert machine.find("lib", "nccl").source == "system"


@pytest.mark.skipif(not os.path.exists("/etc/debian_version"), reason="needs Debian's loader")
def test_lib64_is_not_the_loaders_on_debian(machine):
    machine.add({f"/usr/lib64/{NCCL}": library(NCCL)})
    assert machine.find("lib", "nccl").source == "standard"
    machine.miss("lib", "nccl", "--sources", "system")


def test_a_dangling_tool_is_rejected_whatever_was_asked_before(machine):
    machine.add({"/cuda": [fake.toolkit("12.9", "cudart"), {"bin/ptxas": Link("gone")}]})
    machine.env["CUDA_HOME"] = "/cuda"
    assert machine.explain("tool", "ptxas")["/cuda/bin/ptxas"].reason == "it is a broken link"
    assert "broken link" in machine.miss("tool", "ptxas")


def test_the_memory_of_check_does_not_grow_with_the_failures(machine):
    machine.add({SITE: fake.wheels("12.9")})
    failing = program(needs=[CUDART])
    peaks = {}
    for count in (20, 200):
        machine.add({f"/{count}": {f"program{number}": failing for number in range(count)}})
        peaks[count] = machine.python(f"""
            import resource, subprocess
            assert subprocess.run(["cupath", "check", "/{count}"], capture_output=True).returncode
            result = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        """)
    assert peaks[200] < peaks[20] * 1.5


@pytest.mark.skipif(ARCH != "x86_64", reason="only x86-64 has glibc-hwcaps levels")
@pytest.mark.parametrize("is_cached", [False, True])
def test_a_copy_in_glibc_hwcaps_comes_first(machine, is_cached):
    tuned = f"/sw/glibc-hwcaps/x86-64-v2/{NCCL}"
    machine.add(dict.fromkeys([f"/sw/{NCCL}", tuned], library(NCCL)))
    machine.add({f"/sw/glibc-hwcaps/x86-64-v9/{NCCL}": "", "/app": program(needs=[NCCL])})
    machine.ldconfig("/sw") if is_cached else machine.env.update(LD_LIBRARY_PATH="/sw")
    assert tuned in machine.run("ldd", "/app").stdout
    assert machine.json("check", "/app")["files"][0]["dependencies"][0]["path"] == tuned
    assert machine.path("lib", "nccl") == tuned


FABRIC, VERBS = "libfabric.so.1", "libverbs.so.1"
BUILDS = {
    NCCL: [
        {"needs": {CUDART: ["cudaNewCall"], FABRIC: ["fi_open"]}},
        {"needs": {CUDART: ["cudaOldCall"]}},
        {"needs": {FABRIC: ["fi_open"]}, "runpath": "$ORIGIN"},
        {"needs": {FABRIC: []}, "rpath": "/t/c"},
    ],
    CUDART: [
        {"symbols": ["cudaOldCall"]},
        {"symbols": ["cudaOldCall", "cudaNewCall"]},
        {"symbols": ["cudaOldCall", "cudaNewCall"], "needs": [FABRIC]},
    ],
    FABRIC: [
        {},
        {"symbols": ["fi_open"]},
        {"symbols": ["fi_open"], "needs": {VERBS: ["ibv_open@V2"]}},
        {"symbols": ["fi_open"], "needs": [VERBS], "runpath": "$ORIGIN"},
    ],
    VERBS: [{"symbols": ["ibv_open@V1"]}, {"symbols": ["ibv_open@V2"]}],
}
DIRS = ["/t/a", "/t/b", "/t/c", "/t/home/lib64"]
layouts = st.fixed_dictionaries(
    {
        (directory, name): st.sampled_from([*builds, *builds, None, None, "empty"])
        for directory in DIRS
        for name, builds in BUILDS.items()
    }
)


@pytest.fixture(scope="module")
def shared_machine():
    with Machine() as machine:
        machine.add(dict.fromkeys(DIRS, {}))
        machine.env["CUDA_HOME"] = "/t/home"
        yield machine


@settings(max_examples=80)
@given(layout=layouts, path=st.lists(st.sampled_from(DIRS[:3]), min_size=1, unique=True))
def test_whatever_find_returns_is_listed_and_loads(shared_machine, layout, path):
    machine = shared_machine
    for (directory, name), build in layout.items():
        content = None if build is None else "" if build == "empty" else library(name, **build)
        tree.write(machine.file(f"{directory}/{name}"), content)
    machine.env["LD_LIBRARY_PATH"] = ":".join(path)
    script = '"$0" find lib nccl; echo =; "$0" list --json; echo =; "$0" load nccl --json'
    result = machine.run("sh", "-c", script, str(COMMAND))
    found, listed, loaded = result.stdout.split("=\n")
    expected = found.split()
    event("found" if expected else "missed")
    for output in (listed, loaded):
        paths = [hit["path"] for hit in json.loads(output)["components"] if hit["name"] == "nccl"]
        assert paths == expected, result.stderr
