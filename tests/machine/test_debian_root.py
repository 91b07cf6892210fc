"""A real Debian root, judged from outside, answers as cupath does inside it."""

import json
import subprocess

import pytest

from support import COMMAND, Link, fake, gpu, kernel_module, real, tree
from support.binaries import program
from support.images import PATH, debian, debian_venv
from support.programs import needs

pytestmark = pytest.mark.real

PYTHON = ("--python", "/opt/venv")


def inside(root, *command):
    sandbox = [needs("bwrap"), "--unshare-net", "--bind", root, "/", "--chdir", "/"]
    options = {
        "env": {"PATH": PATH},
        "capture_output": True,
        "text": True,
        "check": False,
    }
    return subprocess.run([*sandbox, *command], **options)


def without_fixes(result):
    """From outside, a fix is a Dockerfile's lines, and a message does not offer `cupath run`."""
    answer = json.loads(result.stdout)
    findings = [(f["code"], f["severity"], f["paths"]) for f in answer.get("findings", [])]
    return answer | {"findings": findings, "compile_fix": None}


def test_outside_and_inside_agree(machine):
    base = debian()
    image = {
        "opt/venv": debian_venv(*real.wheels("13.0", "cudart", "nvrtc", "nvjitlink")),
        "usr/local/cuda-12.9": real.toolkit("12.9"),
        "usr/local/cuda": Link("/usr/local/cuda-12.9"),
        "etc/ld.so.conf.d/cuda.conf": "/usr/local/cuda/lib64\n",
        "app/serve": program(needs=["libnvrtc.so.12", "libcuda.so.1"]),
        "app/broken": program(needs=["libcudart.so.13"]),
        "cupath": tree.Executable(COMMAND.read_bytes()),
    }
    machine.add({"/rootfs": [base, image]}, {"/driver": fake.driver("575.57.08")})
    machine.add(kernel_module("575.57.08"), gpu("hopper"))
    machine.env["LD_LIBRARY_PATH"] = "/driver"
    root = machine.file("/rootfs")
    assert inside(root, "ldconfig", "-X").returncode == 0
    lock = machine.cupath("freeze").stdout
    machine.add({"/node.lock": lock, "/rootfs/node.lock": lock})

    stated = ["--driver", "575", "--gpu", "H100"]
    answers = {}
    for words in (
        ["list"],
        ["list", *PYTHON],
        ["freeze", *PYTHON],
        ["explain", "lib", "nvrtc", *PYTHON],
        ["doctor", *PYTHON],
        ["doctor", *PYTHON, "--node", "/node.lock"],
        ["check", *stated, "/app/serve"],
        ["check", "/app", "/opt/venv"],
    ):
        there = inside(root, "/cupath", *words, "--json")
        options = ["--root", "/rootfs", "--env", f"PATH={PATH}", "--json"]
        here = machine.cupath(*words, *options, status=there.returncode)
        assert without_fixes(here) == without_fixes(there), words
        answers[words[0], words[-1]] = (here.returncode, json.loads(here.stdout))
    assert answers["doctor", "/opt/venv"][1]["cuda"] == 13
    assert answers["doctor", "/node.lock"][1]["cuda"] == 12
    assert (answers["check", "/app/serve"][0], answers["check", "/opt/venv"][0]) == (0, 1)
