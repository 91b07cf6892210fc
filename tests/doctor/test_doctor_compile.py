"""Whether CUDA code can be compiled, by what the shell gives, and the fixes where it cannot."""

import pytest

from support import SITE, SYSTEM_LIB, Link, fake, gpu, kernel_module, real
from support.binaries import program
from support.patient import finding, findings, mend, paste, problems, publish

COMPILER = ("cudart", "nvcc", "nvvm", "crt", "cccl")


def torch(version, cuda):
    files = {"torch/__init__.py": "", "torch/version.py": f"cuda = '{cuda}'\n"}
    return fake.distribution("torch", version, files)


def compiler(name, major):
    """A compiler as a distribution links it. Its programs are never run."""
    return {
        f"bin/{name}": Link(f"x86_64-linux-gnu-{name}-{major}"),
        f"bin/x86_64-linux-gnu-{name}-{major}": program(),
    }


@pytest.fixture
def toolkit(machine):
    """The real headers of CUDA 12.9, which take gcc 14, clang 19 and glibc 2.40."""
    machine.add({"/cuda": real.toolkit("12.9")})
    machine.env["PATH"] = "/cuda/bin:/new/bin:" + machine.env["PATH"]


@pytest.mark.real
@pytest.mark.usefixtures("toolkit")
@pytest.mark.parametrize(
    "tree",
    [
        [compiler("gcc", 15), compiler("g++", 15)],
        {"bin/gcc": program(), "bin/g++": program(), "lib/gcc/x86_64-redhat-linux/15": {}},
    ],
)
def test_a_gcc_that_is_too_new(machine, tree):
    machine.add({"/new": [tree, {"bin/g++-13": program()}]})
    found = finding(machine, "new-host-compiler", "error", "gcc 14 at most", "gcc 15", "g++-13")
    assert machine.json("doctor", status=1)["can_compile"] is False
    mend(machine, found)


@pytest.mark.real
@pytest.mark.usefixtures("toolkit")
def test_the_compiler_that_nvcc_is_told_to_use_counts(machine):
    machine.add({"/new": compiler("clang++", 20)})
    assert problems(machine) == []
    machine.env["NVCC_CCBIN"] = "clang++"
    finding(machine, "new-host-compiler", "error", "clang 19 at most", "clang 20")
    machine.env["NVCC_APPEND_FLAGS"] = "-allow-unsupported-compiler"
    assert problems(machine) == []


@pytest.mark.real
@pytest.mark.parametrize(
    ("release", "minor", "fitting"),
    [("12.9", 40, None), ("12.9", 41, "13.0"), ("13.0", 41, None), ("13.0", 42, "13.2")],
)
def test_a_glibc_that_is_too_new(machine, release, minor, fitting):
    features = f"#define\t__GLIBC__\t2\n#define\t__GLIBC_MINOR__\t{minor}\n"
    machine.add({"/cuda": real.toolkit(release), "/usr/include/features.h": features})
    machine.env["CUDA_HOME"] = "/cuda"
    if fitting:
        found = finding(machine, "new-glibc", "error", f"glibc 2.{minor}", f"nvcc {fitting}")
        assert f"nvidia-cuda-nvcc=={fitting}.*" in found.fix
    else:
        assert problems(machine) == []


def test_an_nvcc_that_pytorch_refuses(machine):
    machine.add({SITE: [torch("2.5.1", "12.9"), fake.wheels("12.9", "cudart")]})
    machine.add({"/new": fake.toolkit("13.0")})
    machine.env["PATH"] = "/new/bin:" + machine.env["PATH"]
    found = finding(machine, "nvcc-framework", "warning", "torch 2.5.1", "/new/bin/nvcc")
    assert "cuda-version=12.9" in found.fix
    machine.add({"/usr/local/cuda-12.9": fake.toolkit("12.9")})
    paste(machine, finding(machine, "nvcc-framework", "warning", "cuda-12.9/bin/nvcc").fix)
    assert "nvcc-framework" not in [found.code for found in findings(machine)]


def test_an_old_ptxas_on_path_is_judged_until_the_shell_has_another(machine):
    machine.add(
        {SYSTEM_LIB: fake.driver("575.57.08")}, kernel_module("575.57.08"), gpu("blackwell")
    )
    machine.add({"/old/bin/ptxas": program(), "/old": fake.toolkit("12.1", "cudart")})
    machine.add({SITE: fake.wheels("12.9", "nvrtc")})
    machine.env["PATH"] = "/old/bin:" + machine.env["PATH"]
    publish(machine, *fake.wheels("12.9", "nvcc"))
    found = finding(machine, "ptxas-misfit", "warning", "/old/bin/ptxas", "sm_100")
    before = dict(machine.env)
    paste(machine, found.fix)
    assert machine.run("sh", "-c", "command -v ptxas").stdout.startswith(SITE)
    machine.env = before
    finding(machine, "ptxas-misfit", "warning", "/old/bin/ptxas", "the first on PATH")


def test_cuda_home_is_a_conda_environment(machine):
    machine.add({"/conda": fake.conda("12.9")})
    machine.env["CUDA_HOME"] = "/conda"
    paste(machine, finding(machine, "conda-home", "note", "/conda/targets/").fix)
    machine.run("sh", "-c", "test -f $CUDA_HOME/include/cuda_runtime.h", status=0)
    assert "conda-home" not in [found.code for found in findings(machine)]


def test_a_view_from_before_an_upgrade(machine):
    machine.add({SITE: fake.wheels("12.1", "cudart", "nvrtc")})
    machine.cupath("view", "/view")
    machine.env |= {"CUDA_HOME": "/view", "LD_LIBRARY_PATH": "/view/lib64"}
    machine.run("sh", "-c", f"rm -r {SITE}/nvidia*", status=0)
    machine.add({SITE: fake.wheels("13.0", "cudart", "nvrtc")})
    assert {found.fix for found in problems(machine)} == {"cupath view /view"}
    mend(machine, finding(machine, "stale-view", "warning", "/view/"))


def test_a_driver_without_its_plain_name(machine):
    machine.add({SYSTEM_LIB: [fake.driver("575.57.08"), {"libcuda.so": None}]})
    paste(machine, finding(machine, "no-plain-driver", "note").fix)
    machine.run("/venv/bin/python", "-c", "import ctypes; ctypes.CDLL('libcuda.so')", status=0)


def test_the_line_on_compiling(machine):
    def line():
        (text,) = [t for t in machine.cupath("doctor").stdout.splitlines() if "Compile" in t]
        return text

    machine.add({SITE: fake.wheels("13.0", "cudart")})
    assert line().startswith("Compile no: there is no nvcc; `cupath find nvcc --cuda 13`")
    publish(machine, *fake.wheels("13.0", *COMPILER))
    paste(machine, machine.json("doctor")["compile_fix"])
    assert line().startswith("Compile yes: nvcc 13.0.88 under `cupath run --gpu GPU`, with gcc ")
    paste(machine, 'eval "$(cupath env)"')
    assert "nvcc 13.0.88 on PATH" in line()
    assert machine.python("result = cupath.doctor().can_compile") is True


PINS = {
    "the framework": ({SITE: torch("2.16.0", "13.2")}, "13.2"),
    "the runtime": (
        {SITE: fake.wheels("13.0", "cudart"), SYSTEM_LIB: fake.driver("595.45.04")},
        "13.0",
    ),
    "the driver": ({SYSTEM_LIB: fake.driver("590.44.01")}, "13.1"),
    "nothing": ({}, "13"),
}


@pytest.mark.parametrize("question", [("tool", "nvcc"), ("header", "cccl"), ("header", "cublas")])
@pytest.mark.parametrize("evidence", PINS)
def test_a_hint_is_whole_and_pinned(machine, evidence, question):
    files, release = PINS[evidence]
    machine.add(files)
    (hint,) = [line for line in machine.miss(*question).splitlines() if "With pip" in line]
    for wheel in ("cuda-nvcc", "nvvm", "cuda-crt", "cuda-runtime", "cuda-cccl"):
        assert f"'nvidia-{wheel}=={release}.*'" in hint


def test_cccl_is_pinned_through_the_metapackage_where_its_numbers_differ(machine):
    machine.add({SITE: torch("2.18.0", "13.4")})
    assert "'cuda-toolkit[cccl]==13.4.*'" in machine.miss("tool", "nvcc")


@pytest.mark.real
def test_the_hint_alone_compiles_a_kernel_with_half_floats_and_cub(machine):
    machine.add({SYSTEM_LIB: fake.driver("580.65.06")})
    publish(machine, *real.wheels("13.0", *COMPILER))
    paste(machine, machine.json("doctor")["compile_fix"])
    kernel = """
        #include <cub/block/block_reduce.cuh>
        #include <cuda_fp16.h>
        __global__ void sum(__half *values) {
            __shared__ cub::BlockReduce<float, 32>::TempStorage storage;
            values[0] = cub::BlockReduce<float, 32>(storage).Sum(float(values[threadIdx.x]));
        }
    """
    machine.add({"/home/user/sum.cu": kernel})
    machine.cupath("run", "nvcc", "-cubin", "sum.cu")


@pytest.mark.parametrize(
    ("file", "wheel"),
    [
        ("cudaProfiler.h", "nvidia-cuda-profiler-api==13.0.*"),
        ("curand_kernel.h", "cuda-toolkit[curand]==13.0.*"),
        ("nvperf_host.h", "nvidia-cuda-cupti==13.0.*"),
    ],
)
def test_the_header_in_a_compilers_error_leads_to_its_own_wheel(machine, file, wheel):
    machine.add({SITE: fake.wheels("13.0", *COMPILER)})
    assert f"pip install '{wheel}'\n" in machine.miss("header", file)


def test_a_hint_uses_the_environments_own_installer(machine):
    publish(machine, *fake.wheels("13.0", *COMPILER))
    (hint,) = [line for line in machine.miss("tool", "nvcc").splitlines() if "With uv" in line]
    paste(machine, hint.partition(":  ")[2])
    assert machine.json("doctor")["can_compile"] is True
