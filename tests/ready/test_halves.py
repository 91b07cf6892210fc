"""cuBLAS and cuBLASLt must be of one release."""

import pytest

from support import SITE, binaries, fake

APP = "/home/user/app"
LIB = f"{SITE}/nvidia/cublas/lib"
HARDWARE = ["--gpu", "H100", "--driver", "595"]


def halves():
    return {
        "libcublas.so.12": binaries.library(
            "libcublas.so.12", needs=["libcublasLt.so.12"], runpath="$ORIGIN"
        ),
        "libcublasLt.so.12": binaries.library("libcublasLt.so.12"),
    }


def install(machine, toolkits_version):
    files = {f"nvidia/cublas/lib/{name}": content for name, content in halves().items()}
    module = binaries.library(None, needs=["libcublas.so.12"], rpath=LIB)
    machine.add(
        {SITE: fake.distribution("nvidia-cublas-cu12", "12.8.4.1", files)},
        {SITE: fake.distribution("ops", "1", {"ops/ops.abi3.so": module}, ["nvidia-cublas-cu12"])},
        {APP: binaries.program(needs=["libcublas.so.12"], rpath=LIB)},
        {"/cuda/lib64": [fake.versioned(n, toolkits_version, c) for n, c in halves().items()]},
    )
    machine.env["LD_LIBRARY_PATH"] = "/cuda/lib64"


def verdicts(answer):
    return [line["verdict"] for line in answer.get("summaries") or answer["packages"]]


@pytest.mark.parametrize("command", [["doctor"], ["check", APP]], ids=str)
@pytest.mark.parametrize(
    ("version", "verdict"), [("12.9.1.4", "fails"), ("12.8.3.14", "unknown"), ("12.8.4.1", "ready")]
)
def test_a_wheels_cublas_with_a_toolkits_cublaslt(machine, command, version, verdict):
    install(machine, version)
    answer = machine.json(*command, *HARDWARE, status=None)
    assert verdicts(answer) == [verdict]
    findings = [finding for finding in answer["findings"] if finding["severity"] != "note"]
    assert len(findings) == (verdict != "ready")
    for finding in findings:
        assert f"cublasLt {version}, and does not go with cublas 12.8.4.1" in finding["message"]
        assert finding["fix"].startswith(f"export LD_LIBRARY_PATH={LIB}:")
        machine.env["LD_LIBRARY_PATH"] = f"{LIB}:/cuda/lib64"
        assert verdicts(machine.json(*command, *HARDWARE)) == ["ready"]


@pytest.mark.parametrize(
    ("named", "verdict"), [("libcublas.so", "fails"), ("libcublasLt.so libcublas.so", "ready")]
)
def test_a_torch_that_preloads_only_one_half(machine, named, verdict):
    install(machine, "12.9.1.4")
    files = {
        "torch/__init__.py": f"# /proc/self/maps {named}\n",
        "torch/version.py": "cuda = '12.8'\n",
        "torch/lib/libtorch_cuda.so": binaries.library(
            "libtorch_cuda.so", needs=["libcublas.so.12"], runpath=LIB
        ),
    }
    machine.add({SITE: fake.distribution("torch", "2.10.0", files)})
    assert verdicts(machine.json("check", "torch", *HARDWARE, status=None)) == [verdict]
