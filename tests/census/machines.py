"""The machine that a case runs on."""

import re
import subprocess
import sysconfig

from support import SITE, SYSTEM_LIB, VENV, Machine, binaries, fake, host, real

from .environments import CONDA, HOME, environment, toolkit

_GPUS = {
    "GTX 1080": "pascal",
    "V100": "volta",
    "T4": "turing",
    "A100": ("NVIDIA A100-SXM4-80GB", 0x20B2),
    "RTX 4090": "geforce",
    "H100": "hopper",
    "B200": "blackwell",
    "B300": ("NVIDIA B300 SXM6 AC", 0x3182),
    "RTX 5090": host.RTX_5090,
}
_COMPILERS = ("cc", "c++", "c[89]9*", "*gcc*", "*g++*", "clang*")
_TOOLKIT = "/usr/local/cuda"


def _driver(branch):
    """The real files where conda-forge has them. It has none of the optional libraries."""
    version = real.DRIVERS[branch][1] if branch in real.DRIVERS else f"{branch}.183.01"
    files = [fake.driver(version), real.driver(branch) if branch in real.DRIVERS else {}]
    if branch not in real.DRIVERS:
        table = subprocess.check_output(
            ["nm", "-D", "--defined-only", real.driver("575") / "libcuda.so.1"]
        )
        functions = re.findall(r" T (cu\w+)", table.decode())
        files += [
            fake.versioned("libcuda.so.1", version, binaries.library("libcuda.so.1", functions))
        ]
    for soname in ("libnvcuvid.so.1", "libnvidia-encode.so.1", "libnvoptix.so.1"):
        files += [fake.versioned(soname, version, binaries.library(soname))]
    return {"/driver": files} | host.kernel_module(version)


def hardware(case):
    """Cases that agree in this can share a machine."""
    return case.gpu, case.driver, case.toolkit, case.lacks


class Site(Machine):
    """A machine that takes one case's environment at a time, read-only."""

    def __init__(self, gpu, driver, release, lacks):
        super().__init__()
        self.add(_driver(driver), host.gpu(_GPUS[gpu]), host.device_nodes())
        (HOME / "bytecode").mkdir(parents=True, exist_ok=True)
        self._case_mounts = []
        self._mounts = ["--tmpfs", "/tmp", "--tmpfs", self.cwd]
        self._mounts += ["--bind", HOME / "bytecode", "/bytecode"]
        if release:
            self._mounts += ["--ro-bind", toolkit(release), _TOOLKIT]
            self.env["PATH"] = f"{_TOOLKIT}/bin:{self.env['PATH']}"
        self._index_libraries(lacks)
        self._plain_env = self.env | {"PYTHONPYCACHEPREFIX": "/bytecode"}

    def _index_libraries(self, lacks):
        """The first run fills a directory that has a file of its own with links to the host's, and
        a link can then be taken away."""
        patterns = []
        if lacks == "Python.h":
            self._mounts += ["--tmpfs", sysconfig.get_path("include")]
        elif lacks == "compiler":
            self.add({"/usr/bin/.own": ""})
            patterns = [f"usr/bin/{name}" for name in _COMPILERS]
        elif lacks:
            self.add({f"{SYSTEM_LIB}/.own": ""})
            patterns = [f"{SYSTEM_LIB[1:]}/{lacks}", f"driver/{lacks}"]
        self.ldconfig("/driver", f"{_TOOLKIT}/lib64")
        for pattern in patterns:
            for path in list(self.root.glob(pattern)):
                path.unlink()
        if patterns:
            self.run("/sbin/ldconfig", "-X", "-i", status=0)

    def enter(self, case):
        """Mounts and activates the case's environment."""
        prefix, variable = (CONDA, "CONDA_PREFIX") if case.conda else (VENV, "VIRTUAL_ENV")
        self._case_mounts = ["--ro-bind", environment(case), prefix]
        self.env = {name: value for name, value in self._plain_env.items() if value != VENV}
        self.env |= {variable: prefix, "PATH": f"{prefix}/bin:{self.env['PATH']}"}
        self.env |= {name: value.format(site=SITE) for name, value in case.env.items()}

    def command_line(self, *command):
        line = super().command_line(*command)
        at = line.index("--clearenv")
        return [*line[:at], *self._mounts, *self._case_mounts, *line[at:]]
