"""NVIDIA's libraries that a file opens at run time, and whose a name is."""

import pytest

from support import SITE, SYSTEM_LIB, binaries, fake, kernel_module, kernels
from support.host import device_nodes

APP = "/home/user/app"
FRONT = "libcudnn-0a1b2c3d.so.9.1.0"
PARTS = ["libcudnn_graph.so", "libcudnn_ops.so", "libcudnn_cnn.so"]


def opener(*names, **options):
    return {
        APP: binaries.program(kernels.opens(*names) + "int main(void) { return 0; }", **options)
    }


def libraries(directory, *names):
    return {f"{directory}/{name}": binaries.library(name) for name in names}


def findings(machine, path=APP, status=0):
    found = machine.json("check", path, status=status)["findings"]
    return [(each["severity"], each["code"], each["message"]) for each in found]


def test_missing_ones_are_warnings(machine):
    machine.add(opener("libcublas.so.12", "libcudnn_ops_infer.so.8", "libcustom.so.1"))
    cublas, cudnn = findings(machine)
    assert cublas[:2] == cudnn[:2] == ("warning", "check-missing-library")
    assert "opens libcublas.so.12" in cublas[2]
    assert "opens libcudnn_ops_infer.so.8" in cudnn[2]


def test_they_are_sought_from_the_file_that_opens_them(machine):
    code = kernels.opens("libcublas.so.12")
    machine.add(opener(needs=["libmine.so"], runpath="/opt:/cuda"))
    machine.add(libraries("/cuda", "libcublas.so.12"))
    machine.add({"/opt/libmine.so": binaries.library("libmine.so", code=code)})
    assert [found[0] for found in findings(machine)] == ["warning"]
    machine.add({"/opt/libmine.so": binaries.library("libmine.so", code=code, runpath="/cuda")})
    assert findings(machine) == []


def test_run_mends_one_that_is_installed(machine):
    machine.add(opener("libcublas.so.12"), {SITE: fake.wheels("12.9", "cublas")})
    [finding] = machine.json("check", APP)["findings"]
    assert "cupath run would fix this" in finding["message"]
    after = machine.run("sh", "-c", finding["fix"].replace(APP, f"cupath check {APP}"), status=0)
    assert "No problems found." in after.stdout


def test_what_an_opened_library_lacks_is_no_surer_than_its_use(machine):
    machine.add(opener("libcublas.so.12", rpath="/opt"))
    library = binaries.library("libcublas.so.12", needs=["libcublasLt.so.12"])
    machine.add({"/opt/libcublas.so.12": library})
    assert [found[0] for found in findings(machine)] == ["warning"]


def test_one_of_several_alternatives_will_do(machine):
    machine.add(opener("libnvjpeg.so", "libnvjpeg.so.13", "libnvjpeg.so.12", rpath="/opt"))
    [(severity, _, message)] = findings(machine)
    assert severity == "warning"
    assert all(name in message for name in ["libnvjpeg.so.12", "libnvjpeg.so.13"])
    machine.add(libraries("/opt", "libnvjpeg.so.12"))
    assert [found[:2] for found in findings(machine)] == [("note", "check-alternatives")]


def test_a_path_is_one_more_place(machine):
    machine.add(opener("/cuda/lib64/libcublas.so.12"), libraries("/cuda/lib64", "libcublas.so.12"))
    assert findings(machine) == []


def test_optional_ones_are_notes(machine):
    machine.add(opener("libnccl.so.2", "libcupti.so.12"))
    assert [found[0] for found in findings(machine)] == ["note", "note"]


def test_a_name_in_a_file_that_opens_nothing(machine):
    code = 'const char *name = "libcublas.so.12"; int main(void) { return *name; }'
    machine.add({APP: binaries.program(code)})
    assert [found[1] for found in findings(machine)] == ["check-no-cuda"]


def test_ffmpegs_codecs_are_the_drivers(machine):
    codecs = ["libnvcuvid.so.1", "libnvidia-encode.so.1"]
    machine.add(opener("libcuda.so.1", *codecs))
    assert findings(machine) == []
    machine.add({SYSTEM_LIB: fake.driver("595.45.04")}, kernel_module("595.45.04"), device_nodes())
    for name, (severity, _, message) in zip(codecs, findings(machine), strict=True):
        assert severity == "note"
        assert name in message
        assert "part of the NVIDIA driver" in message
    machine.add(libraries(SYSTEM_LIB, *codecs))
    assert findings(machine) == []
    for name in codecs:
        assert machine.path("lib", name[3:].partition(".")[0]).endswith(name)


def wheel_with_cudnns_front():
    front = binaries.library(FRONT, code=kernels.opens(*PARTS))
    extension = binaries.library("_ext.so", needs=[FRONT], rpath="$ORIGIN/../speech.libs")
    return fake.distribution(
        "speech", "1", {f"speech.libs/{FRONT}": front, "speech/_ext.so": extension}
    )


def test_a_renamed_front_library_of_cudnn_lacks_its_parts(machine):
    machine.add({SITE: wheel_with_cudnns_front()})
    [finding] = machine.json("check", "speech", "--gpu", "H100", status=1)["findings"]
    assert all(f"{part}.9" in finding["message"] for part in PARTS)
    assert "nvidia-cudnn-cu" in finding["fix"]
    machine.add(libraries(SYSTEM_LIB, "libcudnn_graph.so.9", "libcudnn_cnn.so.9"))
    [(severity, _, message)] = findings(machine, f"{SITE}/speech/_ext.so")
    assert severity == "warning"
    assert "libcudnn_ops.so.9" in message


@pytest.mark.parametrize("name", ["libcudart.so.12", "libcublas.so.12", "libcusolver.so.11"])
def test_a_plugin_for_another_major_is_told_what_is_here(machine, name):
    machine.add({"/usr/local/cuda": fake.toolkit("13.0")})
    machine.add({"/opt/plugin.so": binaries.library("plugin.so", needs=[name])})
    [finding] = machine.json("check", "/opt/plugin.so", status=1)["findings"]
    assert "this machine has CUDA 13" in finding["message"]
    assert "get a build for CUDA 13" in finding["message"]
    assert "-cu12" in finding["fix"]


@pytest.mark.parametrize("name", ["libcustom.so", "libnvtop_plugin.so.1", "libcudnn_helper.so"])
def test_a_prefix_is_no_proof(machine, name):
    machine.add(opener(needs=[name], runpath="/opt"))
    machine.add({f"/opt/{name}": binaries.library(name, stub=True)})
    assert [found[1] for found in findings(machine)] == ["check-no-cuda"]
    assert [found[1] for found in findings(machine, f"/opt/{name}")] == ["check-no-cuda"]
