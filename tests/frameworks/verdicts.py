"""Reading the packages' verdicts."""

import json
from collections import Counter, defaultdict
from types import SimpleNamespace

from packaging.utils import canonicalize_name

from support import SITE

RANK = ["ready", "unknown", "cpu", "fails"]


def packages(machine, *options):
    listed = machine.json("doctor", *options, status=None)["packages"]
    return {package["name"]: SimpleNamespace(**package) for package in listed}


def verdicts(machine, *options):
    return {name: package.verdict for name, package in packages(machine, *options).items()}


def _module_dir(machine, name):
    """The directory in which most of a package's files are, or its name if it has none alone."""
    owners = defaultdict(Counter)
    for record in machine.file(SITE).glob("*.dist-info/RECORD"):
        owner = canonicalize_name(record.parent.name.partition("-")[0])
        for line in record.read_text().splitlines():
            owners[line.partition("/")[0]][owner] += 1
    tops = [top for top in owners if machine.file(f"{SITE}/{top}").is_dir()]
    tops = [top for top in tops if not top.endswith((".dist-info", ".libs", ".."))]
    top = max(tops, key=lambda top: owners[top][name])
    is_own = owners[top][name] and owners[top].most_common(1)[0][0] == name
    return (
        f"{SITE}/{top}" if is_own and machine.file(f"{SITE}/{top}/__init__.py").exists() else name
    )


def agreed(machine):
    """The verdicts, after checking that every way of asking gives the same."""

    def checked(*operands):
        summaries = machine.json("check", *operands, status=None)["summaries"]
        return dict(zip(said, (summary["verdict"] for summary in summaries), strict=True))

    said = verdicts(machine)
    assert checked(*said) == said
    assert checked(*(_module_dir(machine, name) for name in said)) == said
    assert machine.python("result = {p.name: p.verdict for p in cupath.doctor().packages}") == said
    under_run = machine.cupath("run", "--", "cupath", "doctor", "--json", status=None)
    improved = {each["name"]: each["verdict"] for each in json.loads(under_run.stdout)["packages"]}
    assert [name for name in said if RANK.index(improved[name]) > RANK.index(said[name])] == []
    return said
