"""Reported failures with parts that do not fit, on NVIDIA's files. Fit is proved by use."""

import pytest

from support import ARCH, SITE, SYSTEM_LIB, Link, gpu, kernel_module, real
from support.host import device_nodes
from support.places import CU13, EVERY_KIND, NVJITLINK_12

pytestmark = pytest.mark.real

COMPILERS = ("cudart", "nvrtc", "nvjitlink", "nvvm")
MATH = ("cusparse", "cublas", "nvjitlink")
COMPAT = "/usr/local/cuda/compat"


def prove_fit(machine):
    return machine.python("import compilers; result = compilers.prove_fit()")


def loaded_driver(machine):
    """The directory of the driver that gets loaded, and the CUDA version that it reports."""
    code = """
        import ctypes, os
        driver, version = cupath.load("cuda"), ctypes.c_int()
        driver.cdll.cuDriverGetVersion(ctypes.byref(version))
        result = [os.path.realpath(os.path.dirname(driver.path)), version.value]
    """
    return tuple(machine.python(code))


def wheels_of_both_majors(machine):
    machine.add({SITE: [real.wheels("12.9", *COMPILERS), real.wheels("13.0", *COMPILERS)]})


def test_both_majors_with_cusolver_only_for_12(machine):
    wheels_of_both_majors(machine)
    machine.add({SITE: [real.wheels("12.9", "cusolver", *MATH), real.wheels("13.0", *MATH)]})
    major, loaded = machine.python(
        """
        import ctypes, process
        major = ctypes.c_int()
        cupath.load("cusolver").cdll.cusolverGetProperty(0, ctypes.byref(major))
        result = major.value, process.loaded()
        """
    )
    assert major == 11
    for needed in ("libcusparse.so.12", "libcublas.so.12", "libnvJitLink.so.12"):
        assert any(path.endswith(needed) for path in loaded)
    assert not any(path.startswith(CU13) for path in loaded)
    assert prove_fit(machine) == "13.0"


def test_an_nvrtc_12_wheel_and_cuda_home_13(machine):
    machine.add({SITE: real.wheels("12.9", "nvrtc"), "/sw/cuda": real.toolkit("13.0")})
    machine.add({"/usr/local/cuda-12.9": real.toolkit("12.9")})
    machine.env["CUDA_HOME"] = "/sw/cuda"
    machine.finds_in("/usr/local/cuda-12.9", ("header", "cudart"), ("header", "cccl"))
    assert prove_fit(machine) == "12.9"

    misfit = """
        import compilers, process
        _, result = process.failure(compilers.compile_with_nvrtc, "/sw/cuda/include")
    """
    assert "error" in machine.python(misfit)


def test_cuda_home_12_and_13_in_the_loaders_cache(machine):
    machine.add({"/sw/cuda": real.toolkit("12.9"), "/usr/local/cuda-13.0": real.toolkit("13.0")})
    machine.ldconfig("/usr/local/cuda-13.0/lib64", "/usr/local/cuda-13.0/nvvm/lib64")
    machine.env["CUDA_HOME"] = "/sw/cuda"
    components = machine.json("list")["components"]
    assert len(components) > 15
    assert [c for c in components if not c["path"].startswith("/sw/cuda/")] == []
    assert prove_fit(machine) == "12.9"


def test_an_nvrtc_wheel_newer_than_the_nvjitlink_wheel(machine):
    machine.add({SITE: [real.wheels("12.9", "nvrtc"), real.wheels("12.1", "nvjitlink")]})
    machine.add({"/usr/local/cuda-12.9": real.toolkit("12.9")})
    machine.finds_in("/usr/local/cuda-12.9", ("lib", "nvJitLink"))
    assert prove_fit(machine) == "12.9"

    machine.env["CUPATH_LIB_NVJITLINK"] = NVJITLINK_12
    misfit = "import compilers, process; result = process.failure(compilers.prove_fit)[1]"
    assert "version" in machine.python(misfit).lower()


@pytest.mark.parametrize(("driver", "release"), [("575", "12.9"), ("595", "13.0")])
def test_wheels_of_both_majors_follow_the_driver(machine, driver, release):
    wheels_of_both_majors(machine)
    machine.add({SYSTEM_LIB: real.driver(driver)})
    assert prove_fit(machine) == release


def test_wheels_of_both_majors_and_a_volta_gpu(machine):
    wheels_of_both_majors(machine)
    machine.add(kernel_module("580.95.05"), gpu("volta"), device_nodes())
    assert prove_fit(machine) == "12.9"


@pytest.mark.parametrize("report", ["/sys/module/nvidia/version", "/proc/driver/nvidia/version"])
def test_an_images_old_compat_driver_ahead_of_the_hosts(machine, report):
    machine.add({COMPAT: real.driver("575"), SYSTEM_LIB: real.driver("595")})
    machine.add({report: kernel_module("595.45.04")[report]})
    machine.ldconfig(COMPAT)
    assert loaded_driver(machine) == (SYSTEM_LIB, 13020)


@pytest.mark.parametrize(
    ("model", "module", "expected"),
    [
        ("geforce", "575.57.08", (SYSTEM_LIB, 12090)),
        ("hopper", "570.86.15", (COMPAT, 13020)),
        ("hopper", "575.57.08", (SYSTEM_LIB, 12090)),  # This compat driver does not list 575.
    ],
)
def test_a_compat_driver_newer_than_the_kernel_module(machine, model, module, expected):
    machine.add({COMPAT: real.driver("595"), SYSTEM_LIB: real.driver("575")})
    machine.add(kernel_module(module), gpu(model))
    machine.ldconfig(COMPAT)
    assert loaded_driver(machine) == expected


def test_a_linux_driver_package_inside_wsl(machine):
    wsl = {"libcuda.so.1.1": real.driver("575") / "libcuda.so.1"}
    machine.add({"/usr/lib/wsl/lib": wsl | {"libcuda.so.1": Link("libcuda.so.1.1")}})
    machine.add({SYSTEM_LIB: real.driver("595")})
    machine.ldconfig(SYSTEM_LIB, "/usr/lib/wsl/lib")
    assert loaded_driver(machine) == ("/usr/lib/wsl/lib", 12090)


def test_cuda_home_inside_the_hpc_sdk(machine):
    sdk = f"/sw/hpc_sdk/Linux_{ARCH}/25.9"
    for release, root in {"12.9": "nvidia/cublas", "13.0": "nvidia/cu13"}.items():
        [cublas] = real.wheels(release, "cublas")
        math = {"lib64": cublas / root / "lib", "include": cublas / root / "include"}
        machine.add({sdk: {f"cuda/{release}": real.toolkit(release), f"math_libs/{release}": math}})
    machine.env["CUDA_HOME"] = f"{sdk}/cuda/12.9"
    machine.finds_in(f"{sdk}/cuda/12.9", *EVERY_KIND)
    machine.finds_in(f"{sdk}/math_libs/12.9", ("lib", "cublas"), ("header", "cublas"))
    assert machine.cupath("load", "cublas").stdout.count(f"{sdk}/math_libs/12.9/") == 2
    assert prove_fit(machine) == "12.9"
