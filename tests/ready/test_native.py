"""Native programs: in Rust and Go, with plug-ins, and in conda's packages."""

import json

import pytest

from support import binaries, fake, kernels

APP = "/home/user/app"
MAIN = "int main(void) { return 0; }\n"
RUST, GO = "run with `RUST_BACKTRACE=1`", "GOMAXPROCS"


def answer(machine, *command, gpu="H100", driver="595"):
    return machine.json(*command, "--gpu", gpu, "--driver", driver, status=None)


def loud(found):
    return [finding for finding in found["findings"] if finding["severity"] != "note"]


def verdicts(found):
    return {line["name"]: line["verdict"] for line in found.get("summaries") or found["packages"]}


def names_opened(machine, *literals):
    machine.add({APP: binaries.program(MAIN + kernels.opens(*literals))})
    [root] = answer(machine, "check", APP)["files"]
    return sorted(node["name"] for node in root["dependencies"])


# The first two are as rustc and Go 1.19 laid them out.
@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        (
            RUST,
            "NulErrorlibcuda.so.1libcublas.so.12libnvrtc.solibcudnn.so.93 things",
            ["libcublas.so.12", "libcuda.so.1", "libcudnn.so.9", "libnvrtc.so"],
        ),
        (GO, "key has expiredlibcublas.so.12malloc deadlock", ["libcublas.so.12"]),
        (GO, "libcuda.so.164 bitslibcudart.so.11.032x", ["libcuda.so.1", "libcudart.so.11.0"]),
        (GO, "abc/opt/libcublas.so.12.4.5.8abc", ["libcublas.so.12.4.5.8"]),
        (RUST, "cannot load libcublas.so.12: ", []),
        ("C", "libcublas.so.12 is missing", []),
        ("C", "libcublas.so.%d", ["libcublas.so"]),
    ],
)
def test_names_with_no_nul_after_them(machine, language, text, names):
    assert names_opened(machine, language, text) == names


def test_a_go_program_with_and_without_its_library(machine):
    machine.add({APP: binaries.program(MAIN + kernels.opens(GO, "expiredlibcublas.so.12malloc"))})
    found = answer(machine, "check", APP)
    assert verdicts(found) == {APP: "unknown"}
    assert "libcublas.so.12" in loud(found)[0]["message"]
    machine.add({"/cuda": fake.toolkit("12.9", "cublas")})
    machine.env["LD_LIBRARY_PATH"] = "/cuda/lib64"
    assert verdicts(answer(machine, "check", APP)) == {APP: "ready"}


def test_a_name_that_no_cuda_has_gives_no_major(machine):
    machine.add({APP: binaries.program(MAIN + kernels.opens("libnvrtc.so", "libnvrtc.so.1"))})
    found = answer(machine, "check", APP)
    assert found["summaries"][0]["cuda"] is None
    assert "CUDA 1 " not in json.dumps(found)
    assert "-cu1 " not in json.dumps(found)


def back_end(major, targets):
    runtime = f"libcudart.so.{major}"
    needs = ["libbase.so.0", runtime, "libcuda.so.1"]
    files = {
        runtime: binaries.library(runtime),
        "libback-cuda.so": binaries.library(None, needs=needs, code=kernels.code(targets)),
    }
    return {f"lib/serve/cuda_v{major}/{name}": content for name, content in files.items()}


def server(*back_ends):
    files = {
        "bin/serve": binaries.program(MAIN + kernels.opens("libnvidia-ml.so.1")),
        "lib/serve/libbase.so.0": binaries.library("libbase.so.0"),
        "lib/serve/libback-cpu.so": binaries.library(None, needs=["libbase.so.0"]),
    }
    return files | {path: content for each in back_ends for path, content in each.items()}


@pytest.mark.parametrize("path", ["/app/bin/serve", "/app/lib/serve"])
@pytest.mark.parametrize(
    ("gpu", "driver", "verdict"),
    [("H100", "595", "ready"), ("V100", "580", "ready"), ("H100", "550", "ready")]
    + [("5090", "575", "fails"), ("A100", "595", "fails")],
)
def test_one_back_end_will_do(machine, path, gpu, driver, verdict):
    machine.add({"/app": server(back_end(12, "sm_70 sm_90"), back_end(13, "sm_90 sm_120"))})
    found = answer(machine, "check", path, gpu=gpu, driver=driver)
    assert verdicts(found) == {path: verdict}
    assert bool(loud(found)) == (verdict == "fails")
    assert "would not find" not in json.dumps(found)


def test_a_plug_in_that_lacks_a_library(machine):
    machine.add({"/app": server(back_end(13, "sm_90"))})
    machine.add({"/app/lib/serve/cuda_v13/libcudart.so.13": None})
    [finding] = loud(answer(machine, "check", "/app/bin/serve"))
    assert finding["severity"] == "error"
    assert "libcudart.so.13" in finding["message"]


def test_a_program_without_its_back_end(machine):
    machine.add({"/app": server()})
    assert verdicts(answer(machine, "check", "/app/bin/serve")) == {"/app/bin/serve": "unknown"}


def test_a_plug_in_for_one_feature_is_not_the_programs_need(machine):
    plugin = binaries.library(None, needs=["libcudart.so.13"])
    machine.add({"/app": {"bin/play": binaries.program(), "lib/play/libcuda_filter.so": plugin}})
    assert loud(answer(machine, "check", "/app/bin/play")) == []


def test_a_plug_in_of_an_unknown_program_may_find_what_lies_beside_it(machine):
    plugin = binaries.library(None, needs=["libcudart.so.13"])
    machine.add(
        {"/app": {"ops.so": plugin, "libcudart.so.13": binaries.library("libcudart.so.13")}}
    )
    found = answer(machine, "check", "/app")
    assert (verdicts(found)["/app/ops.so"], loud(found)) == ("unknown", [])
    assert verdicts(answer(machine, "check", "/app/ops.so")) == {"/app/ops.so": "fails"}


def add_conda_package(machine, name, files, build="cuda129_0", depends=("cuda-version 12.9.*",)):
    record = {"build": build, "depends": depends, "files": list(files)}
    files = files | {f"conda-meta/{name}-7.1-{build}.json": json.dumps(record)}
    machine.add({"/conda": [fake.conda("12.9", "cudart"), files]})
    machine.env["CONDA_PREFIX"] = "/conda"
    del machine.env["VIRTUAL_ENV"]


def llama(is_linked=True):
    needs = ["libback-cuda.so"] if is_linked else []
    return {
        "bin/convert.py": "",
        "bin/llama-cli": binaries.program(needs=needs, rpath="$ORIGIN/../lib"),
        "bin/llama-tool": binaries.program(needs=needs, rpath="$ORIGIN/../lib:/unused"),
        "bin/llama-hash": binaries.program(),
        "lib/libback-cuda.so": binaries.library(
            "libback-cuda.so",
            needs=["libcudart.so.12"],
            rpath="$ORIGIN",
            code=kernels.code("sm_90"),
        ),
    }


@pytest.mark.parametrize("command", [["doctor"], ["check", "llama.cpp"]], ids=str)
@pytest.mark.parametrize("is_linked", [True, False])
@pytest.mark.parametrize(("gpu", "verdict"), [("H100", "ready"), ("T4", "fails")])
def test_condas_package_of_programs(machine, command, is_linked, gpu, verdict):
    add_conda_package(machine, "llama.cpp", llama(is_linked))
    found = answer(machine, *command, gpu=gpu)
    [(name, given)] = verdicts(found).items()
    assert (name.split()[0], given) == ("llama.cpp", verdict)
    assert ["sm_75" in finding["message"] for finding in loud(found)] == [True] * (gpu == "T4")


def test_its_missing_library_comes_from_conda(machine):
    add_conda_package(machine, "llama.cpp", llama())
    for path in [
        *machine.file("/conda").rglob("libcudart*"),
        *machine.file("/conda").rglob("cuda-cudart*"),
    ]:
        path.unlink()
    [finding] = loud(answer(machine, "doctor"))
    assert "conda install -y -p /conda -c conda-forge cuda-cudart" in finding["fix"]


def test_its_build_for_an_older_driver_comes_from_conda(machine):
    add_conda_package(machine, "serve", server(back_end(13, "sm_90")), "cuda_130_0")
    assert verdicts(answer(machine, "doctor")) == {"serve": "ready"}
    [finding] = loud(answer(machine, "doctor", driver="575"))
    assert "-p /conda -c conda-forge 'serve=*=*cuda*' 'cuda-version" in finding["fix"]


@pytest.mark.parametrize("depends", [["libgcc"], ["cuda-version >=11"]])
def test_a_package_with_an_optional_part_for_cuda_gets_no_line(machine, depends):
    add_conda_package(machine, "transport", llama(is_linked=False), "h0_0", depends)
    assert answer(machine, "doctor", gpu="T4")["packages"] == []
