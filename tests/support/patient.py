"""Asking doctor, and pasting its fixes into a shell."""

import io
import json
import os
import re
import sys
import tempfile
import zipfile
from pathlib import Path
from types import SimpleNamespace

from . import tree
from .config import cached

WHEELHOUSE = "/wheelhouse"
_WHEEL = "Wheel-Version: 1.0\nGenerator: tests\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def findings(machine, *options):
    """Every finding, after checking that the exit status and the order follow the severities."""
    result = machine.cupath("doctor", *options, "--json", status=None)
    assert result.stderr == ""
    report = json.loads(result.stdout)
    found = [SimpleNamespace(**fields) for fields in report["findings"]]
    severities = [finding.severity for finding in found]
    assert severities == sorted(severities, key=["error", "warning", "note"].index)
    assert result.returncode == ("error" in severities or report["shortfall"] is not None)
    assert report["shortfall"] is None or re.search("--gpu|--node", " ".join(options))
    return found


def problems(machine, *options):
    """The errors and warnings."""
    return [finding for finding in findings(machine, *options) if finding.severity != "note"]


def finding(machine, code, severity, *words, options=()):
    """The one finding with this code, whose message must have each of `words`."""
    found = findings(machine, *options)
    matches = [finding for finding in found if finding.code == code]
    assert [finding.severity for finding in matches] == [severity], found
    assert [word for word in words if word not in matches[0].message] == [], matches[0].message
    return matches[0]


def paste(machine, fix):
    """Runs a fix in a POSIX shell, and keeps the variables that it leaves."""
    assert fix.isprintable()
    machine.env |= {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
    output = machine.run("/bin/sh", "-c", f"{{ {fix}\n}} >&2 && /usr/bin/env -0", status=0).stdout
    machine.env = dict(entry.split("=", 1) for entry in output.split("\0") if entry)


def mend(machine, found):
    """Pastes a finding's fix, after which nothing may be wrong."""
    assert found.fix, found
    paste(machine, found.fix)
    assert problems(machine) == [], found.fix


def _pack(site):
    [info] = site.glob("*.dist-info")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as wheel:
        record = ""
        for path in sorted(site.rglob("*")):
            if path.is_file() and (path.parent not in (info, site) or path.name == "METADATA"):
                wheel.write(path, path.relative_to(site))
                record += f"{path.relative_to(site)},,{path.stat().st_size}\n"
        wheel.writestr(f"{info.name}/WHEEL", _WHEEL)
        wheel.writestr(f"{info.name}/RECORD", f"{record}{info.name}/RECORD,,\n")
    return {f"{info.stem}-py3-none-any.whl": content.getvalue()}


def wheel_file(installed):
    if isinstance(installed, Path):
        return cached("packed/wheel", installed, lambda into: tree.write(into, _pack(installed)))
    with tempfile.TemporaryDirectory() as site:
        tree.write(Path(site), installed)
        return _pack(Path(site))


def publish(machine, *wheels, uv=True):
    """Makes these installed wheels, fake or real, the only ones that pip and uv can get."""
    machine.add({WHEELHOUSE: [{}, *map(wheel_file, wheels)]})
    machine.add({"/home/user/uv.toml": f'no-index = true\nfind-links = ["{WHEELHOUSE}"]\n'})
    machine.env |= {"PIP_FIND_LINKS": WHEELHOUSE}
    machine.env |= {"PIP_CONFIG_FILE": os.devnull, "UV_CONFIG_FILE": "/home/user/uv.toml"}
    if uv:
        machine.add({"/usr/local/bin/uv": tree.Link(str(Path(sys.executable).with_name("uv")))})
