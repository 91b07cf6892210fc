"""Cases on which the commands once disagreed. `agreed` asks in every way."""

import pytest

from frameworks import standins
from frameworks.standins import cuda, extension, new_torch, old_torch
from frameworks.verdicts import agreed, verdicts
from support import SITE, binaries, fake, host, kernels, patient


def summary(machine, *operands):
    [line] = machine.json("check", *operands, status=None)["summaries"]
    return line["verdict"], line["reason"]


def test_a_package_that_loads_its_wheels_from_python(h100):
    files = {
        "faiss/__init__.py": "from . import loader\n",
        "faiss/loader.py": "ctypes.CDLL(f'{nvidia.cublas.lib.__path__[0]}/libcublas.so.12')\n",
        "faiss/_swigfaiss.abi3.so": binaries.library(
            None, needs=["libcublas.so.12"], code=kernels.code("sm_90")
        ),
    }
    faiss = fake.distribution("faiss-gpu-cu12", "1.11.0", files, ["nvidia-cublas-cu12"])
    h100.add({SITE: [faiss, cuda("12.8", "cublas")]})
    assert agreed(h100) == {"faiss-gpu-cu12": "ready"}
    assert summary(h100, "faiss")[0] == "ready"


@pytest.mark.parametrize("where", ["path", "conda"])
def test_an_old_libstdcxx_stops_the_import(h100, where):
    def libstdcxx(*versions):
        return binaries.library("libstdc++.so.6", [f"cxx{v[-2:]}@CXXABI_{v}" for v in versions])

    core = binaries.library("libtorch_cpu.so", needs={"libstdc++.so.6": ["cxx11@CXXABI_1.3.11"]})
    h100.add({SITE: [new_torch(), {"torch/lib/libtorch_cpu.so": core}]})
    h100.add({"/old/lib/libstdc++.so.6": libstdcxx("1.3.10", "1.3.11")})
    h100.env["LD_LIBRARY_PATH"] = "/old/lib"
    assert agreed(h100) == {"torch": "ready"}
    h100.add({"/old/lib/libstdc++.so.6": libstdcxx("1.3.10")})
    assert "CXXABI_1.3.11" in h100.run("/venv/bin/python", "-c", "import torch", status=1).stderr
    assert agreed(h100) == {"torch": "fails"}
    if where == "conda":
        record = '{"name": "libstdcxx", "version": "7.5.0", "build": "0"}'
        h100.add({"/old/conda-meta/libstdcxx-7.5.0-0.json": record})
        h100.add({f"/old/lib/{name}": binaries.library(name) for name in ["libonly_here.so"]})
        h100.add({SITE: extension_that_needs("libonly_here.so")})
    found = patient.finding(h100, "package-wrong-library", "error", "torch", "CXXABI_1.3.11")
    if where == "conda":
        assert found.actions[-1]["packages"] == ["libstdcxx>7.5.0"]
    else:
        patient.mend(h100, found)


def extension_that_needs(soname):
    module = binaries.library(None, needs=[soname], code=kernels.code("sm_90"))
    return fake.distribution("ops", "1", {"ops/_C.abi3.so": module})


def test_a_driver_that_does_not_match_its_module_stops_everything(h100):
    program = binaries.program("int main(void) { return 0; }" + kernels.code("sm_90"))
    h100.add({SITE: new_torch(), "/app": program})
    assert (agreed(h100), summary(h100, "/app")[0]) == ({"torch": "ready"}, "ready")
    h100.add(host.kernel_module("595.10.01"))
    assert (agreed(h100), summary(h100, "/app")[0]) == ({"torch": "fails"}, "fails")
    [finding] = h100.json("check", "torch", "/app", status=1)["findings"]
    assert finding["code"] == "driver-mismatch"


@pytest.mark.parametrize(
    "engine", [standins.onnxruntime("1.26.0", "12.8"), standins.ctranslate2("4.9.5")]
)
def test_python_is_told_about_its_own_process(h100, engine):
    h100.add({SITE: [old_torch(), engine]})
    ask = "result = [package.verdict for package in cupath.doctor().packages]"
    assert h100.python(ask)[1] != "ready"
    assert h100.python(f"import torch\n{ask}") == ["ready", "ready"]


def test_a_package_that_runs_through_another_takes_its_verdict(h100):
    files = {"faster_whisper/__init__.py": ""}
    user = fake.distribution("faster-whisper", "1.2.1", files, ["ctranslate2", "onnxruntime"])
    h100.add({SITE: [user, standins.ctranslate2("4.9.5"), standins.onnxruntime("1.32.0")]})
    assert "faster-whisper" not in verdicts(h100)
    for operand in ["faster-whisper", f"{SITE}/faster_whisper"]:
        verdict, reason = summary(h100, operand)
        assert verdict == "fails"
        assert "ctranslate2" in reason
    [finding] = h100.json("check", "faster-whisper", status=1)["findings"]
    patient.publish(h100, *cuda("12.8", "cublas"))
    patient.paste(h100, finding["fix"])
    assert summary(h100, "faster-whisper")[0] == "ready"


def test_a_failed_import_counts_on_a_builder(machine):
    machine.add({SITE: old_torch()})
    assert agreed(machine) == {"torch": "unknown"}
    older = {"nvidia/nccl/lib/libnccl.so.2": binaries.library("libnccl.so.2")}
    machine.add({SITE: fake.distribution("nvidia-nccl-cu11", "2.14.3", older)})
    machine.run("/venv/bin/python", "-c", "import torch", status=1)
    assert agreed(machine) == {"torch": "fails"}
    patient.finding(machine, "package-overwritten", "error", "nvidia-nccl-cu11", "ncclGetVersion")


def test_packages_that_only_follow_another_share_its_finding(machine):
    vision = extension("torchvision", "0.20.1", "2.5.1", "12.4", ["torch==2.5.1"])
    machine.add({SITE: [old_torch(), vision]})
    options = ["--driver", "595", "--gpu", "B200"]
    [problem] = patient.problems(machine, *options)
    assert "torchvision" in problem.message
    [finding] = machine.json("check", "torchvision", *options, status=1)["findings"]
    assert finding["fix"] == problem.fix


def test_with_a_gpu_alone_the_driver_is_left_out(machine):
    machine.add({SITE: new_torch()})
    [torch] = machine.json("doctor", "--gpu", "H100")["packages"]
    assert (torch["verdict"], torch["reason"]) == ("ready", "needs driver 580 or newer")
    assert "driver 580" in summary(machine, "torch", "--gpu", "H100")[1]
