"""Builds and programs that know nothing of cupath, on NVIDIA's own files."""

import pytest

from support import SITE, SYSTEM_LIB, real
from support.binaries import library
from support.views import files_of

pytestmark = pytest.mark.real

COMPILER = ("cudart", "nvcc", "nvvm", "crt", "cccl")
KERNEL = """
#include <cuda/std/cmath>
#include <cuda_fp16.h>
#include <cstdio>
__global__ void wave(__half *values) { values[0] = cuda::std::sin(float(values[0])); }
int main() {
    int version = 0;
    cudaRuntimeGetVersion(&version);
    std::printf("%d %d\\n", CUDART_VERSION, version);
}
"""
PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(wave LANGUAGES CUDA CXX)
find_package(CUDAToolkit REQUIRED)
add_executable(wave wave.cu)
set_target_properties(wave PROPERTIES CUDA_RUNTIME_LIBRARY Shared CUDA_STANDARD 17)
target_link_libraries(wave PRIVATE CUDA::cudart)
"""
HOST_PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(host LANGUAGES C)
find_package(CUDAToolkit 12.9 REQUIRED)
add_executable(host host.c)
target_link_libraries(host PRIVATE CUDA::cudart CUDA::nvrtc)
"""
HOST_PROGRAM = """
#include <cuda_runtime.h>
#include <nvrtc.h>
int main(void) {
    nvrtcProgram program;
    int version;
    return cudaRuntimeGetVersion(&version) ||
           nvrtcCreateProgram(&program, "__global__ void k() {}", "k.cu", 0, 0, 0) ||
           nvrtcCompileProgram(program, 0, 0);
}
"""


def build(machine, *options):
    machine.cupath(
        "run", "--gpu", "T4", "cmake", "-S", "/project", "-B", "/build", "-G", "Ninja", *options
    )
    machine.run("cmake", "--build", "/build", status=0)


def test_a_cmake_project_with_a_kernel_builds_and_runs_from_wheels_alone(machine):
    machine.add({SITE: real.wheels("13.0", *COMPILER)})
    machine.add({"/project": {"CMakeLists.txt": PROJECT, "wave.cu": KERNEL}})
    build(machine, "-DCMAKE_SKIP_RPATH=ON")
    assert "sm_75" in machine.cupath("check", "/build/wave", status=1).stdout
    assert "libcudart.so.13" in machine.run("/build/wave", status=127).stderr
    finding = machine.json("check", "/build/wave", status=1)["findings"][0]
    assert "libcudart.so.13" in finding["message"]
    assert "cupath run" in finding["fix"]
    assert machine.cupath("run", "--", "/build/wave").stdout.split()[0] == "13000"


def test_cmake_finds_wheels_that_have_no_nvcc_before_the_systems_runtime(machine):
    machine.add({SITE: real.wheels("12.9", "cudart", "nvrtc", "nvcc", "cccl")})
    machine.add({"/project": {"CMakeLists.txt": HOST_PROJECT, "host.c": HOST_PROGRAM}})
    machine.add({f"{SYSTEM_LIB}/libcudart.so": library("libcudart.so.11.0")})
    machine.cupath("view", "/view")
    build(machine, "-DCUDAToolkit_ROOT=/view", "-DCMAKE_SKIP_RPATH=ON")
    machine.cupath("run", "/build/host")


@pytest.mark.parametrize("install", [real.toolkit, real.conda])
def test_nvcc_uses_the_view_beside_wheels_of_another_minor(machine, install):
    machine.add({SITE: real.wheels("12.1", "cudart", "nvcc"), "/cuda": install("12.9")})
    machine.add({f"{SITE}/nvidia/nccl/include/nccl.h": "#define ONLY_IN_THE_VIEW\n"})
    machine.add({"/home/user/wave.cu": f"#include <nccl.h>\n#include <cuda.h>\n{KERNEL}"})
    machine.env["CUDA_HOME"] = "/cuda"
    assert machine.path("tool", "ptxas").startswith(SITE)
    machine.cupath("view", "view")
    assert files_of(machine, "view")["lib64/libcudart.so.12"].startswith(SITE)
    machine.run("view/bin/nvcc", "-arch=sm_75", "-rdc=true", "wave.cu", "-lcuda", status=0)
    assert machine.run("./a.out", status=0).stdout.split()[0] == "12090"


def test_cudnn_opens_its_own_parts(machine):
    machine.add({SITE: real.wheels("12.9", "cudnn")})
    code = """if True:
        import ctypes
        cudnn = ctypes.CDLL("libcudnn.so.9")
        print(cudnn.cudnnCreateTensorDescriptor(ctypes.byref(ctypes.c_void_p())))
        print(open("/proc/self/maps").read())
    """
    assert "libcudnn.so.9" in machine.run("/venv/bin/python", "-c", code, status=1).stderr
    status, maps = machine.cupath("run", "/venv/bin/python", "-c", code).stdout.split("\n", 1)
    assert status == "0"
    for part in ("graph", "ops"):
        assert f"{SITE}/nvidia/cudnn/lib/libcudnn_{part}.so.9" in maps
