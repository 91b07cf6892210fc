"""An old cupath on today's environments may say `unknown`, and must say nothing false.

`make test-future` runs every environment on the real packages.
"""

import os
import re

import pytest

from data import editions
from frameworks.cases import CASES, HEALTHY, Case
from frameworks.indexes import PyPI, StandIns
from frameworks.verdicts import packages
from support import patient

IS_REAL = os.environ.get("CUPATH_TEST_FRAMEWORKS") == "real"
INDEX = PyPI() if IS_REAL else StandIns()
ENVIRONMENTS = CASES | {name: Case(steps, {}) for name, steps in HEALTHY.items()}
FEW = ["torch", "old-torch", "jax", "torch-on-an-old-driver", "onnxruntime-beside-old-torch"]
# The first is a year old. The second has no CUDA 13, and so meets a new major and new drivers.
AGES = {
    "13.1": {"torch": "2.9.1", "onnxruntime": "1.23.2", "ctranslate2": "4.6.2"},
    "12.9": {"torch": "2.7.1", "onnxruntime": "1.22.0", "ctranslate2": "4.6.0"},
}
HARDWARE = [
    [],
    ["--gpu", "V100", "--driver", "595"],
    ["--gpu", "V100", "--driver", "580"],
    ["--gpu", "H100", "--driver", "575"],
    ["--gpu", "sm_107", "--driver", "620"],
]


@pytest.fixture(scope="module")
def old_editions(tmp_path_factory):
    return {
        cuda: editions.build(editions.as_of(cuda, **newest), tmp_path_factory.mktemp("edition"))
        for cuda, newest in AGES.items()
    }


def check(machine, edition, newest_torch, options):
    truth = machine.json("doctor", *options, status=None)
    known = packages(machine, *options)
    with editions.using(machine, edition):
        answer = machine.json("doctor", *options, status=None)
        said = packages(machine, *options)
        found = patient.problems(machine, *options)
    assert said.keys() == known.keys()
    for name, package in said.items():
        assert package.verdict in (known[name].verdict, "unknown"), (options, package, known[name])
    assert answer["driver"]["cuda"] in (truth["driver"]["cuda"], None)
    if all(finding["severity"] == "note" for finding in truth["findings"]):
        assert found == []
    for finding in found:
        for major, branch in re.findall(r"CUDA (\d+) needs driver (\d+)", finding.message):
            assert (major, branch) in {("11", "450"), ("12", "525"), ("13", "580")}
        torch = said.get("torch")
        if torch and editions.model.numbers(torch.version) > editions.model.numbers(newest_torch):
            assert not re.search(rf"\btorch(>=|==(?!{torch.version}))", finding.fix or ""), finding


@pytest.mark.parametrize("name", ENVIRONMENTS if IS_REAL else FEW)
def test_an_old_cupath_says_nothing_false(machine, old_editions, name):
    INDEX.build(machine, ENVIRONMENTS[name])
    for cuda, edition in old_editions.items():
        for options in HARDWARE:
            check(machine, edition, AGES[cuda]["torch"], options)
