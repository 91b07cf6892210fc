"""Runs the same code on one machine with NVIDIA's cuda-pathfinder and with the drop-in."""

import json
import textwrap
from pathlib import Path

from support import PROJECT, VENV, real

PEER_REQUIREMENT = "cuda-pathfinder==1.10.2"
PEER = "/peer"
DROP_IN = str(PROJECT / "python/pathfinder")
PYTHON = f"{VENV}/bin/python"
CLIENTS_SCRIPT = str(Path(__file__).with_name("clients.py"))

_CLIENTS = {
    12: ["cuda-bindings==12.9.11"],
    13: ["cuda-bindings==13.5.1", "cupy-cuda13x==14.3.0", "nvmath-python==1.1.0"],
}


def clients(major):
    """A site directory with the peer's clients and all that they require, but no CUDA."""
    common = ["cuda-core==1.3.1", "numba-cuda==0.30.4"]
    return real.wheel(PEER_REQUIREMENT, "--deps", "--compile-bytecode", *common, *_CLIENTS[major])


def run(machine, side, *arguments, status=None, python=PYTHON):
    """`side` comes first on Python's path, so its `cuda.pathfinder` hides an installed one."""
    if side == PEER and not machine.file(PEER).exists():
        machine.add({PEER: real.wheel(PEER_REQUIREMENT)})
    path = ":".join(filter(None, [side, machine.env.get("PYTHONPATH")]))
    return machine.run("/usr/bin/env", f"PYTHONPATH={path}", python, *arguments, status=status)


def evaluate(machine, side, code, python=PYTHON):
    """The value that `code`, which has `pathfinder`, leaves in `result`."""
    script = f"from cuda import pathfinder\nresult = None\n{textwrap.dedent(code)}\n"
    script += "import json\nprint(json.dumps(result))"
    return json.loads(run(machine, side, "-c", script, status=0, python=python).stdout)


def both(machine, code):
    """What `code` gives with the peer, and with the drop-in."""
    return evaluate(machine, PEER, code), evaluate(machine, DROP_IN, code)
