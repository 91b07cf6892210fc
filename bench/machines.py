"""The machines that are measured: sandboxes of real NVIDIA files, as in the tests."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from support import (
    BUILD,
    PROJECT,
    SITE_PACKAGES,
    Link,
    Machine,
    binaries,
    fake,
    gpu,
    kernel_module,
    products,
    real,
    venv,
)
from support.config import MODULE

PEER = "cuda-pathfinder"  # Not pinned: the comparison is with the current release.
TOOLKIT = "/sw/cuda-12.9"
PROGRAMS = "/programs"

Tree = dict[str, Any]


def _other_packages(entries: int) -> Tree:
    names = [f"package{number}" for number in range(entries // 2)]
    return {entry: {} for name in names for entry in (name, f"{name}-1.0.dist-info")}


def _install(requirement: str, site: Path) -> None:
    uv = Path(sys.executable).with_name("uv")
    options = ["--quiet", "--no-deps", "--upgrade", "--python", sys.executable]
    subprocess.run([uv, "pip", "install", *options, "--target", site, requirement], check=True)


def _with_environments(entries: int, release: str = "13.0") -> Machine:
    """/ours and /peer hold that CUDA's wheels; /ours-bare and /peer-bare hold none."""
    machine = Machine()
    names = [name for name in products.TOOLKIT if products.exists(name, release)]
    wheels = real.wheels(release, *names, "cudnn", "nccl")
    drop_in = PROJECT / "python/pathfinder/cuda/pathfinder/__init__.py"
    ours = [MODULE, {"cuda/pathfinder/__init__.py": drop_in.read_text()}]
    others = _other_packages(entries)
    machine.add(
        {"/venv": None, TOOLKIT: real.toolkit("12.9")},
        {"/ours": venv(others, *ours, *wheels), "/ours-bare": venv(others, *ours)},
        {"/peer": venv(others, *wheels), "/peer-bare": venv(others)},
        {"/empty": venv(others, {"cuda/pathfinder/__init__.py": ""})},
    )
    for prefix in ("/peer", "/peer-bare"):
        _install(PEER, machine.file(f"{prefix}/{SITE_PACKAGES}"))
    # Copied, as by an installer: the very file that the linker wrote starts some 15 µs later.
    shutil.copytree(BUILD / "bin", machine.file(PROGRAMS))
    for module in BUILD.glob("lib/libcupath-archive.so"):
        shutil.copy(module, machine.file(PROGRAMS))
    machine.env["VIRTUAL_ENV"] = "/ours"
    return machine


def usual(release: str = "13.0") -> Machine:
    """500 other entries in site-packages, and a toolkit that only the loader's cache knows."""
    machine = _with_environments(500, release)
    machine.ldconfig(f"{TOOLKIT}/lib64")
    return machine


def large() -> Machine:
    """5,000 entries, 200 directories on each path, 20 toolkits and 20,000 cached libraries."""
    machine = _with_environments(5000)
    filler = {f"file{number}.py": "" for number in range(10)}
    for variable, parent in (("PYTHONPATH", "/modules"), ("LD_LIBRARY_PATH", "/libraries")):
        directories = [f"{parent}/{number}" for number in range(200)]
        machine.add(dict.fromkeys(directories, filler))
        machine.env[variable] = ":".join(directories)
    machine.add({f"/usr/local/cuda-12.{minor}": fake.toolkit("12.9") for minor in range(20)})
    # ldconfig lists a link that ends in .so under its own name.
    crowd: Tree = {f"libfiller{number}.so": Link("libplain.so") for number in range(20000)}
    machine.add({"/crowd": crowd | {"libplain.so": binaries.library(None)}})
    machine.ldconfig(f"{TOOLKIT}/lib64", "/crowd")
    return machine


def _with_driver() -> Machine:
    """The driver's libraries are real; the kernel module and the GPU are only their reports."""
    machine = usual()
    version = real.DRIVERS["595"][1]
    machine.add({"/driver": real.driver("595")}, kernel_module(version), gpu("hopper"))
    machine.ldconfig(f"{TOOLKIT}/lib64", "/driver")
    return machine


def _without_wheels(**variables: str) -> Machine:
    machine = usual()
    machine.env |= {"VIRTUAL_ENV": "/ours-bare", **variables}
    return machine


LAYOUTS: dict[str, Callable[[], Machine]] = {
    "CUDA 13 wheels": usual,
    "CUDA 13 wheels, a driver and a GPU": _with_driver,
    "CUDA 12 wheels": lambda: usual("12.9"),
    "No wheels, a toolkit in `CUDA_HOME`": lambda: _without_wheels(CUDA_HOME=TOOLKIT),
    "No wheels, a toolkit in the loader's cache": _without_wheels,
}
