"""What doctor shows, through the command, Python and C."""

import ctypes
import itertools
import json
import re

import pytest

from support import BUILD, SITE, SYSTEM_LIB, VENV, fake, gpu, kernel_module
from support.patient import findings
from support.places import CUDART_12


@pytest.fixture
def usual(machine):
    machine.add({SITE: fake.wheels("12.9"), "/usr/local/cuda": fake.toolkit("12.1", "cudart")})
    machine.add({SYSTEM_LIB: fake.driver("575.57.08")}, kernel_module("575.57.08"))
    machine.add(gpu("hopper", 0), gpu("hopper", 1))
    return machine


def test_plain_cupath_shows_a_usual_machine_on_one_screen(usual):
    usual.env["COLUMNS"] = "80"
    text = usual.cupath().stdout
    assert text == usual.cupath("doctor").stdout
    lines = text.splitlines()
    assert len(lines) <= 24
    assert [line for line in lines if len(line) > 80 and " " in line.strip()] == []
    for pattern in [
        r"Driver +575.57.08, for CUDA 12",
        r"2 x NVIDIA H100 80GB HBM3 \(sm_90\)",
        rf"Python +{VENV}/bin/python",
        r"CUDA +12: this environment's wheels",
        r"12.1 +standard +/usr/local/cuda\n",
        r"nvrtc +12.9.86 +wheel",
        r"No problems found",
    ]:
        assert re.search(pattern, text), text


def test_a_fix_stays_on_one_line_however_narrow_the_terminal(usual):
    usual.add({CUDART_12: ""})
    usual.env["COLUMNS"] = "40"
    assert f"  Fix:  {findings(usual)[0].fix}" in usual.cupath(status=None).stdout.splitlines()


def test_json_has_the_whole_machine(usual):
    answer = usual.json("doctor")
    assert answer["driver"]["version"] == answer["driver"]["kernel_module"] == "575.57.08"
    assert [found["architecture"] for found in answer["gpus"]] == [90, 90]
    assert answer["installations"] == [
        {"path": SITE, "source": "wheel", "version": "12.9"},
        {"path": "/usr/local/cuda", "source": "standard", "version": "12.1"},
    ]
    assert answer["components"] == usual.json("list")["components"]


def test_python_agrees_with_the_command(usual):
    usual.add({CUDART_12: ""})
    usual.env["CUDA_HOME"] = "/gone"
    expected = json.loads(usual.cupath("doctor", "--json", status=None).stdout)
    answer = usual.python(
        """
        d = cupath.doctor()
        keys = ("code", "severity", "message", "paths")
        result = {
            "findings": [[getattr(f, key) for key in keys] for f in d.findings],
            "facts": [d.cuda, d.driver_cuda, d.driver.version, d.kernel_module, d.evidence],
            "lists": [[vars(x) for x in d.gpus], [vars(x) for x in d.installations]],
            "paths": [hit.path for hit in d.components],
            "shown": all(f.fix in str(d) for f in d.findings if f.fix),
        }
        """
    )
    assert answer["findings"] == [list(found.values())[:4] for found in expected["findings"]]
    assert answer["facts"] == [12, 12, "575.57.08", "575.57.08", expected["evidence"]]
    assert answer["lists"] == [expected["gpus"], expected["installations"]]
    assert answer["paths"] == [component["path"] for component in expected["components"]]
    assert answer["shown"]


def test_python_sees_the_environment_as_it_is_now(usual):
    code = """
        import os
        context = cupath.Context()
        cupath.find("lib", "nvrtc")
        os.environ["CUPATH_LIB_NVRTC"] = "/gone"
        result = [cupath.doctor().ok, context.doctor().ok]
    """
    assert usual.python(code) == [False, True]


@pytest.mark.parametrize("value", ["0", "soon", "1.5"])
def test_a_bad_time_limit_is_wrong_usage(machine, value):
    assert value in machine.cupath("doctor", "--timeout", value, status=2).stderr


def test_every_code_is_unique_and_has_a_cause_and_a_remedy():
    code_at = ctypes.CDLL(BUILD / "lib/libcupath.so").cupath_code_at
    code_at.restype = ctypes.c_char_p
    cause, remedy, names = ctypes.c_char_p(), ctypes.c_char_p(), []
    for index in itertools.count():
        name = code_at(ctypes.c_size_t(index), ctypes.byref(cause), ctypes.byref(remedy))
        if name is None:
            break
        assert re.fullmatch(rb"[a-z]+(-[a-z]+)*", name)
        assert cause.value
        assert remedy.value
        names.append(name)
    assert len(set(names)) == len(names)
    assert {b"bad-override", b"probe-hung"} <= set(names)
