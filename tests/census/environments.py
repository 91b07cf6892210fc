"""Directories that are slow to make: environments and toolkits, as hard links into the caches."""

import os
import subprocess
import sys
from pathlib import Path

from support import Link, host, real, tree
from support.config import CACHE, TARGET, cached

HOME = CACHE / "census"
CONDA = "/conda"
_UV = Path(sys.executable).with_name("uv")
# The table pins each package, and this day pins what they require from PyPI.
_PINNED_ON = "2027-01-02"
_MATH = ("cublas", "curand", "cusolver", "cusparse")
_CUFFT = {"12.9": "nvidia-cufft-cu12==11.4.1.4", "13.0": "nvidia-cufft==12.0.0.61"}
_CUDNN_8 = "nvidia-cudnn-cu11==8.9.6.50"


def _run(*command, **variables):
    command = list(map(str, command))
    subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.DEVNULL)


def _make_venv(case, directory):
    def pip(*arguments):
        _run(_UV, "pip", *arguments, "--quiet", "--python", directory, UV_HTTP_TIMEOUT="600")

    tree.write(directory, host.venv())
    pip("install", "--exclude-newer", _PINNED_ON, *case.install.split())
    if case.force:
        pip("install", "--no-deps", *case.force.split())
    if case.remove:
        pip("uninstall", *case.remove.split())


def _make_conda(case, directory):
    def micromamba(*arguments):
        options = ["--yes", "--quiet", "--prefix", directory]
        _run("micromamba", *arguments, *options, CONDA_OVERRIDE_CUDA="13.2")

    channel = ["--override-channels", "--channel", "conda-forge"]
    micromamba("create", *channel, "--relocate-prefix", CONDA, *case.conda.split())
    if case.remove:
        micromamba("remove", "--force", *case.remove.split())


def environment(case):
    make = _make_conda if case.conda else _make_venv
    recipe = (case.install, case.conda, case.force, case.remove)
    return cached("census/environments/of", recipe, lambda directory: make(case, directory))


def _parts(release):
    """A conda prefix with the compiler and the runtime, and wheels with the other libraries."""
    if release == "11.8":
        return None, [*real.wheels(release, "cudart", "cublas", "curand"), real.wheel(_CUDNN_8)]
    if release == "12.0":
        return real.conda_packages("cuda-version=12.0", "cuda-nvcc-impl=12.0.76"), []
    return real.conda(release), [*real.wheels(release, *_MATH), real.wheel(_CUFFT[release])]


def toolkit(release):
    """NVIDIA's files, laid out as its installer does."""

    def make(directory):
        prefix, wheels = _parts(release)
        if prefix:
            tree.write(directory, {name: prefix / name for name in ("bin", "nvvm", TARGET)})
        for wheel in wheels:
            for part in [*wheel.glob("nvidia/*/lib"), *wheel.glob("nvidia/*/include")]:
                tree.write(directory / TARGET / part.name, part)
            for library in wheel.glob("nvidia/*/lib/*.so.*"):
                plain = library.name.partition(".")[0] + ".so"
                tree.write(directory / TARGET / "lib" / plain, Link(library.name))
        tree.write(
            directory, {"include": Link(f"{TARGET}/include"), "lib64": Link(f"{TARGET}/lib")}
        )

    return cached("census/toolkits/of", release, make)
