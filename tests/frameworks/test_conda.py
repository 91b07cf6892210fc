"""A fix for conda is pasted into the real micromamba, with a channel of stand-ins.

The builds' names and their dependencies are as on conda-forge.
"""

import io
import json
import tarfile
import tempfile
from pathlib import Path

import pytest

from frameworks import standins
from frameworks.verdicts import verdicts
from support import SITE_PACKAGES, Link, fake, host, kernels, patient, tree
from support.binaries import library
from support.programs import needs

CHANNEL = "/channel/linux-64"
HOPPER = ["--driver", "575", "--gpu", "H100"]


def package(spec, files=None, depends=(), constrains=()):
    """The file name, the channel's record and the archive of NAME=VERSION=BUILD."""
    name, version, build = spec.split("=")
    record = {"name": name, "version": version, "build": build, "build_number": 0}
    record |= {"depends": list(depends), "constrains": list(constrains), "subdir": "linux-64"}
    content = io.BytesIO()
    with tempfile.TemporaryDirectory() as root:
        tree.write(Path(root), files or {})
        paths = [path for path in Path(root).rglob("*") if path.is_symlink() or path.is_file()]
        listing = "".join(f"{path.relative_to(root)}\n" for path in paths)
        tree.write(Path(root), {"info/index.json": json.dumps(record), "info/files": listing})
        with tarfile.open(fileobj=content, mode="w:bz2") as archive:
            for entry in Path(root).iterdir():
                archive.add(entry, entry.name)
    return f"{name}-{version}-{build}.tar.bz2", record, content.getvalue()


def in_site(*layers):
    return {SITE_PACKAGES: list(layers)}


def torch_builds():
    gpus = (75, 80, 90)
    vision = standins.extension("torchvision", "0.23.0", "2.8.0", "12.8")
    return [
        package("pytorch=2.8.0=cpu_h0_0", in_site(standins.torch("2.8.0"))),
        package("pytorch-cpu=2.8.0=cpu_h0_0", depends=["pytorch 2.8.0 cpu*"]),
        package(
            "pytorch=2.8.0=cuda128_h0_0",
            in_site(standins.torch("2.8.0", "12.8", gpus), *standins.cuda("12.8")),
            depends=["__cuda", "cuda-version >=12.8,<13"],
            constrains=["pytorch-cpu <0.0a0"],
        ),
        package(
            "torchvision=0.23.0=cpu_h0_0",
            in_site(fake.distribution("torchvision", "0.23.0"), {"torchvision/__init__.py": ""}),
            depends=["pytorch 2.8.0 cpu*"],
        ),
        package("torchvision=0.23.0=cuda128_h0_0", in_site(vision), ["pytorch 2.8.0 cuda*"]),
    ]


def cupy_builds():
    """CuPy has no build for the CPU, and no build's name mentions CUDA."""
    return [
        package(
            f"cupy=14.0.1=h{major}_0",
            in_site(
                fake.distribution("cupy", "14.0.1"),
                {"cupy/.data/_wheel.json": json.dumps({"cuda": f"{major}.x"})},
            ),
            depends=[f"cuda-version >={major},<{major + 1}"],
        )
        for major in (12, 13)
    ]


def faiss_builds():
    """The module has nothing of CUDA. That is in a package of its own, with PTX of its release."""
    module = library(None, needs={"libfaiss.so.1": []}, rpath="$ORIGIN/../../..")
    own = in_site(fake.distribution("faiss", "1.10.0", {"faiss/_swigfaiss.so": module}))
    builds = []
    for release, isa in (("12.8", "8.7"), ("12.9", "8.8")):
        build = f"cuda{release.replace('.', '')}_h0_0"
        code = kernels.code("sm_80 compute_90", isa=isa) + kernels.static_runtime(12)
        files = {
            "libfaiss.so.1.10": library("libfaiss.so.1", code=code),
            "libfaiss.so.1": Link("libfaiss.so.1.10"),
        }
        builds += [
            package(f"libfaiss=1.10.0={build}", {"lib": files}, [f"cuda-version >={release},<13"]),
            package(f"faiss=1.10.0={build}", own, [f"libfaiss 1.10.0 {build}"]),
        ]
    return builds


def create(machine, builds, *specs):
    python = {"bin/python3": Link(str(host.PYTHON)), f"{Path(SITE_PACKAGES).parent}/os.py": ""}
    builds = [package("base=1=h0_0", python), *builds]
    for release in ("12.8", "12.9", "13.0"):
        builds.append(
            package(f"cuda-version={release}=h0_0", constrains=[f"__cuda >={release[:2]}"])
        )
    index = {"packages": {name: record for name, record, _ in builds}}
    machine.add(
        {f"{CHANNEL}/{name}": content for name, _, content in builds},
        {f"{CHANNEL}/repodata.json": json.dumps(index), "/channel/noarch/repodata.json": "{}"},
        {"/usr/local/bin/micromamba": Link(f"/.host{Path(needs('micromamba')).resolve()}")},
    )
    del machine.env["VIRTUAL_ENV"]
    machine.env |= {"MAMBA_ROOT_PREFIX": "/home/user/mamba", "CONDA_SUBDIR": "linux-64"}
    command = ["micromamba", "create", "-y", "-p", "/env", "-c", "file:///channel", "base"]
    machine.run(*command, *specs, status=0)
    machine.env |= {"CONDA_PREFIX": "/env", "PATH": f"/env/bin:{machine.env['PATH']}"}


def installed(machine, name):
    return [path.stem for path in machine.file("/env/conda-meta").glob(f"{name}-[0-9]*")]


@pytest.mark.parametrize("spec", ["pytorch", "pytorch-cpu"])
def test_a_cpu_build_is_replaced_with_its_extension_where_there_is_no_driver(machine, spec):
    create(machine, torch_builds(), spec, "torchvision")
    options = ["--python", "/env", *HOPPER]
    assert verdicts(machine, *options) == {"torch": "cpu", "torchvision": "cpu"}
    found = patient.problems(machine, *options)[0]
    assert [action["type"] for action in found.actions][:-2] == ["remove"] * (spec != "pytorch")
    patient.paste(machine, found.fix)
    assert verdicts(machine, *options) == {"torch": "ready", "torchvision": "ready"}


def test_an_extension_without_a_cuda_build_is_not_dropped(machine):
    create(machine, torch_builds()[:-1], "pytorch", "torchvision")
    options = ["--python", "/env", *HOPPER]
    found = patient.problems(machine, *options)[0]
    assert "Could not solve" in machine.run("/bin/sh", "-c", found.fix, status=1).stderr
    assert installed(machine, "torchvision")


def test_a_package_with_only_cuda_builds_moves_to_the_drivers_major(machine):
    create(machine, cupy_builds(), "cupy", "cuda-version=13")
    options = ["--python", "/env", *HOPPER]
    found = patient.finding(machine, "package-old-driver", "error", options=options)
    patient.paste(machine, found.fix)
    assert installed(machine, "cupy") == ["cupy-14.0.1-h12_0"]


def test_conda_is_left_to_see_the_machines_own_driver(machine):
    create(machine, torch_builds(), "pytorch")
    machine.add_driver("575.57.08", "hopper")
    found = patient.finding(machine, "package-cpu-build", "warning", options=["--python", "/env"])
    assert [action["type"] for action in found.actions] == ["install"]


def test_a_package_is_judged_with_the_library_that_conda_split_from_it(machine):
    create(machine, faiss_builds(), "faiss=*=cuda129*")
    assert verdicts(machine, "--python", "/env", *HOPPER) == {"faiss": "ready"}
    assert verdicts(machine, "--python", "/env", "--driver", "575", "--gpu", "T4") == {
        "faiss": "fails"
    }
    options = ["--python", "/env", "--driver", "570", "--gpu", "B200"]
    patient.paste(
        machine, patient.finding(machine, "package-old-driver", "error", options=options).fix
    )
    assert verdicts(machine, *options) == {"faiss": "ready"}
