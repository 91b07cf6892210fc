"""Kinds, names, CUDA versions and interpreters as people type them."""

import pytest

from support import SITE, SYSTEM_LIB, VENV, fake, tree


@pytest.fixture
def both(machine):
    machine.add({SITE: [fake.wheels(release, "cudart", "nvrtc") for release in ("12.9", "13.0")]})
    return machine


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("cudart", "lib cudart"),
        ("nvcc", "tool nvcc"),
        ("libcudart.so.12", "lib cudart"),
        ("cudadevrt", "static cudadevrt"),
        ("libdevice", "bitcode device"),
        ("cuda_runtime.h", "header cudart"),
        ("cublas_v2.h", "header cublas"),
        ("lib nvidia-ml", "lib nvml"),
        ("lib libnvidia-ml", "lib nvml"),
        ("lib libcublas", "lib cublas"),
        ("-- lib -lcublas", "lib cublas"),
        ("header cublas_v2.h", "header cublas"),
        ("header cuda_fp16.h", "header cudart"),
        ("static libcudart_static.a", "static cudart_static"),
        ("library cudart", "lib cudart"),
        ("Headers cudart", "header cudart"),
        ("bin nvcc", "tool nvcc"),
    ],
)
def test_a_spelling_has_its_obvious_meaning(machine, typed, meant):
    toolkit = fake.toolkit("12.9", "cudart", "cublas", "nvcc", "nvvm")
    machine.add({"/opt/cuda": toolkit, SYSTEM_LIB: fake.driver("575.57.08")})
    machine.add({"/opt/cuda/include": {"cublas_v2.h": "//", "cuda_fp16.h": "//"}})
    expected = machine.path(*meant.split())
    assert machine.cupath("find", *typed.split()).stdout == f"{expected}\n"
    words = typed.removeprefix("-- ").split()
    assert machine.python(f"result = cupath.find(*{words}).path") == expected


def test_a_header_file_is_found_only_where_it_is(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart"), "/opt/cuda": fake.toolkit("12.9", "cudart")})
    assert "cuda_fp4.h" in machine.miss("header", "cuda_fp4.h")
    machine.add({"/opt/cuda/include/cuda_fp4.h": "//"})
    machine.finds_in("/opt/cuda", ("header", "cuda_fp4.h"))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("nvshmem_device", "'static nvshmem_device' or 'bitcode nvshmem_device'"),
        ("nvccc", "did you mean 'nvcc'?"),
        ("lib", "a name must follow the kind 'lib'"),
        ("header stdio.h", "no header is named 'stdio.h'"),
        ("cudart --cuda 12.8", "use 12 or '>=12.8'"),
        ("cudart --cuda 12,x", "a list such as 12,13"),
        ("cudart --cuda >=", "a least version"),
        ("cudart --python /bin/ls", "neither an interpreter nor an environment"),
        ("cudart --python 2.1", "python2.1, which is not on PATH"),
    ],
)
def test_what_has_no_one_meaning_is_wrong_usage(machine, typed, message):
    assert message in machine.cupath("find", *typed.split(), status=2).stderr


@pytest.mark.parametrize(
    ("typed", "major"),
    [("cu128", 12), ("cu130", 13), ("cuda12x", 12), ("CUDA 12", 12), ("12.*", 12), ("11, 12", 12),
     ("12,13", 13), (">=12", 13), (">= 12.4", 13), (">=cu12", 13)],
)  # fmt: skip
def test_a_cuda_version(both, typed, major):
    assert both.find("lib", "nvrtc", "--cuda", typed).cuda == major
    both.env["CUPATH_CUDA"] = typed
    assert both.find("lib", "nvrtc").cuda == major


def test_a_least_version_passes_over_older_releases(machine):
    machine.add({"/old": fake.toolkit("12.1", "cudart", "nvrtc", "cublas")})
    machine.env["CUDA_HOME"] = "/old"
    assert "it is for CUDA 12.1" in machine.miss("lib", "nvrtc", "--cuda", ">=12.4")
    machine.add({"/opt/cuda": fake.toolkit("12.9", "cudart", "nvrtc", "cublas")})
    questions = [("lib", "nvrtc"), ("lib", "cublas"), ("header", "cudart")]
    machine.finds_in("/opt/cuda", *[(*question, "--cuda", ">=12.4") for question in questions])
    machine.finds_in("/old", *[(*question, "--cuda", ">=12.1") for question in questions])
    script = ["sh", "-c", "echo $CUPATH_CUDA"]
    assert machine.cupath("run", "--cuda", ">=12.4", "--", *script).stdout == ">=12.4\n"


def test_the_hint_for_a_miss_stays_within_the_list(machine):
    assert "nvidia-cuda-nvrtc-cu12" in machine.miss("lib", "nvrtc", "--cuda", "11,12")


def test_python_takes_a_list_of_majors(both):
    assert both.python("result = cupath.Context(cuda=[11, 12]).find('nvrtc').cuda") == 12


def test_a_python_version_means_that_command(both):
    del both.env["VIRTUAL_ENV"]
    both.add({f"{VENV}/bin/python3.99": tree.Link("python")})
    both.env["PATH"] += f":{VENV}/bin"
    both.finds_in(SITE, ("lib", "nvrtc", "--python", "3.99"))
