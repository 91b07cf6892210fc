"""check takes wheels and conda packages, and judges each as if it were installed."""

import struct
import zipfile
from pathlib import Path

import pytest

from frameworks import standins
from support import ARCH, SITE, SYSTEM_LIB, VENV, Link, fake, kernels, real
from support.binaries import OTHER_PROCESSOR, library, program
from support.host import PYTHON_VERSION
from support.packing import conda, glibc, oci, zip_of
from support.tree import Executable

ABI = "cp" + PYTHON_VERSION.replace(".", "")
WHEEL = f"/dist/ops-1.0-{ABI}-{ABI}-manylinux_2_28_{ARCH}.whl"
CONDA = "/dist/ops-1.0-h0_0.conda"
CUBLAS = "libcublas.so.12"
H100 = ("--gpu", "H100", "--driver", "580")


def module(needs=(), **options):
    needs = ["libstdc++.so.6", "libcuda.so.1", *needs]
    return library(None, needs=needs, code=kernels.code("sm_80 sm_90"), **options)


def wheel(needs=(), requires=(), **options):
    return fake.distribution("ops", "1.0", {"ops/_C.abi3.so": module(needs, **options)}, requires)


def judged(machine, content, *options, path=WHEEL, status=None):
    """The one line, and the findings by their codes."""
    machine.add({path: content if isinstance(content, bytes) else zip_of(content)})
    answer = machine.json("check", path, *options, status=status)
    findings = {each["code"]: each for each in answer["findings"] if each["severity"] != "note"}
    return (answer["summaries"] or [None])[0], findings


def test_with_no_hardware_the_line_gives_its_gpus_and_oldest_driver(machine):
    line, findings = judged(machine, wheel([CUBLAS], ["nvidia-cublas-cu12"]), status=0)
    assert (line["name"], line["verdict"], findings) == (WHEEL[6:], "ready", {})
    assert line["reason"] == "for sm_80 to sm_90; needs driver 525 or newer"


def test_it_is_held_against_the_stated_gpu(machine):
    assert judged(machine, wheel(), *H100, status=0)[0]["verdict"] == "ready"
    line, findings = judged(machine, wheel(), "--gpu", "T4", status=1)
    assert line["verdict"] == "fails"
    assert f"{WHEEL}/ops/_C.abi3.so" in findings["check-no-kernels"]["message"]


@pytest.mark.parametrize(
    ("soname", "requirement", "is_declared"),
    [
        (CUBLAS, "nvidia-cublas-cu12>=12.4; sys_platform == 'linux'", True),
        (CUBLAS, "nvidia-cublas-cu12; sys_platform == 'win32'", False),
        (CUBLAS, "nvidia-cusolver-cu12", True),
        (CUBLAS, "cuda-toolkit[cudart,cublas]", True),
        (CUBLAS, "cuda-toolkit[cudart]", False),
        (CUBLAS, "torch", True),
        (CUBLAS, "numpy", False),
        ("libcublas.so.13", "nvidia-cublas-cu12", False),
        ("libcublas.so.13", "nvidia-cublas", True),
        ("libc10.so", "torch", True),
        ("libc10.so", "numpy", False),
        ("librmm.so", "librmm-cu12", True),
        ("libavcodec.so.61", "numpy", False),
    ],
)
def test_a_library_must_be_brought_or_declared(machine, soname, requirement, is_declared):
    machine.add({SYSTEM_LIB: {soname: library(soname)}})
    line, findings = judged(machine, wheel([soname], [requirement]), *H100)
    assert line["verdict"] == ("ready" if is_declared else "unknown")
    assert list(findings) == ([] if is_declared else ["check-undeclared-library"])


def test_an_undeclared_library_is_named_with_its_package(machine):
    _, findings = judged(machine, wheel([CUBLAS]), "--gpu", "T4")
    assert "Add nvidia-cublas-cu12 to" in findings["check-undeclared-library"]["message"]
    assert "check-no-kernels" in findings


def test_an_undeclared_library_that_it_opens_is_a_warning_with_no_hardware_too(machine):
    code = f'void *dlopen(); void *open_it() {{ return dlopen("{CUBLAS}", 2); }}'
    files = {"ops/_C.abi3.so": library(None, code=code)}
    assert list(judged(machine, fake.distribution("ops", "1.0", files))[1]) == [
        "check-undeclared-library"
    ]


@pytest.mark.parametrize("options", [[], ["--python", VENV]])
def test_what_a_requirement_may_bring_in_turn_is_left_open(machine, options):
    line, findings = judged(machine, wheel([CUBLAS], ["libraft-cu12"]), *H100, *options, status=1)
    assert (line["verdict"], findings) == ("unknown", {})
    assert "libraft-cu12" in line["reason"]


@pytest.mark.parametrize(
    ("path", "requirements", "oldest"),
    [
        (WHEEL, ["nvidia-curand-cu12"], 525),
        (CONDA, ["libcurand", "cuda-version >=12.9,<13"], 525),
        (CONDA, ["libcurand", "cuda-version 13.0.*"], 580),
    ],
)
def test_its_requirements_tell_the_major_where_its_files_do_not(
    machine, path, requirements, oldest
):
    needs = ["libcurand.so.10"]
    package = conda("ops", "1.0", {"lib/libops.so": module(needs)}, requirements)
    package = package if path == CONDA else wheel(needs, requirements)
    assert judged(machine, package, path=path)[0]["oldest_driver"] == oldest
    assert judged(machine, package, "--node", "A100@470", path=path)[0]["verdict"] == "fails"


def test_with_a_build_for_each_release_any_will_do(machine):
    files = {
        f"bitsandbytes/libbitsandbytes_cuda{release}.so": module([f"libcudart.so.{release[:2]}"])
        for release in ["126", "130"]
    }
    package = fake.distribution("bitsandbytes", "0.51.0", files, ["torch"])
    for node, verdict in [("A100@535", "ready"), ("H100@580", "ready"), ("T4@580", "fails")]:
        assert judged(machine, package, "--node", node)[0]["verdict"] == verdict


@pytest.mark.parametrize("place", ["", "ops-1.0.data/platlib/"])
def test_a_library_that_it_brings(machine, place):
    files = {
        f"{place}ops/_C.abi3.so": module([CUBLAS], runpath="$ORIGIN/../ops.libs"),
        f"ops.libs/{CUBLAS}": library(CUBLAS),
    }
    line, findings = judged(machine, fake.distribution("ops", "1.0", files), *H100, status=0)
    assert (line["verdict"], findings) == ("ready", {})


@pytest.mark.parametrize(
    ("runpath", "is_builders"),
    [
        ("$ORIGIN:/usr/local/cuda-12.9/lib64", True),
        ("/home/ci/lib", True),
        ("$ORIGIN/../nvidia", False),
    ],
)
def test_a_run_path_into_the_builders_toolkit(machine, runpath, is_builders):
    _, findings = judged(machine, wheel(runpath=runpath))
    assert list(findings) == (["check-builder-run-path"] if is_builders else [])


def test_a_wheel_for_another_processor(machine):
    other = "aarch64" if ARCH == "x86_64" else "x86_64"
    built, path = wheel(processor=OTHER_PROCESSOR), WHEEL.replace(ARCH, other)
    assert judged(machine, built, *H100, path=path, status=0)[0]["verdict"] == "ready"
    _, findings = judged(machine, built, "--python", VENV, path=path, status=1)
    assert f"it is built for {other}" in findings["check-bad-file"]["message"]


@pytest.mark.parametrize(
    ("built_for", "verdict"), [("2.5.1", "ready"), ("2.4.0", "fails")], ids=["same", "other"]
)
def test_with_python_it_is_held_against_that_environment(machine, built_for, verdict):
    installed = standins.extension("ops", "0.9", "2.5.1" if verdict == "fails" else "2.4.0", "12.4")
    machine.add({SITE: [standins.old_torch(), installed]})
    extension = standins.extension("ops", "1.0", built_for, "12.4", ["torch"])
    assert judged(machine, extension, *H100)[0]["verdict"] == "ready"
    line, findings = judged(machine, extension, *H100, "--python", VENV)
    assert (line["verdict"], list(findings)) == (
        verdict,
        ["package-mismatch"] * (verdict == "fails"),
    )


@pytest.mark.parametrize(("bound", "verdict"), [(">=2.5", "ready"), (">=2.6", "unknown")])
def test_with_python_its_bounds_on_the_framework_count(machine, bound, verdict):
    machine.add({SITE: standins.old_torch()})
    extension = standins.extension("ops", "1.0", "2.5.1", "12.4", [f"torch{bound}"])
    line, _ = judged(machine, extension, *H100, "--python", VENV)
    assert (line["verdict"], bound in line["reason"]) == (verdict, verdict == "unknown")


def test_with_python_what_pip_would_add_is_no_error(machine):
    against = (*H100, "--python", VENV)
    assert (
        judged(machine, wheel([CUBLAS], ["nvidia-cublas-cu12"]), *against)[0]["verdict"] == "ready"
    )
    assert judged(machine, wheel([CUBLAS]), *against)[0]["verdict"] == "fails"
    extension = standins.extension("ops", "1.0", "2.5.1", "12.4", ["torch"])
    assert judged(machine, extension, *against)[0]["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("requires", "verdict"),
    [(["nvidia-cusparse-cu12"], "ready"), (["libraft-cu12"], "unknown"), ([], "fails")],
)
def test_with_python_what_pip_would_add_outranks_the_systems_copy(machine, requires, verdict):
    machine.add({"/cuda": fake.toolkit("13.0")})
    machine.ldconfig("/cuda/lib64")
    package = wheel(
        ["libcusparse.so.12", "libcudart.so.12"], [*requires, "nvidia-cuda-runtime-cu12"]
    )
    assert judged(machine, package, *H100, "--python", VENV)[0]["verdict"] == verdict


def test_the_files_of_the_installed_release_are_gone(machine):
    old = fake.distribution("ops", "0.9", {"ops/libhelper.so": library("libhelper.so")})
    machine.add({SITE: old})
    line, _ = judged(machine, wheel(["libhelper.so"], runpath="$ORIGIN"), *H100, "--python", VENV)
    assert line["verdict"] == "fails"


@pytest.mark.parametrize(
    ("tags", "fits"),
    [("cp38-abi3", True), ("py3-none", True), ("cp38-cp38", False), ("cp399-abi3", False)],
)
def test_with_python_the_abi_tag_counts(machine, tags, fits):
    path = WHEEL.replace(f"{ABI}-{ABI}", tags)
    judged(machine, wheel(), *H100, "--python", VENV, path=path, status=0 if fits else 1)


def test_a_wheel_of_this_host_against_an_image(machine):
    python = {"usr/bin/python3": program(), f"usr/{SITE[6:]}": fake.wheels("12.9", "cudart")}
    machine.add({"/image": oci(glibc(), python)})
    line, _ = judged(machine, wheel(), *H100, "--root", "/image", status=1)
    assert "libstdc++.so.6" in line["reason"]


def test_a_directory_of_archives_gets_a_line_for_each(machine):
    native = conda("ops", "1.0", {"bin/ops": program(kernels.code("sm_80") + kernels.MAIN)})
    machine.add({WHEEL: zip_of(wheel()), CONDA: native, "/dist/cut-1-py3-none-any.whl": b"PK\3\4"})
    answer = machine.json("check", "/dist", *H100, status=1)
    assert {line["name"]: line["verdict"] for line in answer["summaries"]} == {
        WHEEL[6:]: "ready",
        CONDA[6:]: "fails",
    }
    assert any(
        "cut-1-py3-none-any.whl: it is truncated" in f["message"] for f in answer["findings"]
    )


def test_each_archive_gets_a_verdict_on_each_node(machine):
    old = conda("ops", "1.0", {"lib/libops.so": library(None, code=kernels.code("sm_75"))})
    machine.add({WHEEL: zip_of(wheel()), CONDA: old})
    answer = machine.json("check", WHEEL, CONDA, "--node", "T4@535", "--node", "H100@580", status=1)
    assert [node["verdicts"] for node in answer["nodes"]] == [
        {WHEEL[6:]: "fails", CONDA[6:]: "ready"},
        {WHEEL[6:]: "ready", CONDA[6:]: "fails"},
    ]


def test_from_python(machine):
    machine.add({WHEEL: zip_of(wheel())})
    assert machine.python(f"""
        result = [cupath.Context(gpu=gpu).check("{WHEEL}").summaries[0].verdict
                  for gpu in ("H100", "T4")]
    """) == ["ready", "fails"]


@pytest.mark.parametrize(
    ("depends", "verdict"),
    [(["libcublas >=12.9,<13.0a0"], "ready"), (["cudatoolkit"], "ready"), (["libgcc"], "unknown")],
)
def test_a_conda_package(machine, depends, verdict):
    files = {
        "bin/ops": program(needs=["libops.so.1"], rpath="$ORIGIN/../lib"),
        "lib/libops.so.1": Link("libops.so.1.0"),
        "lib/libops.so.1.0": module([CUBLAS, "libgomp.so.1"], rpath="$ORIGIN"),
    }
    line, _ = judged(machine, conda("ops", "1.0", files, depends), *H100, path=CONDA)
    assert line["verdict"] == verdict


def test_a_conda_package_against_an_environment(machine):
    prefix = [*fake.conda("12.9", "cudart"), {"bin/python3": Executable(program())}]
    old = {"lib/libhelper.so": library("libhelper.so")}
    machine.add({"/env": [*prefix, old, fake.conda_record("ops", "0.9", old)]})
    for needed, verdict in [("libcudart.so.12", "ready"), ("libhelper.so", "fails")]:
        package = conda("ops", "1.0", {"lib/libops.so": module([needed], rpath="$ORIGIN")})
        assert (
            judged(machine, package, *H100, "--python", "/env", path=CONDA)[0]["verdict"] == verdict
        )
    assert "check-bad-file" in judged(machine, package, "--python", VENV, path=CONDA, status=1)[1]


@pytest.mark.parametrize(
    "target", ["/host/libhelper.so", "../../host/libhelper.so", "up/../../host/libhelper.so"]
)
def test_no_link_in_a_conda_package_leads_out(machine, target):
    prefix = {"conda-meta/history": "", "bin/python3": program()}
    machine.add({"/env": prefix, "/host/libhelper.so": library("libhelper.so")})
    files = {"lib/libops.so": module(["libhelper.so"], rpath="$ORIGIN")}
    files |= {"lib/libhelper.so": Link(target), "lib/up": Link(".")}
    line, _ = judged(machine, conda("ops", "1.0", files), *H100, "--python", "/env", path=CONDA)
    assert line["verdict"] == "fails"


def test_a_large_zip(machine, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)
    packed = zip_of(wheel())
    assert b"PK\6\6" in packed
    assert judged(machine, packed, *H100, status=0)[0]["verdict"] == "ready"


def changed(packed, marker, offset, value):
    at = packed.index(marker) + offset
    return packed[:at] + value + packed[at + len(value) :]


def damaged():
    sound, stored = (
        zip_of(wheel()),
        zip_of(wheel() | {"ops/notes": "plain words"}, zipfile.ZIP_STORED),
    )
    yield sound[:-30], "it is truncated"
    yield b"<html>" * 9, "it is no zip archive"
    yield changed(sound, b"PK\3\4", 200, b"\xff" * 8), "ops/_C.abi3.so is damaged"
    yield (
        stored.replace(b"plain words", b"plain works"),
        "ops/notes is damaged: its checksum is wrong",
    )
    yield changed(sound, b"PK\1\2", 42, b"\1"), "directory does not match"
    yield changed(sound, b"PK\1\2", 24, struct.pack("<I", 5)), "is damaged"
    yield changed(sound, b"PK\1\2", 8, b"\1"), "is encrypted"
    yield zip_of(wheel(), zipfile.ZIP_BZIP2), "only deflate"
    yield zip_of(wheel() | {"../evil.so": ""}), "../evil.so leads outside it"
    yield zip_of(wheel() | {"/etc/evil": ""}), "leads outside it"
    yield zip_of({"ops/a.py": ""}), "it is no wheel"


def test_a_bad_wheel_is_an_error_that_names_it(machine):
    for content, reason in damaged():
        line, findings = judged(machine, content, *H100, status=1)
        assert line is None
        assert WHEEL in findings["check-bad-file"]["message"]
        assert reason in findings["check-bad-file"]["message"]
    _, findings = judged(machine, zip_of(wheel()), path=CONDA, status=1)
    assert "tar.zst is missing" in findings["check-bad-file"]["message"]


@pytest.mark.real
def test_nvidias_own_wheel(machine):
    [installed] = real.wheels("12.9", "cudart")
    paths = filter(Path.is_file, installed.rglob("*"))
    files = {str(path.relative_to(installed)): path.read_bytes() for path in paths}
    line, findings = judged(machine, files, *H100, status=0)
    assert (line["verdict"], line["cuda"], findings) == ("ready", 12, {})
