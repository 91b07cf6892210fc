"""Parts that do not fit each other, the driver or the GPU."""

import pytest

from support import SITE, binaries, fake
from support.patient import finding, findings, mend, paste, problems, publish
from support.places import CU13, CUDART_12, CUDNN, NVJITLINK_12

BASICS = ("cudart", "nvrtc")


@pytest.mark.parametrize("tree", [fake.wheels, fake.toolkit, fake.conda])
@pytest.mark.parametrize("release", ["12.9", "13.0"])
def test_a_healthy_machine_has_no_finding(machine, tree, release):
    machine.add_driver("595.45.04", "hopper")
    root = {fake.wheels: SITE, fake.toolkit: "/usr/local/cuda", fake.conda: "/conda"}[tree]
    machine.add({root: tree(release)})
    machine.env["CONDA_PREFIX"] = "/conda"
    assert findings(machine) == []


def test_wheels_beside_a_toolkit_of_another_major(machine):
    machine.add({SITE: fake.wheels("12.9", *BASICS, "nvjitlink"), "/cuda": fake.toolkit("13.0")})
    machine.env |= {"CUDA_HOME": "/cuda", "LD_LIBRARY_PATH": "/cuda/lib64"}
    assert problems(machine) == []
    paste(machine, finding(machine, "mixed-majors", "note", "cublas").fix)
    assert [found.code for found in findings(machine)] == ["no-driver"]
    assert "nvidia-cublas-cu12" in machine.miss("lib", "cublas")


@pytest.mark.parametrize("client", [("cuda-bindings", "12.9.4"), ("cuda-bindings", "13.0.3")])
def test_whole_sets_of_both_majors(machine, client):
    machine.add({SITE: [fake.wheels("12.9"), fake.wheels("13.0"), fake.distribution(*client)]})
    assert problems(machine) == []


def test_a_damaged_package_gets_its_repair_and_no_advice_on_its_stand_in(machine):
    wheels = fake.wheels("12.9", *BASICS)
    machine.add({SITE: wheels, CUDART_12: "", "/usr/local/cuda": fake.toolkit("13.0", *BASICS)})
    publish(machine, *wheels)
    assert len(problems(machine)) == 1
    mend(machine, finding(machine, "broken-file", "error", CUDART_12))


@pytest.mark.parametrize("odd", ["cublas", "nccl"])
def test_a_wheel_of_the_other_major(machine, odd):
    machine.add({SITE: [fake.wheels("13.0", *BASICS), fake.wheels("12.9", odd)]})
    publish(machine, *fake.wheels("13.0", odd))
    mend(machine, finding(machine, "mixed-majors", "warning", odd))


@pytest.mark.parametrize(("with_toolkit", "severity"), [(True, "warning"), (False, "error")])
@pytest.mark.parametrize("user", ["nvrtc", "cusparse"])
def test_a_linker_that_is_too_old(machine, user, with_toolkit, severity):
    machine.add({SITE: [fake.wheels("12.9", user), fake.wheels("12.1", "nvjitlink")]})
    if with_toolkit:
        machine.add({"/usr/local/cuda": fake.toolkit("12.9", "nvjitlink")})
    publish(machine, *fake.wheels("12.9", "nvjitlink"))
    [found] = problems(machine)
    assert (found.severity, NVJITLINK_12 in found.message) == (severity, True)
    mend(machine, found)


@pytest.mark.parametrize(
    ("wheels", "toolkit", "severity"), [("13.0", "12.9", "note"), ("12.9", "12.1", "warning")]
)
def test_a_toolkits_old_linker_that_only_stands_in(machine, wheels, toolkit, severity):
    machine.add({SITE: fake.wheels(wheels, *BASICS), "/usr/local/cuda": fake.toolkit(toolkit)})
    publish(machine, *fake.wheels(wheels, "nvjitlink"))
    assert all(found.severity != "error" for found in findings(machine))
    mend(machine, finding(machine, "version-misfit", severity, "nvJitLink"))


def test_an_old_linker_on_the_library_path_ahead_of_the_wheels(machine):
    machine.add({SITE: fake.wheels("12.9", "cusparse", "nvjitlink")})
    machine.add({"/old": fake.toolkit("12.1", "nvjitlink")})
    machine.env["LD_LIBRARY_PATH"] = "/old/lib64"
    mend(machine, finding(machine, "version-misfit", "warning", "/old/lib64/libnvJitLink.so.12"))


@pytest.mark.parametrize(("with_toolkit", "severity"), [(True, "warning"), (False, "error")])
def test_nvrtc_12_with_the_headers_of_13(machine, with_toolkit, severity):
    machine.add({SITE: fake.wheels("12.9", "nvrtc"), "/cuda": fake.toolkit("13.0", *BASICS)})
    if with_toolkit:
        machine.add({"/usr/local/cuda-12.9": fake.toolkit("12.9", *BASICS)})
    machine.env["CUDA_HOME"] = "/cuda"
    publish(machine, *fake.wheels("12.9", "cudart"))
    mend(machine, finding(machine, "version-misfit", severity, "/cuda/include", "12.9.86"))


def test_a_library_without_usable_headers(machine):
    machine.add({"/lib12": fake.prefix("12.9", "cudart"), "/lib12/include": None})
    machine.add({"/usr/local/cuda": fake.toolkit("13.0", "cudart")})
    machine.env["LD_LIBRARY_PATH"] = "/lib12/lib"
    finding(machine, "version-misfit", "note", "no usable headers of cudart")


@pytest.mark.parametrize(
    ("driver", "model", "cause"), [("575.57.08", "hopper", "580"), ("580.95.05", "volta", "sm_70")]
)
@pytest.mark.parametrize(("has_12", "severity"), [(True, "warning"), (False, "error")])
def test_a_major_that_cannot_run(machine, driver, model, cause, has_12, severity):
    machine.add_driver(driver, model)
    older = fake.wheels("12.9", *BASICS)
    machine.add({SITE: [fake.wheels("13.0", *BASICS), older if has_12 else {}]})
    publish(machine, *older)
    mend(machine, finding(machine, "cannot-run", severity, cause))
    assert machine.find("lib", "nvrtc").cuda == 12


def test_a_major_that_was_asked_for_and_is_absent(machine):
    machine.add({SITE: fake.wheels("13.0", *BASICS)})
    machine.env["CUPATH_CUDA"] = "12"
    publish(machine, *fake.wheels("12.9", *BASICS))
    mend(machine, finding(machine, "no-cuda", "error", "CUPATH_CUDA"))


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (("cupy-cuda12x", "13.6.0"), ("cupy-cuda13x", "13.6.0")),
        (("cuda-bindings", "12.9.4"), ("cuda-bindings", "13.0.3")),
    ],
)
def test_a_client_of_another_major(machine, wrong, right):
    machine.add({SITE: [fake.wheels("13.0", *BASICS), fake.distribution(*wrong)]})
    publish(machine, fake.distribution(*right))
    mend(machine, finding(machine, "client-major", "warning", wrong[0]))


@pytest.mark.parametrize("route", ["cache", "path"])
def test_a_cudnn_part_that_resolves_to_another_version(machine, route):
    [wheel] = fake.wheels("12.9", "cudnn")
    files = {name: content for name, content in wheel.items() if name.startswith("nvidia/")}
    del files["nvidia/cudnn/lib/libcudnn_ops.so.9"]
    machine.add({SITE: fake.distribution("nvidia-cudnn-cu12", "9.10.2.21", files)})
    machine.add({"/sys-cudnn": fake.prefix("12.1", "cudnn")})
    if route == "cache":
        machine.ldconfig("/sys-cudnn/lib")
    else:
        machine.env["LD_LIBRARY_PATH"] = "/sys-cudnn/lib"
        finding(machine, "shadowed-library", "warning", "9.1.0", "9.10.2")
    publish(machine, *fake.wheels("12.1", "cudnn"))
    stranger = "/sys-cudnn/lib/libcudnn_ops.so.9"
    mend(machine, finding(machine, "mixed-parts", "warning", stranger, "9.1.0", "9.10.2"))


def test_a_whole_cudnn_wheel_beside_a_system_copy(machine):
    machine.add({SITE: fake.wheels("12.9", "cudnn"), "/sys-cudnn": fake.prefix("12.1", "cudnn")})
    machine.ldconfig("/sys-cudnn/lib")
    assert problems(machine) == []
    assert machine.path("lib", "cudnn").startswith(CUDNN)


def test_cudnn_unpacked_over_another_version(machine):
    machine.add({"/cudnn": fake.prefix("12.9", "cudnn")})
    machine.add({"/cudnn/lib": fake.versioned("libcudnn_adv.so.9", "9.1.0", b"")})
    library = machine.file("/cudnn/lib/libcudnn_ops.so.9").read_bytes()
    machine.add({"/cudnn/lib": fake.versioned("libcudnn_ops.so.9", "9.1.0", library)})
    machine.env["CUDNN_PATH"] = "/cudnn"
    finding(machine, "mixed-parts", "error", "libcudnn_ops.so.9", "9.1.0", "9.10.2")
    finding(machine, "missing-part", "warning", "libcudnn_adv.so.9")


def test_a_loaded_library_that_blocks_another(machine):
    machine.add({SITE: [fake.wheels("12.9", "cusparse", "nvjitlink")]})
    machine.add({"/old": fake.prefix("12.1", "nvjitlink")})
    code = """
        import ctypes
        ctypes.CDLL("/old/lib/libnvJitLink.so.12")
        result = [finding.code for finding in cupath.doctor().findings]
    """
    assert "loaded-conflict" in machine.python(code)


def test_ptxas_too_new_for_the_driver(machine):
    machine.add_driver("575.57.08", "hopper")
    machine.add({"/usr/local/cuda-12.9": fake.toolkit("12.9"), SITE: fake.wheels("12.9", *BASICS)})
    machine.add({"/new": fake.toolkit("13.0")})
    machine.env["PATH"] += ":/new/bin"
    words = ["/new/bin/ptxas", "driver 580", "/usr/local/cuda-12.9/bin/ptxas"]
    mend(machine, finding(machine, "ptxas-misfit", "warning", *words))


def test_ptxas_too_old_for_the_gpu(machine):
    machine.add_driver("575.57.08", "blackwell")
    machine.add({SITE: fake.wheels("12.1", "nvcc"), "/usr/local/cuda": fake.toolkit("12.9")})
    mend(machine, finding(machine, "ptxas-misfit", "warning", "sm_100", "12.8", "12.1.105"))


def test_ptxas_too_old_for_the_ptx(machine):
    machine.add({SITE: [fake.wheels("12.9", "nvrtc"), fake.wheels("12.1", "nvcc")]})
    publish(machine, *fake.wheels("12.9", "nvcc"))
    mend(machine, finding(machine, "ptxas-misfit", "warning", "PTX of nvrtc 12.9.86"))


def test_nvcc_and_the_runtime_headers_of_different_minors(machine):
    [nvcc] = fake.wheels("13.0", "nvcc")
    files = {name: content for name, content in nvcc.items() if name.startswith("nvidia/")}
    newer = fake.distribution("nvidia-cuda-nvcc", "13.2.86", files)
    machine.add({SITE: [fake.wheels("13.0", "cudart", "crt", "nvvm"), newer]})
    publish(machine, nvcc, newer)
    found = finding(machine, "nvcc-misfit", "error", "13.2.86", "13.0.96", CU13)
    assert "nvidia-cuda-nvcc==13.0.*" in found.fix
    mend(machine, found)


def test_nvcc_without_crt_or_a_host_compiler(machine):
    machine.add({SITE: fake.wheels("13.0", "cudart", "nvcc", "nvvm")})
    publish(machine, *fake.wheels("13.0", "crt", "cccl"))
    paste(machine, finding(machine, "nvcc-incomplete", "note", "crt/host_config.h").fix)
    assert [found.code for found in findings(machine)] == ["no-driver"]

    machine.add({"/tools/apt-get": binaries.program()})
    machine.env["PATH"] = "/tools"
    assert finding(machine, "no-host-compiler", "note").fix == "apt-get install g++"
