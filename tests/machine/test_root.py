"""--root judges a directory as a machine of its own, and nothing of the host counts."""

import json
from pathlib import Path

import pytest

from support import ARCH, MULTIARCH, SITE_PACKAGES, Link, binaries, fake, gpu, kernel_module
from support.binaries import library, program

ROOT = ("--root", "/image")
CUDART = "libcudart.so.12"
LOADER = "/lib64/ld-linux-x86-64.so.2" if ARCH == "x86_64" else "/lib/ld-linux-aarch64.so.1"
IMAGE_SITE = f"/opt/venv/{SITE_PACKAGES}"


@pytest.fixture
def image(machine):
    """A machine with CUDA 13 and a GPU of its own, and an image with glibc alone."""
    machine.add({"/usr/local/cuda": fake.toolkit("13.0"), "/driver": fake.driver("595.45.04")})
    machine.add(kernel_module("595.45.04"), gpu("turing"))
    machine.env |= {"CUDA_HOME": "/usr/local/cuda", "LD_LIBRARY_PATH": "/driver"}
    libc = Path(f"/lib/{MULTIARCH}/libc.so.6").read_bytes()
    machine.add({"/image": {LOADER: Path(LOADER).read_bytes(), f"lib/{MULTIARCH}/libc.so.6": libc}})
    return machine


def add_venv(image):
    settings = f"home = /usr/bin\nversion = {SITE_PACKAGES[10:-14]}.0\n"
    image.add({"/image/opt/venv/pyvenv.cfg": settings})
    image.add({f"/image{IMAGE_SITE}": fake.wheels("12.9", "cudart", "nvrtc")})


def test_nothing_of_the_host_counts(image):
    assert image.json("list", *ROOT) == {"components": []}
    report = image.json("doctor", *ROOT)
    assert (report["gpus"], report["driver"]["version"], report["variables"]) == ([], None, {})


def test_paths_are_the_images_and_so_is_a_version_read_later(image):
    add_venv(image)
    hit = image.find("lib", "nvrtc", *ROOT, "--python", "/opt/venv")
    assert (hit.path, hit.version) == (
        f"{IMAGE_SITE}/nvidia/cuda_nvrtc/lib/libnvrtc.so.12",
        "12.9.86",
    )
    assert (
        image.python("""
        context = cupath.Context(root="/image", python="/opt/venv")
        hit = context.find("lib", "nvrtc")
        del context
        result = hit.version
    """)
        == "12.9.86"
    )


@pytest.mark.parametrize("target", ["/usr/local/cuda", "../../../../../usr/local/cuda"])
def test_links_resolve_inside_the_root(image, target):
    image.add({"/image/sw/cuda": Link(target)})
    question = ["lib", "cudart", *ROOT, "--env", "CUDA_HOME=/sw/cuda"]
    image.miss(*question)
    image.add({"/image/usr/local/cuda": fake.toolkit("12.9", "cudart")})
    hit = image.find(*question)
    assert (hit.path, hit.variable) == (f"/sw/cuda/lib64/{CUDART}", "CUDA_HOME")


def test_dots_and_loops_stay_inside_the_root(image):
    image.add({"/image/loop": Link("/loop"), "/app": program(needs=[CUDART])})
    for path in ("/../app", "../../app", "/loop/app"):
        assert "does not exist" in image.cupath("check", *ROOT, path, status=1).stdout


def test_the_loader_is_there_wherever_its_file_is(image):
    needs_loader = library(CUDART, needs=[Path(LOADER).name])
    image.add({f"/image/usr/local/cuda/lib64/{CUDART}": needs_loader})
    assert image.path("lib", "cudart", *ROOT) == f"/usr/local/cuda/lib64/{CUDART}"


def test_the_images_glibc_counts(image):
    old = library("libc.so.6", ["puts@GLIBC_2.17"])
    image.add({"/image": {f"lib/{MULTIARCH}/libc.so.6": old}})
    image.add({f"/image/opt/cuda/lib64/{CUDART}": library(CUDART, glibc="2.28")})
    assert "GLIBC_2.28, and this system has glibc 2.17" in image.miss("lib", "cudart", *ROOT)
    assert image.json("doctor", *ROOT, status=1)["glibc"] == "2.17"


def test_a_library_of_glibc_that_the_image_lacks_is_missing(image):
    image.add({f"/image/opt/cuda/lib64/{CUDART}": library(CUDART, needs=["libdl.so.2"])})
    assert "libdl.so.2" in image.miss("lib", "cudart", *ROOT)


def test_the_images_processor_counts(image):
    image.add({"/image/bin/sh": binaries.for_processor(program())})
    image.add({f"/image/opt/cuda-12.1/lib64/{CUDART}": binaries.for_processor(library(CUDART))})
    image.add({f"/image/opt/cuda-12.9/lib64/{CUDART}": library(CUDART)})
    assert image.path("lib", "cudart", *ROOT) == f"/opt/cuda-12.1/lib64/{CUDART}"
    assert image.json("doctor", *ROOT)["processor"] != ARCH


def test_check_takes_the_images_variables_and_the_stated_driver(image):
    image.add({"/image/app/serve": program(needs=[CUDART, "libcuda.so.1"])})
    image.add({"/image/sw": fake.prefix("12.9", "cudart")})
    check = ["check", *ROOT, "--driver", "575", "--gpu", "H100", "/app/serve"]
    assert f"needs {CUDART}" in image.cupath(*check, status=1).stdout
    result = image.json(*check, "--env", "LD_LIBRARY_PATH=/sw/lib")
    routes = {node["name"]: node["route"] for node in result["files"][0]["dependencies"]}
    assert routes == {CUDART: "LD_LIBRARY_PATH", "libcuda.so.1": "driver"}
    assert [finding for finding in result["findings"] if finding["severity"] != "note"] == []


@pytest.mark.parametrize("option", [ROOT, ("--driver", "575"), ("--env", "A=b")])
@pytest.mark.parametrize(
    "words",
    [["load", "cudart"], ["view", "/tmp/v"], ["env"], ["run", "true"], ["doctor", "--probe"]],
)
def test_what_loads_or_writes_refuses_another_machine(image, option, words):
    message = image.cupath(*option, *words, status=2).stderr
    assert f"with {option[0]}: that option describes another machine" in message
    assert not image.file("/tmp/v").exists()


def test_a_root_that_is_absent_is_wrong_usage(image):
    assert "did you mean '/image'?" in image.cupath("--root", "/imgae", status=2).stderr
    assert "'docker save -o'" in image.cupath("--root", "python:3.12", status=2).stderr


def test_a_relative_root_and_lock_are_the_hosts(image):
    add_venv(image)
    image.cwd = "/"
    options = ["--root", "./image/", "--python", "/opt/venv"]
    image.add({"/image.lock": image.cupath("freeze", *options).stdout})
    assert (
        json.loads(image.cupath("verify", "image.lock", *options, "--json").stdout)["findings"]
        == []
    )
