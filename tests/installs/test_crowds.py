"""Work and memory follow the size of the environment, whatever its packages require."""

import os

import pytest

from frameworks import standins
from frameworks.verdicts import verdicts
from support import COMMAND, SITE, Machine, crowds, fake

DOCTOR = (str(COMMAND), "doctor", "--driver", "595", "--gpu", "H100")


def peak_mib(shape, count):
    with Machine() as machine:
        machine.add({SITE: crowds.crowd(shape, count)})
        result = machine.run("/usr/bin/time", "-f%M", *DOCTOR, status=0)
    assert result.stdout.count(" ready") == count // 3
    return int(result.stderr) / 1024


@pytest.mark.parametrize("shape", crowds.SHAPES)
def test_three_thousand_distributions_take_under_100_mib(shape):
    peak = peak_mib(shape, 3000)
    # AddressSanitizer pads each allocation.
    assert peak < 100 or "ASAN_OPTIONS" in os.environ


def test_so_do_two_thousand_that_fail_beside_a_framework(machine):
    machine.add({SITE: [*standins.old_torch(), *crowds.crowd("cyclic", 2000)]})
    result = machine.run("/usr/bin/time", "-qf%M", *DOCTOR[:-1], "B200", "--json", status=1)
    assert result.stdout.count('"fails"') > 2000 // 3
    assert int(result.stderr) / 1024 < 100 or "ASAN_OPTIONS" in os.environ


def test_a_long_chain_of_one_packages_extras_is_followed_to_its_end(machine):
    links = [f"chain[e{n + 1}]; extra == 'e{n}'" for n in range(2000)]
    chain = fake.distribution(
        "chain", "1", requires=[*links, f"{crowds.RUNTIME}; extra == 'e2000'"]
    )
    runtime, first, *_ = crowds.crowd("cyclic", 1)
    files = {path: content for path, content in first.items() if path.startswith("p0/")}
    machine.add({SITE: [runtime, chain, fake.distribution("p0", "1.0", files, ["chain[e0]"])]})
    assert verdicts(machine, *DOCTOR[2:]) == {"p0": "ready"}
