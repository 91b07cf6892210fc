"""Whether a file's kernels and runtime suit the GPU and the driver."""

import pytest

from support import SITE, SYSTEM_LIB, binaries, fake, gpu, kernel_module, kernels, real
from support.host import device_nodes

APP = "/home/user/app"
MAIN = "int main(void) { return 0; }\n"


def app(code, **options):
    return {APP: binaries.program(MAIN + code, **options)}


def check(machine, gpus, driver="595", path=APP, status=None):
    return machine.json("check", path, "--gpu", gpus, "--driver", driver, status=status)


def fit(machine, gpus, driver="595"):
    return [result["fit"] for result in check(machine, gpus, driver)["files"][0]["gpus"]]


def only_finding(answer, code, severity, *words):
    [finding] = answer["findings"]
    assert (finding["code"], finding["severity"]) == (code, severity)
    for word in words:
        assert word in finding["message"]
    return finding


def with_driver(machine, version, *models):
    machine.add_driver(version, *models)
    machine.add(device_nodes(*range(len(models))))


@pytest.mark.parametrize(
    ("targets", "fits"),
    [
        ("sm_80", {75: "fails", 80: "native", 87: "unknown", 89: "native", 90: "fails"}),
        ("sm_86", {80: "fails", 86: "native"}),
        ("sm_87", {87: "native", 89: "unknown"}),
        ("sm_80 compute_80", {75: "fails", 86: "native", 87: "jit", 120: "jit"}),
        ("sm_90a compute_90a", {90: "native", 100: "fails"}),
        ("sm_100a", {100: "native", 103: "fails"}),
        ("sm_100f", {100: "native", 103: "native", 110: "fails", 120: "fails"}),
        ("compute_120f", {100: "fails", 120: "jit", 121: "jit"}),
        ("compute_100f", {103: "jit", 120: "fails"}),
        ("sm_90 lto_75", {80: "fails", 90: "native"}),
        ("sm_90 tile_100", {90: "native", 120: "unknown"}),
    ],
)
def test_nvidias_rules(machine, targets, fits):
    machine.add(app(kernels.code(targets)))
    assert fit(machine, ",".join(f"sm_{sm}" for sm in fits)) == list(fits.values())


@pytest.mark.parametrize(("model", "sm"), [("turing", 75), ("blackwell", 100)])
def test_code_for_another_gpu_only(machine, model, sm):
    with_driver(machine, "595.45.04", model)
    machine.add(app(kernels.code("sm_90")))
    answer = machine.json("check", APP, status=1)
    words = [f"has sm_90; this GPU is sm_{sm}", f"-gencode arch=compute_{sm},code=sm_{sm}"]
    only_finding(answer, "check-no-kernels", "error", *words)
    assert answer["files"][0]["gpu_code"] == ["sm_90"]
    assert answer["summaries"][0]["verdict"] == "fails"


def test_an_extension_of_pytorch_is_told_its_variable(machine):
    extension = binaries.library(
        "ops.so", needs=["libc10.so"], rpath="/opt", code=kernels.code("sm_80")
    )
    machine.add({"/opt/ops.so": extension, "/opt/libc10.so": binaries.library("libc10.so")})
    answer = check(machine, "5090", path="/opt/ops.so", status=1)
    only_finding(answer, "check-no-kernels", "error", "TORCH_CUDA_ARCH_LIST=12.0", "CUDA 12.8")


def test_the_kernels_of_a_dependency_count(machine):
    machine.add(app("", needs=["libops.so"], rpath="/opt"))
    machine.add({"/opt/libops.so": binaries.library("libops.so", code=kernels.code("sm_90"))})
    answer = check(machine, "T4", status=1)
    only_finding(answer, "check-no-kernels", "error", "/opt/libops.so")
    [root] = answer["files"]
    assert (root["gpu_code"], root["dependencies"][0]["gpu_code"]) == (None, ["sm_90"])


def test_ptx_makes_the_first_start_slow(machine):
    machine.add(app(kernels.code("sm_80 compute_80")))
    answer = check(machine, "H100", status=0)
    only_finding(answer, "check-slow-start", "note", "compute_80")
    assert "first start is slow" in answer["summaries"][0]["reason"]


def test_ptx_needs_the_drivers_compiler(machine):
    with_driver(machine, "595.45.04", "hopper")
    driver = binaries.library("libcuda.so.1", code=kernels.opens("libnvidia-ptxjitcompiler.so.1"))
    machine.add(app(kernels.code("compute_80")), {f"{SYSTEM_LIB}/libcuda.so.595.45.04": driver})
    only_finding(machine.json("check", APP, status=1), "check-no-ptx-compiler", "error")


def test_ptx_newer_than_the_driver_matters_only_where_no_cubin_fits(machine):
    machine.add(app(kernels.code("sm_80 compute_80", isa="8.8")))
    assert check(machine, "A100", "550", status=0)["findings"] == []
    answer = check(machine, "H100", "550", status=1)
    only_finding(answer, "check-code-needs-driver", "error", "ISA 8.8", "8.4", "driver 575")
    assert fit(machine, "H100", "576.02") == ["jit"]


def test_compression_newer_than_the_driver(machine):
    machine.add(app(kernels.code("sm_90", zstd=True)))
    answer = check(machine, "H100", "535", status=1)
    only_finding(answer, "check-code-needs-driver", "error", "zstd", "driver 550")
    assert fit(machine, "H100", "550") == ["native"]


def test_the_driver_links_relocatable_code_anew_only_if_every_object_fits(machine):
    def objects(*sources):
        return app(kernels.code("sm_80") + kernels.code(*sources, name="__nv_relfatbin"))

    machine.add(objects("sm_80 compute_80", "sm_80 compute_75"))
    assert fit(machine, "T4,A100,H100") == ["fails", "native", "jit"]
    assert check(machine, "H100")["files"][0]["gpu_code"] == ["sm_80", "compute_80"]
    machine.add(objects("sm_80 compute_80", "sm_80"))
    assert fit(machine, "H100") == ["fails"]


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["sm_75 sm_90"] * 5 + ["sm_90"], "native"),
        (["sm_75 sm_90"] + ["sm_90a"] * 5, "native"),
        (["sm_75 sm_90", "sm_90"], "native"),
        (["sm_90"] * 5 + ["sm_75 sm_90"], "partial"),
        (["sm_90", "sm_75"], "partial"),
    ],
)
def test_a_file_is_judged_by_its_usual_targets(machine, sources, expected):
    machine.add(app(kernels.code(*sources)))
    answer = check(machine, "T4", status=int(expected != "native"))
    assert answer["files"][0]["gpus"] == [{"gpu": "sm_75", "fit": expected}]
    assert [found["severity"] for found in answer["findings"]] == ["warning"] * (
        expected != "native"
    )


CUBIN = (
    b"\x7fELF\2\1\1\x41\x08".ljust(18, b"\0") + b"\xbe".ljust(31, b"\0") + bytes([90] + [0] * 14)
)


@pytest.mark.parametrize("section", [".rodata", ".cask_resource"])
@pytest.mark.parametrize("content", [kernels.fatbin("sm_90"), CUBIN, b".target sm_90\n"], ids=len)
def test_code_among_the_data_is_no_error(machine, section, content):
    machine.add(app(kernels.code("sm_75") + kernels.section(content, section)))
    assert fit(machine, "A100,H100") == ["fails", "unknown"]


def test_damaged_headers_are_no_proof(machine):
    machine.add(app(kernels.section(kernels.fatbin("sm_90") + kernels.fatbin("sm_75")[:-8])))
    only_finding(check(machine, "T4", status=1), "check-unknown-code", "note", "damaged")


def test_past_a_limit_the_verdict_is_unknown(machine):
    machine.add(app(kernels.code("sm_90 " * 256)))
    assert fit(machine, "T4") == ["fails"]
    machine.add(app(kernels.code("sm_90 " * 257)))
    assert fit(machine, "T4") == ["unknown"]
    machine.add(app(kernels.code(*(f"sm_{sm}" for sm in range(200, 713)))))
    assert fit(machine, "T4") == ["unknown"]
    machine.add(app(kernels.code(*(f"sm_{sm} " * 256 for sm in range(200, 217)))))
    assert fit(machine, "T4") == ["unknown"]


def test_a_file_without_a_section_table(machine):
    program = bytearray(app(kernels.code("sm_90") + kernels.static_runtime(13))[APP])
    program[58:64] = bytes(6)
    machine.add({APP: bytes(program)})
    [root] = check(machine, "H100")["files"]
    assert (root["gpu_code"], root["static_runtime"]) == (["sm_90"], 13)


def test_a_gpu_that_another_can_stand_in_for_is_a_warning(machine):
    with_driver(machine, "595.45.04", "hopper", "turing")
    machine.add(app(kernels.code("sm_90")))
    only_finding(machine.json("check", APP), "check-no-kernels", "warning", "sm_75")
    only_finding(check(machine, "H100,T4", status=1), "check-no-kernels", "error", "sm_75")


def test_a_builder_is_told_what_the_file_supports(machine):
    machine.add(kernel_module("575.57.08"), gpu("turing"))
    code = kernels.code("sm_80 sm_90 compute_90", isa="8.8") + kernels.static_runtime(12)
    machine.add(app(code))
    assert machine.cupath("check", APP).stdout.splitlines() == [
        f"{APP}  ready  for sm_80 to sm_90; by PTX for sm_100 to sm_121 from driver 575;"
        " needs driver 525 or newer [CUDA 12, sm_80 sm_90 compute_90]",
        "Checked 1 file. No problems found.",
    ]
    [summary] = machine.json("check", APP)["summaries"]
    assert summary["oldest_driver"] == 525
    assert {"gpu": "sm_120", "fit": "jit"} in summary["gpus"]


def test_a_gpu_alone_can_be_stated_on_a_builder(machine):
    machine.add(kernel_module("595.45.04"), app(kernels.code("sm_90") + kernels.static_runtime(13)))
    assert machine.json("check", APP, "--gpu", "H100")["findings"] == []
    answer = machine.json("check", APP, "--gpu", "T4", status=1)
    only_finding(answer, "check-no-kernels", "error")


def test_a_static_runtime_against_each_gpu(machine):
    machine.add(app(kernels.code("sm_75 sm_90") + kernels.static_runtime(13)))
    only_finding(
        check(machine, "V100", "580", status=1), "check-cannot-run", "error", "sm_70", "CUDA 12"
    )
    only_finding(check(machine, "V100,H100", "580", status=1), "check-cannot-run", "error", "sm_70")


def test_a_table_of_the_drivers_functions_is_no_runtime(machine):
    machine.add(app(kernels.opens("cuGetProcAddress", "cuCtxGetDevice_v2", "cuLibraryLoadData")))
    assert check(machine, "H100", "525", status=1)["files"][0]["static_runtime"] is None


def cudnn(version):
    library = "nvidia/cudnn/lib/libcudnn{}.so.9".format
    files = {
        library(""): binaries.library("libcudnn.so.9", runpath="$ORIGIN"),
        library("_graph"): binaries.library("libcudnn_graph.so.9"),
    }
    return {SITE: fake.distribution("nvidia-cudnn-cu12", version, files)}


@pytest.mark.parametrize(("version", "status"), [("9.10.2.21", 0), ("9.11.0.98", 1)])
def test_cudnn_dropped_volta(machine, version, status):
    machine.add(cudnn(version), app("", needs=["libcudnn.so.9"], rpath=f"{SITE}/nvidia/cudnn/lib"))
    answer = check(machine, "V100", "575", status=status)
    assert check(machine, "T4", "575")["findings"] == []
    if status:
        finding = only_finding(answer, "check-unsupported-gpu", "error", version, "sm_75", "sm_70")
        assert "nvidia-cudnn-cu12<9.11" in finding["fix"]
    check(machine, "V100", "575", f"{SITE}/nvidia/cudnn/lib/libcudnn_graph.so.9", status)


def test_a_renamed_copy_is_judged_by_its_release(machine):
    name = "libcudnn-0a1b2c3d.so.9.12.0"
    machine.add({f"/opt/{name}": binaries.library(name, rpath="/opt", code=kernels.code("sm_90"))})
    machine.add({"/opt/libcudnn_graph.so.9": binaries.library("libcudnn_graph.so.9")})
    assert check(machine, "T4", path=f"/opt/{name}")["findings"] == []
    only_finding(check(machine, "V100", "575", f"/opt/{name}"), "check-unsupported-gpu", "error")


def test_a_library_for_a_feature_of_newer_gpus_is_a_note(machine):
    machine.add(app("", needs=["libcusparseLt.so.0"], rpath="/opt"))
    machine.add({"/opt/libcusparseLt.so.0": binaries.library("libcusparseLt.so.0")})
    only_finding(check(machine, "T4", status=0), "check-unsupported-gpu", "note", "sm_80")


@pytest.mark.real
@pytest.mark.parametrize("strip", ["", "-Xlinker -s,--gc-sections"])
def test_nvccs_default_runtime_needs_its_driver(machine, strip):
    machine.add({APP: kernels.compiled(f"-arch=sm_90 {strip}")})
    assert check(machine, "H100", "580", status=0)["findings"] == []
    with_driver(machine, "575.57.08", "hopper")
    only_finding(machine.json("check", APP, status=1), "check-cannot-run", "error", "driver 580")


@pytest.mark.real
def test_the_link_steps_own_cubin_does_not_count(machine):
    machine.add({APP: kernels.compiled("-arch=sm_120 -c k.cu", "k.o")})
    assert fit(machine, "T4,5090") == ["fails", "native"]


@pytest.mark.real
def test_a_static_runtime_would_open_a_stub(machine):
    with_driver(machine, "595.45.04", "turing")
    stub = binaries.library("libcuda.so.1", stub=True)
    machine.add({APP: kernels.compiled(""), "/opt/libcuda.so.1": stub})
    machine.env["LD_LIBRARY_PATH"] = "/opt"
    only_finding(machine.json("check", APP, status=1), "check-stub-library", "error")


@pytest.mark.real
@pytest.mark.parametrize(
    ("release", "more", "gpus"),
    [("12.9", "cudnn", "5.0,6.1,7.0,7.5"), ("13.0", "nccl", "7.5,8.7,11.0")],
)
def test_nvidias_libraries_raise_nothing_on_the_gpus_that_they_support(
    machine, release, more, gpus
):
    names = ["cudart", "nvrtc", "nvjitlink", "cublas", "cusparse", "cusolver", "cupti", "nvshmem"]
    machine.add({SITE: real.wheels(release, *names, more)})
    answer = check(machine, f"{gpus},8.0,8.9,9.0,10.0,10.3,12.0,12.1", "580", f"{SITE}/nvidia")
    assert answer["checked"] > 10
    assert [found for found in answer["findings"] if found["severity"] != "note"] == []
