"""Each way in which builds find a toolkit, from wheels alone and with no driver."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import ARCH, SITE, SYSTEM_LIB, Link, fake, real
from support.config import TARGET
from support.views import files_of

COMPILER = ("cudart", "nvcc", "nvvm", "crt", "cccl")
DRIVER_CALLS = """
    #include <cuda.h>
    int use(void) {
        CUdeviceptr at;
        return cuInit(0) || cuMemAlloc(&at, 1) || cuMemcpyHtoD(at, "", 1);
    }
"""
MAIN = "int use(void); int main(void) { return use(); }"
RUNTIME_CALLS = """
    #include <cuda_runtime.h>
    int main(void) { int version; return cudaRuntimeGetVersion(&version); }
"""


@pytest.fixture
def wheels(machine):
    machine.add({SITE: real.wheels("13.0", *COMPILER)})
    machine.add({"/home/user": {"use.c": DRIVER_CALLS, "main.c": MAIN, "runtime.c": RUNTIME_CALLS}})


def on_wheels(test):
    return pytest.mark.real(pytest.mark.usefixtures("wheels")(test))


def shell(machine, script):
    return machine.cupath("run", "sh", "-ec", script).stdout


def exports(path):
    listing = subprocess.run(["nm", "-D", "--defined-only", path], capture_output=True, check=True)
    return {line.split()[-1] for line in listing.stdout.decode().splitlines()}


@pytest.mark.real
@pytest.mark.parametrize(
    ("stub", "undeclared"),
    [
        ("libcuda.so", ("cudbg", "cuProfiler")),
        ("libnvidia-ml.so", ("nvmlInternal", "nvmlGetBlack")),
    ],
)
def test_a_made_stub_has_the_functions_of_nvidias(machine, stub, undeclared):
    toolkit = real.conda("12.9") / TARGET
    machine.add({"/cuda": real.toolkit("12.9")}, {f"/cuda/{TARGET}/lib/stubs": None})
    machine.env["CUDA_HOME"] = "/cuda"
    machine.cupath("view", "/view")
    made = exports(machine.file(files_of(machine, "/view")[f"lib64/stubs/{stub}"]))
    lacking = exports(toolkit / "lib/stubs" / stub) - made
    assert [name for name in lacking if not name.startswith(undeclared)] == []


@on_wheels
@pytest.mark.parametrize("flags", ["", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM -fuse-ld=gold"])
def test_the_driver_links_with_no_driver_and_its_stub_never_loads(machine, flags):
    shell(machine, f"cc {flags} main.c use.c -lcuda")
    assert "libcuda.so.1: cannot open" in machine.cupath("run", "./a.out", status=127).stderr
    forced = "ln -s $CUDA_HOME/lib64/stubs/libcuda.so libcuda.so.1; LD_LIBRARY_PATH=. ./a.out"
    machine.cupath("run", "sh", "-c", forced, status=127)
    opened = ["/venv/bin/python", "-c", "import ctypes; ctypes.CDLL('./libcuda.so.1')"]
    assert "cannot be dlopen()ed" in machine.run(*opened, status=1).stderr
    machine.add({SYSTEM_LIB: real.driver("595")})
    assert machine.cupath("run", "./a.out", status=1).stderr == ""


def test_the_plain_name_of_the_driver_links_and_opens_the_real_one(machine):
    machine.add({SYSTEM_LIB: [fake.driver("575.57.08"), {"libcuda.so": None}]})
    code = """
        #include <dlfcn.h>
        #include <stdio.h>
        int main(void) { return puts(dlsym(dlopen("libcuda.so", RTLD_NOW), "built_as")) < 0; }
    """
    machine.add({"/home/user/open.c": code})
    assert shell(machine, "cc open.c -ldl -lcuda && ./a.out") == "575.57.08\n"


@on_wheels
@pytest.mark.parametrize(
    "flags",
    [
        "-lcudart",
        "$(pkg-config --cflags --libs cudart-13.0 cuda-13.0)",
        f"-I$CUDA_HOME/{TARGET}/include -L$CUDA_HOME/{TARGET}/lib -lcudart",
    ],
)
def test_a_bare_compiler(machine, flags):
    alone = "unset C_INCLUDE_PATH LIBRARY_PATH;" if "$" in flags else ""
    shell(machine, f"{alone} cc runtime.c {flags} && ./a.out")


def test_the_rest_of_a_toolkits_layout(machine):
    machine.add({SITE: fake.wheels("12.9")})
    machine.cupath("view", "/view")
    files = files_of(machine, "/view")
    assert files["extras/CUPTI/lib64/libcupti.so"] == files["lib64/libcupti.so.12"]
    assert files["extras/CUPTI/include/cupti.h"] == files[f"targets/{ARCH}-linux/include/cupti.h"]
    version = json.loads(machine.run("cat", "/view/version.json").stdout)
    assert version["cuda"]["version"] == "12.9.79"
    machine.env["PKG_CONFIG_PATH"] = "/view/lib64/pkgconfig"
    assert machine.run("pkg-config", "--modversion", "nvjitlink", status=0).stdout == "12.9\n"


@on_wheels
def test_cmake_links_a_program_that_needs_the_driver_through_a_library(machine):
    project = """
        cmake_minimum_required(VERSION 3.20)
        project(through C)
        find_package(CUDAToolkit REQUIRED)
        add_library(use SHARED use.c)
        target_link_libraries(use PRIVATE CUDA::cuda_driver)
        add_executable(main main.c)
        target_link_libraries(main use)
    """
    machine.add({"/home/user/CMakeLists.txt": project})
    machine.cupath("run", "cmake", "-B", "build", "-G", "Ninja")
    # Outside `run`, and after CMake has made the build files anew there.
    machine.run("sh", "-ec", "cmake build; cmake --build build", status=0)
    assert "libcuda.so.1: cannot open" in machine.run("build/main", status=127).stderr


@on_wheels
def test_a_build_directory_sees_a_wheel_that_is_installed_later(machine):
    project = """
        cmake_minimum_required(VERSION 3.20)
        project(later C)
        find_package(CUDAToolkit REQUIRED)
        add_executable(later later.c)
        target_link_libraries(later CUDA::cudart)
    """
    source = "#include <nccl.h>\nint main(void) { return 0; }"
    machine.add({"/home/user": {"CMakeLists.txt": project, "later.c": source}})
    machine.cupath("run", "cmake", "-B", "build", "-G", "Ninja")
    assert "nccl.h" in machine.cupath("run", "cmake", "--build", "build", status=1).stdout
    machine.add({SITE: fake.wheels("13.0", "nccl")})
    machine.cupath("run", "cmake", "--build", "build")


@on_wheels
def test_meson(machine):
    meson = Path(sys.executable).with_name("meson")
    if not meson.exists() or not shutil.which("ninja"):
        pytest.skip("needs meson and ninja")
    project = """
        project('wave', 'cuda', 'c')
        cuda = dependency('cuda', modules: ['cudart', 'cuda'])
        executable('wave', 'wave.cu', 'use.c', dependencies: cuda)
    """
    kernel = "__global__ void wave() {}\nint main() { wave<<<1, 1>>>(); }"
    machine.add({"/home/user": {"meson.build": project, "wave.cu": kernel}})
    machine.add({"/usr/local/bin/meson": Link(str(meson))})
    machine.cupath("run", "meson", "setup", "build")
    machine.cupath("run", "ninja", "-C", "build")
