"""freeze and verify."""

import codecs
import re
import socket
from pathlib import Path

import pytest

from support import ARCH, SITE, SYSTEM_LIB, binaries, fake, kernel_module, real
from support.places import BUILTINS_12, CUDART_12, NVRTC_12

LOCK = "/home/user/cuda.lock"
SAMPLE = Path(__file__).with_name("format-1.lock")
PRODUCTS = ("cudart", "nvrtc", "nvvm", "nvcc")


def driver(version):
    return {SYSTEM_LIB: fake.driver(version, nvml=False), **kernel_module(version)}


@pytest.fixture
def lock(machine):
    machine.add({SITE: fake.wheels("12.9", *PRODUCTS)})
    text = machine.cupath("freeze").stdout
    machine.add({LOCK: text})
    return text


def differences(machine, status=1):
    return machine.json("verify", LOCK, status=status)["findings"]


def test_a_lock_has_every_choice_and_no_path(machine):
    machine.add({SITE: fake.wheels("12.9", *PRODUCTS)}, driver("575.57.08"))
    text = machine.cupath("freeze").stdout
    rows = {tuple(line.split()[:2]): line.split()[2:] for line in text.splitlines()}
    assert "/" not in text
    assert rows["driver", "cuda"][0] == rows["driver", "kernel-module"][0] == "575.57.08"
    for listed in machine.json("list")["components"]:
        if listed["name"] != "cuda":
            assert rows[listed["kind"], listed["name"]][:2] == [listed["version"], "12"]
    notes = machine.run("readelf", "-n", NVRTC_12, status=0).stdout
    assert rows["lib", "nvrtc"][2] == "id:" + re.search(r"Build ID: (\w+)", notes)[1]
    assert machine.json("freeze") == {"lock": text}


def test_the_same_files_match_wherever_and_however_they_are_installed(machine, lock):
    assert differences(machine, 0) == []
    machine.add({SITE: None, "/usr/local/cuda-12.9": fake.toolkit("12.9", *PRODUCTS)})
    assert {finding["code"] for finding in differences(machine, 0)} <= {"lock-extra"}


def test_another_version(machine, lock):
    machine.add({SITE: None}, {SITE: fake.wheels("12.9", *PRODUCTS[:1], *PRODUCTS[2:])})
    machine.add({SITE: fake.wheels("12.1", "nvrtc")})
    finding = differences(machine)[0]
    assert (finding["code"], finding["paths"]) == ("lock-other-version", [NVRTC_12])
    assert re.match(r"lib nvrtc is 12\.1\.105 .* the lock has 12\.9\.86", finding["message"])
    assert finding["host"] == socket.gethostname()


@pytest.mark.parametrize("path", [CUDART_12, BUILTINS_12])
def test_another_build_of_the_same_version(machine, lock, path):
    machine.add({path: binaries.library(Path(path).name, code="int patched;")})
    [finding] = differences(machine)
    assert (finding["code"], finding["paths"]) == ("lock-other-build", [path])


@pytest.mark.parametrize("size", [100, 1 << 20, 5 << 20])
def test_a_file_without_a_build_id_counts_by_its_content(machine, size):
    built = binaries.library("libcudart.so.12", flags=["-Wl,--build-id=none"]).ljust(size, b"\0")
    machine.add({CUDART_12: built + b"1"})
    machine.add({LOCK: machine.cupath("freeze").stdout})
    assert differences(machine, 0) == []
    machine.add({CUDART_12: built + b"2"})
    assert [finding["code"] for finding in differences(machine)] == ["lock-other-build"]


def test_a_broken_copy_is_missing_with_its_reason(machine, lock):
    machine.add({CUDART_12: b""})
    [finding] = differences(machine)
    assert finding["code"] == "lock-missing"
    assert f"{CUDART_12} is rejected: it is empty" in finding["message"]


def test_another_driver_or_none(machine):
    machine.add(driver("575.57.08"))
    machine.add({LOCK: machine.cupath("freeze", "--sources", "wheel").stdout})
    machine.add(driver("595.45.04"))
    findings = differences(machine)
    assert len(findings) == 2
    assert all(re.search("595.45.04.*575.57.08", finding["message"]) for finding in findings)
    machine.add({"/sys/module": None, "/proc/driver/nvidia": None})
    machine.add(
        {
            f"{SYSTEM_LIB}/{name}": None
            for v in ("575.57.08", "595.45.04")
            for name in fake.driver(v)
        }
    )
    assert [finding["code"] for finding in differences(machine)] == ["lock-missing"] * 2


def test_what_the_lock_lacks_is_one_warning(machine, lock):
    machine.add({SITE: fake.wheels("12.9", "nccl")}, driver("575.57.08"))
    [finding] = differences(machine, 0)
    assert (finding["code"], finding["severity"]) == ("lock-extra", "warning")
    assert "lib nccl 2.27.5" in finding["message"]
    assert "driver cuda 575.57.08" in finding["message"]


def test_a_name_from_a_later_catalog(machine, lock):
    machine.add({LOCK: lock.replace("\nend", "\nlib cuFuture 1.0 14 -\nend")})
    assert [finding["code"] for finding in differences(machine)] == ["lock-unknown-name"]


def test_a_bad_override_is_never_frozen_over(machine, lock):
    machine.env["CUPATH_LIB_NVRTC"] = "/nowhere.so"
    result = machine.cupath("freeze", status=1)
    assert (result.stdout, "CUPATH_LIB_NVRTC" in result.stderr) == ("", True)
    assert socket.gethostname() in machine.cupath("verify", LOCK, status=1).stderr


def test_a_lock_as_people_save_it_reads_the_same(machine, lock):
    machine.add({CUDART_12: None})
    expected = differences(machine)
    windows = lock.replace("\n", "\r\n")
    for saved in [
        windows.encode(),
        lock.replace("\n", "\r").encode(),
        windows.encode("utf-8-sig"),
        codecs.BOM_UTF16_LE + f"# café ☃\r\n{windows}".encode("utf-16-le"),
        codecs.BOM_UTF16_BE + lock.encode("utf-16-be"),
        f"\n# café\n{lock}\n\n# done".replace("\n", "  \n\n\t").encode("latin-1"),
        re.sub(" +", "\t", lock).replace("\n", " # why\n").encode(),
        lock.rstrip().encode(),
    ]:
        machine.add({LOCK: saved})
        assert differences(machine) == expected, saved


ENTRY = "lib nvrtc 12.9.86 12 id:00ff\n"
DAMAGED = [
    ("", 1, "empty"),
    ("# mine\nnumpy==2.0\n", 2, "cupath-lock"),
    ('{"lock": ""}', 1, "JSON"),
    ("\ncupath-lock 3 with more\nwhatever \xff\n", 2, "format 3, newer"),
    ("cupath-lock one\nend\n", 1, "damaged"),
    (f"cupath-lock 1\r\n{ENTRY}", 2, "cut short"),
    ("cupath-lock 1\r\rlib nvrtc 12.9", 3, "5 fields"),
    (f"cupath-lock 1\n{ENTRY}{ENTRY}end\n", 3, "on line 2 already"),
    ("cupath-lock 1\n<<<<<<< HEAD\n", 2, "5 fields"),
    ("cupath-lock 1\nlob nvrtc 12.9 12 -\nend\n", 2, "'lob' is not a kind"),
    ("cupath-lock 1\nlib nvrtc new 12 -\nend\n", 2, "'new' is not a version"),
    ("cupath-lock 1\nlib nvrtc 12.9 12.9 -\nend\n", 2, "not a CUDA major"),
    ("cupath-lock 1\nlib nvrtc 12.9 12 id:xyz\nend\n", 2, "not a build identity"),
    ("cupath-lock 1\n\0\0\0\0\nend\n", 2, "damaged"),
    (f"cupath-lock 1\nend\n{ENTRY}", 3, "follow 'end'"),
    ("cupath-lock 1\nend\n".encode("utf-16-le").decode(), 1, "encoding"),
]


def test_a_damaged_or_newer_lock_gets_its_line(machine):
    for text, line, cause in DAMAGED:
        machine.add({LOCK: text.encode("latin-1")})
        result = machine.cupath("verify", LOCK, status=2)
        assert f"{LOCK} on {socket.gethostname()}: line {line}: " in result.stderr, text
        assert cause in result.stderr


@pytest.mark.parametrize(
    ("path", "cause"),
    [("gone", "does not exist"), ("/tmp", "directory"), ("/dev/zero", "device"), ("big", "1 MiB")],
)
def test_what_is_no_lock(machine, path, cause):
    machine.add({"/home/user/big": b"\n" * (2 << 20)})
    assert cause in machine.cupath("verify", path, status=2).stderr


def test_standard_input(machine, lock):
    result = machine.run("sh", "-c", "cupath freeze | cupath verify -", status=0)
    count = len(lock.splitlines()) - 3
    assert result.stdout == f"{socket.gethostname()} matches the lock's {count} entries.\n"
    assert "1 MiB" in machine.run("sh", "-c", "cupath verify - </dev/zero", status=2).stderr


def test_python(machine, lock):
    result = machine.python(f"""
        import pathlib
        text = cupath.freeze()
        other = cupath.Context(sources="conda").verify(pathlib.Path({LOCK!r}))
        result = [text, cupath.verify(text=text).ok, other.ok, other.findings[0].host]
        for call in (lambda: cupath.verify(text=b"cupath-lock 9"), cupath.verify):
            try:
                call()
            except (ValueError, TypeError) as error:
                result.append(type(error).__name__)
    """)
    assert result == [lock, True, False, socket.gethostname(), "ValueError", "TypeError"]


@pytest.mark.real
def test_a_stored_lock_of_format_1_still_matches_its_files(machine):
    """The sample is never regenerated: users' locks must outlive the release that made them."""
    machine.add({SITE: real.wheels("12.9", "cudart", "nvrtc", "nvcc"), LOCK: SAMPLE.read_bytes()})
    machine.add({SYSTEM_LIB: real.driver("575")}, kernel_module("575.57.08"))
    is_its_processor = ARCH == "x86_64"
    codes = {finding["code"] for finding in differences(machine, 0 if is_its_processor else 1)}
    assert codes - {"lock-extra"} == (set() if is_its_processor else {"lock-other-build"})


def test_the_stored_lock_opens_without_its_files(machine):
    machine.add({LOCK: SAMPLE.read_bytes()})
    entries = [line.split()[:2] for line in SAMPLE.read_text().splitlines()[2:-1]]
    findings = differences(machine)
    assert [finding["message"].split()[:2] for finding in findings] == entries
    assert {finding["code"] for finding in findings} == {"lock-missing"}
