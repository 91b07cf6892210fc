"""The packages' verdicts on Windows, where PyPI's PyTorch has no CUDA and the other has its own."""

import pytest

from support import fake
from support.windows import dll, wheel

HARDWARE = ["--driver", "576.80", "--gpu", "sm_89"]


def doctor(pc, *packages, status=0, hardware=HARDWARE):
    files = {"pyvenv.cfg": "home = C:\\Python312\r\n", "Scripts/python.exe": "MZ"}
    venv = pc.add("venv", files | {"Lib/site-packages": [{"pip": {}}, *packages]})
    report = pc.json("doctor", *hardware, status=status, VIRTUAL_ENV=venv)
    return {package["name"]: package for package in report["packages"]}, report["findings"]


def torch(version, cuda, libraries=()):
    files = {"torch/__init__.py": "", "torch/version.py": f"cuda = {cuda!r}\r\n"}
    files |= {f"torch/lib/{path.name}": path.read_bytes() for path in libraries}
    return fake.distribution("torch", version, files)


def test_the_cpu_build_of_pytorch_is_replaced_from_its_own_index(pc):
    packages, [finding] = doctor(pc, torch("2.8.0", None), status=1)
    assert packages["torch"]["verdict"] == "cpu"
    assert finding["actions"][0]["packages"] == ["torch==2.8.0+cu129"]


@pytest.mark.parametrize(("driver", "verdict"), [("581.15", "ready"), ("576.80", "fails")])
def test_pytorch_finds_the_libraries_that_it_carries(pc, driver, verdict):
    libraries = [dll("torch_cuda.dll", needs={"cudart64_13.dll": "work"}), dll("cudart64_13.dll")]
    hardware = ["--driver", driver, "--gpu", "sm_89"]
    installed = torch("2.9.0+cu130", "13.0", libraries)
    packages, _ = doctor(pc, installed, status=int(verdict == "fails"), hardware=hardware)
    assert packages["torch"]["verdict"] == verdict


def test_the_real_ctranslate2_lacks_cublas(pc):
    packages, [finding, *_] = doctor(pc, wheel("ctranslate2==4.6.0"), status=1)
    assert packages["ctranslate2"]["verdict"] == "fails"
    assert "cublas64_12.dll" in finding["message"]
