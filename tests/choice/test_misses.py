"""What a miss says, and what is remembered between calls."""

import re

import pytest

from support import SITE, fake
from support.places import CUDART_12, NVRTC_12


def test_a_miss_says_where_it_looked_and_what_it_rejected(machine):
    machine.add({SITE: fake.wheels("12.9", "nvrtc"), NVRTC_12: ""})
    machine.add({"/conda": fake.conda("12.9", "cudart"), "/cuda": fake.toolkit("12.9", "cudart")})
    machine.add({"/listed": {}})
    machine.env |= {"CONDA_PREFIX": "/conda", "CUDA_HOME": "/cuda", "LD_LIBRARY_PATH": "/listed"}
    message = machine.miss("lib", "nvrtc")
    for fact in ("/conda", "/cuda", "/listed", NVRTC_12, "empty"):
        assert fact in message


@pytest.mark.parametrize(
    ("release", "question", "package"),
    [
        ("11.8", ("lib", "nvrtc"), "nvidia-cuda-nvrtc-cu11"),
        ("12.9", ("lib", "nvrtc"), "nvidia-cuda-nvrtc-cu12"),
        ("13.0", ("lib", "nvrtc"), "nvidia-cuda-nvrtc"),
        ("12.9", ("bitcode", "device"), "nvidia-cuda-nvcc-cu12"),
        ("13.0", ("bitcode", "device"), "nvidia-nvvm"),
        ("12.9", ("header", "nvshmem"), "nvidia-nvshmem-cu12"),
        ("13.0", ("lib", "cudnn"), "nvidia-cudnn-cu13"),
    ],
)
def test_a_miss_names_the_wheel_for_this_machines_major(machine, release, question, package):
    machine.add({SITE: fake.wheels(release, "cudart")})
    assert re.search(rf"pip install .*{package}(?![\w-])", machine.miss(*question))


def test_a_miss_in_conda_names_the_conda_package(machine):
    machine.add({"/conda": fake.conda("12.9", "cudart")})
    machine.env["CONDA_PREFIX"] = "/conda"
    del machine.env["VIRTUAL_ENV"]
    assert re.search(r"conda install .*libcublas", machine.miss("lib", "cublas"))


def test_a_miss_suggests_no_wheel_that_lacks_the_file(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    assert "nvidia-cuda-nvcc-cu12" not in machine.miss("tool", "nvcc")


@pytest.mark.parametrize(
    ("kind", "typed", "meant"),
    [
        ("lib", "nvrct", "nvrtc"),
        ("lib", "cublaslit", "cublasLt"),
        ("lib", "nvshmem", "nvshmem_host"),
        ("header", "nvshem", "nvshmem"),
        ("tool", "ptxass", "ptxas"),
    ],
)
def test_an_unknown_name_suggests_the_nearest(machine, kind, typed, meant):
    result = machine.cupath("find", kind, typed, status=2)
    assert re.search(rf"\b{meant}\b", result.stderr)


def test_a_name_of_another_kind_points_to_that_kind(machine):
    assert "tool" in machine.cupath("find", "lib", "ptxas", status=2).stderr


def test_a_miss_is_not_cached(machine):
    machine.add({"/download": fake.wheels("12.9", "nvrtc")})
    code = f"""
        import process, shutil
        first, _ = process.failure(cupath.find, "lib", "nvrtc")
        shutil.copytree("/download", "{SITE}", dirs_exist_ok=True)
        hit = cupath.load("nvrtc")
        result = [first, hit.path, hit.version]
    """
    assert machine.python(code) == ["NotFoundError", NVRTC_12, "12.9.86"]


def test_a_rejection_is_not_cached(machine):
    machine.add({"/download": fake.wheels("12.9", "cudart"), CUDART_12: ""})
    code = f"""
        import process, shutil
        process.failure(cupath.find, "lib", "cudart")
        shutil.copytree("/download", "{SITE}", dirs_exist_ok=True)
        result = cupath.find("lib", "cudart").path
    """
    assert machine.python(code) == CUDART_12


def test_a_hit_gives_way_to_a_wheel_that_is_installed_later(machine):
    machine.add({"/download": fake.wheels("12.9", "cudart"), "/opt/cuda": fake.toolkit("12.9")})
    code = f"""
        import shutil
        result = [cupath.find("lib", "cudart").source]
        shutil.copytree("/download", "{SITE}", dirs_exist_ok=True)
        result += [asker.find("lib", "cudart").source for asker in (cupath, cupath.Context())]
        cupath.clear()
        result += [cupath.find("lib", "cudart").source]
    """
    assert machine.python(code) == ["standard", "wheel", "wheel", "wheel"]
