"""Where a test's packages come from: stand-ins in a wheelhouse, or PyPI itself."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import VENV, Executable, Link, fake, host, patient, real, tree
from support.config import cached

from . import standins
from .probes import PROBES

UV = Path(sys.executable).with_name("uv")
PYTORCH = "https://download.pytorch.org/whl/"


def _uv(machine, arguments, **variables):
    """Runs on the host, where uv has its cache, and changes the machine's environment."""
    environment = os.environ | {"VIRTUAL_ENV": str(machine.file(VENV))} | variables
    command = [UV, *(re.sub("^/venv", f"{machine.root}/venv", word) for word in arguments)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


class Index:
    def uv(self, machine, *arguments):
        result = _uv(machine, arguments, **self.variables())
        assert result.returncode == 0, result.stderr

    def build(self, machine, case):
        machine.add(
            host.kernel_module(real.DRIVERS[case.driver][1]),
            host.gpu(case.gpu),
            host.device_nodes(),
            {"/driver": self.driver(case.driver), "/usr/local/bin/uv": Link(str(UV))},
            {case.extra_at: self.extra(case.extra)} if case.extra else {},
        )
        machine.ldconfig("/driver")
        machine.env |= case.env
        for step in case.steps:
            self.uv(machine, "pip", *step.split())

    def unmet_requirements(self, machine):
        return set(re.findall("^The package.*", _uv(machine, ["pip", "check"]).stderr, re.M))

    def freeze(self, machine):
        return _uv(machine, ["pip", "freeze"]).stdout

    def works(self, machine, package, environment=VENV):
        probe = self.probe(package)
        return machine.run(f"{environment}/bin/python", "-c", probe, timeout=600).returncode == 0

    def paste(self, machine, finding):
        """The machine has no network, so its uv only notes each command, for the host to run."""
        noting = b"#!/bin/sh\n{ printf '%s\\t' \"$@\"; echo; } >> /tmp/uv-commands\n"
        machine.add({"/usr/local/bin/uv": Executable(noting), "/tmp/uv-commands": ""})
        patient.paste(machine, self.reachable(finding))
        for line in machine.file("/tmp/uv-commands").read_text().splitlines():
            self.uv(machine, *line.split("\t")[:-1])


class StandIns(Index):
    def _wheelhouse(self, wheels):
        def make(directory):
            tree.write(directory, [patient.wheel_file(wheel) for wheel in wheels])

        return cached("packed/standins", wheels, make)

    def variables(self):
        return {"UV_FIND_LINKS": str(self._wheelhouse(standins.pypi())), "UV_OFFLINE": "1"}

    def uv(self, machine, *arguments):
        super().uv(machine, *arguments, *(["--no-index"] if "install" in arguments else []))

    def driver(self, branch):
        return fake.driver(real.DRIVERS[branch][1])

    def extra(self, name):
        libraries = fake.prefix("12.9", "cudart", "nvrtc", "cublas", include="elsewhere")
        return {
            "toolkit 12.9": fake.toolkit("12.9"),
            "nvjitlink 12.1": fake.prefix("12.1", "cudart", "nvrtc", "cublas", "nvjitlink"),
            "cudnn 9.1": fake.prefix("12.1", "cudnn"),
            "runtime image": [libraries, {"elsewhere": None}],
        }[name]

    def wheels(self, release, *names):
        return fake.wheels(release, *names)

    def conda(self):
        return fake.conda("12.9", "nvjitlink", "nvrtc")

    def probe(self, package):
        return f"import {package.partition('-')[0]}"

    def reachable(self, finding):
        def wheelhouse(match):
            wheels = standins.pypi() + standins.pytorch_index()[match[1]]
            return f"--find-links {self._wheelhouse(wheels)}"

        return re.sub(rf"--index-url {PYTORCH}(\w+)", wheelhouse, finding.fix)


class PyPI(Index):
    # The builds that PyTorch's own pages give a command for, where the cases need them.
    PUBLISHED = ("cu126", "cu128")

    def variables(self):
        return {"UV_SYSTEM_CERTS": "true", "UV_HTTP_TIMEOUT": "600"}

    def driver(self, branch):
        return real.driver(branch)

    def extra(self, name):
        def libraries(release, *products):
            wheels = real.wheels(release, *products)
            return {"lib": [next(wheel.glob("nvidia/*/lib")) for wheel in wheels]}

        if name == "toolkit 12.9":
            return real.toolkit("12.9")
        if name == "runtime image":
            return libraries("12.9", "cudart", "nvrtc", "cublas")
        product = name.partition(" ")[0]
        [wheel] = real.wheels("12.1", product)
        return libraries("12.1", product) | {"include": next(wheel.glob("nvidia/*/include"))}

    def wheels(self, release, *names):
        return real.wheels(release, *names)

    def conda(self):
        return real.conda("12.9")

    def probe(self, package):
        return PROBES[package]

    def reachable(self, finding):
        """PyPI is the only index that the tests use, so they take the build that it has."""
        index = re.search(rf" --index-url {PYTORCH}(\w+)", finding.fix)
        if not index:
            return finding.fix
        assert index[1] in self.PUBLISHED
        on_pypi = re.search(r"Install (torch\S+) from PyPI", " ".join(finding.alternatives))[1]
        return re.sub(r"'?torch[<>=]\S+", f"'{on_pypi}'", finding.fix.replace(index[0], ""))
