"""The command as it would be with other data."""

import contextlib
import shlex
import sys
from pathlib import Path
from unittest import mock

from support import BUILD, PROJECT, Executable
from support.programs import needs, run

sys.path.append(str(PROJECT))
from scripts.data import generate, model


def build(data, directory):
    """Compiles anew only the sources that include a table, and links them with the others."""
    (directory / "generated").mkdir()
    for name, text in generate.headers(data).items():
        (directory / "generated" / name).write_text(text)
    *steps, link = run(needs("ninja"), "-t", "commands", "cupath_cli", cwd=BUILD).splitlines()
    for words in (shlex.split(step) for step in steps if " -c " in step):
        source = BUILD / words[-1]
        if "/generated/" in source.read_text():
            copy = directory / source.resolve().relative_to(PROJECT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(source.read_text())
            run(*words[: words.index("-MD")], "-O0", "-c", copy, "-o", f"{copy}.o", cwd=BUILD)
            link = link.replace(words[words.index("-o") + 1], f"{copy}.o")
    words = [word for word in shlex.split(link) if word not in (":", "&&")]
    words[words.index("-o") + 1] = directory / "cupath"
    run(*words, cwd=BUILD)
    return Executable((directory / "cupath").read_bytes())


@contextlib.contextmanager
def using(machine, edition):
    """Makes `machine.cupath` run that edition."""
    machine.add({"/edition/cupath": edition})
    with mock.patch("support.machine.COMMAND", Path("/edition/cupath")):
        yield


def as_of(cuda, **newest):
    """The data without what came after this CUDA release, and after these packages' releases."""
    data, last = model.load(PROJECT / "data"), model.numbers(cuda)
    for major in data.cuda.majors:
        major.releases = [each for each in major.releases if model.numbers(each.version) <= last]
    data.cuda.majors = [major for major in data.cuda.majors if major.releases]
    driver = data.cuda.releases[-1].driver
    data.drivers.branches = [each for each in data.drivers.branches if each.branch <= driver]
    data.gpus.gpus = [gpu for gpu in data.gpus.gpus if model.numbers(gpu.first_cuda or "0") <= last]
    for name, version in newest.items():
        end = model.numbers(version)
        for facts in data.packages[name].facts:
            facts.releases = [r for r in facts.releases or [] if model.numbers(r.version) <= end]
            facts.builds = [b for b in facts.builds or [] if model.numbers(b.first) <= end]
            for each in (each for each in facts.builds if model.numbers(each.end) > end):
                each.end = f"{end[0]}.{end[1] + 1}"
    return data
