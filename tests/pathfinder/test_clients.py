"""The peer's clients, unmodified, on NVIDIA's real files."""

import signal
import subprocess
import sys

import pytest

from pathfinder import sides
from pathfinder.sides import DROP_IN, PEER
from support import PROJECT, SITE, SITE_PACKAGES, Link, real, venv
from support.programs import UNOPTIMISED

pytestmark = pytest.mark.real

BINDINGS = ("bindings_nvrtc", "bindings_nvjitlink", "bindings_nvvm")
COMMON = (*BINDINGS, "core_program", "core_libdevice", "numba_headers")
# numba-cuda looks for libdevice by itself, and finds it only in wheels and under CUDA_HOME here.
WITH_NUMBA = (*COMMON, "numba_kernel")
ONLY_13 = ("cupy_root", "nvmath_import")


def wheels(release):
    names = ["cudart", "nvrtc", "nvjitlink", "nvvm", "nvcc", "cccl"]
    return real.wheels(release, *names, *(["crt"] if release == "13.0" else []))


def prepare(machine, major, *trees, cached=()):
    """Installs the clients, and a driver, whose version numba-cuda asks for."""
    machine.add({SITE: sides.clients(major), "/driver": real.driver("595")}, *trees)
    machine.ldconfig("/driver", *cached)


def use(machine, side, *steps, status=0):
    return sides.run(machine, side, sides.CLIENTS_SCRIPT, *steps, status=status)


def assert_both_work(machine, *steps):
    use(machine, PEER, *steps)
    use(machine, DROP_IN, *steps)


def assert_only_the_drop_in_works(machine, step, symptom):
    failure = use(machine, PEER, step, status=None)
    assert failure.returncode != 0
    assert symptom in f"{failure.stderr}status {failure.returncode}"
    use(machine, DROP_IN, step)


def test_on_cuda_12_wheels(machine):
    prepare(machine, 12, {SITE: wheels("12.9")})
    use(machine, DROP_IN, *WITH_NUMBA)


def test_on_cuda_13_wheels(machine):
    prepare(machine, 13, {SITE: wheels("13.0")})
    use(machine, DROP_IN, *WITH_NUMBA, *ONLY_13)


def test_on_conda(machine):
    prepare(machine, 13, {"/conda": real.conda("13.0")})
    machine.env["CONDA_PREFIX"] = "/conda"
    use(machine, DROP_IN, *COMMON, *ONLY_13)


def test_on_a_toolkit_that_only_the_loader_knows(machine):
    prepare(machine, 13, {"/cuda": real.toolkit("13.0")}, cached=["/cuda/lib64"])
    use(machine, DROP_IN, *COMMON, *ONLY_13)


def test_the_private_module_that_bindings_12_9_1_imports(machine):
    machine.add({SITE: [real.wheel("cuda-bindings==12.9.1"), real.wheels("12.9", "nvrtc")]})
    code = """
        from cuda.bindings import path_finder
        result = path_finder._load_nvidia_dynamic_library("nvrtc").abs_path
    """
    assert sides.evaluate(machine, DROP_IN, code).startswith(f"{SITE}/nvidia/cuda_nvrtc/")


def test_switching_with_pip_and_back(machine):
    machine.add({"/env": venv(sides.clients(13), real.wheels("13.0", "nvrtc"))})
    pip = [sys.executable, "-m", "pip", "--python", machine.file("/env/bin/python")]

    def version_after(*arguments):
        subprocess.run([*pip, *arguments], cwd=PROJECT, check=True)
        subprocess.run([*pip, "check"], check=True)
        machine.run("/env/bin/python", sides.CLIENTS_SCRIPT, "bindings_nvrtc", status=0)
        code = "from cuda import pathfinder; print(pathfinder.__version__)"
        return machine.run("/env/bin/python", "-c", code, status=0).stdout.strip()

    assert version_after("install", UNOPTIMISED, ".", "./python/pathfinder") == "1.10.2+cupath"
    assert not machine.file(f"/env/{SITE_PACKAGES}/cuda/__init__.py").exists()
    assert "cupath" not in version_after("install", "--force-reinstall", "cuda-pathfinder")


# Machines that work with the peer.


def test_still_works_pytorchs_cuda_12_wheels_beside_a_system_13(machine):
    pytorch = real.wheels("12.9", "cudart", "nvrtc", "nvjitlink", "cupti")
    system = {"/usr/local/cuda-13.0": real.toolkit("13.0"), "/usr/local/cuda": Link("cuda-13.0")}
    prepare(machine, 12, {SITE: pytorch}, system, cached=["/usr/local/cuda/lib64"])
    machine.env["CUDA_HOME"] = "/usr/local/cuda"
    assert_both_work(machine, *BINDINGS, "core_program", "core_libdevice", "numba_kernel")


def test_still_works_stray_bindings_of_the_other_major(machine):
    prepare(machine, 13, {SITE: wheels("12.9")})
    assert_both_work(machine, "bindings_nvrtc", "bindings_nvvm")


def test_still_works_a_loaded_module_with_a_leftover_cuda_home(machine):
    prepare(machine, 12, {"/module": real.toolkit("12.9"), "/leftover": real.toolkit("13.0")})
    machine.env |= {"LD_LIBRARY_PATH": "/module/lib64", "CUDA_HOME": "/leftover"}
    machine.env["PATH"] = f"/module/bin:{machine.env['PATH']}"
    assert_both_work(machine, *BINDINGS, "core_program", "core_libdevice")


def test_still_works_cuda_11_in_conda(machine):
    # conda's cudatoolkit is one very large package, so its layout is rebuilt from the wheels.
    nvrtc, nvcc = real.wheels("11.8", "nvrtc", "nvcc")
    lib = [
        nvrtc / "nvidia/cuda_nvrtc/lib",
        {"libnvrtc.so": Link("libnvrtc.so.11.2"), "libnvvm.so": Link("libnvvm.so.4")},
        {"libdevice.10.bc": nvcc / "nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc"},
        {"libnvvm.so.4": nvcc / "nvidia/cuda_nvcc/nvvm/lib64/libnvvm.so"},
    ]
    prepare(machine, 12, {"/conda": {"conda-meta/history": "", "lib": lib}})
    machine.env["CONDA_PREFIX"] = "/conda"
    use(machine, DROP_IN, "bindings_nvrtc")

    machine.add({"/cuda": real.toolkit("12.9")})
    machine.env["CUDA_HOME"] = "/cuda"
    assert_both_work(machine, *WITH_NUMBA)


# Machines that fail with the peer.


def test_mends_nvrtc_12_with_cuda_home_on_13(machine):
    toolkits = {"/usr/local/cuda-12.9": real.toolkit("12.9"), "/cuda": real.toolkit("13.0")}
    prepare(machine, 12, {SITE: real.wheels("12.9", "nvrtc")}, toolkits)
    machine.env["CUDA_HOME"] = "/cuda"
    assert_only_the_drop_in_works(machine, "numba_headers", "NVRTC_ERROR_COMPILATION")


def test_mends_a_linker_older_than_the_compiler(machine):
    mixed = [real.wheels("12.9", "nvrtc"), real.wheel("nvidia-nvjitlink-cu12==12.4.127")]
    prepare(machine, 12, {SITE: mixed, "/usr/local/cuda-12.9": real.toolkit("12.9")})
    assert_only_the_drop_in_works(machine, "bindings_nvjitlink", "nvJitLinkError")


def test_mends_a_wheel_cut_short_beside_a_good_conda(machine):
    (wheel,) = real.wheels("12.9", "nvrtc")
    library = "nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
    with (wheel / library).open("rb") as whole:
        damaged = [wheel, {library: whole.read(1 << 20)}]
    prepare(machine, 12, {SITE: damaged, "/conda": real.conda("12.9")})
    machine.env["CONDA_PREFIX"] = "/conda"
    assert_only_the_drop_in_works(machine, "core_program", f"status {128 + signal.SIGBUS}")


def test_mends_wheels_of_both_majors(machine):
    prepare(machine, 12, {SITE: [wheels("12.9"), real.wheels("13.0", "cudart", "crt", "cccl")]})
    assert_only_the_drop_in_works(machine, "numba_headers", "NVRTC_ERROR_COMPILATION")


def test_mends_libdevice_of_a_toolkit_that_only_the_loader_knows(machine):
    prepare(machine, 13, {"/cuda": real.toolkit("13.0")}, cached=["/cuda/lib64"])
    assert_only_the_drop_in_works(machine, "core_libdevice", "BitcodeLibNotFoundError")
