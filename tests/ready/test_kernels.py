"""GPU code that is zeroed, loaded by the file itself, made by NVRTC, or in NVIDIA's libraries."""

import json

import pytest

from support import SITE, binaries, fake, kernels

APP = "/home/user/app"
MAIN = "int main(void) { return 0; }\n"
MODULE = "_core.cpython-312-x86_64-linux-gnu.so"
DRIVER_API = {"libcuda.so.1": ["cuModuleLoadData"]}


def answer(machine, *command, gpu="H100", driver="595"):
    return machine.json(*command, "--gpu", gpu, "--driver", driver, status=None)


def line(machine, path=APP, **hardware):
    [summary] = answer(machine, "check", path, **hardware)["summaries"]
    return summary["verdict"], summary["reason"]


def package_line(machine, **hardware):
    found = answer(machine, "doctor", **hardware)
    [package] = [each for each in found["packages"] if each["name"] == "ops"]
    loud = [finding for finding in found["findings"] if finding["severity"] != "note"]
    return package["verdict"], package["reason"], loud


def add_package(machine, requires=(), **options):
    files = {"ops/__init__.py": "", f"ops/{MODULE}": binaries.library(None, **options)}
    machine.add({SITE: fake.distribution("ops", "1.0", files, requires)})


def ptx(target, isa="8.0", name="ptx"):
    text = f"//\\n.version {isa}\\n.target {target}\\n.address_size 64\\n"
    return f'const char {name}[] = "{text}";\n'


def test_a_little_stray_code_is_no_excuse(machine):
    registered = kernels.code(*["sm_75 sm_80 sm_90a sm_120a"] * 9)
    add_package(machine, code=registered + kernels.code("sm_100", "sm_100", name=".rodata"))
    verdict, reason, [finding] = package_line(machine, gpu="B200")
    assert (verdict, finding["severity"]) == ("fails", "error")
    assert "it has no kernels for sm_100" in reason
    assert package_line(machine) == ("ready", "", [])


@pytest.mark.parametrize(
    "others", [["sm_90"] * 6, ["sm_90", "sm_90", "sm_80 sm_90", "sm_80 sm_90", "sm_86 sm_90"]]
)
def test_a_minority_of_kernels_is_not_ready(machine, others):
    add_package(machine, code=kernels.code(*["sm_90 compute_90"] * 3, *others))
    verdict, reason, [finding] = package_line(machine, gpu="5090")
    assert (verdict, finding["severity"]) == ("unknown", "warning")
    assert "only 3 of" in reason
    assert package_line(machine) == ("ready", "", [])


def test_the_kernels_of_a_library_that_a_package_links_count(machine):
    library = {"engine/libengine.so": binaries.library("libengine.so", code=kernels.code("sm_90"))}
    machine.add({SITE: fake.distribution("engine", "1.0", library)})
    add_package(
        machine, ["engine"], needs=["libengine.so"], rpath=f"{SITE}/engine",
        code=kernels.code("sm_90 sm_120"),
    )  # fmt: skip
    assert package_line(machine, gpu="5090")[0] == "fails"
    assert package_line(machine)[0] == "ready"


def test_zeroed_code(machine):
    machine.add({APP: binaries.program(MAIN + kernels.section(bytes(2000)))})
    assert line(machine)[0] == "fails"
    [finding] = machine.json("check", APP, status=1)["findings"]
    assert finding["code"] == "check-zeroed-code"
    add_package(machine, code=kernels.section(bytes(2000)))
    verdict, _, [finding] = package_line(machine)
    assert verdict == "fails"
    assert "--force-reinstall" in finding["fix"]


@pytest.mark.parametrize(("zeros", "verdict"), [(64, "ready"), (9000, "unknown")])
def test_a_hole_among_the_fatbins(machine, zeros, verdict):
    content = kernels.fatbin("sm_90") + bytes(zeros) + kernels.fatbin("sm_90")
    machine.add({APP: binaries.program(MAIN + kernels.section(content))})
    assert line(machine)[0] == verdict


@pytest.mark.parametrize(
    "way", [{"needs": DRIVER_API}, {"opens": kernels.opens("libcuda.so.1")}], ids=str
)
def test_ptx_as_text(machine, way):
    code = MAIN + ptx("sm_80", "8.7") + way.get("opens", "")
    machine.add({APP: binaries.program(code, needs=way.get("needs", ()))})
    assert line(machine)[0] == "ready"
    verdict, reason = line(machine, gpu="T4")
    assert verdict == "fails"
    assert "compute_80" in reason
    verdict, reason = line(machine, driver="550")
    assert verdict == "fails"
    assert "ISA 8.7" in reason


def test_a_file_may_choose_among_its_own_modules(machine):
    modules = "".join(ptx(f"sm_{sm}", name=f"ptx{sm}") for sm in (75, 80, 90))
    machine.add({APP: binaries.program(MAIN + modules, needs=DRIVER_API)})
    assert [line(machine, gpu=gpu)[0] for gpu in ("H100", "T4")] == ["ready", "unknown"]


def test_ptx_that_never_reaches_the_driver_does_not_count(machine):
    needs = {"libcuda.so.1": ["cuInit"]}
    machine.add({APP: binaries.program(MAIN + ptx("sm_90"), needs=needs)})
    assert line(machine, gpu="T4")[0] == "ready"


@pytest.mark.parametrize("code", ["", 'const char piece[] = ".target sm_90";'])
def test_modules_from_elsewhere_are_unknown(machine, code):
    machine.add({APP: binaries.program(MAIN + code, needs=DRIVER_API)})
    assert line(machine, gpu="T4")[0] == "unknown"


NVRTC_API = ["nvrtcGetPTX", "nvrtcGetCUBIN"]


def nvrtc():
    return {
        "libnvrtc.so.12": binaries.library("libnvrtc.so.12", NVRTC_API, runpath="$ORIGIN"),
        "libnvrtc-builtins.so.12.9": binaries.library("libnvrtc-builtins.so.12.9"),
    }


@pytest.mark.parametrize(
    ("imports", "driver", "verdict"),
    [(NVRTC_API[:1], "535", "fails"), (NVRTC_API[:1], "575", "ready"), (NVRTC_API, "535", "ready")],
)
def test_ptx_from_nvrtc_needs_a_driver_as_new(machine, imports, driver, verdict):
    lib = "nvidia/cuda_nvrtc/lib"
    files = {f"{lib}/{name}": content for name, content in nvrtc().items()}
    machine.add({SITE: fake.distribution("nvidia-cuda-nvrtc-cu12", "12.9.86", files)})
    options = {"needs": {"libnvrtc.so.12": imports}, "rpath": f"{SITE}/{lib}"}
    add_package(machine, ["nvidia-cuda-nvrtc-cu12"], **options)
    machine.add({APP: binaries.program(MAIN, **options)})
    found, _, findings = package_line(machine, driver=driver)
    assert found == line(machine, driver=driver)[0] == verdict
    pins = [finding["fix"].endswith("'nvidia-cuda-nvrtc-cu12==12.2.*'") for finding in findings]
    assert pins == [True] * (verdict == "fails")
    [summary] = machine.json("check", APP, "--gpu", "H100")["summaries"]
    assert summary["oldest_driver"] == (525 if imports == NVRTC_API else 575)


def test_nvrtc_is_pinned_in_conda(machine):
    program = binaries.program(MAIN, needs={"libnvrtc.so.12": NVRTC_API[:1]}, rpath="/conda/lib")
    record = {"version": "1.0", "depends": ["cuda-nvrtc"], "files": ["bin/sim"]}
    files = {"lib": nvrtc(), "bin/sim": program, "conda-meta/sim-1.0-0.json": json.dumps(record)}
    machine.add({"/conda": [files, fake.conda_record("cuda-nvrtc", "12.9.86")]})
    machine.env["CONDA_PREFIX"] = "/conda"
    findings = answer(machine, "doctor", driver="535")["findings"]
    [fix] = [finding["fix"] for finding in findings if finding["severity"] == "error"]
    assert fix.endswith("-p /conda -c conda-forge sim cuda-nvrtc=12.2 cuda-version=12.2")


@pytest.mark.parametrize(
    ("version", "gpu", "verdict"),
    [("10.7.0", "5090", "fails"), ("10.7.0", "H100", "ready"), ("10.8.0.43", "5090", "ready")],
)
def test_tensorrt_has_a_newest_gpu(machine, version, gpu, verdict):
    files = {"tensorrt_libs/libnvinfer.so.10": binaries.library("libnvinfer.so.10")}
    pin = [f"tensorrt-cu12-libs=={version}"]
    machine.add({SITE: fake.distribution("tensorrt-cu12-libs", version, files)})
    machine.add({SITE: fake.distribution("tensorrt-cu12", version, requires=pin)})
    options = {"needs": ["libnvinfer.so.10"], "rpath": f"{SITE}/tensorrt_libs"}
    add_package(machine, ["tensorrt-cu12"], **options)
    machine.add({APP: binaries.program(MAIN, **options)})
    found, _, findings = package_line(machine, gpu=gpu)
    assert found == line(machine, gpu=gpu)[0] == verdict
    upgrades = ["'tensorrt-cu12>=10.8,<11'" in finding["fix"] for finding in findings]
    assert upgrades == [True] * (verdict == "fails")


def test_a_tensorrt_of_unknown_release(machine):
    machine.add({"/opt/libnvinfer.so.10": binaries.library("libnvinfer.so.10")})
    machine.add({APP: binaries.program(MAIN, needs=["libnvinfer.so.10"], rpath="/opt")})
    assert [line(machine, gpu=gpu)[0] for gpu in ("5090", "H100")] == ["unknown", "ready"]
