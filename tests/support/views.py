"""Reads views as their users do: from inside the machine, and through every link."""

import os

# Else `run` may do without its auditor, and only the programs that it reads keep their copies.
HAS_AUDITOR = [int(n) for n in os.confstr("CS_GNU_LIBC_VERSION").split()[1].split(".")] >= [2, 35]

_WALK = """
import os, sys
for directory, subdirectories, names in os.walk(sys.argv[1], followlinks=True):
    subdirectories[:] = [name for name in subdirectories if name[0] != "."]
    for path in (os.path.join(directory, name) for name in names if name[0] != "."):
        real = os.path.realpath(path) if os.path.exists(path) else "broken"
        print(os.path.relpath(path, sys.argv[1]), real, sep="\\0", end="\\0")
"""


def files_of(machine, view):
    """The real path of each file in a view, by its name there. No link may be broken."""
    fields = machine.run("/venv/bin/python", "-Sc", _WALK, view, status=0).stdout.split("\0")
    assert "broken" not in fields
    return dict(zip(fields[0::2], fields[1::2], strict=False))
