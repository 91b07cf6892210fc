"""The verdicts of the catalog's frameworks, on other machines and through each interface."""

import json
import os
import re
import subprocess
import sys

import pytest

from frameworks import standins
from frameworks.standins import cuda, extension, new_torch, old_torch
from frameworks.verdicts import packages, verdicts
from support import (
    COMMAND,
    SITE,
    SYSTEM_LIB,
    Executable,
    Link,
    binaries,
    fake,
    host,
    kernels,
    patient,
)


def test_plain_cupath_opens_with_the_gpu_and_the_verdicts(machine):
    machine.add({SITE: [old_torch(), standins.jax(), standins.ctranslate2("4.4.0")]})
    machine.env["COLUMNS"] = "120"
    output = machine.cupath("--driver", "575.57.08", "--gpu", "RTX 5090", status=1).stdout
    gpu, _, _, *rows = output.splitlines()
    assert re.fullmatch(r"GPU +.*RTX 5090 \(sm_120\), driver 575.57.08 \(CUDA 12.9\)", gpu)
    assert rows[:2] == [
        "torch        2.5.1   CUDA 12.4  fails",
        "jax          0.10.2  -          cpu",
    ]
    assert output.index("ctranslate2") < output.index("error [")


def test_where_all_is_well_only_the_verdicts_follow_the_machine(h100):
    h100.add({SITE: new_torch()})
    lines = h100.cupath().stdout.splitlines()
    assert lines[2:] == ["", "torch  2.16.0  CUDA 13.2  ready", "", "No problems found."]


def test_python_gives_what_json_does(h100):
    h100.add({SITE: [new_torch(), standins.jax()]})
    fields = ["name", "version", "cuda", "verdict", "reason", "remark"]
    code = f"result = [{{f: getattr(p, f) for f in {fields}}} for p in cupath.doctor().packages]"
    assert h100.python(code) == h100.json("doctor")["packages"]
    assert h100.python(code)[0] == dict(
        zip(fields, ["torch", "2.16.0", "13.2", "ready", "", ""], strict=True)
    )


def test_an_image_is_judged_from_outside(machine):
    machine.add({SITE: old_torch(), os.path.realpath(sys.executable): binaries.program()})

    def judged(gpu):
        options = ["--root", machine.root, "--python", "/venv", "--driver", "575", "--gpu", gpu]
        result = subprocess.run([COMMAND, "doctor", "--json", *options], capture_output=True)
        return [package["verdict"] for package in json.loads(result.stdout)["packages"]]

    assert (judged("H100"), judged("H100,B200")) == (["ready"], ["fails"])


def test_on_a_builder_only_a_failed_import_is_a_problem(machine):
    machine.add({SITE: [new_torch(), standins.ctranslate2("4.9.5"), standins.tensorflow()]})
    assert verdicts(machine) == {"torch": "unknown", "tensorflow": "cpu", "ctranslate2": "unknown"}
    assert "--gpu" in packages(machine)["torch"].reason
    assert patient.problems(machine) == []
    machine.add({f"{SITE}/nvidia/nccl/lib/libnccl.so.2": None})
    [problem] = patient.problems(machine)
    assert problem.severity == "error"
    assert "torch" in problem.message
    assert "--force-reinstall --no-deps nvidia-nccl-cu13==2.32.3" in problem.fix


def test_no_package_is_ready_where_the_driver_cannot_work(h100):
    h100.add({SITE: new_torch(), "/driver": None})
    assert verdicts(h100) == {"torch": "fails"}
    assert len(patient.problems(h100)) == 1


def test_a_stub_ahead_of_the_driver_is_the_packages_fault(h100):
    stub = binaries.library("libcuda.so.1", stub=True)
    h100.add({SITE: new_torch(), "/cuda/stubs/libcuda.so.1": stub})
    h100.env["LD_LIBRARY_PATH"] = "/cuda/stubs"
    patient.mend(h100, patient.finding(h100, "package-no-driver", "error", "torch", "stub"))


def test_the_gpu_that_cuda_numbers_first_decides(h100):
    h100.add({SITE: new_torch()}, host.gpu("volta", 1), host.device_nodes(0, 1))
    torch = packages(h100)["torch"]
    assert torch.verdict == "ready"
    assert "V100" in torch.reason


@pytest.mark.parametrize(
    ("version", "fix"),
    [
        ("2.16.0+cpu", "install 'torch==2.16.0,!=2.16.0+cpu'"),
        ("2.16.0", "whl/cu132 torch==2.16.0+cu132"),
    ],
)
def test_a_cpu_build_of_pytorch(h100, version, fix):
    h100.add({SITE: standins.torch(version)})
    found = patient.finding(h100, "package-cpu-build", "warning", f"torch {version}", "CPU")
    assert found.fix.endswith(fix)
    assert verdicts(h100) == {"torch": "cpu"}


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_each_installer_replaces_the_cpu_build(h100, tool):
    h100.add({SITE: standins.torch("2.16.0+cpu")})
    patient.publish(h100, *new_torch(), uv=tool == "uv")
    [problem] = patient.problems(h100)
    assert problem.actions[-1]["tool"] == tool
    patient.mend(h100, problem)
    assert verdicts(h100) == {"torch": "ready"}


def test_a_cpu_build_beside_a_ready_framework_is_a_note(h100):
    h100.add({SITE: [new_torch(), standins.jax(), standins.tensorflow()]})
    assert verdicts(h100) == {"torch": "ready", "jax": "cpu", "tensorflow": "cpu"}
    assert patient.problems(h100) == []


def test_extensions_move_with_pytorch(machine):
    vision = extension("torchvision", "0.20.1", "2.5.1", "12.4", ["torch==2.5.1"])
    machine.add({SITE: [old_torch(), vision]})
    options = ["--driver", "595", "--gpu", "B200"]
    assert verdicts(machine, *options) == {"torch": "fails", "torchvision": "fails"}
    [problem] = patient.problems(machine, *options)
    assert problem.actions[-1]["packages"] == ["torch==2.10.0", "torchvision==0.25.0"]


def test_no_build_is_offered_that_would_leave_an_extension_behind(machine):
    machine.add({SITE: [new_torch(), extension("vllm", "1", "2.16.0", "13.2", ["torch"])]})
    [problem] = patient.problems(machine, "--driver", "575", "--gpu", "H100")
    assert problem.fix is None
    assert "vllm" in problem.message
    assert "580" in problem.message


def test_no_version_is_invented_for_a_gpu_beyond_the_catalog(machine):
    machine.add({SITE: new_torch()})
    [problem] = patient.problems(machine, "--driver", "470", "--gpu", "sm_35")
    assert problem.fix is None
    assert "sm_35" in problem.message


def test_a_cudnn_that_has_dropped_the_gpu(machine):
    machine.add({SITE: [standins.tensorflow(), cuda("12.8")]})
    info = "nvidia_cudnn_cu12-{}.dist-info"
    machine.file(f"{SITE}/{info.format('9.10.2.21')}").rename(
        machine.file(f"{SITE}/{info.format('9.12.0.46')}")
    )
    [problem] = patient.problems(machine, "--driver", "575", "--gpu", "V100")
    assert problem.actions[-1]["packages"] == ["nvidia-cudnn-cu12<9.11,>=9.10.2.21"]


def test_a_copy_of_another_major_does_not_serve(h100):
    h100.add({SITE: [standins.onnxruntime("1.32.0", "13.2")]})
    h100.add({SYSTEM_LIB: [fake.prefix("13.0", "cudart", "cublas", "cudnn", lib=".")]})
    h100.add({SYSTEM_LIB: [fake.prefix("12.9", "curand", lib=".")]})
    package = packages(h100)["onnxruntime-gpu"]
    assert package.verdict == "fails"
    assert re.search("libcurand.so.10, which is for CUDA 12", package.reason)


def test_the_library_path_is_not_set_where_that_breaks_another_package(h100):
    needs = {"needs": ["libcusparse.so.12"], "code": kernels.code("sm_90")}
    run_path = "$ORIGIN/../nvidia/cusparse/lib"
    old = binaries.library(None, runpath=run_path, **needs)
    h100.add({SITE: [cuda("12.8", "cusparse", "nvjitlink"), cuda("13.2")]})
    h100.add({SITE: fake.distribution("old-cu12", "1", {"old/ops.abi3.so": old})})
    h100.add({SITE: standins.onnxruntime("1.32.0", "13.2")})
    [problem] = patient.problems(h100)
    assert problem.fix is None
    assert "would break old-cu12" in problem.message


def test_jax_does_not_use_a_plugin_of_another_version(h100):
    pieces = [fake.distribution("jaxlib", "0.10.2"), standins.jax_plugin("13.2", "0.9.0")]
    h100.add({SITE: [standins.jax(), *pieces, cuda("13.2")]})
    patient.publish(h100, standins.jax_plugin("13.2"))
    patient.mend(h100, patient.finding(h100, "package-mismatch", "warning", "0.9.0", "jaxlib"))


def test_files_that_went_with_another_package(h100):
    h100.add({SITE: [standins.onnxruntime("1.32.0", "13.2"), cuda("13.2")]})
    h100.add({f"{SITE}/onnxruntime/__init__.py": None})
    patient.publish(h100, standins.onnxruntime("1.32.0", "13.2"))
    patient.mend(h100, patient.finding(h100, "package-damaged", "error", "__init__.py is gone"))


def test_an_editable_framework_is_unknown(h100):
    h100.add({SITE: fake.distribution("torch", "2.17.0a0+git0123", {"torch.pth": "/src"})})
    assert verdicts(h100) == {"torch": "unknown"}
    assert patient.problems(h100) == []


@pytest.mark.parametrize(
    ("releases", "forced", "verdict"),
    [("118 124 130", "", "ready"), ("121 130", "", "ready"), ("118 130", "", "fails")]
    + [("124 130", "130", "fails")],
)
def test_bitsandbytes_loads_the_binary_for_pytorchs_release(h100, releases, forced, verdict):
    files = {
        f"bitsandbytes/libbitsandbytes_cuda{release}.so": binaries.library(
            None, needs=[f"libcudart.so.{release[:2]}"], code=kernels.code("sm_90")
        )
        for release in releases.split()
    }
    h100.add({SITE: [old_torch(), fake.distribution("bitsandbytes", "0.51.0", files, ["torch"])]})
    h100.env |= {"BNB_CUDA_VERSION": forced}
    assert verdicts(h100)["bitsandbytes"] == verdict


def test_a_package_with_pathfinder_finds_any_wheel(h100):
    module = {"numba_cuda/numba/cuda/cext/_dispatcher.abi3.so": binaries.library(None)}
    numba = fake.distribution("numba-cuda", "0.30.4", module, ["cuda-pathfinder"])
    h100.add({SITE: [numba, fake.distribution("cuda-bindings", "13.5.1")]})
    h100.add({SITE: fake.wheels("13.0", "nvrtc")})
    patient.publish(h100, *fake.wheels("13.0", "nvvm"))
    found = patient.finding(h100, "package-no-library", "error", "numba-cuda", "libnvvm.so.4")
    assert "LD_LIBRARY_PATH" not in found.fix
    patient.paste(h100, found.fix)
    assert verdicts(h100) == {"numba-cuda": "ready"}


def test_an_older_wheel_than_the_pin_is_a_warning_and_a_newer_one_a_note(h100):
    torch = standins.torch("2.8.0", "12.8", (90,))
    others = [name for name in standins.CUDA["12.8"] if name != "cublas"]
    h100.add({SITE: [torch, cuda("12.8", *others), cuda("12.4", "cublas")]})
    patient.publish(h100, *cuda("12.8", "cublas"))
    words = ["torch 2.8.0", "nvidia-cublas-cu12==12.8.4.1", "12.4.5.8"]
    patient.mend(h100, patient.finding(h100, "package-requirement", "warning", *words))


def test_the_frameworks_major_is_evidence(machine):
    machine.add({SITE: [old_torch(), cuda("13.2", "cuda-runtime", "cuda-nvrtc")]})
    assert machine.find("lib", "cudart").cuda == 12
    assert "torch" in machine.json("doctor")["evidence"]


def test_a_lock_sees_another_pytorch(machine):
    machine.add({SITE: old_torch()})
    lock = machine.cupath("freeze").stdout
    assert re.search(r"^package torch +2\.5\.1 +12 +id:", lock, re.MULTILINE)
    machine.add({"/lock": lock, "/old-lock": re.sub("package.*", "", lock).replace("k 2", "k 1")})
    assert machine.json("verify", "/lock")["findings"] == []
    assert machine.json("verify", "/old-lock")["findings"] == []

    def differences():
        return [found["code"] for found in machine.json("verify", "/lock", status=1)["findings"]]

    machine.add({SITE: standins.torch("2.5.1", "12.4", (90,))})
    assert differences() == ["lock-other-build"]
    machine.add({SITE: {"torch-2.5.1.dist-info": None}})
    assert differences() == ["lock-missing"]
    machine.add({SITE: standins.torch("2.5.1+cu124", "12.4", (90,))})
    assert differences() == ["lock-other-version"]


def test_a_linked_environment_is_judged_as_the_loader_sees_it(h100):
    h100.add({"/store": old_torch(), SITE: None})
    h100.add({SITE: Link("/store")})
    assert verdicts(h100) == {"torch": "ready"}


def test_options_for_cupaths_own_choice_change_no_verdict(h100):
    h100.add({SITE: [new_torch(), standins.jax(), standins.jax_plugin("13.2")]})
    assert verdicts(h100, "--cuda", "12") == verdicts(h100) == {"torch": "ready", "jax": "ready"}


def test_the_active_environments_framework_is_judged_from_another_environment(h100):
    h100.add({"/base": host.venv(), "/base/bin/cupath": Executable(COMMAND.read_bytes())})
    h100.add({SITE: standins.jax()})
    del h100.env["VIRTUAL_ENV"]
    h100.env["PATH"] = "/venv/bin:/usr/bin"
    assert "its CUDA plugin is not installed" in h100.run("/base/bin/cupath", status=0).stdout


def test_a_wheel_that_an_upgrade_left_behind_harms_only_by_a_symbol(h100):
    def torch_that_takes(*symbols):
        files = standins.torch("2.16.0", "13.2", (90,))
        needs = {"libcusparse.so.12": list(symbols)}
        return files | {
            "torch/__init__.py": "open('/proc/self/maps')",
            "torch/lib/libtorch_cuda.so": binaries.library("libtorch_cuda.so", needs=needs),
        }

    h100.add({SITE: [cuda("12.4", "cusparse", "nvjitlink"), cuda("13.2"), torch_that_takes()]})
    assert verdicts(h100) == {"torch": "ready"}
    h100.add({SITE: torch_that_takes("cusparseNew@libcusparse.so.12")})
    found = patient.finding(h100, "package-wrong-library", "error", "cusparseNew")
    assert found.actions[-1]["type"] == "remove"
    assert found.actions[-1]["packages"] == ["nvidia-cusparse-cu12"]


@pytest.mark.parametrize("name", ["libtorch_cuda.so", "libtorch_cpu.so"])
def test_a_truncated_library_of_its_own(h100, name):
    path = f"torch/lib/{name}"
    h100.add({SITE: [new_torch(), {path: new_torch()[0][path][:2000]}]})
    patient.publish(h100, *new_torch())
    patient.mend(h100, patient.finding(h100, "package-damaged", "error", name, "truncated"))


def test_a_longer_name_that_another_wheel_left_is_not_what_is_preloaded(h100):
    stale = binaries.library("libcudnn.so.9", needs=["libcudart.so.12"])
    h100.add({SITE: [standins.jax(), standins.jax_plugin("13.2"), cuda("13.2")]})
    h100.add({f"{SITE}/nvidia/cudnn/lib/libcudnn.so.9.99.0": stale})
    assert verdicts(h100) == {"jax": "ready"}


@pytest.mark.parametrize(("driver", "verdict"), [("580", "ready"), ("595", "fails")])
def test_nothing_is_ready_on_a_driver_that_has_dropped_the_gpu(machine, driver, verdict):
    machine.add({SITE: old_torch()})
    options = ["--gpu", "GTX1080", "--driver", driver]
    status = int(verdict == "fails")
    assert machine.json("doctor", *options, status=status)["packages"][0]["verdict"] == verdict
    machine.add({"/app": binaries.program("int main(void) { return 0; }" + kernels.code("sm_60"))})
    assert (
        machine.json("check", "/app", *options, status=status)["summaries"][0]["verdict"] == verdict
    )
