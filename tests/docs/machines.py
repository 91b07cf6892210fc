"""The machines that the manual's examples run on. A page picks one with <!-- machine: NAME -->."""

from frameworks import standins
from frameworks.cases import RTX_5090
from support import (
    PROJECT,
    SITE,
    SYSTEM_LIB,
    VENV,
    Link,
    Machine,
    binaries,
    fake,
    gpu,
    kernel_module,
    real,
)
from support.config import MODULE
from support.host import PYTHON_VERSION, device_nodes
from support.machine import MODULE_LINK

MACHINES = {}
CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(program LANGUAGES C)
find_package(CUDAToolkit REQUIRED)
add_executable(program program.c)
target_link_libraries(program PRIVATE CUDA::nvrtc)
"""
PROGRAM = """
#include <nvrtc.h>
int main(void) {
    int major, minor;
    return nvrtcVersion(&major, &minor);
}
"""


def make(name):
    """The machine of this name, on which no path of the host shows."""
    machine = Machine()
    machine.add({SITE: [dict.fromkeys(MODULE_LINK), {"cupath": Link(f"{MODULE}/cupath")}]})
    machine.add({SITE: fake.distribution("pip", "25.0", {"pip/__init__.py": ""})})
    machine.env |= {"PATH": f"{VENV}/bin:{machine.env['PATH']}", "COLUMNS": "96"}
    MACHINES[name](machine)
    return machine


def as_shown(output):
    """The manual's paths are those of one Python, whichever runs the tests."""
    return output.replace(f"/python{PYTHON_VERSION}/", "/python3.11/")


def named(equip):
    MACHINES[equip.__name__.replace("_", " ")] = equip
    return equip


@named
def wheels(machine):
    products = ("cudart", "nvrtc", "nvjitlink", "nvcc", "nvvm", "crt", "cccl")
    machine.add({SITE: real.wheels("13.0", *products)})


@named
def two_majors(machine):
    machine.add({SITE: real.wheels("13.0", "cudart", "nvrtc")})
    machine.add({"/usr/local/cuda-12.9": fake.toolkit("12.9", "cudart", "nvrtc")})


@named
def frameworks(machine):
    """A new GPU with an old PyTorch, and JAX without its extra."""
    machine.add(
        {SITE: [standins.old_torch(), standins.jax()], SYSTEM_LIB: fake.driver("575.57.08")}
    )
    machine.add(kernel_module("575.57.08"), gpu(RTX_5090), device_nodes())
    machine.ldconfig()


@named
def project(machine):
    """What the examples in the command's help need."""
    wheels(machine)
    machine.add({SITE: [fake.wheels("13.0", "cublas", "cusparse", "cusolver", "nvshmem")]})
    machine.add({"/usr/local/cuda-12.9": fake.toolkit("12.9", "cudart")})
    sources = {"CMakeLists.txt": CMAKE_PROJECT, "program.c": PROGRAM, "kernel.cu": "int main() {}"}
    machine.add({machine.cwd: sources})
    machine.add({f"{machine.cwd}/dist/bin/serve": binaries.program(needs=["libcudart.so.13"])})


@named
def program(machine):
    wheels(machine)
    machine.add({f"{machine.cwd}/program": binaries.program(needs=["libcudart.so.13"])})


@named
def drop_in(machine):
    machine.add({SITE: {"cuda": Link(f"{PROJECT}/python/pathfinder/cuda")}})
