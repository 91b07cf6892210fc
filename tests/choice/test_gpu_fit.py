"""A compiler that does not suit the GPU, and a major that only a static runtime shows."""

import pytest

from support import SYSTEM_LIB, binaries, fake, kernels, real
from support.host import RTX_5090


def test_nvcc_that_cannot_target_the_gpu(machine):
    machine.add({"/old": fake.toolkit("12.1"), "/usr/local/cuda": fake.toolkit("12.9")})
    machine.env["CUDA_HOME"] = "/old"
    assert machine.path("tool", "nvcc") == "/old/bin/nvcc"
    machine.add_driver("575.57.08", RTX_5090)
    assert machine.path("tool", "nvcc") == "/usr/local/cuda/bin/nvcc"


@pytest.mark.parametrize("major", [12, 13])
def test_the_major_of_a_loose_nccl(machine, major):
    nccl = binaries.library("libnccl.so.2", code=kernels.static_runtime(major))
    machine.add({f"{SYSTEM_LIB}/libnccl.so.2": nccl})
    assert machine.find("lib", "nccl").cuda == major
    machine.miss("lib", "nccl", "--cuda", str(25 - major))


@pytest.mark.real
@pytest.mark.parametrize(("release", "name"), [("12.9", "cudnn"), ("13.0", "nccl")])
def test_the_major_of_nvidias_own_files_without_their_records(machine, release, name):
    machine.add({"/opt/loose": real.wheels(release, name)[0] / f"nvidia/{name}/lib"})
    machine.env["LD_LIBRARY_PATH"] = "/opt/loose"
    assert machine.find("lib", name).cuda == int(release[:2])


def test_a_dependency_is_not_nvidias_for_its_prefix(machine):
    nccl = binaries.library("libnccl.so.2", needs=["libcustom.so"])
    machine.add(
        {
            "/nccl/lib/libnccl.so.2": nccl,
            f"{SYSTEM_LIB}/libcustom.so": binaries.library("libcustom.so", stub=True),
        }
    )
    machine.env["NCCL_HOME"] = "/nccl"
    [loaded] = machine.json("load", "nccl")["components"]
    assert loaded["dependencies"] == []
    machine.add({"/nccl/lib/libnccl.so.2": binaries.library("libcustom.so")})
    assert "it is really libcustom.so" in machine.miss("lib", "nccl")
