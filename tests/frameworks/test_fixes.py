"""A fix keeps what installed packages require, and uses the environment's own tool and channel."""

import json

import pytest

from frameworks import standins
from frameworks.verdicts import verdicts
from support import SITE, SITE_PACKAGES, Executable, Link, fake, host, patient
from support.binaries import library

OLD_DRIVER = ["--driver", "575", "--gpu", "H100"]
NVRTC = "nvidia-cuda-nvrtc"


def cannot_run(machine):
    return patient.finding(machine, "cannot-run", "error", options=OLD_DRIVER)


@pytest.mark.parametrize(
    ("requirement", "is_kept"),
    [
        (NVRTC, True),
        (f"{NVRTC}; sys_platform == 'linux' and python_version >= '3'", True),
        ("toolkit[NVRTC]", True),
        (f"{NVRTC}; sys_platform == 'darwin'", False),
        ("toolkit[other]", False),
    ],
)
def test_a_wheel_that_a_package_requires_is_not_removed(machine, requirement, is_kept):
    toolkit = fake.distribution("toolkit", "1", requires=[f"{NVRTC}; extra == 'nvrtc'"])
    machine.add({SITE: [fake.wheels("13.0", "nvrtc"), toolkit]})
    machine.add({SITE: fake.distribution("jit", "2", requires=[requirement])})
    found = cannot_run(machine)
    assert (found.fix is None, "jit 2 requires" in found.message) == (is_kept, is_kept)


def test_the_hint_of_a_failed_search_has_the_frameworks_pin(machine):
    machine.add({SITE: [standins.torch("2.5.1", "12.4", (90,)), standins.cuda("12.4", "cudnn")]})
    assert "pip install nvidia-nccl-cu12==2.21.5\n" in machine.miss("lib", "nccl")
    assert "would overwrite" in machine.miss("lib", "cudnn", "--cuda", "13")


def conda(channel, *layers):
    """An environment with CUDA 13, all of which is from this channel."""
    files = {
        path: content
        for layer in [*fake.conda("13.0", "nvrtc"), *layers]
        for path, content in layer.items()
    }
    for path in [path for path in files if path.endswith(".json") and "conda-meta" in path]:
        files[path] = json.dumps(json.loads(files[path]) | {"channel": channel})
    return [files, {"bin/python3": Link(str(host.PYTHON)), SITE_PACKAGES: {}}]


def activate(machine, prefix):
    del machine.env["VIRTUAL_ENV"]
    machine.env |= {"CONDA_PREFIX": prefix, "PATH": f"{prefix}/bin:{machine.env['PATH']}"}


@pytest.mark.parametrize(
    ("channel", "option"),
    [("https://conda.anaconda.org/nvidia/linux-64", "nvidia"), ("conda-forge", "conda-forge")],
)
def test_conda_installs_from_the_environments_channel(machine, channel, option):
    machine.add({"/env": conda(channel), "/usr/local/bin/mamba": Executable(b"#!/bin/sh\n")})
    activate(machine, "/env")
    assert cannot_run(machine).fix == f"mamba install -y -p /env -c {option} cuda-version=12"
    assert f"conda install -c {option} cudnn" in machine.miss("lib", "cudnn")


def test_pixi_changes_its_own_environments(machine):
    prefix = "/project/.pixi/envs/default"
    machine.add({prefix: conda("https://conda.anaconda.org/conda-forge/")})
    activate(machine, prefix)
    found = cannot_run(machine)
    assert found.fix == "pixi add --manifest-path /project cuda-version=12"
    assert found.actions[0]["tool"] == "pixi"
    assert "pixi add --manifest-path /project cudnn" in machine.miss("lib", "cudnn")


@pytest.mark.parametrize(
    ("pixi", "declaration"),
    [
        ("0.69.0", "system-requirements add --manifest-path /project cuda 12"),
        ("0.80.0", "platform edit --manifest-path /project --no-install linux-64 --cuda 12"),
    ],
)
def test_pixi_hears_of_the_driver_before_it_picks_a_cuda_build(machine, pixi, declaration):
    prefix = "/project/.pixi/envs/default"
    torch = {f"{SITE_PACKAGES}/{path}": text for path, text in standins.torch("2.8.0").items()}
    records = {
        "conda-meta/python-3.11.0-h0_0.json": json.dumps({"subdir": "linux-64"}),
        "conda-meta/pixi": json.dumps({"pixi_version": pixi, "more": ""}, indent=2),
    }
    layers = conda("conda-forge", torch, fake.conda_record("pytorch", "2.8.0"), records)
    machine.add({prefix: layers}, {f"{prefix}/lib/python3.11/os.py": ""})
    activate(machine, prefix)
    options = ["--python", prefix, "--driver", "575", "--gpu", "B200"]
    assert verdicts(machine, *options) == {"torch": "cpu"}
    found = patient.finding(machine, "package-cpu-build", "warning", options=options)
    assert found.fix.split(" && ") == [
        f"pixi workspace {declaration}",
        "export CONDA_OVERRIDE_CUDA=12.9",
        "pixi add --manifest-path /project 'pytorch=*=*cuda*' 'cuda-version>=12.8,<13'",
    ]


def test_no_fix_adds_to_the_major_that_another_leaves(machine):
    machine.add({SITE: fake.wheels("13.0", "nvrtc", "nvcc")})
    assert patient.finding(machine, "nvcc-incomplete", "note").fix
    assert cannot_run(machine).fix
    assert patient.finding(machine, "nvcc-incomplete", "note", options=OLD_DRIVER).fix is None


@pytest.mark.parametrize(
    ("prefix", "requests"),
    [
        (
            "/env",
            {"/env/conda-meta/history": """# update specs: ["cuda-nvrtc=13", "cuda-core=1"]\n"""},
        ),
        (
            "/env",
            {"/env/conda-meta/history": """# update specs: ["a::cuda-nvrtc[version='>=13']"]"""},
        ),
        ("/p/.pixi/envs/a", {"/p/pixi.toml": 'cuda-nvrtc = ">=13,<14"\ncuda-core = "1.*"\n'}),
        ("/p/.pixi/envs/a", {"/p/pyproject.toml": '[tool.pixi.dependencies]\ncuda-nvrtc="13.*"'}),
    ],
)
def test_a_move_to_another_major_frees_the_pins_on_cudas_own_packages(machine, prefix, requests):
    machine.add({prefix: conda("conda-forge", fake.conda_record("cuda-core", "1.0"))}, requests)
    activate(machine, prefix)
    assert cannot_run(machine).actions[0]["packages"] == ["cuda-version=12", "cuda-nvrtc=*"]


def conda_torch(machine):
    """PyTorch as conda has it: it finds NVIDIA's libraries in the environment's `lib`."""
    cuda = library("libtorch_cuda.so", needs={"libcudnn.so.9": []}, rpath="/env/lib")
    files = {"torch/version.py": "cuda = '12.9'\n", "torch/lib/libtorch_cuda.so": cuda}
    torch = fake.distribution("torch", "2.8.0", files | {"torch/__init__.py": ""})
    layers = [*fake.conda("12.9", "cudnn"), fake.conda_record("pytorch", "2.8.0")]
    machine.add({"/env": [*layers, {SITE_PACKAGES: torch, "bin/python3": Link(str(host.PYTHON))}]})
    machine.add({"/env/lib/python3.11/os.py": ""})
    activate(machine, "/env")


@pytest.mark.parametrize("lost", ["libcudnn.so.9*", "libcudnn_graph.so.9*"])
def test_a_broken_library_from_conda_is_reinstalled(machine, lost):
    conda_torch(machine)
    for path in machine.file("/env/lib").glob(lost):
        path.unlink()
    [action] = patient.problems(machine, "--python", "/env", *OLD_DRIVER)[0].actions
    assert "--force-reinstall" in action["command"]
    assert action["packages"][0].endswith("cudnn=9.10.2.21=h0_0")


def test_conda_is_told_which_cudnn_still_has_the_gpu(machine):
    conda_torch(machine)
    newer = {
        "libcudnn.so.9.20.0": library("libcudnn.so.9"),
        "libcudnn.so.9": Link("libcudnn.so.9.20.0"),
    }
    machine.add({"/env/lib": newer})
    found = patient.problems(machine, "--python", "/env", "--driver", "575", "--gpu", "V100")[0]
    assert "cudnn<9.11" in found.actions[-1]["packages"]
