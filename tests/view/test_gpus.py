"""--gpu tells builds which GPUs to compile for."""

import pytest

from support import SITE, fake

NAMES = ["TORCH_CUDA_ARCH_LIST", "CUDAARCHS"]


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
    machine.env |= {"TORCH_CUDA_ARCH_LIST": "7.5+PTX"}
    shown = machine.cupath("run", "--gpu", "H100", "printenv", *NAMES)
    assert shown.stdout.split() == ["7.5+PTX", "90"]


def test_a_later_option_replaces_an_earlier_one(machine):
    inner = ["cupath", "run", "--gpu", "H100", "cupath", "run", "printenv", *NAMES]
    assert machine.cupath("run", "--gpu", "A100", *inner).stdout.split() == ["9.0", "90"]


def test_view_prints_the_commands_that_set_them(machine):
    script = 'eval "$(cupath view --gpu H100 cuda)"; printenv CUDAARCHS; cupath view cuda'
    assert machine.run("sh", "-ec", script, status=0).stdout == "90\n"


def test_the_view_has_the_cuda_that_suits_the_gpu(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    assert [machine.json("env", "--gpu", gpu)["cuda"] for gpu in ["H100", "V100"]] == [13, 12]


def test_another_machines_driver_is_still_refused(machine):
    assert "--driver" in machine.cupath("env", "--gpu", "H100", "--driver", "580", status=2).stderr


def test_python_takes_the_gpus_from_its_context(machine):
    variables = machine.python("result = cupath.Context(gpu='A100,H100').env().variables")
    assert lists_in(variables) == ["8.0;9.0", "80;90"]
