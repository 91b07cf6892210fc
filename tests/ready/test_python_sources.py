"""What a package's Python, name and extras show, each broken case beside its healthy twin."""

import pytest

from frameworks.standins import cuda, extension, kernels, new_torch
from support import SITE, SYSTEM_LIB, Link, binaries, fake, patient
from support.kernels import opens

CURAND = fake.wheels("12.9", "curand")
CUBLAS_USER = binaries.library(None, needs=["libcublas.so.12"], code=kernels(90))


@pytest.fixture
def h100(machine):
    machine.add_driver("595.45.04", "hopper")
    return machine


def line(machine, name):
    lines = {each["name"]: each for each in machine.json("doctor", status=None)["packages"]}
    return (lines[name]["verdict"], lines[name]["reason"]) if name in lines else None


def add(machine, name, files, requires=(), extras=()):
    installed = fake.distribution(name, "1.0", files, requires)
    [metadata] = [path for path in installed if path.endswith("/METADATA")]
    installed[metadata] += "".join(f"Provides-Extra: {extra}\n" for extra in extras)
    machine.add({SITE: installed})


@pytest.mark.parametrize(
    "source",
    [
        "_load_cuda_library('curand')\n",
        "\ufeffimport os\r\nif 'A' not in os.environ:\r\n\tx = load_library(\r\n'curand')\r\n",
        "try:\n    load_library('curand')\nexcept OSError:\n    raise ImportError\n",
    ],
)
def test_a_library_that_the_import_opens(h100, source):
    add(h100, "engine-cu12", {"engine_cu12/__init__.py": source})
    assert line(h100, "engine-cu12") == (
        "fails",
        "it needs libcurand.so.10 at run time, which is not installed",
    )
    assert "nvidia-curand-cu12" in patient.problems(h100)[0].fix
    h100.add({SITE: CURAND})
    assert line(h100, "engine-cu12")[0] == "ready"


@pytest.mark.parametrize(
    "source",
    [
        "try:\n    load_library('curand')\nexcept OSError:\n    pass\n",
        "def later():\n    load_library('curand')\n",
        "# load_library('curand')\n'''\nload_library('curand')\n'''\n",
    ],
)
def test_one_that_it_may_not_open_is_no_need(h100, source):
    files = {"ops/__init__.py": source, "ops/_C.abi3.so": binaries.library(None, code=kernels(90))}
    add(h100, "ops", files)
    assert (line(h100, "ops")[0], patient.problems(h100)) == ("ready", [])


def test_the_loader_must_know_an_unversioned_name(h100):
    files = {"qc/__init__.py": "from .lib import blas\n", "qc/lib/__init__.py": ""}
    files["qc/lib/blas.py"] = files["qc/lib/cublas.py"] = (
        "import ctypes\nctypes.CDLL('libcublas.so')\n"
    )
    add(h100, "qc-cuda12x", files)
    assert line(h100, "qc-cuda12x")[0] == "fails"
    h100.add({"/opt/cuda": fake.toolkit("12.9")})
    assert line(h100, "qc-cuda12x")[0] == "fails"
    patient.paste(h100, patient.problems(h100)[0].fix)
    assert line(h100, "qc-cuda12x")[0] == "ready"


def test_a_view_gives_a_wheels_library_its_plain_name(h100):
    add(h100, "qc-cuda12x", {"qc/__init__.py": "import ctypes\nctypes.CDLL('libcublas.so')\n"})
    patient.publish(h100, *fake.wheels("12.9", "cublas"))
    assert h100.run("/venv/bin/python", "-c", "import qc").returncode
    patient.mend(h100, *patient.problems(h100))
    h100.run("/venv/bin/python", "-c", "import qc", status=0)


def test_a_plain_name_that_leads_to_another_driver(h100):
    add(h100, "cuda-jit", {"cuda_jit/__init__.py": "import ctypes\nctypes.CDLL('libcuda.so')\n"})
    assert line(h100, "cuda-jit")[0] == "ready"
    old = fake.driver("535.183.01")["libcuda.so.535.183.01"]
    h100.add(
        {SYSTEM_LIB: {"libcuda.so": Link("libcuda.so.535.183.01"), "libcuda.so.535.183.01": old}}
    )
    assert line(h100, "cuda-jit")[0] == "fails"


def test_a_binding_needs_its_one_library(h100):
    add(h100, "nvidia-watch", {"nvwatch.py": "def init():\n    CDLL('libnvidia-ml.so.1')\n"})
    assert line(h100, "nvidia-watch")[0] == "ready"
    h100.add({f"{SYSTEM_LIB}/libnvidia-ml.so.1": None})
    assert "libnvidia-ml.so.1" in line(h100, "nvidia-watch")[1]


def test_nvrtc_as_one_back_end(h100):
    files = {
        "ops/nvrtc/__init__.py": "",
        "ops/cuda.py": "def test():\n    try_load_library('nvrtc')",
    }
    add(h100, "ops", files)
    assert line(h100, "ops")[0] == "cpu"
    h100.add({"/usr/local/cuda": fake.toolkit("12.9")})
    h100.ldconfig("/usr/local/cuda/lib64")
    assert line(h100, "ops")[0] == "ready"


@pytest.mark.parametrize("marker", ["", '; extra == "cu12"'])
def test_its_wheels_show_what_pathfinder_is_asked_for(h100, marker):
    requires = ["cuda-pathfinder", f"nvidia-curand-cu12{marker}"]
    add(h100, "dice", {"dice/__init__.py": ""}, requires, ["cu12"])
    assert line(h100, "dice")[0] == "fails"
    h100.add({SITE: CURAND})
    assert line(h100, "dice")[0] == "ready"


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("from . import _gpu\n", "fails"),
        ("try:\n    from ._gpu import *\nexcept ImportError:\n    HAS_CUDA = False\n", "cpu"),
    ],
)
def test_a_guarded_import_leaves_the_cpu(h100, source, verdict):
    files = {"rec/__init__.py": source, "rec/_gpu.abi3.so": CUBLAS_USER}
    add(h100, "rec", files | {"rec/_cpu.abi3.so": binaries.library(None)})
    assert line(h100, "rec")[0] == verdict
    h100.add({SYSTEM_LIB: fake.prefix("12.9", "cublas", lib=".")})
    assert line(h100, "rec")[0] == "ready"


def test_a_back_end_beside_others_leaves_the_cpu(h100):
    files = {"chat/libmodel-cuda.so": CUBLAS_USER, "chat/libmodel-cpu.so": binaries.library(None)}
    add(h100, "chat", files | {"chat/__init__.py": ""})
    assert line(h100, "chat")[0] == "cpu"


def test_a_package_from_an_extra_with_its_symbols(h100):
    needs = {"librmm.so": ["_ZN3rmm4poolEv"]}
    files = {
        "rec/__init__.py": "try:\n import rmm\n from . import _gpu\nexcept ImportError:\n pass\n",
        "rec/_gpu.abi3.so": binaries.library(None, needs=needs, code=kernels(90)),
        "rec/_cpu.abi3.so": binaries.library(None),
    }
    add(h100, "rec", files, ['rmm-cu12; extra == "gpu"'], ["gpu"])
    assert line(h100, "rec") == ("cpu", "it needs rmm-cu12, which is not installed")
    assert "rec[gpu]==1.0" in patient.problems(h100)[0].fix
    for symbol, verdict in [("_ZN3rmm5arenaEv", "cpu"), ("_ZN3rmm4poolEv", "ready")]:
        add(h100, "rmm-cu12", {"rmm/librmm.so": binaries.library("librmm.so", [symbol])})
        assert line(h100, "rec")[0] == verdict


@pytest.mark.parametrize(("source", "verdict"), [("from . import _io\n", "fails"), ("", "ready")])
def test_anyones_library_in_a_module_that_the_import_reaches(h100, source, verdict):
    files = {"viz/__init__.py": source, "viz/_C.abi3.so": binaries.library(None, code=kernels(90))}
    add(h100, "viz", files | {"viz/_io.abi3.so": binaries.library(None, needs=["libgone.so.1"])})
    assert line(h100, "viz")[0] == verdict


@pytest.mark.parametrize(("asker", "severity"), [("torch", "note"), ("app", "error")])
def test_a_framework_does_without_a_dependency_that_needs_the_systems_library(
    h100, asker, severity
):
    h100.add({SITE: [*new_torch(), fake.distribution("app", "1")]})
    [metadata] = h100.file(SITE).glob(f"{asker}-*.dist-info/METADATA")
    text = metadata.read_text() + "Requires-Dist: codec\n"
    h100.add({f"{SITE}/{metadata.parent.name}/METADATA": text})
    core = binaries.library(None, needs=["libfilm.so.5"], code=kernels(90))
    add(h100, "codec", {"codec/__init__.py": "from . import _C\n", "codec/_C.abi3.so": core})
    found = patient.finding(h100, "package-no-library", severity, "libfilm.so.5")
    assert (line(h100, "codec")[0], found.severity) == ("fails", severity)


def test_builds_for_each_release_of_a_library_need_one_of_them(h100):
    builds = {
        f"codec/libcore{n}.so": binaries.library(None, needs=[f"libfilm.so.{n}"], code=kernels(90))
        for n in (4, 5)
    }
    add(h100, "codec", builds)
    assert line(h100, "codec")[0] == "fails"
    h100.add({f"{SYSTEM_LIB}/libfilm.so.5": binaries.library("libfilm.so.5")})
    assert line(h100, "codec")[0] == "ready"


def test_a_package_that_runs_kernels_through_the_driver_alone(h100):
    code = opens("libcuda.so") + 'const char launch[] = "cuLaunchKernel";'
    add(h100, "jit", {"jit/core.abi3.so": binaries.library(None, code=code)})
    assert line(h100, "jit")[0] == "ready"
    h100.add({f"{SYSTEM_LIB}/libcuda.so": None})
    assert line(h100, "jit")[0] == "cpu"


def test_a_framework_that_it_imports_has_loaded_the_runtime(h100):
    hook = binaries.library(None, needs=["libcudart.so.13"])
    h100.add({SITE: new_torch()})
    add(h100, "saver", {"saver/__init__.py": "", "saver/hook.abi3.so": hook})
    assert line(h100, "saver")[0] == "fails"
    h100.add({f"{SITE}/saver/__init__.py": "import torch\n"})
    assert line(h100, "saver")[0] == "ready"


@pytest.mark.parametrize(
    ("version", "tag", "verdict"),
    [("2.11.0", "cu130", "fails"), ("2.11.0", "cu132", "ready"), ("2.11.1", "cu130", "ready")],
)
def test_torchaudio_wanted_torchs_very_release(h100, version, tag, verdict):
    audio = extension("torchaudio", version, "2.16.0", "13.2")
    audio["torchaudio/version.py"] = f"__version__ = '{version}+{tag}'\n"
    h100.add({SITE: [*new_torch(), audio]})
    assert line(h100, "torchaudio")[0] == verdict


@pytest.mark.parametrize(("version", "verdict"), [("0.49.2", "fails"), ("0.50.0", "ready")])
def test_bitsandbytes_fell_back_only_later(h100, version, verdict):
    binary = binaries.library(None, needs=["libcudart.so.13"], code=kernels(90))
    files = {"bitsandbytes/__init__.py": "", "bitsandbytes/libbitsandbytes_cuda130.so": binary}
    h100.add({SITE: [*new_torch(), fake.distribution("bitsandbytes", version, files)]})
    assert line(h100, "bitsandbytes")[0] == verdict
    assert all("bitsandbytes>=0.50" in each.fix for each in patient.problems(h100))


def test_a_library_that_no_package_loads_may_lack_nccl(h100):
    files = {
        "cutensor/lib/libcutensorMp.so.2": binaries.library(
            "libcutensorMp.so.2", needs=["libnccl.so.2"]
        )
    }
    h100.add(
        {SITE: [fake.distribution("cutensor-cu12", "2.9.0", files), *cuda("12.8", "cuda-runtime")]}
    )
    assert patient.problems(h100) != []
    add(
        h100, "sim", {"sim/_C.abi3.so": binaries.library(None, code=kernels(90))}, ["cutensor-cu12"]
    )
    assert patient.problems(h100) == []


@pytest.mark.parametrize("opening", ["load_library('cudnn')", "ctypes.CDLL('libcudnn.so.9')"])
def test_a_library_that_python_opens_is_held_against_the_gpu(machine, opening):
    add(machine, "graphs-cu13", {"graphs_cu13/__init__.py": f"import ctypes\n{opening}\n"})
    machine.add({SITE: cuda("13.2")})
    machine.env["LD_LIBRARY_PATH"] = f"{SITE}/nvidia/cudnn/lib"

    def verdict(gpu):
        answer = machine.json("doctor", "--gpu", gpu, "--driver", "580", status=None)
        return [each["verdict"] for each in answer["packages"]]

    assert (verdict("H100"), verdict("V100")) == (["ready"], ["fails"])
