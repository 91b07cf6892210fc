"""Verdicts and fixes against the truth. `make test-frameworks` runs these on the real packages."""

import os

import pytest

from frameworks.cases import CASES, HEALTHY, Case
from frameworks.indexes import PyPI, StandIns
from frameworks.verdicts import RANK, agreed, packages, verdicts
from support import SITE, patient

INDEX = PyPI() if os.environ.get("CUPATH_TEST_FRAMEWORKS") == "real" else StandIns()
COME_WITH_TORCH = {"triton", "cuda-bindings"}
# vLLM's helpers that take FFmpeg, or parts of the driver that the tests' copy lacks.
NEED_MORE_OF_THE_SYSTEM = {"torchcodec", "nvidia-ml-py", "pynvvideocodec"}


def compare_with_freeze(machine, by_files, has_other_libraries=False):
    """The verdicts on its list of versions never contradict those on its files."""
    machine.add({"/tmp/freeze.txt": INDEX.freeze(machine)})
    summaries = machine.json("check", "-r", "/tmp/freeze.txt", status=None)["summaries"]
    by_list = {summary["name"]: summary["verdict"] for summary in summaries}
    assert by_list.keys() & by_files.keys()
    for name in by_list.keys() & by_files.keys():
        both = [by_list[name], by_files[name]]
        is_excused = "unknown" in both or (has_other_libraries and by_list[name] == "ready")
        assert is_excused or both.count("ready") != 1, (name, both)


def frameworks(machine):
    """The name and version of each judged package, but for those that others bring along."""
    return {
        (name, package.version)
        for name, package in packages(machine).items()
        if name not in COME_WITH_TORCH and not name.startswith(("nvidia-", "cuda-"))
    }


@pytest.mark.parametrize("name", CASES)
def test_a_broken_environment_gets_its_verdict_and_a_fix_that_works(machine, name):
    case = CASES[name]
    package, verdict = next(iter(case.verdicts.items()))
    INDEX.build(machine, case)
    assert INDEX.works(machine, package) == case.needs_gpu

    before = agreed(machine)
    assert {name: before[name] for name in case.verdicts} == case.verdicts
    compare_with_freeze(machine, before, bool(case.extra))
    others = {name: before[name] for name in before.keys() - case.verdicts.keys() - COME_WITH_TORCH}
    assert set(others.values()) <= {"ready"}, others
    first, *rest = patient.problems(machine)
    assert rest == []
    assert first.severity == {"fails": "error", "cpu": "warning"}[verdict]
    assert [word for word in [package, *case.says] if word not in first.message] == [], first
    assert [word for word in case.fix if word not in str(first.fix)] == [], first

    unmet = INDEX.unmet_requirements(machine)
    versions = frameworks(machine)
    INDEX.paste(machine, first)
    changed = {name for name, _ in versions - frameworks(machine)}
    replaced = {name for action in first.actions for name in action["replaces"]}
    assert replaced == (set() if case.moves_to else changed) | set(case.also_replaces), first
    assert ("The fix replaces" in (first.note or "")) == bool(replaced)
    assert INDEX.unmet_requirements(machine) <= unmet
    after = verdicts(machine)
    assert [n for n in before if RANK.index(after.get(n, "ready")) > RANK.index(before[n])] == []
    options = ["--python", case.moves_to] if case.moves_to else []
    assert verdicts(machine, *options)[package] == "ready"
    assert patient.problems(machine, *options) == []
    assert INDEX.works(machine, package, case.moves_to or "/venv")


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_environment_gets_no_warning(machine, name):
    INDEX.build(machine, Case(HEALTHY[name], {}))
    machine.env["FLASHINFER_NVCC"] = f"{SITE}/nvidia/cu13/bin/nvcc"  # vLLM's compiles with it.
    said = agreed(machine)
    assert {said[name] for name in said.keys() - NEED_MORE_OF_THE_SYSTEM} <= {"ready", "unknown"}, (
        said
    )
    assert patient.problems(machine) == []
    compare_with_freeze(machine, said)
    for package in said.keys() & {"torch", "torchvision", "jax", "tensorflow", "vllm"}:
        assert said[package] == "ready"
        assert INDEX.works(machine, package)


def test_an_old_wheel_that_cupath_steps_around_is_still_what_programs_get(machine):
    machine.add({SITE: INDEX.wheels("12.9", "cusparse") + INDEX.wheels("12.1", "nvjitlink")})
    machine.add({"/conda": INDEX.conda()})
    machine.env["CONDA_PREFIX"] = "/conda"
    old = f"{SITE}/nvidia/nvjitlink/lib/libnvJitLink.so.12"
    user = f"{SITE}/nvidia/cusparse/lib/libcusparse.so.12"
    load = f"import ctypes; ctypes.CDLL('{old}'); ctypes.CDLL('{user}')"
    assert "undefined symbol" in machine.run("/venv/bin/python", "-c", load, status=1).stderr
    assert machine.path("lib", "nvJitLink").startswith("/conda")
    found = patient.finding(machine, "version-misfit", "warning", old)
    patient.publish(machine, *INDEX.wheels("12.9", "nvjitlink"))
    patient.paste(machine, found.fix)
    machine.run("/venv/bin/python", "-c", load, status=0)
