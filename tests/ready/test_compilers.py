"""Packages that compile at run time, each broken case beside its healthy twin."""

import json
import subprocess
import sysconfig

import pytest

from frameworks.standins import cuda, jax, jax_plugin, new_torch, old_torch, tensorflow
from support import SITE, SYSTEM_LIB, Executable, binaries, fake, patient

TRITON_DIR = "triton/backends/nvidia"
BUILDER = "from torch.utils.cpp_extension import load\nload('ops', extra_cuda_cflags=[])\n"


def ask(machine, name, gpu="H100", driver="595"):
    """A package's verdict and reason, the errors and warnings, and whether the gate passes."""
    said = machine.json("doctor", "--gpu", gpu, "--driver", driver, status=None)
    line = {each["name"]: each for each in said["packages"]}[name]
    loud = [finding for finding in said["findings"] if finding["severity"] != "note"]
    return line["verdict"], line["reason"], loud, said["ok"]


def verdict(machine, name, **hardware):
    return ask(machine, name, **hardware)[0]


def ptxas(release):
    banner = f"Cuda compilation tools, release {release}, V{release}.1"
    return Executable(binaries.program(code=f'const char banner[] = "{banner}";\n{MAIN}'))


MAIN = "int main(void) { return 0; }\n"


def triton(release="12.8", links="libcuda.so.1", **more):
    files = {
        "triton/__init__.py": "",
        f"{TRITON_DIR}/driver.py": f"libraries = ['{links}']\n",
        f"{TRITON_DIR}/bin/ptxas": ptxas(release),
    }
    files |= {f"{TRITON_DIR}/bin/{name}": content for name, content in more.items()}
    return fake.distribution("triton", "3.5.0", files)


def add_torch_with_triton(machine, *more, **options):
    machine.add({SITE: [*new_torch(), triton(**options), *more]})
    metadata = machine.file(f"{SITE}/torch-2.16.0.dist-info/METADATA")
    machine.add(
        {
            f"{SITE}/{metadata.parent.name}/METADATA": metadata.read_text()
            + "Requires-Dist: triton\n"
        }
    )


def hide_compilers(machine):
    machine.add({"/tools": {}})
    machine.env["PATH"] = "/tools"


def test_triton_that_came_with_torch_is_a_helper(machine):
    add_torch_with_triton(machine)
    assert ask(machine, "triton") == ("ready", "", [], True)
    hide_compilers(machine)
    said, reason, [finding], passes = ask(machine, "triton")
    assert (said, finding["severity"], passes) == ("fails", "warning", True)
    assert "C compiler" in reason
    assert "torch.compile" in finding["message"]
    assert verdict(machine, "torch") == "ready"
    machine.cupath("check", "triton", "--gpu", "H100", "--driver", "595", status=1)


@pytest.mark.parametrize(
    "asker",
    [
        {"triton-3.5.0.dist-info/REQUESTED": ""},
        fake.distribution("fused-ops", "1", requires=["triton"]),
    ],
)
def test_triton_that_is_asked_for_is_no_helper(machine, asker):
    add_torch_with_triton(machine, asker)
    assert ask(machine, "triton")[3]
    hide_compilers(machine)
    _, _, [finding], passes = ask(machine, "triton")
    assert (finding["code"], finding["severity"], passes) == ("package-no-compiler", "error", False)


def test_cc_names_the_compiler(machine):
    add_torch_with_triton(machine)
    machine.env["CC"] = "/opt/gone/cc"
    _, reason, [finding], _ = ask(machine, "triton")
    assert ("CC" in reason, finding["fix"]) == (True, "unset CC")
    hide_compilers(machine)
    machine.add({"/opt/gone/cc": Executable(binaries.program())})
    assert verdict(machine, "triton") == "ready"


def test_python_without_its_headers(machine):
    add_torch_with_triton(machine)
    machine.add({"/usr/local/cuda": fake.toolkit("13.0")})
    machine.env["PATH"] += ":/usr/local/cuda/bin"

    def doctor(*mounts):
        line = machine.command_line("cupath", "doctor", "--json", "--gpu", "H100")
        at = line.index("--clearenv")
        return json.loads(subprocess.check_output([*line[:at], *mounts, *line[at:]]))

    slim = doctor("--tmpfs", sysconfig.get_path("include"))
    assert "Python.h" in slim["packages"][1]["reason"]
    assert "Python.h" in slim["compile_reason"]
    assert "Python.h" not in json.dumps(doctor())


def test_an_old_triton_links_the_driver_by_its_plain_name(machine):
    add_torch_with_triton(machine, links="cuda")
    machine.add_driver("595.45.04", "hopper")
    assert patient.problems(machine) == []
    machine.add({f"{SYSTEM_LIB}/libcuda.so": None})
    [finding] = patient.problems(machine)
    assert "libcuda.so" in finding.message
    patient.paste(machine, finding.fix)
    assert patient.problems(machine) == []


def test_tritons_own_ptxas_is_held_against_the_gpu(machine):
    add_torch_with_triton(machine)
    assert verdict(machine, "triton", gpu="B200") == "ready"
    said, reason, [finding], _ = ask(machine, "triton", gpu="B300")
    assert (said, finding["code"]) == ("fails", "package-wrong-compiler")
    assert "ptxas 12.8 cannot compile for sm_103" in reason
    assert "nvidia-cuda-nvcc==13.2" in finding["fix"]
    assert finding["fix"].endswith(f"TRITON_PTXAS_PATH={SITE}/nvidia/cu13/bin/ptxas")
    machine.add({"/opt/ptxas": ptxas("13.0")})
    machine.env["TRITON_PTXAS_PATH"] = "/opt/ptxas"
    assert verdict(machine, "triton", gpu="B300") == "ready"


def test_a_second_ptxas_serves_the_newest_gpus(machine):
    add_torch_with_triton(machine, **{"ptxas-blackwell": ptxas("13.1")})
    assert verdict(machine, "triton", gpu="B300") == "ready"


def test_no_compiler_is_promised_for_a_gpu_past_the_table(machine):
    add_torch_with_triton(machine, release="13.0")
    assert verdict(machine, "triton", gpu="sm_103") == "ready"
    said, reason, _, _ = ask(machine, "triton", gpu="sm_109")
    assert (said, "sm_109 is newer than this cupath" in reason) == ("unknown", True)


def splatter(source=BUILDER, modules=0, requires=("torch",)):
    files = {"splat/__init__.py": "", "splat/backend.py": source, "splat/csrc/draw.cu": ""}
    files |= {f"splat/models/m{index}.py": "" for index in range(modules)}
    return fake.distribution("splat", "1.0", files, requires)


@pytest.mark.parametrize("source", [BUILDER, "import subprocess\nsubprocess.run(['nvcc', 'a.cu'])"])
def test_kernels_as_source_need_nvcc(machine, source):
    machine.add({SITE: [*new_torch(), splatter(source)]})
    said, reason, [finding], _ = ask(machine, "splat")
    assert (said, reason) == ("fails", "it compiles kernels, and finds no nvcc")
    assert "nvidia-cuda-nvcc==13.2" in finding["fix"]
    assert finding["fix"].endswith('eval "$(cupath env)"')
    machine.add({"/usr/local/cuda": fake.toolkit("13.0")})
    assert verdict(machine, "splat") == "ready"
    machine.env["CUDA_HOME"] = "/opt"
    assert ask(machine, "splat")[1].endswith("finds no nvcc in CUDA_HOME")


def test_the_directory_of_a_package_with_no_binary_stands_for_it(machine):
    files = {"splat/__init__.py": "", "splat/jit.py": BUILDER, "splat/csrc/kernel.cu": ""}
    machine.add({SITE: [*new_torch(), fake.distribution("splat-python", "1", files)]})
    [summary] = machine.json("check", f"{SITE}/splat", "--gpu", "H100", status=1)["summaries"]
    assert summary["verdict"] == verdict(machine, "splat-python") == "fails"


def test_nvccs_wheels_are_found_only_under_run(machine):
    machine.add({SITE: [splatter(requires=()), *fake.wheels("13.0")]})
    machine.add_driver("595.45.04", "hopper")
    [finding] = patient.problems(machine)
    assert "does not look in" in finding.message
    patient.paste(machine, finding.fix)
    assert patient.problems(machine) == []


@pytest.mark.parametrize("package", [splatter(modules=100), splatter("import json\n")])
def test_a_few_sources_or_none_that_is_compiled_get_no_line(machine, package):
    machine.add({SITE: package})
    assert machine.json("doctor", status=None)["packages"] == []


def test_an_nvcc_that_is_too_old_for_the_gpu(machine):
    machine.add({SITE: splatter(requires=()), "/usr/local/cuda": fake.toolkit("12.1")})
    machine.env["PATH"] += ":/usr/local/cuda/bin"
    assert ask(machine, "splat") == ("ready", "", [], True)
    said, reason, loud, _ = ask(machine, "splat", gpu="5090")
    assert loud[0]["code"] == "package-wrong-compiler"
    assert (said, "nvcc 12.1 cannot compile for sm_120" in reason) == ("fails", True)
    machine.add({SITE: {"splat-1.0.dist-info": None}})
    said = machine.json("doctor", "--gpu", "5090", "--driver", "595", status=None)
    fixes = [each["fix"] for each in said["findings"] if "nvcc" in each["message"] and each["fix"]]
    assert not said["can_compile"]
    assert ["cuda-nvcc" in fix for fix in fixes] == [True]


def test_an_nvcc_of_another_major_than_torch(machine):
    machine.add({SITE: [*old_torch(), splatter()], "/usr/local/cuda": fake.toolkit("13.0")})
    assert ask(machine, "splat")[:2] == (
        "unknown",
        "it compiles kernels, and nvcc 13.0 is not for CUDA 12",
    )
    machine.add({"/usr/local/cuda": None}, {"/usr/local/cuda": fake.toolkit("12.1")})
    assert verdict(machine, "splat") == "ready"


def test_jax_needs_ptxas_and_libdevice(machine):
    source = {"jax/_src/lib/__init__.py": "import_module('nvidia.cuda_nvcc')\n"}
    machine.add({SITE: [jax(), source, jax_plugin("12.8"), *cuda("12.8")]})
    said, reason, [finding], _ = ask(machine, "jax")
    assert (said, "ptxas" in reason) == ("fails", True)
    assert finding["fix"].count("nvidia-cuda-nvcc-cu12") == 1
    machine.add({"/opt/xla": fake.toolkit("12.9", "nvcc", "nvvm")})
    machine.env["XLA_FLAGS"] = "--xla_dump_to=/tmp --xla_gpu_cuda_data_dir=/opt/xla"
    assert verdict(machine, "jax") == "ready"
    del machine.env["XLA_FLAGS"]
    machine.add({SITE: fake.wheels("12.9", "nvcc", "nvvm")})
    assert verdict(machine, "jax") == "ready"


def test_jax_would_take_a_ptxas_that_cuda_13_left_behind(machine):
    source = {"jax/_src/lib/__init__.py": "import_module('nvidia.cuda_nvcc')\n"}
    compilers = [fake.wheels(release, "nvcc", "nvvm") for release in ("12.9", "13.0")]
    machine.add({SITE: [jax(), source, jax_plugin("12.8"), *cuda("12.8"), *compilers]})
    said, _, [finding], _ = ask(machine, "jax", driver="575")
    assert (said, finding["code"]) == ("fails", "package-wrong-compiler")
    [action] = finding["actions"]
    machine.env[action["variable"]] = action["value"]
    assert action["value"] == f"{SITE}/nvidia/cuda_nvcc"
    assert verdict(machine, "jax", driver="575") == "ready"


def with_xla(version="2.22.1"):
    source = {"tensorflow/python/compiler/xla/jit.py": "def experimental_jit_scope(): ...\n"}
    return [tensorflow(version), source]


def test_tensorflow_needs_libdevice_and_ptxas_for_keras(machine):
    machine.add({SITE: with_xla()})
    said, _, [finding], _ = ask(machine, "tensorflow")
    assert (said, "and-cuda" in finding["fix"]) == ("cpu", True)
    assert "nvcc" not in finding["fix"]
    machine.add({SITE: cuda("12.8")})
    said, reason, [finding], passes = ask(machine, "tensorflow")
    assert (said, "libdevice" in reason, finding["severity"]) == ("unknown", True, "warning")
    assert (finding["fix"].count("nvidia-cuda-nvcc-cu12"), passes) == (1, False)
    machine.add({SITE: fake.wheels("12.9", "nvcc", "nvvm")})
    assert ask(machine, "tensorflow") == ("ready", "", [], True)
    machine.add({f"{SITE}/nvidia/cuda_nvcc/bin/ptxas": None})
    assert ask(machine, "tensorflow")[:2] == ("unknown", "it compiles kernels, and finds no ptxas")


@pytest.mark.parametrize(
    ("root", "blind", "seeing"),
    [
        ("/cuda", "2.20.0", "2.21.0"),
        ("/opt/cuda", "2.18.1", "2.19.1"),
        ("/usr/local/cuda-12.5", "2.18.1", "2.17.1"),
    ],
)
def test_each_release_of_tensorflow_has_its_own_search(machine, root, blind, seeing):
    machine.add(
        {SITE: [*with_xla(seeing), *cuda("12.8")], root: fake.toolkit("12.9", "nvcc", "nvvm")}
    )
    machine.env["CUDA_HOME"] = root
    assert verdict(machine, "tensorflow") == "ready"
    machine.add({f"{SITE}/tensorflow-{seeing}.dist-info": None}, {SITE: with_xla(blind)})
    said, reason, [finding], _ = ask(machine, "tensorflow")
    assert (said, "does not look in" in reason) == ("unknown", True)
    patient.paste(machine, finding["fix"])
    assert machine.env["XLA_FLAGS"] == f"--xla_gpu_cuda_data_dir={root}"
    assert verdict(machine, "tensorflow") == "ready"


def test_tensorflow_does_not_look_in_the_wheels_of_another_major(machine):
    machine.add({SITE: [*with_xla(), *cuda("12.8"), *fake.wheels("13.0", "nvcc", "nvvm")]})
    said, _, loud, _ = ask(machine, "tensorflow")
    assert (said, "nvidia-cuda-nvcc-cu12" in loud[0]["fix"]) == ("unknown", True)


@pytest.mark.parametrize("flags", ["", "--xla_dump_to=/tmp --xla_gpu_cuda_data_dir='/a b'"])
def test_tensorflow_takes_the_systems_ptxas_before_its_wheels(machine, flags):
    machine.add({SITE: [*with_xla(), *cuda("12.8"), *fake.wheels("12.9", "nvcc", "nvvm")]})
    machine.add({"/usr/local/cuda": fake.toolkit("13.0", "nvcc", "nvvm")})
    machine.add({"/usr/local/cuda/bin/ptxas": ptxas("13.0")})
    machine.env["XLA_FLAGS"] = flags
    assert verdict(machine, "tensorflow") == "ready"
    said, reason, loud, _ = ask(machine, "tensorflow", driver="575")
    assert (said, "ptxas 13.0 is too new" in reason) == ("unknown", True)
    patient.paste(machine, loud[0]["fix"])
    wanted = f"{flags} --xla_gpu_cuda_data_dir={SITE}/nvidia/cuda_nvcc"
    assert machine.env["XLA_FLAGS"].split() == wanted.split()
    assert verdict(machine, "tensorflow", driver="575") == "ready"


def test_numba_gets_a_line_only_if_it_was_asked_for(machine):
    machine.add({SITE: fake.distribution("numba", "0.68.1", {"numba/__init__.py": ""})})
    assert ask(machine, "numba")[:2] == ("cpu", "it compiles kernels, and finds no libnvvm.so")
    machine.add({"/usr/local/cuda": fake.toolkit("12.9")})
    assert verdict(machine, "numba") == "ready"
    machine.add({SITE: fake.distribution("librosa", "1", requires=["numba"])})
    assert machine.json("doctor", status=None)["packages"] == []
