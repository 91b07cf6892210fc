"""The reader of GPU code agrees with cuobjdump, on nvcc's samples and on NVIDIA's libraries."""

import re
import subprocess
from collections import Counter, defaultdict

import pytest

from support import BUILD, binaries, kernels, real

pytestmark = pytest.mark.real

# How it is built, and the targets that then hold kernels.
SAMPLES = {
    "default": ([""], "sm_75 compute_75"),
    "only PTX": (["-arch=compute_80 -code=compute_80"], "compute_80"),
    "a": (["-gencode arch=compute_90a,code=[sm_90a,compute_90a]"], "sm_90a compute_90a"),
    "f": (
        ["-gencode arch=compute_100f,code=[sm_103,compute_100f] -Xfatbin -compress-all"],
        "sm_103f compute_100f",
    ),
    "LZ4 and debug": (["-arch=sm_86 -G --compress-mode=speed"], "sm_86 compute_86"),
    "relocatable": (["-arch=sm_80 -rdc=true"], "sm_80 compute_80"),
    "LTO-IR": (["-gencode arch=compute_90,code=[sm_90,lto_90]"], "sm_90"),
    "linked for another target": (["-arch=sm_120 -c k.cu", "k.o"], "sm_120 compute_120"),
    "linked for another target, compressed": (
        ["-arch=sm_120 -c k.cu", "k.o -arch=sm_90 -G"],
        "sm_120 compute_120",
    ),
    "beside a source without kernels": (
        ["-arch=sm_120 -c k.cu", "-c none.cu", "k.o none.o"],
        "sm_120 compute_120",
    ),
}


def according_to_cupath(path):
    facts = defaultdict(list)
    listing = subprocess.check_output([BUILD / "bin/dump_gpu_code", path], text=True)
    for key, value in (line.split("\t") for line in listing.splitlines()):
        facts[key].append(value)
    return facts


def according_to_cuobjdump(path):
    tool = real.wheel("nvidia-cuda-cuobjdump==13.5.76") / "nvidia/cu13/bin/cuobjdump"
    listing = subprocess.check_output([tool, "-all", path], text=True)
    pattern = r"Fatbin (\w+) code:\s+=+\s+arch = (\w+)\s+code version = \[(\d+),(\d+)\]"
    return Counter(
        f"{kind} {target} {int(major) * 100 + int(minor) if kind == 'ptx' else 0}"
        for kind, target, major, minor in re.findall(pattern, listing)
    )


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_compiled_sample(sample, tmp_path):
    steps, targets = SAMPLES[sample]
    (tmp_path / "sample").write_bytes(kernels.compiled(*steps))
    facts = according_to_cupath(tmp_path / "sample")
    assert Counter(facts["image"]) == according_to_cuobjdump(tmp_path / "sample")
    assert facts["target"] == targets.split()
    assert facts["runtime"] == ["13"]


@pytest.mark.parametrize(
    ("release", "product", "name"),
    [
        ("12.9", "cublas", "libcublas.so.12"),
        ("13.0", "cublas", "libcublas.so.13"),
        ("12.9", "cudnn", "libcudnn_cnn.so.9"),
        ("13.0", "nvshmem", "libnvshmem_host.so.3"),
    ],
)
def test_a_library_of_nvidia(release, product, name):
    [path] = real.wheels(release, product)[0].rglob(name)
    facts = according_to_cupath(path)
    assert facts["image"]
    assert Counter(facts["image"]) == according_to_cuobjdump(path)
    assert facts["runtime"] == [release[:2]]


@pytest.mark.parametrize("release", ["11.8", "12.9", "13.0"])
def test_each_majors_runtime_is_told_from_the_others(release):
    [path] = real.wheels(release, "cudart")[0].rglob("libcudart.so.*")
    assert according_to_cupath(path)["runtime"] == [release[:2]]


def test_the_members_of_a_concatenated_group_are_listed(tmp_path):
    code = kernels.code("sm_80 sm_100f compute_90", concatenated=True)
    (tmp_path / "a.so").write_bytes(binaries.library("a.so", code=code))
    assert according_to_cupath(tmp_path / "a.so")["target"] == ["sm_80", "sm_100f", "compute_90"]


def test_a_dll_of_nvidia():
    wheel = real.wheel("nvidia-nvjpeg-cu12==12.4.0.76", "--python-platform", "windows")
    [path] = wheel.rglob("nvjpeg64_12.dll")
    facts = according_to_cupath(path)
    assert {"sm_50", "sm_75", "sm_90", "sm_120"} < set(facts["target"])
    assert facts["runtime"] == ["12"]
