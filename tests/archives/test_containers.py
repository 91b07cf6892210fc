"""doctor on an image: its environments, its entry point, NVIDIA's runtime, and Dockerfile fixes."""

import pytest

from support import SITE_PACKAGES, Executable, Link, fake, kernels
from support.binaries import library, program
from support.host import PYTHON_VERSION
from support.packing import glibc, oci

# As in nvidia/cuda:12.8.0, with fewer brands and branches.
REQUIRE = "NVIDIA_REQUIRE_CUDA=cuda>=12.8" + "".join(
    f" brand={brand},driver>={branch},driver<{branch + 1}"
    for branch in (535, 550)
    for brand in ("unknown", "tesla", "nvidia", "quadro", "quadrortx", "nvidiartx")
)
PYTHON = {
    "usr/bin/python3": Link(f"python{PYTHON_VERSION}"),
    f"usr/bin/python{PYTHON_VERSION}": program(),
    f"usr/{SITE_PACKAGES}": {},
    f"usr/lib/python{PYTHON_VERSION}/os.py": "",
}


def ops(targets="sm_75 sm_80 sm_90", version="1.0"):
    return fake.distribution(
        "ops", version, {"ops/_C.abi3.so": library(None, code=kernels.code(targets))}
    )


def venv(*packages):
    settings = (
        f"home = /usr/bin\ninclude-system-site-packages = false\nversion = {PYTHON_VERSION}.0\n"
    )
    return {
        "pyvenv.cfg": settings,
        "bin/python": Link("/usr/bin/python3"),
        SITE_PACKAGES: list(packages),
    }


def doctor(machine, *layers, gpu="H100", driver="580", options=(), status=None, **settings):
    machine.add({"/image": None}, {"/image": oci(glibc(), *layers, **settings)})
    stated = ["--root", "/image", "--gpu", gpu, "--driver", driver]
    answer = machine.json("doctor", *stated, *options, status=status)
    answer["verdicts"] = [package["verdict"] for package in answer["packages"]]
    answer["codes"] = {
        each["code"]: each for each in answer["findings"] if each["severity"] != "note"
    }
    return answer


@pytest.mark.parametrize(
    "layer",
    [
        lambda: {"app/.venv": venv(ops())},
        lambda: {"home/app/.cache/pypoetry/virtualenvs/app-x1-py3": venv(ops())},
        lambda: {f"root/.local/{SITE_PACKAGES}": ops()},
        lambda: {f"home/app/.local/{SITE_PACKAGES}": ops()},
        lambda: {
            "opt/conda/envs/ml": {"conda-meta": {}, "bin/python": program(), SITE_PACKAGES: ops()}
        },
    ],
    ids=["venv", "poetry", "root", "another user", "conda"],
)
def test_an_environment_is_found_without_being_told(machine, layer):
    assert doctor(machine, PYTHON, layer(), status=0)["verdicts"] == ["ready"]
    assert doctor(machine, PYTHON, layer(), gpu="V100", status=1)["verdicts"] == ["fails"]
    machine.add({"/unpacked": [glibc(), PYTHON, layer()]})
    machine.cupath("doctor", "--root", "/unpacked", "--gpu", "V100", "--driver", "580", status=1)


def test_each_environment_is_judged_unless_one_is_named(machine):
    layer = {"a": venv(ops("sm_80", "0.9")), "b": venv(ops())}
    answer = doctor(machine, PYTHON, layer, Entrypoint=["/b/bin/python", "serve.py"], status=1)
    assert (answer["python"], answer["verdicts"]) == ("/b/bin/python", ["ready", "fails"])
    assert answer["packages"][1]["reason"].startswith(f"in /a/{SITE_PACKAGES}: ")
    assert doctor(machine, PYTHON, layer, options=["--python", "/b"], status=0)["verdicts"] == [
        "ready"
    ]


@pytest.mark.parametrize(
    "command",
    [["/b/bin/serve"], ["/bin/sh", "-c", "cd /x && exec /b/bin/serve --port 1"], ["/start.sh"]],
)
def test_the_entry_point_picks_the_interpreter(machine, command):
    layer = {
        "a": venv(fake.wheels("12.9", "cudart")),
        "b": [venv(fake.wheels("12.9", "cudart")), {"bin/serve": Executable(b"#!/b/bin/python\n")}],
        "start.sh": Executable(b"#!/usr/bin/env bash\nset -e\nexec /b/bin/python -m serve\n"),
    }
    machine.add({"/image": oci(glibc(), PYTHON, layer, Cmd=command, Env=["PATH=/a/bin"])})
    assert machine.path("lib", "cudart", "--root", "/image").startswith("/b/")


def test_a_compiled_entry_point_is_judged(machine):
    layer = {"app/serve": program(kernels.code("sm_90") + kernels.MAIN), "bin/tini": program()}
    settings = {"Entrypoint": ["/bin/tini", "--"], "Cmd": ["./serve"], "WorkingDir": "/app"}
    [line] = doctor(machine, layer, status=0, **settings)["packages"]
    assert (line["name"], line["verdict"]) == ("/app/serve", "ready")
    assert "check-no-kernels" in doctor(machine, layer, gpu="T4", status=1, **settings)["codes"]


@pytest.mark.parametrize(
    "layer", [{"app/.venv": venv(ops())}, {f"root/.local/{SITE_PACKAGES}": ops()}]
)
def test_a_missing_interpreter_is_an_error(machine, layer):
    answer = doctor(machine, layer, status=1)
    assert answer["verdicts"] == ["fails"]
    assert "/usr/bin/python3" in answer["codes"]["no-interpreter"]["message"]


def test_a_command_that_starts_a_missing_python(machine):
    layers = [PYTHON, {f"usr/{SITE_PACKAGES}": ops()}]
    doctor(machine, *layers, Cmd=["python3", "serve.py"], status=0)
    answer = doctor(machine, *layers, Cmd=["python", "serve.py"], status=1)
    assert "starts python, which is not on its PATH" in answer["codes"]["no-interpreter"]["message"]


@pytest.mark.parametrize(
    ("variables", "gpu", "driver", "verdict"),
    [
        ([REQUIRE], "RTX 4090", "550", "fails"),
        ([REQUIRE], "RTX 4090", "570", "ready"),
        ([REQUIRE], "H100", "550.54.15", "ready"),
        ([REQUIRE], "H100", "555", "fails"),
        ([REQUIRE], "H100,RTX 4090", "550", "fails"),
        ([REQUIRE], "sm_89", "550", "unknown"),
        ([REQUIRE, "NVIDIA_DISABLE_REQUIRE=true"], "RTX 4090", "550", "ready"),
        ([REQUIRE, "NVIDIA_DISABLE_REQUIRE=yes"], "RTX 4090", "550", "fails"),
        (["CUDA_VERSION=12.8.1"], "H100", "550", "fails"),
        (["CUDA_VERSION=12.4.1"], "H100", "550", "ready"),
        (["NVIDIA_REQUIRE_ARCH=arch>=9.0"], "A100", "580", "fails"),
        (["NVIDIA_REQUIRE_ARCH=arch>=9.0"], "H100", "580", "ready"),
        (["NVIDIA_REQUIRE_DRIVER=driver>=550.90"], "H100", "550", "unknown"),
        (["NVIDIA_REQUIRE_JETPACK=csv-mounts=all"], "H100", "580", "ready"),
        (["NVIDIA_REQUIRE_CUDA=cuda=>12"], "H100", "580", "fails"),
    ],
)
def test_nvidias_runtime_checks_the_images_requirements(machine, variables, gpu, driver, verdict):
    answer = doctor(machine, PYTHON, {"venv": venv(ops())}, gpu=gpu, driver=driver, Env=variables)
    assert answer["verdicts"] == [verdict]
    assert list(answer["codes"]) == ([] if verdict == "ready" else ["container-refused"])


def test_check_heeds_them_too_and_the_fix_works(machine):
    layer = {"serve": program(kernels.code("sm_80") + kernels.MAIN)}
    machine.add({"/image": oci(glibc(), layer, Env=[REQUIRE])})
    check = ["check", "/serve", "--root", "/image", "--gpu", "4090", "--driver", "550"]
    [finding] = machine.json(*check, status=1)["findings"]
    assert "base image for CUDA 12.4 or older, or update the driver to 570" in finding["message"]
    assert finding["fix"] == "ENV NVIDIA_DISABLE_REQUIRE=1"
    machine.cupath(*check, "--env", finding["fix"].removeprefix("ENV "))


def test_a_library_off_the_path_is_fixed_by_env(machine):
    layer = {"usr/local/cuda": fake.toolkit("12.9"), "serve": program(needs=["libcudart.so.12"])}
    machine.add({"/image": oci(glibc(), layer, Env=["LD_LIBRARY_PATH=/other"])})
    check = ["check", "/serve", "--root", "/image", "--gpu", "H100", "--driver", "580"]
    [finding] = machine.json(*check, status=1)["findings"]
    assert finding["fix"].startswith("ENV LD_LIBRARY_PATH=/usr/local/cuda/")
    assert finding["fix"].endswith(":/other")
    machine.cupath(*check, "--env", finding["fix"].removeprefix("ENV "))


def test_a_fix_that_installs_is_run_as_root(machine):
    package = fake.distribution(
        "ops", "1.0", {"ops/_C.abi3.so": library(None, needs=["libcublas.so.12"])}
    )
    layer = {"venv": venv(package, fake.distribution("pip", "25.0", {"pip/__init__.py": ""}))}
    fix = doctor(machine, PYTHON, layer, User="app", status=1)["codes"]["package-no-library"]["fix"]
    lines = fix.splitlines()
    assert (lines[0], lines[-1]) == ("USER root", "USER app")
    assert lines[1].startswith("RUN /venv/bin/python -m pip install")
    assert lines[2].startswith("ENV LD_LIBRARY_PATH=/venv/")
    shown = machine.cupath("doctor", "--root", "/image", "--gpu", "H100", status=1).stdout
    assert f"  Fix:  USER root\n        {lines[1]}\n" in shown


def test_a_variable_is_emptied_since_it_cannot_be_removed(machine):
    answer = doctor(machine, PYTHON, {"venv": venv(ops())}, Env=["CUDA_HOME=/gone"])
    assert {each["fix"] for each in answer["findings"] if each["code"] == "stale-home"} == {
        'ENV CUDA_HOME=""'
    }
