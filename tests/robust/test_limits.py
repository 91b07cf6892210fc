"""The limits of docs/limits.md: up to each an answer, past it a refusal, all under caps."""

import json
import os
import struct

import pytest

from support import COMMAND, SITE, SYSTEM_LIB, VENV, Link, binaries, fake
from support.places import CUDART_12
from support.raw_elf import library

SONAME = "libcudart.so.12"
LIB = os.path.dirname(CUDART_12)
FIND = ("find", "lib", "cudart")
TERABYTE = 1 << 40
# AddressSanitizer reserves terabytes and widens every frame.
CAPS = ["--cpu=20"] + ["--as=268435456", "--stack=131072"] * ("ASAN_OPTIONS" not in os.environ)


def capped(machine, *arguments, status=0):
    result = machine.run("prlimit", *CAPS, COMMAND, *arguments, status=status)
    return result.stdout + result.stderr


def numbered(pattern, count):
    return [pattern.format(number) for number in range(count)]


@pytest.fixture
def wheel(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart"), "/opt/cuda": fake.toolkit("12.9", "cudart")})
    return machine


@pytest.mark.parametrize(
    ("key", "most", "shape"),
    [
        ("needs", 8000, lambda count: ["libc.so.6"] * count),
        ("needs", 250, lambda count: ["libc.so.6" + "x" * 4000] * count),
        ("runpath", 250_000, lambda count: "/" * count),
        ("versions", 4000, lambda count: count),
    ],
    ids=["entries", "names", "run path", "versions"],
)
def test_a_library_past_a_limit_is_damaged(wheel, key, most, shape):
    for count in [most, most * 11 // 10]:
        wheel.add({CUDART_12: library(SONAME, **{"needs": ["libc.so.6"], key: shape(count)})})
        assert ("damaged" in capped(wheel, "explain", "lib", "cudart")) == (count > most)
    assert capped(wheel, *FIND).startswith("/opt/cuda")


@pytest.mark.parametrize(
    "runpath",
    [":".join(numbered("/{:x}", 40_000)), ":".join(["/" + "$" * 4000] * 60), "$ORIGIN:" * 30_000],
    ids=["many", "dollars", "origins"],
)
def test_a_long_run_path_with_many_dependencies(wheel, runpath):
    needs = numbered("libother{}.so", 1000)
    wheel.add({"/others": dict.fromkeys(needs, library("libother.so"))})
    wheel.add({CUDART_12: library(SONAME, needs, runpath=f"{runpath}:/others")})
    assert capped(wheel, *FIND).startswith(SITE)
    assert "1 file" in capped(wheel, "check", CUDART_12, status=None)


def test_symbols_that_all_share_one_long_name(wheel):
    imports = ["nvshared" + "x" * 1_000_000] * 300_000
    wheel.add({CUDART_12: library(SONAME, ["libnvshared.so.1"], imports=imports)})
    wheel.add({f"{LIB}/libnvshared.so.1": library("libnvshared.so.1")})
    assert capped(wheel, *FIND).startswith(SITE)


def chain(length):
    names = [SONAME, *numbered("libnvchain{}x.so.1", length - 1)]
    return {name: library(name, names[index + 1 : index + 2]) for index, name in enumerate(names)}


@pytest.mark.parametrize(("length", "directory"), [(32, SITE), (33, "/opt"), (2000, "/opt")])
def test_a_chain_of_dependencies(wheel, length, directory):
    wheel.add({LIB: chain(length)})
    assert capped(wheel, *FIND).startswith(directory)
    assert ("over 32 deep" in capped(wheel, "explain", "lib", "cudart")) == (length > 32)


def test_a_longer_chain_that_is_already_loaded_is_listed_in_part(machine):
    names = [SONAME, *numbered("libnvchain{}x.so.1", 66)]
    for index, name in enumerate(names):
        machine.add({f"/chain/{name}": binaries.library(name, needs=names[index + 1 : index + 2])})
    variables = ["LD_LIBRARY_PATH=/chain", f"LD_PRELOAD={SONAME}"]
    loaded = machine.run("env", *variables, COMMAND, "load", "cudart", "--json", status=0).stdout
    assert len(json.loads(loaded)["components"][0]["dependencies"]) == 63


def test_libraries_that_all_need_each_other(wheel):
    names = [SONAME, *numbered("libnvchain{}x.so.1", 24)]
    wheel.add({LIB: {name: library(name, names) for name in names}})
    assert capped(wheel, *FIND).startswith(SITE)
    assert "libnvchain23x" in capped(wheel, "explain", "lib", "cudart")
    wheel.add({LIB: {name: library(name, [*names, "libgone.so"]) for name in names}})
    assert capped(wheel, *FIND).startswith("/opt")


def test_copies_of_one_component(machine):
    names = numbered(f"{SONAME}.{{}}", 5000)
    machine.env["LD_LIBRARY_PATH"] = "/many"
    machine.add({"/many": dict.fromkeys(names[:256], library(SONAME))})
    assert capped(machine, *FIND).startswith("/many")
    assert "cudart" in capped(machine, "doctor", status=None)
    machine.add({"/many": dict.fromkeys(names, "")})
    assert "over the limit of 256 copies" in capped(machine, *FIND, status=1)


def test_only_entries_of_sys_path_that_hold_something_count(wheel):
    wheel.add({f"{SITE}/many.pth": "\n".join(numbered("/{}", 20_000) + ["/"] * 300_000)})
    assert CUDART_12 in capped(wheel, "list")
    sites = numbered("/sites/{}", 4200)
    wheel.add({f"{site}/nvidia/cuda_runtime/lib/empty": "" for site in sites})
    wheel.add({f"{SITE}/many.pth": "\n".join(sites)})
    assert "over the limit of 4096 directories" in capped(wheel, "list", status=1)


@pytest.mark.parametrize("path", [f"{VENV}/pyvenv.cfg", f"{SITE}/cupath-under-test.pth"])
def test_settings_are_read_whole_or_refused(wheel, path):
    os.truncate(wheel.file(path), 1 << 20)
    assert CUDART_12 in capped(wheel, "list")
    os.truncate(wheel.file(path), TERABYTE)
    assert f"{path} is over the limit of 1 MiB" in capped(wheel, "list", status=1)


def test_a_huge_record_is_refused(wheel):
    wheel.add({SITE: fake.distribution("nvidia-cuda-runtime-cu12", "12.8.90")})
    record = f"{SITE}/nvidia_cuda_runtime_cu12-12.8.90.dist-info/RECORD"
    os.truncate(wheel.file(record), TERABYTE)
    assert f"{record} is over the limit of 16 MiB" in capped(wheel, "list", status=1)


def test_a_huge_lock_is_refused(wheel):
    wheel.add({"/lock": "cupath-lock 1\nend\n"})
    os.truncate(wheel.file("/lock"), TERABYTE)
    assert "1 MiB" in capped(wheel, "verify", "/lock", status=2)


def test_every_file_is_huge_and_sparse(machine):
    machine.add({"/opt/cuda": fake.toolkit("12.9"), "/etc/ld.so.cache": ""})
    before = machine.json("list")["components"]
    for path in machine.file("/opt/cuda").rglob("*"):
        if not path.is_symlink() and path.is_file() and path.suffix != ".a":
            os.truncate(path, TERABYTE)
    listed = capped(machine, "list")
    assert len(before) > 20
    assert all(component["path"] in listed for component in before)
    assert "nvrtc" in capped(machine, "freeze")


def test_an_archive_of_too_many_members(wheel):
    member = b"a.o/".ljust(48) + b"0".ljust(10) + b"`\n"
    for count, directory in [(1 << 17, SITE), ((1 << 17) + 1, "/opt")]:
        wheel.add({f"{LIB}/libcudadevrt.a": b"!<arch>\n" + member * count})
        assert capped(wheel, "find", "static", "cudadevrt").startswith(directory)


def test_a_loader_cache_that_repeats_one_entry(machine):
    machine.add({f"{SYSTEM_LIB}/{SONAME}": Link("/real"), "/real": library(SONAME)})
    machine.ldconfig()
    cache = machine.file("/etc/ld.so.cache").read_bytes()
    (flags,) = struct.unpack_from("<I", cache, 48)
    count, path = 100_000, f"{SYSTEM_LIB}/{SONAME}\0".encode()
    start = 48 + 24 * count
    entry = struct.pack("<III12x", flags, start + len(SYSTEM_LIB) + 1, start)
    header = cache[:20] + struct.pack("<I", count) + cache[24:48]
    machine.add({"/etc/ld.so.cache": header + entry * count + path})
    assert capped(machine, *FIND).startswith(SYSTEM_LIB)
