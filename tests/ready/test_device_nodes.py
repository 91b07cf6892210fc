"""The driver's nodes in /dev: one that is missing, and those that the process may not open."""

import pytest

from support import Executable, binaries, kernels
from support.host import device_nodes

APP = "/home/user/app"
MODPROBE = {"/usr/local/bin/nvidia-modprobe": Executable(b"#!/bin/sh\n")}


def set_up(machine, *models):
    machine.add_driver("595.45.04", *models)
    program = binaries.program("int main(void) { return 0; }\n" + kernels.code("sm_75"))
    machine.add(device_nodes(*range(len(models))), {APP: program})


def outcome(machine):
    [summary] = machine.json("check", APP, status=None)["summaries"]
    findings = machine.json("doctor", status=None)["findings"]
    return summary["verdict"], [finding for finding in findings if finding["severity"] != "note"]


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        ({}, "nvidia-modprobe makes it"),
        ({"/.dockerenv": ""}, "On the host"),
        ({"/.dockerenv": "", **MODPROBE}, "On the host"),
    ],
)
def test_cuda_needs_the_node_for_unified_memory(machine, files, advice):
    set_up(machine, "turing")
    machine.add(files)
    assert outcome(machine) == ("ready", [])
    machine.add({"/dev/nvidia-uvm": None})
    verdict, [finding] = outcome(machine)
    assert (verdict, finding["code"], finding["severity"]) == ("fails", "no-uvm-node", "error")
    assert advice in finding["message"]


def test_a_host_makes_that_node_on_demand(machine):
    set_up(machine, "turing")
    machine.add({"/dev/nvidia-uvm": None}, MODPROBE)
    assert outcome(machine) == ("ready", [])


# A cgroup denies access() just as a mode does, and a test cannot make one.
def test_a_gpu_that_is_withheld_does_not_count(machine):
    set_up(machine, "hopper", "turing")
    assert outcome(machine)[0] == "fails"
    machine.file("/dev/nvidia0").chmod(0)
    machine.env["CUDA_VISIBLE_DEVICES"] = "0"
    assert outcome(machine) == ("ready", [])


def test_a_job_that_was_given_no_gpu(machine):
    set_up(machine, "turing")
    machine.file("/dev/nvidia0").chmod(0)
    machine.env["SLURM_JOB_ID"] = "7"
    verdict, [finding] = outcome(machine)
    assert (verdict, finding["code"]) == ("unknown", "denied-gpus")
    assert "--gpus=1" in finding["message"]
