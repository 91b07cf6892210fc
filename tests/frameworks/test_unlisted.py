"""Packages that the catalog has no row for are judged by their binaries and requirements."""

import pytest

from frameworks.standins import cuda, extension, new_torch, old_torch, torch
from frameworks.verdicts import packages, verdicts
from support import SITE, binaries, fake, kernels, patient

RUNTIME = "nvidia-cuda-runtime-cu12"
TO_WHEELS = "$ORIGIN/../nvidia/cuda_runtime/lib"


def add(machine, files, requires=(), name="solver"):
    files = {f"{name}/{path}": content for path, content in files.items()}
    machine.add({SITE: fake.distribution(name, "1.0", files, requires)})


def module(code="", **options):
    return binaries.library(None, code=code, **options)


def test_a_package_without_cuda_gets_no_line(h100):
    add(h100, {"ops.abi3.so": module(kernels.opens("libcuda.so.1", "libnvidia-ml.so.1"))})
    assert verdicts(h100) == {}


@pytest.mark.parametrize(
    ("options", "verdict", "word"),
    [("595 H100", "ready", ""), ("575 H100", "fails", "580"), ("595 T4", "fails", "sm_75")],
)
def test_kernels_and_a_static_runtime(machine, options, verdict, word):
    add(machine, {"libsolver.so": module(kernels.code("sm_90") + kernels.static_runtime(13))})
    driver, gpu = options.split()
    solver = packages(machine, "--driver", driver, "--gpu", gpu)["solver"]
    assert (solver.verdict, solver.cuda) == (verdict, "13")
    assert word in solver.reason


def test_a_linked_library_is_installed_as_the_package_pins_it(h100):
    ops = module(needs=["libcudart.so.12"], runpath=TO_WHEELS)
    add(h100, {"ops.abi3.so": ops}, [f"{RUNTIME}==12.4.127"])
    patient.publish(h100, *cuda("12.4", "cuda-runtime"), *cuda("12.8", "cuda-runtime"))
    found = patient.finding(h100, "package-no-library", "error", "solver 1.0", "libcudart.so.12")
    assert [action["packages"] for action in found.actions] == [[f"{RUNTIME}==12.4.127"]]
    patient.mend(h100, found)


@pytest.mark.parametrize(
    ("source", "verdict"), [("", "fails"), ("ctypes.CDLL(library_of_wheel)", "ready")]
)
def test_a_wheel_off_its_path_serves_only_a_package_that_loads_it(h100, source, verdict):
    add(h100, {"ops.abi3.so": module(needs=["libcudart.so.12"]), "__init__.py": source}, [RUNTIME])
    h100.add({SITE: cuda("12.8", "cuda-runtime")})
    assert verdicts(h100) == {"solver": verdict}
    for problem in patient.problems(h100):
        patient.mend(h100, problem)
        h100.python(f"import ctypes; ctypes.CDLL('{SITE}/solver/ops.abi3.so')")


@pytest.mark.parametrize(
    ("names", "verdict"),
    [
        ("libcublas.so.12", "fails"),
        ("libnccl.so.2", "ready"),
        ("libcublas.so.12 libcublas.so.13", "ready"),
        ("libnvrtc.so.12", "ready"),
    ],
)
def test_a_library_that_it_opens_by_name(h100, names, verdict):
    add(h100, {"ops.abi3.so": module(kernels.code("sm_90") + kernels.opens(*names.split()))})
    assert verdicts(h100) == {"solver": verdict}


def test_a_module_for_one_feature_may_lack_its_library(h100):
    large = f"const char tables[90000] = {{1}};{kernels.code('sm_90')}"
    files = {"core.abi3.so": module(kernels.code("sm_90"))}
    add(h100, files | {"many.abi3.so": module(large, needs=["libnccl.so.2"])})
    assert verdicts(h100) == {"solver": "ready"}


def test_of_the_builds_for_each_major_one_must_load(h100):
    builds = {
        f"cu{major}/ops.abi3.so": module(needs=[f"libcudart.so.{major}"], runpath="/cuda/lib")
        for major in (11, 12, 13)
    }
    add(h100, builds)
    assert verdicts(h100) == {"solver": "fails"}
    h100.add({"/cuda": fake.prefix("12.9", "cudart")})
    solver = packages(h100)["solver"]
    assert (solver.verdict, solver.cuda) == ("ready", "12")


def test_an_extension_is_held_against_pytorchs_symbols(h100):
    h100.add({SITE: [old_torch(), extension("flash_attn", "2.8", "2.5.1", "12.4", ["torch"])]})
    assert verdicts(h100) == {"torch": "ready", "flash-attn": "ready"}
    h100.add({SITE: extension("flash_attn", "2.8", "2.16.0", "12.4", ["torch"])})
    result = h100.run("/venv/bin/python", "-c", "import flash_attn", status=1)
    symbol = result.stderr.split("undefined symbol: ")[1].strip()
    found = patient.finding(h100, "package-mismatch", "error", "flash-attn", "torch 2.5.1", symbol)
    assert found.fix is None


def test_an_extension_for_another_major_than_pytorchs(h100):
    h100.add({SITE: [new_torch(), extension("ops", "1", "2.16.0", "12.4")]})
    patient.finding(h100, "package-mismatch", "error", "CUDA 12", "CUDA 13")


@pytest.mark.parametrize("framework", [[], [torch("2.5.1+cpu")]], ids=["absent", "cpu"])
def test_an_extension_needs_a_cuda_build_of_its_framework(h100, framework):
    h100.add({SITE: [*framework, extension("ops", "1", "2.5.1", "12.4")]})
    patient.finding(h100, "package-no-framework", "error", "ops 1", "torch")


def test_damaged_metadata_changes_no_other_verdict(h100):
    junk = {"a-1.dist-info/METADATA": b"\xff\0Requires-Dist: (((", "a-1.dist-info/RECORD": '".so,'}
    h100.add({SITE: [new_torch(), junk, {"b-2.dist-info": {}, "~orch-2.1.dist-info": {}}]})
    assert verdicts(h100) == {"torch": "ready"}


@pytest.mark.parametrize("framework", [[], new_torch()], ids=["absent", "other"])
def test_operators_for_a_framework_may_be_an_extra(h100, framework):
    ops = extension("solver", "1.0", "2.5.1", "12.4")["solver/_C.so"]
    add(h100, {"core.abi3.so": module(kernels.code("sm_90")), "torch_ops.so": ops})
    h100.add({SITE: framework})
    assert verdicts(h100)["solver"] == "ready"


def test_an_extension_with_code_for_the_cpu_follows_a_cpu_build(machine):
    files = {"ops_cuda.so": extension("solver", "1.0", "2.5.1", "12.4")["solver/_C.so"]}
    add(machine, files | {"ops_cpu.so": module(needs=["libtorch_cpu.so"])})
    machine.add({SITE: torch("2.5.1+cpu")})
    assert verdicts(machine) == {"torch": "cpu", "solver": "cpu"}
    assert patient.problems(machine) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_long_record_reads_the_same_with_any_line_end(h100, newline):
    add(h100, {"a,b/ops.abi3.so": module(kernels.code("sm_80"))})
    rows = [f"solver/data/{number}.json,sha256=x,1" for number in range(5000)]
    rows.insert(3000, '"solver/a,b/ops.abi3.so",,')
    h100.add({f"{SITE}/solver-1.0.dist-info/RECORD": newline.join(rows)})
    assert verdicts(h100) == {"solver": "fails"}
