"""Each allocation and each file call fails in turn while a fleet is judged."""

import os
import re

import pytest

from frameworks import standins
from support import BUILD, SITE, host

DEPTH = os.environ.get("CUPATH_TEST_FAULT_DEPTH", "3")
TYPED = """-r more.txt
-c pins.txt
--extra-index-url https://download.pytorch.org/whl/cu126
vllm>=0.11 ; sys_platform == 'linux' --hash=sha256:0c
jax[cuda13]
onnxruntime
nvidia-nccl-cu12==2.27.3
    # via xgboost
xgboost @ https://example.org/xgboost-3.0%2Bcu12-py3-none-any.whl
"""
LISTS = {
    "typed": {"/list.txt": TYPED, "/more.txt": "cupy-cuda13x\n?\n", "/pins.txt": "torch<2.15\n"},
    "conda": {"/list.txt": "-r uv.lock\npytorch=2.9.1=cuda130_py312_300\ncuda-cudart=13.0.96=h0\n"},
}


def fail_each(machine, scenario, resource):
    machine.add(host.kernel_module("575.57.08"), host.gpu(host.RTX_5090), host.device_nodes())
    machine.add({"/node.lock": machine.cupath("freeze").stdout})
    command = [BUILD / "bin/fail_each", scenario, resource, DEPTH]
    summary, _, answer = machine.run(*command, status=0, timeout=3600).stdout.partition("\n")
    assert re.match("failed [1-9]", summary)
    assert re.search("^V100@535 torch [a-z]+$", answer, re.M)


def test_installed_packages(machine):
    machine.add({SITE: [standins.new_torch(), standins.jax()]})
    fail_each(machine, "fleet", "memory")


@pytest.mark.parametrize("resource", ["memory", "files"])
@pytest.mark.parametrize("kind", LISTS)
def test_requirement_lists(machine, kind, resource):
    machine.add(LISTS[kind], {"/uv.lock": "[[package]]\n"})
    fail_each(machine, "requirements", resource)
