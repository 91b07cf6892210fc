"""Objects, static libraries, cubins, fatbins and PTX get a verdict."""

import struct
import subprocess

import pytest

from support import kernels

PTX = "//\n// Generated\n/* by hand */\n.version 8.7\n.target sm_90, debug\n.address_size 64\n"


def cubin(architecture, notes=b""):
    header = bytearray(b"\x7fELF\2\1\1\x41\x08".ljust(128, b"\0"))
    struct.pack_into("<H20xQI8xH", header, 18, 190, 64, architecture << 8, 1)
    return bytes(header) + notes


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    directory = tmp_path_factory.mktemp("objects")
    (directory / "k.c").write_text(kernels.code("sm_90"))
    (directory / "plain.c").write_text("int plain;")
    subprocess.run(
        "cc -c k.c plain.c && ar rcs k.a plain.o k.o", shell=True, cwd=directory, check=True
    )
    built = {name: (directory / name).read_bytes() for name in ("k.o", "k.a", "plain.o")}
    return built | {
        "k.ptx": PTX.encode(),
        "k.fatbin": kernels.fatbin("sm_90"),
        "k.cubin": cubin(90),
    }


def verdict(machine, content, gpu, driver="580"):
    machine.add({"/file": content})
    answer = machine.json("check", "/file", "--gpu", gpu, "--driver", driver, status=None)
    return (
        answer["summaries"][0]["verdict"] if answer["summaries"] else answer["findings"][0]["code"]
    )


@pytest.mark.parametrize("name", ["k.o", "k.a", "k.ptx", "k.fatbin", "k.cubin"])
def test_each_is_held_against_the_gpu(machine, files, name):
    assert verdict(machine, files[name], "H100") == "ready"
    assert verdict(machine, files[name], "A100") == "fails"
    cut = PTX.index("sm_") if name == "k.ptx" else -9
    assert verdict(machine, files[name][:cut], "H100") == "check-bad-file"


def test_an_object_without_kernels(machine, files):
    assert verdict(machine, files["plain.o"], "H100") == "cpu"


def test_the_driver_must_be_as_new_as_the_ptx_or_the_compiler(machine):
    assert verdict(machine, PTX, "H100", "550") == "fails"
    for release, expected in [("12.9", "ready"), ("13.0", "fails")]:
        notes = f"Cuda compilation tools, release {release}, V".encode()
        assert verdict(machine, cubin(90, notes), "H100", "575") == expected


def test_a_cubin_for_exactly_one_gpu(machine):
    assert verdict(machine, cubin(100, b"-arch sm_100 -m 64"), "sm_103") == "ready"
    assert verdict(machine, cubin(100, b"-arch sm_100a -m 64"), "sm_103") == "fails"


@pytest.mark.real
@pytest.mark.parametrize("output", ["-c", "-lib", "-cubin", "-fatbin", "-ptx"])
def test_what_nvcc_writes(machine, output):
    content = kernels.compiled_file(f"-gencode arch=compute_90a,code=sm_90a {output}")
    assert verdict(machine, content, "H100") == "ready"
    assert verdict(machine, content, "B200") == "fails"
    assert verdict(machine, content, "H100", "575") == "fails"
