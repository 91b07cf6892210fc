"""A CUDA, a driver or a GPU that is newer than the tables, and the one edit that teaches it."""

import json
import re
import shutil

import pytest

from data import editions
from frameworks import standins
from frameworks.verdicts import packages, verdicts
from support import PROJECT, SITE, SYSTEM_LIB, binaries, fake, host, kernels, patient

APP = "/home/user/app"
MAIN = "int main(void) { return 0; }\n"
NEWER = "newer than this cupath"
NEXT = editions.model.load(PROJECT / "data").cuda.majors[-1].major + 1
NEW_DRIVER = "950"


def program(major, targets="sm_90", **options):
    runtime = f"libcudart.so.{major}"
    code = MAIN + kernels.code(targets, **options)
    return {
        APP: binaries.program(code, needs=[runtime], runpath="$ORIGIN"),
        f"/home/user/{runtime}": binaries.library(runtime),
    }


def summary(machine, *options):
    """Its verdict, and all that `check` says."""
    answer = machine.json("check", APP, *options, status=None)
    return answer["summaries"][0]["verdict"], json.dumps(answer)


def stated(gpu, driver):
    return "--gpu", gpu, "--driver", driver


def with_new_driver(machine, release):
    note = json.dumps({"format": 1, "CUDA version": release}, separators=(",", ":"))
    code = f"""__attribute__((section(".note.cuda.fwd_compatibility"), aligned(4), used))
        static const struct {{ int name_size, size, type; char name[20], text[64]; }} note =
            {{19, 64, 0, "NVIDIA Corporation", {json.dumps(note)}}};"""
    version = f"{NEW_DRIVER}.10"
    library = fake.versioned("libcuda.so.1", version, binaries.library("libcuda.so.1", code=code))
    machine.add({SYSTEM_LIB: library}, host.kernel_module(version))
    machine.add(host.gpu("hopper"), host.device_nodes())


def next_torch():
    runtime = f"libcudart.so.{NEXT}"
    files = {
        "torch/version.py": f"cuda = '{NEXT}.0'\n",
        f"torch/lib/{runtime}": binaries.library(runtime),
        "torch/lib/libtorch_cuda.so": binaries.library(
            "libtorch_cuda.so", needs=[runtime], rpath="$ORIGIN", code=standins.kernels(90)
        ),
    }
    return fake.distribution("torch", "2.40.0", files)


@pytest.mark.parametrize("driver", ["575", "595"])
def test_the_next_cuda_fails_on_todays_drivers_with_no_invented_number(machine, driver):
    machine.add(program(NEXT), {SITE: next_torch()})
    verdict, text = summary(machine, *stated("H100", driver))
    assert verdict == "fails"
    assert f"CUDA {NEXT} needs a newer driver than {driver}" in text
    assert verdicts(machine, *stated("H100", driver)) == {"torch": "fails"}
    text += machine.cupath("doctor", *stated("H100", driver), status=1).stdout
    text += machine.cupath("check", APP).stdout
    assert not re.search(r"\b580\b|driver 0|sm_0|torch[<>=]", text), text


@pytest.mark.parametrize("options", [stated("H100", NEW_DRIVER), ("--gpu", "H100"), ()])
def test_the_next_cuda_is_unknown_where_no_known_driver_rules_it_out(machine, options):
    machine.add(program(NEXT), {SITE: next_torch()})
    verdict, text = summary(machine, *options)
    torch = packages(machine, *options)["torch"]
    assert (verdict, torch.verdict) == ("unknown", "unknown")
    assert NEWER in text
    assert NEWER in torch.reason


@pytest.mark.parametrize(("isa", "verdict"), [("9.0", "ready"), (f"{NEXT - 4}.0", "fails")])
def test_ptx_tells_that_a_static_runtime_is_of_the_next_cuda(machine, isa, verdict):
    code = kernels.static_runtime(13) + kernels.code("sm_90 compute_90", isa=isa)
    machine.add({APP: binaries.program(MAIN + code)})
    assert summary(machine, *stated("H100", "595"))[0] == verdict


@pytest.mark.parametrize(("major", "verdict"), [(NEXT - 1, "ready"), (NEXT, "unknown")])
def test_a_packages_pins_tell_that_its_static_runtime_may_be_of_the_next(machine, major, verdict):
    module = binaries.library(None, code=kernels.static_runtime(13) + kernels.code("sm_90"))
    requires = [f"cuda-toolkit[nvrtc]=={major}.*; extra == 'all'"]
    machine.add({SITE: fake.distribution("acme", "1", {"acme.abi3.so": module}, requires)})
    assert verdicts(machine, *stated("H100", "595")) == {"acme": verdict}


@pytest.mark.parametrize(("major", "verdict"), [(NEXT - 1, "fails"), (NEXT, "unknown")])
def test_a_new_driver_gives_its_own_cuda_version(machine, major, verdict):
    with_new_driver(machine, f"{major}.9")
    machine.add(program(NEXT))
    assert machine.json("doctor", status=None)["driver"]["cuda"] == major
    machine.add({SITE: next_torch()})
    assert f"(CUDA {major}.9)" in machine.cupath("doctor", status=None).stdout
    assert summary(machine)[0] == verdict


def test_a_stated_new_driver_has_no_known_cuda_version_and_runs_older_ones(machine):
    machine.add({SITE: standins.new_torch()})
    options = stated("H100", NEW_DRIVER)
    assert machine.json("doctor", *options)["driver"]["cuda"] is None
    report = machine.cupath("doctor", *options).stdout
    assert f"driver {NEW_DRIVER} (CUDA" not in report
    assert NEWER in report
    assert verdicts(machine, *options) == {"torch": "ready"}
    assert patient.problems(machine, *options) == []


def test_a_new_driver_may_have_dropped_an_old_gpu(machine):
    machine.add(program(13, "sm_75"))
    assert summary(machine, *stated("T4", "595"))[0] == "ready"
    assert summary(machine, *stated("T4", NEW_DRIVER))[0] == "unknown"


@pytest.mark.parametrize(
    ("gpu", "targets", "isa", "driver", "verdict"),
    [
        ("sm_190", "sm_90", "8.0", NEW_DRIVER, "fails"),
        ("19.0", "sm_90 compute_90", "8.0", NEW_DRIVER, "ready"),
        ("sm_190", "sm_90 compute_90", "8.0", "595", "unknown"),
        ("sm_190", "compute_120", "19.0", NEW_DRIVER, "unknown"),
        ("sm_129", "sm_120", "8.0", NEW_DRIVER, "ready"),
        ("sm_91", "sm_90", "8.0", "595", "unknown"),
    ],
)
def test_any_gpu_is_judged_by_the_gpu_code(machine, gpu, targets, isa, driver, verdict):
    machine.add(program(13, targets, isa=isa))
    said, text = summary(machine, *stated(gpu, driver))
    assert said == verdict
    assert (NEWER in text) or verdict != "unknown"


def test_nvidias_libraries_are_not_promised_on_a_new_gpu(machine):
    machine.add({SITE: [standins.torch("2.16.0", "13.2", (90, 190)), *standins.cuda("13.2")]})
    assert verdicts(machine, *stated("sm_90", NEW_DRIVER)) == {"torch": "ready"}
    assert verdicts(machine, *stated("sm_190", NEW_DRIVER)) == {"torch": "unknown"}


@pytest.mark.parametrize(("name", "major"), [("libnvrtc.so.1", None), ("libnvrtc.so.12", 12)])
def test_a_number_that_no_cuda_had_is_no_major(machine, name, major):
    machine.add({APP: binaries.program(MAIN + kernels.opens(name))})
    answer = machine.json("check", APP, status=None)
    assert answer["summaries"][0]["cuda"] == major
    assert not re.search(r"CUDA 1\b|-cu1\b", json.dumps(answer))


NEXT_MAJOR = f"""
[[majors]]
major = {NEXT}
oldest_gpu = 80
has_suffixed_wheels = true
releases = [{{ version = "{NEXT}.0", ptx_isa = "{NEXT - 4}.0", driver = 900 }}]
first_versions = {{ cufft = "23", curand = "20", cusolver = "23", cusparse = "23", cufile = "2" }}
sonames = {{ cufft = "23" }}
"""
NEXT_GPU = f"""
[[gpus]]
sm = 190
first_cuda = "{NEXT}.0"
first_driver = 900
models = ["Z100"]
"""


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    """The command with a new major, a new GPU, and the package that the manual adds."""
    directory = tmp_path_factory.mktemp("edition")
    data = shutil.copytree(PROJECT / "data", directory / "data")
    page = (PROJECT / "docs/contributing.md").read_text()
    package = re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1]
    for name, text in {"cuda": NEXT_MAJOR, "gpus": NEXT_GPU, "packages/acme": package}.items():
        with (data / f"{name}.toml").open("a") as file:
            file.write(text)
    return editions.build(editions.model.load(data), directory)


def test_a_major_and_a_gpu_are_one_edit_each(machine, taught):
    machine.add(program(NEXT, "sm_75 sm_190"))
    with editions.using(machine, taught):
        assert summary(machine, *stated("Z100", "900"))[0] == "ready"
        assert f"CUDA {NEXT} needs driver 900" in summary(machine, *stated("Z100", "595"))[1]
        assert summary(machine, *stated("T4", "900"))[0] == "fails"
        assert f"nvidia-cufft-cu{NEXT}" in machine.miss("lib", "cufft", "--cuda", str(NEXT))


def test_a_package_is_one_file(machine, taught):
    files = {"acme/__init__.py": "", "acme/_gpu.so": binaries.library(None)}
    machine.add({SITE: fake.distribution("acme-cu12", "2.1.0", files)}, host.device_nodes())
    machine.add_driver("595.45.04", "hopper")
    assert verdicts(machine) == {}
    with editions.using(machine, taught):
        acme = packages(machine)["acme-cu12"]
        assert (acme.verdict, "libcublas.so.12" in acme.reason) == ("cpu", True)
        machine.add({"/cublas": fake.prefix("12.9", "cublas")})
        machine.ldconfig("/cublas/lib")
        assert verdicts(machine) == {"acme-cu12": "ready"}
