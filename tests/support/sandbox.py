"""Turns a directory into a root file system: its own files over the host's, less any CUDA."""

import functools
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from .config import BUILD, COMMAND, MODULE, MULTIARCH, PROJECT
from .host import PYTHON

HOST = "/.host"
_SHARED = ["bin", "sbin", "lib", "lib32", "lib64", "libx32", "etc"]
_SHARED += [f"usr/{name}" for name in os.listdir("/usr") if name != "local"]
_HIDDEN = re.compile(
    r"ld\.so\.(cache|conf|preload)|wsl$|tegra$|ptxas|fatbinary|bin2c|nsys|ncu(-ui)?$|nsight"
    r"|(lib)?(nv(?!im|me)[A-Za-z]|nccl|npp|cu(bl|d[adnls]|f[fi]|obj|pti|rand|s[op]|te|\+\+))"
)
# Where a distribution or a driver would have put CUDA on the host.
_SCREENED = ["etc", "usr/bin", "usr/include", "usr/lib", "usr/lib64", f"usr/lib/{MULTIARCH}"]


@functools.cache
def _bubblewrap():
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    trial = subprocess.run(["bwrap", "--dev-bind", "/", "/", "true"], capture_output=True)
    if trial.returncode != 0:
        pytest.skip(f"bubblewrap cannot run here: {trial.stderr.decode().strip()}")
    return shutil.which("bwrap")


@functools.cache
def _needs_screening(directory):
    return any(
        Path("/", screened).is_relative_to(Path("/", directory))
        and os.path.isdir(f"/{screened}")
        and any(_HIDDEN.match(name) for name in os.listdir(f"/{screened}"))
        for screened in _SCREENED
    )


@functools.cache
def _needed_from_host():
    """The code under test and the interpreter, which may live in a directory that is replaced."""
    paths = [PROJECT, Path(sys.prefix), MODULE, COMMAND]
    if sys.base_prefix == "/usr/local":
        paths += [PYTHON, Path(sysconfig.get_path("stdlib"))]
        paths += Path("/usr/local/lib").glob("libpython3*.so*")
    elif sys.base_prefix != "/usr":
        paths += [Path(sys.base_prefix)]
    return [p for p in paths if p.exists() and (p == PROJECT or not p.is_relative_to(PROJECT))]


def _mirror(root, directory):
    """Fills the gaps in one of the root's directories with links to the host's entries."""
    own = root / directory
    own.mkdir(parents=True, exist_ok=True)
    present = set(os.listdir(own))
    for name in os.listdir(f"/{directory}"):
        child = f"{directory}/{name}"
        if _HIDDEN.match(name):
            continue
        if name not in present and not (child in _SCREENED and _needs_screening(child)):
            os.symlink(f"{HOST}/{child}", f"{own}/{name}")
        elif os.path.isdir(f"/{child}") and not os.path.islink(f"{own}/{name}"):
            _mirror(root, child)


def with_dead_mounts(directories):
    """What goes before the sandbox's command line to give it these dead mounts."""
    if not directories:
        return []
    if not os.access("/dev/fuse", os.R_OK | os.W_OK):
        pytest.skip("needs /dev/fuse")
    script = Path(__file__).with_name("dead_mount.py")
    return ["unshare", "--map-root-user", "--mount", PYTHON, "-IS", script, *directories, "--"]


def prepare(root):
    """Completes `root`, and returns the start of a command line that runs a program in it."""
    command = [_bubblewrap(), "--die-with-parent", "--unshare-net", "--cap-drop", "ALL"]
    command += ["--bind", root, "/", "--ro-bind", "/", HOST, "--dev", "/dev"]
    command += ["--bind", "/proc", "/proc", "--bind", root / "proc/driver", "/proc/driver"]
    for device in (root / "dev").iterdir():
        command += ["--bind", device, f"/dev/{device.name}"]
    for directory in filter(lambda name: os.path.isdir(f"/{name}"), _SHARED):
        own = root / directory
        if os.path.islink(f"/{directory}"):
            if not os.path.lexists(own):
                own.symlink_to(os.readlink(f"/{directory}"))
        elif _needs_screening(directory) or (own.exists() and any(own.iterdir())):
            _mirror(root, directory)
        else:
            command += ["--ro-bind", f"/{directory}", f"/{directory}"]
    for path in _needed_from_host():
        command += ["--ro-bind", path, path]
    # Writable, for the counters of a coverage build.
    return [*command, "--bind-try", BUILD, BUILD]
