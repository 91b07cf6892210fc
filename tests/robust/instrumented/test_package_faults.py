"""Each allocation and each file call fails in turn while packages are judged and mended."""

import os
import re

import pytest

from frameworks import standins
from frameworks.standins import cuda, extension, new_torch, old_torch
from installs.test_ways_of_installing import developed, module, ways
from support import BUILD, SITE, fake, host

DEPTH = os.environ.get("CUPATH_TEST_FAULT_DEPTH", "5")


def one_environment():
    vision = extension("torchvision", "0.29.2", "2.16.0", "13.2", ["torch>=2.14.0"])
    onnx = [standins.onnxruntime("1.32.0", "13.2"), standins.onnxruntime("1.32.0")]
    jax = [standins.jax(), standins.jax_plugin("12.8")]
    return [
        {SITE: [old_torch(), vision, onnx, jax, standins.ctranslate2("4.4.0"), standins.cupy()]}
    ]


def overwritten():
    return [{SITE: [new_torch(), standins.tensorflow(), cuda("12.8", "cudnn"), standins.jax()]}]


def unsuited():
    ops = extension("ops", "1", "2.5.1", "12.4", ["torch"])
    return [{SITE: [standins.torch("2.5.1", "12.4", (50, 60)), cuda("12.4"), ops]}]


def not_from_wheels():
    torch, *wheels = old_torch()
    editable = ways(module("sm_90"))["setuptools' finder"]
    return {SITE: [*wheels[1:], {"torch-2.9.0.dist-info": {}}]}, developed(torch), editable


@pytest.mark.parametrize("resource", ["memory", "files"])
@pytest.mark.parametrize("packages", [one_environment, overwritten, unsuited, not_from_wheels])
def test_each_call_fails_in_turn(machine, packages, resource):
    machine.add(*packages(), {"/driver": fake.driver("595.45.04")})
    machine.add(host.kernel_module("595.45.04"), host.gpu("hopper"), host.device_nodes())
    machine.ldconfig("/driver")
    command = [BUILD / "bin/fail_each", "doctor", resource, DEPTH]
    summary, _, answer = machine.run(*command, status=0, timeout=3600).stdout.partition("\n")
    assert re.match("failed [1-9]", summary)
    assert "torch" in answer
