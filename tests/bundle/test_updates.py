"""A later call brings a bundle up to date, and takes nothing that a program still needs."""

import pytest

from bundle.bundles import LAX, OPENER, app, bundle, names, replace_wheels
from support import SITE, fake
from support.binaries import program

RUNTIME = "libcudart.so.12"


def has_the_wheels_runtime(machine, directory="/dist/lib"):
    wheels = machine.file(f"{SITE}/nvidia/cuda_runtime/lib/{RUNTIME}")
    return machine.file(f"{directory}/{RUNTIME}").read_bytes() == wheels.read_bytes()


def test_programs_of_one_file_name_keep_their_libraries(machine):
    machine.add({"/a/main": app(RUNTIME), "/b/main": app("libcurand.so.10")})
    bundle(machine, "/a/main")
    assert machine.json("bundle", "/dist/lib", "/b/main")["removed"] == []
    machine.run("env", "LD_LIBRARY_PATH=/dist/lib", "sh", "-ec", "/a/main; /b/main", status=0)


def test_each_removal_is_printed(machine):
    machine.add({"/dist/app": app(RUNTIME, "libcurand.so.10", "libnccl.so.2")})
    bundle(machine, "/dist/app")
    machine.add({"/dist/app": app(RUNTIME, "libnccl.so.2")})
    assert "Removed libcurand.so.10" in bundle(machine, "/dist/app").stdout
    machine.add({"/dist/app": app(RUNTIME)})
    machine.run("mv", "/dist", "/moved", status=0)
    machine.cwd = "/moved"
    assert machine.python("result = cupath.bundle('lib', 'app').removed") == ["libnccl.so.2"]
    assert names(machine, "/moved/lib") == {RUNTIME}


@pytest.mark.parametrize("route", ["runpath", "rpath", "LD_LIBRARY_PATH", "CUDA_HOME", "cache"])
@pytest.mark.parametrize("target", ["/dist/lib", "/other"])
def test_an_upgrade_reaches_a_bundle_that_the_program_finds(machine, route, target):
    replace_wheels(machine, fake.wheels("12.1"))
    paths = {route: "$ORIGIN/../lib"} if route.endswith("path") else {}
    machine.add({"/dist/bin/app": app(RUNTIME, "libnvrtc.so.12", **paths)})
    bundle(machine, "/dist/bin/app")
    replace_wheels(machine, fake.wheels("12.9"))
    if route.isupper():
        machine.env[route] = "/dist" if route == "CUDA_HOME" else "/dist/lib"
    if route == "cache":
        machine.ldconfig("/dist/lib")
    made = machine.json("bundle", target, "/dist/bin/app")
    assert all(item["source"].startswith(SITE) for item in made["libraries"])
    assert names(machine, target) == {RUNTIME, "libnvrtc.so.12", "libnvrtc-builtins.so.12.9"}
    assert has_the_wheels_runtime(machine, target)


def test_a_pattern_may_match_the_copies_too(machine):
    machine.add({"/dist/lib/app": app(RUNTIME, runpath="$ORIGIN")})
    for _ in range(2):
        machine.run("sh", "-c", "cupath bundle /dist/lib /dist/lib/*", status=0)
    assert names(machine) == {"app", RUNTIME}


def test_a_library_stays_where_its_source_is_gone(machine):
    machine.add({"/opens": program(OPENER % "libnvrtc.so.12", flags=LAX)})
    machine.add({"/dist/links": app(RUNTIME, runpath="$ORIGIN/lib")})
    bundle(machine, "/opens", "/dist/links")
    before = names(machine)
    replace_wheels(machine)
    assert "none here to copy" in bundle(machine, "/opens").stdout
    assert "pip install" in bundle(machine, "/dist/links", status=1).stderr
    assert names(machine) == before


@pytest.mark.parametrize("releases", [("12.1", "12.9"), ("12.9", "12.1")])
def test_a_shared_library_stays_the_newest_and_keeps_its_parts(machine, releases):
    for release in releases:
        replace_wheels(machine, fake.wheels(release))
        machine.add({f"/for{release}": app("libnvrtc.so.12", RUNTIME)})
        bundle(machine, f"/for{release}")
    replace_wheels(machine, fake.wheels("12.9"))
    assert has_the_wheels_runtime(machine)
    machine.add({"/for12.9": app()})
    bundle(machine, "/for12.9")
    assert {RUNTIME, "libnvrtc.so.12", "libnvrtc-builtins.so.12.9"} <= names(machine)


# As the first release wrote it for a program named main, with files of this content.
RELEASED = {
    ".cupath-bundle": "cupath bundle 1\n"
    "libcudart.so.12\t7-bc4f2ddfe00dec8d\t12\tmain\n"
    "libcurand.so.10\t6-2b77cf3c89fc7195\t12\tmain\n",
    ".cupath-lock": "",
    RUNTIME: "runtime",
    "libcurand.so.10": "curand",
}


def test_a_bundle_of_the_first_release_opens_and_loses_nothing(machine):
    machine.add({"/dist/lib": RELEASED, "/b/main": app(RUNTIME)})
    for _ in range(2):
        assert machine.json("bundle", "/dist/lib", "/b/main")["removed"] == []
    assert names(machine) == {RUNTIME, "libcurand.so.10"}
    assert has_the_wheels_runtime(machine)
