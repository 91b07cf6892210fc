"""No option's value is dropped or guessed."""

import pytest

from support import SITE, fake


@pytest.mark.parametrize(
    ("typed", "architectures"),
    [
        ("8.0;8.6;9.0+PTX", [80, 86, 90]),
        ("7.5 8.0 9.0a+ptx", [75, 80, 90]),
        ("80-real;90a-real;120-virtual", [80, 90, 120]),
        ("sm_80 compute_90", [80, 90]),
        ("NVIDIA A100-SXM4-40GB MIG 1g.5gb", [80]),
        ("NVIDIA GH200 480GB, T4G, L4-24Q, K20Xm", [90, 75, 89, 35]),
        ("GeForce GTX 1080 Ti with Max-Q Design", [61]),
    ],
)
def test_gpus_as_builds_and_drivers_spell_them(machine, typed, architectures):
    gpus = machine.json("doctor", "--gpu", typed, status=None)["gpus"]
    assert [gpu["architecture"] for gpu in gpus] == architectures


CLOUDS = (
    "p4d.24xlarge p4de p6-b200.48xlarge t4g.micro m4.large g5.xlarge a2-highgpu-1g a3-megagpu-8g"
)


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        (["--gpu", "RTX 4090/5090"], "did you mean 'RTX 4090,5090'?"),
        (["--gpu", "4090-5090"], "did you mean '4090,5090'?"),
        (["--gpu", "A100 or H100"], "did you mean 'A100,H100'?"),
        (["--gpu", "T4 sm_90"], "did you mean 'T4,sm_90'?"),
        (["--gpu", "A100+"], "did you mean 'A100'?"),
        (["--gpu", "A100 or newer"], "does not know"),
        (["--gpu", "H100 580"], "does not know"),
        (["--gpu", "H100@580"], "'--node H100@580'"),
        (["--gpu", "k8s"], "does not know"),
        *[(["--gpu", name], "cloud instance") for name in CLOUDS.split()],
        (["--driver", "cu128"], "CUDA 12, whose drivers start at '525'"),
        (["--driver", "130"], "CUDA 13, whose drivers start at '580'"),
        (["--driver", "nvidia-driver-535"], "did you mean '535'?"),
        (["--driver", "535,595"], "--node"),
        (["--driver", "535", "--driver", "595"], "--node"),
        (["--cuda", "12", "--cuda", "13"], "got '12' and '13'"),
        (["--node", "H100"], "'H100@580'"),
        (["--node", "H100@"], "driver's version"),
        (["--node", "@580"], "names no GPU"),
        (["--node", "H101@580"], "did you mean 'H100'?"),
        (["--node", "H100@12.8"], "CUDA 12"),
        (["--node", "V100@535,H100@580"], "--node for each"),
        (["--node", "me@host.lock"], "does not exist"),
        (["--node", "H100@580", "--driver", "535"], "would replace"),
        (["--node", "H100@580", "--gpu", "T4"], "would replace"),
    ],
)
def test_what_is_not_certain_is_wrong_usage(machine, words, advice):
    assert advice in machine.cupath("doctor", *words, status=2).stderr


def test_one_value_may_be_given_twice(machine):
    assert machine.json("doctor", "--driver", "575", "--driver=575")["driver"]["version"] == "575"


@pytest.mark.parametrize("command", [["list"], ["find", "lib", "cudart"], ["freeze"]])
def test_other_commands_take_one_node(machine, command):
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    machine.cupath(*command, "--node", "H100@580")
    result = machine.cupath(*command, "--node", "H100@580", "--node", "T4@535", status=2)
    assert "only doctor and check" in result.stderr


def test_a_build_keeps_the_ptx_that_was_asked_for(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    for typed in "8.0;9.0", "8.0;9.0+PTX":
        result = machine.cupath("run", "--gpu", typed, "--", "printenv", "TORCH_CUDA_ARCH_LIST")
        assert result.stdout.strip() == typed
