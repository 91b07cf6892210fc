"""All of `make test-gpu` but the running of a kernel."""

import sys

import pytest

from gpu import compare
from support import SYSTEM_LIB, Executable, kernels
from support.binaries import library
from support.config import cached


def driver(status):
    code = f"int cuInit(int flags) {{ return {status}; }}"
    code += "int cuDeviceGetAttribute(int *to, int which) { *to = which == 75 ? 8 : 6; return 0; }"
    return {f"{SYSTEM_LIB}/libcuda.so.1": library("libcuda.so.1", code=code)}


@pytest.mark.parametrize(
    ("files", "words"),
    [({}, "no GPU to test on"), (driver(100), "returned 100"), (driver(0), "no nvcc")],
)
def test_it_says_what_the_machine_lacks_and_fails(machine, files, words):
    machine.add(files)
    assert words in machine.run(sys.executable, compare.__file__, "cupath", status=1).stderr


@pytest.mark.real
def test_check_agrees_with_cudas_rules_on_what_it_builds(machine):
    nvcc = kernels._toolkit() / "bin/nvcc"
    kinds = compare.kinds_of_target(nvcc, 86)
    assert {"SASS for an earlier minor", "PTX for an earlier major"} < set(kinds)
    assert {"SASS with a for its own", "PTX with f for an earlier minor"} < set(
        compare.kinds_of_target(nvcc, 103)
    )

    def built(options):
        def make(directory):
            directory.mkdir()
            compare.build(nvcc, options, directory / "out")

        return cached("built/answer", (options, compare.SOURCE.read_text()), make) / "out"

    programs = {kind: f"/opt/{kind}" for kind in kinds}
    for kind, (options, _) in kinds.items():
        machine.add({programs[kind]: Executable(built(options).read_bytes())})
    check = machine.command_line("cupath", "check", "--gpu", "sm_86", "--driver", "595")
    by_rule = {programs[kind]: (runs, "") for kind, (_, runs) in kinds.items()}
    assert compare.compare(check, programs, by_rule.get) == []
    promised = [kind for kind, (_, runs) in kinds.items() if runs]
    assert compare.compare(check, programs, lambda _: (False, "")) == promised
    assert "cudaErrorInsufficientDriver" in machine.run(programs[promised[0]], status=1).stdout
