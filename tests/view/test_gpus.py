"""--gpu tells builds which GPUs to compile for."""

import pytest

from support import SITE, fake

NAMES = ["TORCH_CUDA_ARCH_LIST", "CUDAARCHS"]
# As ggml does, it sets a default before CMake would read CUDAARCHS.
PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(kernels LANGUAGES NONE)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
message("${CMAKE_CUDA_ARCHITECTURES}")
"""


@pytest.fixture(autouse=True)
def wheels(machine):
    machine.add({SITE: fake.wheels("13.0", "cudart")})


def lists_in(variables):
    return [variables.get(name) for name in NAMES]


@pytest.mark.parametrize("command", [["env"], ["view", "/view"]])
def test_the_variables_name_each_architecture_once(machine, command):
    made = machine.json(*command, "--gpu", "A100,H100,sm_80,RTX 5090")
    assert lists_in(made["variables"]) == ["8.0;9.0;12.0", "80;90;120"]
    assert lists_in(machine.json(*command)["variables"]) == [None, None]


def test_the_users_own_values_stay(machine):
    machine.env |= {"TORCH_CUDA_ARCH_LIST": "7.5+PTX", "CMAKE_TOOLCHAIN_FILE": "/mine.cmake"}
    shown = machine.cupath("run", "--gpu", "H100", "printenv", *NAMES, "CMAKE_TOOLCHAIN_FILE")
    assert shown.stdout.split() == ["7.5+PTX", "90", "/mine.cmake"]


def test_a_later_option_replaces_an_earlier_one(machine):
    inner = ["cupath", "run", "--gpu", "H100", "cupath", "run", "printenv", *NAMES]
    assert machine.cupath("run", "--gpu", "A100", *inner).stdout.split() == ["9.0", "90"]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cupath run -- cmake -B build", "native"),
        ("cupath run --gpu A100,H100 -- cmake -B build", "80;90"),
        ("cupath run --gpu A100 -- cmake -B build -DCMAKE_CUDA_ARCHITECTURES=75", "75"),
        ('eval "$(cupath view --gpu H100 cuda)"; cmake -B build', "90"),
        ("cupath run --gpu H100 -- cmake -B build 2> log; cmake -B build", "90"),
    ],
)
def test_a_cmake_project_with_a_default_of_its_own(machine, command, expected):
    machine.add({"/home/user/CMakeLists.txt": PROJECT})
    assert machine.run("sh", "-ec", command, status=0).stderr.split() == [expected]


def test_the_view_has_the_cuda_that_suits_the_gpu(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    assert [machine.json("env", "--gpu", gpu)["cuda"] for gpu in ["H100", "V100"]] == [13, 12]


def test_another_machines_driver_is_still_refused(machine):
    assert "--driver" in machine.cupath("env", "--gpu", "H100", "--driver", "580", status=2).stderr


def test_python_takes_the_gpus_from_its_context(machine):
    variables = machine.python("result = cupath.Context(gpu='A100,H100').env().variables")
    assert lists_in(variables) == ["8.0;9.0", "80;90"]
