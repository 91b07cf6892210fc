"""`cupath env`, read by the real shells."""

import os
import shutil

import pytest

from support import SITE, fake, real

ODD = "/tmp/a b'c\"d$HOME`id`\\e\\\\*?[f]{g,h}!#&|<>(~)%s\t\n\x1b[31m \u2018é\u201d\U0001f680\\"
REPORT = "/usr/bin/env -0"
USES = {
    "sh": 'eval "$(cupath env)"',
    "bash": 'eval "$(cupath env --shell /bin/bash)"',
    "zsh": 'eval "$(cupath env --shell zsh)"',
    "fish": "cupath env --shell fish | source",
    "pwsh": "cupath env --shell PowerShell | Invoke-Expression",
}


@pytest.fixture(autouse=True)
def runtime(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart")})


def variables_after(machine, shell, times):
    command = [shell, "-c"]
    if shell == "pwsh":
        machine.add({"/powershell": real.conda_packages("powershell=7.6.6")})
        command = ["/powershell/bin/pwsh", "-NoProfile", "-Command"]
    elif not shutil.which(shell):
        pytest.skip(f"needs {shell}")
    script = "; ".join([USES[shell]] * times + [f"sh -c '{REPORT} > /tmp/variables'"])
    assert machine.run(*command, script, status=0).stderr == ""
    entries = os.fsdecode(machine.file("/tmp/variables").read_bytes()).split("\0")
    return dict(entry.split("=", 1) for entry in entries if entry)


@pytest.mark.parametrize(
    "shell", [pytest.param(name, marks=[pytest.mark.real] * (name == "pwsh")) for name in USES]
)
def test_any_path_arrives_as_it_is_however_often_it_is_set(machine, shell):
    # PowerShell holds its environment as Unicode.
    odd = ODD if shell == "pwsh" else f"{ODD}\udcff"
    machine.env |= {"XDG_CACHE_HOME": odd, "CUDA_HOME": f"{odd}/x", "LD_LIBRARY_PATH": f"{odd}/y"}
    expected = machine.json("env")["variables"]
    assert expected["CUDA_HOME"].startswith(f"{odd}/cupath/")
    variables = variables_after(machine, shell, times=3)
    path, expected_path = variables["PATH"].split(":"), expected.pop("PATH").split(":")
    assert [entry for entry in path if not entry.startswith("/powershell")] == expected_path
    assert expected.items() <= variables.items()


@pytest.mark.parametrize("shell", ["sh", "fish", "powershell"])
def test_the_output_cannot_steer_a_terminal(machine, shell):
    machine.env["XDG_CACHE_HOME"] = ODD
    lines = machine.cupath("env", "--shell", shell).stdout.splitlines()
    assert len(lines) == len(machine.json("env")["variables"])
    assert all(line.isprintable() for line in lines)


def test_an_unknown_shell_is_wrong_usage(machine):
    result = machine.cupath("env", "--shell", "csh", status=2)
    assert (result.stdout, "'csh'" in result.stderr) == ("", True)
