"""Directories, and Python packages that load libraries by their own means."""

import contextlib
import os
import pty
import subprocess

import pytest

from frameworks import standins
from support import COMMAND, SITE, Link, binaries, fake, kernels, real
from support.places import CUDART_12

CUDART = "libcudart.so.12"


def module(*needs, **options):
    return binaries.library(None, needs=needs, **options)


def package(name, files, source=""):
    return {f"{SITE}/{name}": {"__init__.py": source, **files}}


def installed(name, files, requires=()):
    files = {f"{name}/{path}": content for path, content in files.items()}
    return {SITE: fake.distribution(name, "1", {f"{name}/__init__.py": "", **files}, requires)}


def verdicts(machine, path, status):
    findings = machine.json("check", path, status=status)["findings"]
    return {(finding["code"], finding["severity"]) for finding in findings}


def test_files_that_share_a_trouble_share_a_finding(machine):
    files = {f"part{n}/ext.so": module(CUDART) for n in range(3)}
    machine.add(package("mine", files), {SITE: fake.wheels("12.9", "cudart")})
    result = machine.json("check", f"{SITE}/mine/", status=1)
    [finding] = result["findings"]
    assert finding["paths"] == [f"{SITE}/mine/{name}" for name in files]
    assert result["checked"] == 3
    load = f"import ctypes; ctypes.CDLL('{finding['paths'][0]}')"
    machine.run("/venv/bin/python", "-c", load, status=1)
    machine.run("sh", "-c", f'{finding["fix"]} -c "{load}"', status=0)


def test_an_inner_library_is_judged_as_its_user_loads_it(machine):
    inner = binaries.library("libinner.so", needs=[CUDART])
    outer = module("libinner.so", rpath="$ORIGIN/../libs:/cuda/lib64")
    machine.add({"/opt/app": {"libs/libinner.so": inner, "plugins/outer.so": outer}})
    machine.add({"/cuda": fake.toolkit("12.9", "cudart")})
    assert verdicts(machine, "/opt/app", 0) == set()
    assert verdicts(machine, "/opt/app/libs", 1) == {("check-missing-library", "error")}


def test_what_lies_in_healthy_directories_is_passed_over(machine):
    clutter = {
        "libc.so": "GROUP ( libc.so.6 )\n",
        "arm/libmine.so": module(CUDART, processor=binaries.OTHER_PROCESSOR),
        "stubs/libcuda.so": binaries.library("libcuda.so.1", needs=["libc.so.6"], stub=True),
        "tbb.so": module("libtbb.so.12"),
        "loop": Link("."),
        "gone.so": Link("nowhere"),
    }
    machine.add({"/opt/app": clutter})
    os.mkfifo(machine.file("/opt/app/pipe.so"))
    assert verdicts(machine, "/opt/app", 0) == {("check-no-cuda", "note")}


def test_programs_and_trees_of_links_are_checked(machine):
    machine.add(
        {"/store/bin/tool": binaries.program(needs=[CUDART]), "/opt/app/bin": Link("/store/bin")}
    )
    [finding] = machine.json("check", "/opt/app", status=1)["findings"]
    assert finding["paths"] == ["/opt/app/bin/tool"]


def test_a_cut_library_and_a_locked_directory_are_reported(machine):
    machine.add({"/opt/app": {"cut.so": module(CUDART)[:3000], "locked": {}}})
    machine.file("/opt/app/locked").chmod(0)
    assert verdicts(machine, "/opt/app", 1) == {
        ("check-bad-file", "error"),
        ("check-bad-file", "warning"),
    }


def test_a_package_that_preloads_is_healthy_while_the_wheel_is_there(machine):
    source = "from cuda.pathfinder import load_nvidia_dynamic_lib\n"
    machine.add(package("mine", {"ext.so": module(CUDART)}, source))
    assert verdicts(machine, f"{SITE}/mine", 1) == {("check-missing-library", "error")}
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    del machine.env["VIRTUAL_ENV"]
    for path in (f"{SITE}/mine", f"{SITE}/mine/ext.so", SITE):
        assert verdicts(machine, path, 0) == {("check-left-to-package", "note")}


def test_a_package_finds_the_toolkits_wheels_only_if_it_uses_a_finder(machine):
    machine.add(
        installed("mine", {"ext.so": module(CUDART)}), {SITE: fake.wheels("12.9", "cudart")}
    )
    assert verdicts(machine, f"{SITE}/mine", 1) == {("package-no-library", "error")}
    machine.add(installed("mine", {"ext.so": module(CUDART)}, ["cuda-pathfinder"]))
    assert verdicts(machine, f"{SITE}/mine", 0) == {("check-left-to-package", "note")}


def test_a_preloaded_wheel_hides_the_systems_older_copy_but_not_the_library_paths(machine):
    needs = {"libnvJitLink.so.12": ["__nvJitLinkCreate_12_9@libnvJitLink.so.12"]}
    source = "ctypes.CDLL(f'{site}/nvidia/nvjitlink/lib/libnvJitLink.so.12')"
    machine.add(
        package("mine", {"ext.so": binaries.library(None, needs=needs)}, source),
        {SITE: fake.wheels("12.9", "nvjitlink"), "/old": fake.toolkit("12.1", "nvjitlink")},
    )
    machine.ldconfig("/old/lib64")
    assert verdicts(machine, f"{SITE}/mine", 0) == set()
    machine.env["LD_LIBRARY_PATH"] = "/old/lib64"
    assert verdicts(machine, f"{SITE}/mine", 1) == {("check-missing-symbol", "error")}


def test_an_extension_of_pytorch_gets_what_that_has_loaded(machine):
    extension = module("libtorch_cuda.so", CUDART)
    machine.add({SITE: standins.old_torch()}, package("vision", {"_C.so": extension}))
    result = machine.json("check", f"{SITE}/vision")
    taken = [(node["route"], node["path"]) for node in result["files"][0]["dependencies"]]
    assert ("loaded", CUDART_12) in taken
    assert result["findings"] == []


def test_an_optional_module_is_a_note_unless_it_is_named_or_needed(machine):
    kernel = module(code=kernels.code("sm_90"))
    machine.add(package("mine", {"nccl.so": module("libnccl.so.2"), "core.so": kernel}))
    assert verdicts(machine, f"{SITE}/mine", 0) == {("check-missing-library", "note")}
    assert verdicts(machine, f"{SITE}/mine/nccl.so", 1) == {("check-missing-library", "error")}
    machine.add({f"{SITE}/mine/core.so": module("nccl.so", runpath="$ORIGIN")})
    assert verdicts(machine, f"{SITE}/mine", 1) == {("check-missing-library", "error")}


def test_a_test_program_inside_a_package_does_not_make_it_ill(machine):
    program = f"{SITE}/torch/test/old"
    machine.add({SITE: standins.new_torch(), program: binaries.program(needs=[CUDART])})
    assert verdicts(machine, f"{SITE}/torch", 0) == {("check-missing-library", "note")}
    assert verdicts(machine, program, 1) == {("check-missing-library", "error")}


def test_a_package_with_a_build_for_each_major_needs_only_one(machine):
    builds = {f"cuda{major}.so": module(f"libcudart.so.{major}") for major in (12, 13)}
    machine.add(installed("mine", builds, ["cuda-pathfinder"]))
    assert ("package-no-library", "error") in verdicts(machine, f"{SITE}/mine", 1)
    machine.add({SITE: fake.wheels("13.0", "cudart")})
    assert {severity for _, severity in verdicts(machine, f"{SITE}/mine", 0)} == {"note"}


def test_an_extension_inherits_its_interpreters_rpath(machine):
    site = "/conda/lib/python3.12/site-packages"
    machine.add({"/conda": fake.conda("12.9", "cudart"), f"{site}/mine/ext.so": module(CUDART)})
    machine.add({"/conda/bin/python3": binaries.program(rpath="$ORIGIN/../lib")})
    [library] = machine.json("check", f"{site}/mine")["files"][0]["dependencies"]
    assert (library["path"], library["route"]) == (f"/conda/lib/{CUDART}", "RPATH")


def test_a_long_scan_shows_progress_on_a_terminal_alone(machine):
    machine.add({f"/opt/app/{n}/ext.so": module(CUDART) for n in range(6)})
    slowly = ["strace", "-o", "/dev/null", "-e", "inject=getdents64:delay_enter=50000:when=1..10"]
    command = [*slowly, str(COMMAND), "check", "/opt/app"]
    machine.env["ASAN_OPTIONS"] = "detect_leaks=0"
    assert machine.run(*command, status=1).stderr == ""
    reader, terminal = pty.openpty()
    subprocess.run(
        machine.command_line(*command), stdout=subprocess.PIPE, stderr=terminal, check=False
    )
    os.close(terminal)
    shown = ""
    with contextlib.suppress(OSError):  # The end of a terminal's output is an error.
        while piece := os.read(reader, 4096):
            shown += piece.decode()
    os.close(reader)
    assert "files so far" in shown
    assert shown.endswith(" \r")


@pytest.mark.real
@pytest.mark.parametrize("release", ["12.9", "13.0"])
def test_nvidias_own_wheels_are_healthy(machine, release):
    machine.add(
        {
            SITE: real.wheels(
                release, "cudart", "nvrtc", "nvjitlink", "cublas", "cusparse", "cusolver"
            )
        }
    )
    result = machine.json("check", f"{SITE}/nvidia")
    assert any("libcusolver" in file["name"] for file in result["files"])
    assert {finding["severity"] for finding in result["findings"]} <= {"note"}
