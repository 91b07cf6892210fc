"""A project that the real uv or Poetry manages, with stand-ins for PyPI and PyTorch's index."""

import functools
import json
import re

from frameworks import standins
from frameworks.indexes import PYTORCH, UV
from support import PROJECT, Executable, Link, fake, host, patient, real, tree
from support.config import cached
from support.sandbox import HOST

INDEX = "http://127.0.0.1:8000"
POETRY = "poetry==2.2.1"
_LEGACY = (50, 60, 70, 75, 80, 86, 90)
_MODERN = (70, 75, 80, 86, 90, 100, 120)


@functools.cache
def _index():
    """As the real one does, PyTorch's index has an old copy of another package."""
    more = [
        standins.torch("2.10.0", "12.8", _MODERN),
        standins.extension("torchvision", "0.25.0", "2.10.0", "12.8", ["torch==2.10.0"], _MODERN),
        fake.distribution("trainer", "1", requires=["torch"]),
    ]
    builds = standins.pytorch_index()
    builds = {
        "cu126": [*builds["cu126"], standins.torch("2.11.0+cu126", "12.8", _LEGACY, "12.6")],
        "cu128": [
            *builds["cu128"],
            standins.extension("torchvision", "0.26.0+cu128", "2.11.0", "12.8", [], _MODERN),
        ],
    }
    shelves = {"simple": standins.pypi() + more} | {
        f"whl/{tag}": [*wheels, fake.distribution("numpy", "0.5")] for tag, wheels in builds.items()
    }

    def make(directory):
        for shelf, wheels in shelves.items():
            for wheel in map(patient.wheel_file, wheels):
                name = next(iter(wheel)).partition("-")[0].replace("_", "-")
                tree.write(directory / shelf / name, wheel)

    return cached("packed/index", shelves, make)


def manifest(*dependencies, more=""):
    head = '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.10"\n'
    return f"{head}dependencies = {json.dumps(dependencies)}\n{more}"


class Project:
    """It is in /app, which is the working directory. No environment is active."""

    def __init__(self, machine):
        self.machine = machine
        del machine.env["VIRTUAL_ENV"]
        machine.cwd = "/app"
        mirror = f'[[index]]\nurl = "{INDEX}/simple"\ndefault = true\n'
        machine.add({"/app": {}, "/index": _index(), "/config/uv/uv.toml": mirror})
        machine.add({"/usr/local/bin/uv": Link(str(UV))})
        machine.env["PATH"] = f"/usr/local/bin:{host.PYTHON.parent}:/usr/bin:/bin"

    def sh(self, line, status=0):
        """cupath does not see the mirror, and so takes it for PyPI."""
        serve = [host.PYTHON, "-IS", PROJECT / "tests/inside/serve_index.py"]
        variables = ["XDG_CONFIG_HOME=/config", "POETRY_KEYRING_ENABLED=false"]
        line = line.replace(PYTORCH, f"{INDEX}/whl/")
        return self.machine.run(*serve, "env", *variables, "sh", "-c", line, status=status).stdout

    def with_uv(self, text, sync="uv sync"):
        self.machine.add({"/app/pyproject.toml": text})
        self.sh(sync)

    def with_poetry(self, text):
        site = real.wheel(POETRY, "--deps", "--compile-bytecode")
        script = f"#!{host.PYTHON}\nimport sys\nsys.path.insert(0, '{HOST}{site}')\n"
        script += "from poetry.console.application import main\nsys.exit(main())\n"
        mirror = f'[[tool.poetry.source]]\nname = "mirror"\nurl = "{INDEX}/simple"\n'
        self.machine.add(
            {"/usr/local/bin/poetry": Executable(script.encode())},
            {"/app/pyproject.toml": f"{text}\n{mirror}"},
        )
        self.sh("poetry install")

    def report(self, *arguments):
        return json.loads(self.machine.cupath(*arguments, "--json", status=None).stdout)

    def fix(self, *arguments):
        """The first fix of a report."""
        return self.report(*arguments)["findings"][0]["fix"]

    def text(self, name="pyproject.toml"):
        return self.machine.file(f"/app/{name}").read_text()

    def locked(self, name, lock="uv.lock"):
        return re.findall(rf'^name = "{name}"\nversion = "(.*)"', self.text(lock), re.M)
