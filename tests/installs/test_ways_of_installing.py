"""A package gets its verdict however it was installed.

The layouts are those that pip 26, setuptools 79, scikit-build-core 1.2, meson-python 0.22 and
hatchling 1.33 leave.
"""

import json
import sys

import pytest

from frameworks.standins import cuda, extension, old_torch
from frameworks.verdicts import packages, verdicts
from support import SITE, Link, binaries, fake, kernels, patient, venv

TAG = f"cpython-3{sys.version_info.minor}-x86_64-linux-gnu"
MODULE = f"_C.{TAG}.so"
PKG_INFO = "Metadata-Version: 2.1\nName: solver\nVersion: 1.0\n"
EGG_INFO = {"PKG-INFO": PKG_INFO, "top_level.txt": "solver\n"}
LIBRARY = "torch/lib/libtorch_cuda.so"
H100 = ("--driver", "595", "--gpu", "H100")


def module(gpu):
    return binaries.library(None, code=kernels.code(gpu) + kernels.static_runtime(12))


def recorded(files):
    return fake.distribution("solver", "1.0", files)


def hooked(hook):
    return recorded({"solver-editable.pth": "import _hook; _hook.install()", "_hook.py": hook})


def ways(binary):
    package = {"__init__.py": "", MODULE: binary}
    source = {"/src/solver": package}
    finder = "# It's {'a': '/'}\nMAPPING: dict[str, str] = {'solver': '/src/%s'}\n"
    built = f"/büild/{MODULE}"
    plan = {"targets": {built: {"destination": f"{{py_platlib}}/solver/{MODULE}"}}}
    return {
        "a path in a .pth file": source | {SITE: recorded({"solver.pth": "/src\n"})},
        "another name in the source": {"/src/core": package, SITE: recorded({"a.pth": "/src"})},
        "setuptools' finder": source | {SITE: hooked(finder % "solver")},
        "a module of one file": {f"/src/{MODULE}": binary, SITE: hooked(finder % "_C")},
        "setuptools' tree of links": source
        | {"/links/solver": {MODULE: Link(f"/src/solver/{MODULE}")}}
        | {SITE: recorded({"solver.pth": "/links\n"})},
        "hatchling's finder": source
        | {SITE: hooked("F.map_module('solver', '/src/solver/__init__.py')")},
        "scikit-build-core": {
            "/src/solver/__init__.py": "",
            SITE: recorded({"solver.pth": "import _hook\n/src\n", f"solver/{MODULE}": binary}),
        },
        "meson-python": {
            built: binary,
            "/büild/meson-info/intro-install_plan.json": json.dumps(plan),
            SITE: hooked("Finder(\n  'solver',\n  {'solver'},\n  '/büild',\n  ['/bin/ninja'])"),
        },
        "setup.py develop": source
        | {"/src/solver.egg-info": EGG_INFO}
        | {SITE: {"solver.egg-link": "/src\n.", "easy-install.pth": "/src\n"}},
        "an egg": {
            f"{SITE}/solver-1.0-py3.11-linux-x86_64.egg": {"solver": package, "EGG-INFO": EGG_INFO},
            f"{SITE}/easy-install.pth": "./solver-1.0-py3.11-linux-x86_64.egg\n",
        },
        "an egg-info": {SITE: {"solver": package, "solver-1.0-py3.11.egg-info": EGG_INFO}},
        "distutils": {SITE: {"solver": package, "solver-1.0.egg-info": PKG_INFO}},
        "no RECORD": {SITE: {"solver": package, "solver-1.0.dist-info/METADATA": PKG_INFO}},
    }


@pytest.mark.parametrize("way", ways(b""))
@pytest.mark.parametrize(("gpu", "verdict"), [("sm_90", "ready"), ("sm_75", "fails")])
def test_an_extension_gets_its_verdict(machine, way, gpu, verdict):
    machine.add(ways(module(gpu))[way])
    found = packages(machine, *H100)
    assert [(p.name, p.version, p.verdict) for p in found.values()] == [("solver", "1.0", verdict)]


@pytest.mark.parametrize(
    "other", [f"build/lib/solver/{MODULE}", "solver/_C.cpython-36m-x86_64-linux-gnu.so"]
)
def test_what_python_would_not_import_from_a_source_tree_is_left_out(machine, other):
    machine.add(ways(binaries.library(None))["setup.py develop"])
    machine.add({f"/src/{other}": module("sm_75"), "/src/solver/up": Link("..")})
    assert verdicts(machine, *H100) == {}


def test_an_egg_that_is_not_on_the_path_is_not_installed(machine):
    machine.add(ways(module("sm_75"))["an egg"], {f"{SITE}/easy-install.pth": None})
    assert verdicts(machine, *H100) == {}


def developed(installed):
    """PyTorch's stand-in as `setup.py develop` of an older setuptools leaves it."""
    metadata = installed["torch-2.5.1.dist-info/METADATA"].splitlines(keepends=True)
    requires = [line.split()[1].rstrip(";") for line in metadata[3:]]
    files = {path: content for path, content in installed.items() if path.startswith("torch/")}
    info = {"PKG-INFO": "".join(metadata[:3]), "top_level.txt": "torch\n"}
    info["requires.txt"] = "\n".join(["[:os_name == 'posix']", *requires, "[opt]", "absent"])
    return {
        "/src": files | {"torch.egg-info": info, "nvidia": Link(f"{SITE}/nvidia")},
        SITE: {"torch.egg-link": "/src\n.", "easy-install.pth": "/src\n"},
    }


def test_a_framework_in_its_source_tree_is_judged_there(machine):
    torch, *wheels = old_torch()
    vision = extension("torchvision", "0.20.1", "2.5.1", "12.4", ["torch==2.5.1"])
    machine.add(developed(torch), {SITE: [*wheels, vision]})
    assert verdicts(machine, *H100) == {"torch": "ready", "torchvision": "ready"}
    assert verdicts(machine, "--driver", "595", "--gpu", "B200")["torch"] == "fails"


def test_a_fix_follows_an_eggs_requirements_and_installs_into_the_site(machine):
    torch, *wheels = old_torch()
    machine.add(developed(torch), {SITE: [w for w in wheels if w not in cuda("12.4", "cufft")]})
    [problem] = patient.problems(machine, *H100)
    assert "nvidia-cufft-cu12==11.2.1.3" in problem.fix
    assert "--target" not in problem.fix


@pytest.mark.parametrize(
    "leftover",
    [
        {"torch-2.9.0.dist-info": {}},
        {"torch-2.9.0.dist-info/METADATA": "Name: torch\nVersion: 2.9.0\n"},
        {"~orch-2.9.0.dist-info/METADATA": "Name: torch\nVersion: 2.9.0\n", "~orch/lib": {}},
        fake.distribution("torch", "2.9.0", {LIBRARY: "of another size"}) | {LIBRARY: None},
        {"nvidia_cublas_cu12-12.9.1.4.dist-info": {}},
    ],
    ids=["empty", "no RECORD", "renamed by pip", "whole", "of a wheel"],
)
def test_the_record_that_fits_the_files_counts(machine, leftover):
    machine.add({SITE: [leftover, *old_torch()]})
    [torch] = packages(machine, *H100).values()
    assert (torch.version, torch.verdict) == ("2.5.1", "ready")
    assert patient.problems(machine, *H100) == []


def test_an_empty_record_alone_is_no_package(machine):
    machine.add({SITE: {"torch-2.9.0.dist-info": {}}})
    assert verdicts(machine, *H100) == {}


def test_the_active_environment_is_judged_though_another_has_nvidias_wheels(machine):
    machine.add(
        {SITE: recorded({f"solver/{MODULE}": module("sm_90")}), "/other": venv(old_torch())}
    )
    machine.env["PATH"] = "/other/bin:/usr/bin"
    assert verdicts(machine, *H100) == {"solver": "ready"}
