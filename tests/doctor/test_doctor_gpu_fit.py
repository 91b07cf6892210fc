"""Compilers and libraries that do not suit the GPU or the driver."""

from support import SITE, binaries, fake
from support.host import RTX_5090
from support.patient import finding, findings, problems


def test_nvrtc_that_cannot_target_the_gpu(machine):
    machine.add_driver("575.57.08", RTX_5090)
    machine.add({SITE: fake.wheels("12.1", "cudart", "nvrtc")})
    assert machine.find("lib", "nvrtc").source == "wheel"
    assert "12.8" in finding(machine, "gpu-misfit", "warning", "nvrtc 12.1", "sm_120").fix
    machine.add({"/usr/local/cuda": fake.toolkit("12.9")})
    assert machine.find("lib", "nvrtc").version.startswith("12.9")
    finding(machine, "gpu-misfit", "warning", "will load this copy")
    assert machine.find("lib", "nvrtc", "--gpu", "H100").source == "wheel"


def test_cudnn_that_dropped_the_gpu(machine):
    machine.add_driver("575.57.08", "volta")
    names = ["libcudnn.so.9", "libcudnn_graph.so.9"]
    files = {f"nvidia/cudnn/lib/{name}": binaries.library(name) for name in names}
    wheel = fake.distribution("nvidia-cudnn-cu12", "9.11.0.98", files)
    machine.add({SITE: [fake.wheels("12.9", "cudart", "cublas", "nvrtc"), wheel]})
    assert "<9.11" in finding(machine, "gpu-misfit", "error", "9.11", "sm_70").fix
    machine.add({"/cudnn": fake.prefix("12.9", "cudnn")})
    machine.env["CUDNN_HOME"] = "/cudnn"
    assert machine.find("lib", "cudnn").version.startswith("9.10")


def test_a_compiler_newer_than_the_driver_is_a_note(machine):
    machine.add_driver("550.54.15", "hopper")
    machine.add({SITE: fake.wheels("12.9", "cudart", "nvrtc")})
    assert problems(machine) == []
    finding(machine, "compiler-newer-than-driver", "note", "nvrtc 12.9", "driver 575")
    assert findings(machine, "--driver", "575") == []


def test_a_harmless_misfit_is_not_followed_by_no_problems(machine):
    pin = fake.distribution("jit", "1", requires=["nvidia-cuda-nvrtc-cu12==12.1.*"])
    machine.add({SITE: [fake.wheels("12.1", "nvrtc"), pin]})
    options = ["--driver", "575", "--gpu", "5090"]
    assert finding(machine, "gpu-misfit", "note", options=options).fix is None
    assert machine.cupath("doctor", *options).stdout.endswith("No errors or warnings.\n")
