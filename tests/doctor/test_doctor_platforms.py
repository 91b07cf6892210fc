"""The driver where containers, hosted notebooks, WSL and Jetsons put it."""

import json
import subprocess

import pytest

from support import MULTIARCH, SITE, SYSTEM_LIB, Link, binaries, fake, gpu, kernel_module, real
from support.host import device_nodes, gpu_on_the_bus
from support.patient import finding, findings, mend, paste, problems

OLD, NEW = "575.57.08", "595.45.04"
COMPAT = "/usr/local/cuda/compat"
JIT = "libnvidia-ptxjitcompiler.so"


@pytest.fixture
def container(machine):
    """An H100 was handed to it, and so far no library."""
    machine.add(kernel_module(NEW), gpu("hopper"), device_nodes())
    return machine


def only(files, *stems):
    return {name: content for name, content in files.items() if name.startswith(stems)}


def jetson(model, module_version):
    report = f"NVRM version: NVIDIA UNIX Open Kernel Module for aarch64  {module_version}  Release"
    report += " Build\nGCC version:  gcc version 13.2.0 (crosstool-NG 1.26.0)\n"
    return {
        "/proc/driver/nvidia/version": report,
        "/sys/module/nvidia/version": f"{module_version}\n",
        "/sys/firmware/devicetree/base/model": f"NVIDIA Jetson {model} Developer Kit\0",
        SYSTEM_LIB: fake.versioned("libcuda.so.1", "1.1", binaries.library("libcuda.so.1")),
    }


@pytest.mark.parametrize(
    ("model", "module_version", "release", "architecture"),
    [
        ("AGX Thor", "TempVersion", "13.0", "sm_110"),
        ("Orin Nano", "540.4.0", "12.9", "sm_87"),
        ("Xavier NX", "35.3.1", "11.8", "sm_72"),
    ],
)
def test_a_jetson_is_healthy(machine, model, module_version, release, architecture):
    machine.add(jetson(model, module_version), {"/usr/local/cuda": fake.toolkit(release, "cudart")})
    assert findings(machine) == []
    assert machine.json("doctor")["driver"]["kernel_module"] is None
    assert architecture in machine.cupath().stdout


def test_a_jetson_in_a_container_is_known_by_its_chip(machine):
    machine.add(jetson("AGX Orin", "540.4.0"), {"/sys/firmware": None})
    machine.add({"/sys/devices/soc0": {"family": "Tegra\n", "soc_id": "35\n"}})
    assert "sm_87" in machine.cupath().stdout


@pytest.mark.parametrize(("model", "stack"), [("AGX Thor", "openrm"), ("AGX Orin", "nvgpu")])
def test_jetpack_7_has_a_driver_for_each_kind_of_gpu(machine, model, stack):
    files = jetson(model, "TempVersion")
    driver = files.pop(SYSTEM_LIB)
    machine.add(files, {"/opt/nvidia/l4t-gpu-libs": {"nvgpu": driver, "openrm": driver}})
    machine.finds_in(f"/opt/nvidia/l4t-gpu-libs/{stack}", ("lib", "cuda"))


@pytest.mark.parametrize("model", ["hopper", "volta"])
def test_an_image_build_on_a_gpu_host_is_a_builder(machine, model):
    machine.add(kernel_module(OLD), gpu(model), {SITE: fake.wheels("13.0")})
    machine.add({"/usr/local/cuda": fake.toolkit("13.0"), COMPAT: fake.driver(NEW, nvml=False)})
    assert problems(machine) == []


@pytest.mark.parametrize("option", ["--driver=575", "--gpu=V100"])
def test_a_builder_is_judged_for_the_hardware_that_is_stated(machine, option):
    machine.add({SITE: fake.wheels("13.0")})
    finding(machine, "cannot-run", "error", options=[option])


@pytest.mark.parametrize("value", ["utility", "graphics,utility,video", None])
def test_a_container_without_the_compute_capability(container, value):
    container.add({SYSTEM_LIB: only(fake.driver(NEW), "libnvidia-ml")})
    container.env |= {"NVIDIA_VISIBLE_DEVICES": "all"}
    container.env |= {"NVIDIA_DRIVER_CAPABILITIES": value} if value else {}
    found = finding(container, "no-driver", "error", "NVIDIA_DRIVER_CAPABILITIES=", "compute")
    assert "--gpus" not in found.message


def test_device_nodes_without_any_library(container):
    container.env["NVIDIA_DRIVER_CAPABILITIES"] = "compute,utility"
    found = finding(container, "no-driver", "error", "libcuda.so.1", NEW)
    assert "CAPABILITIES" not in found.message


@pytest.mark.parametrize(
    "directory",
    [
        "/.singularity.d/libs",
        "/usr/lib64-nvidia",
        "/usr/local/nvidia/lib",
        "/usr/local/nvidia/lib64",
        "/home/kubernetes/bin/nvidia/lib64",
        "/var/lib/nvidia/lib64",
        "/usr/lib/nvidia/tesla",
        "/usr/lib/wsl/drivers/nv_dispi.inf_amd64_0123abcd",
        f"/run/nvidia/driver/usr/lib/{MULTIARCH}",
    ],
)
def test_a_driver_that_a_platform_put_off_the_loaders_path(container, directory):
    container.add({directory: fake.driver(NEW)})
    container.finds_in(directory, ("lib", "cuda"), ("lib", "nvml"))
    mend(container, finding(container, "driver-off-path", "warning", directory))


def test_a_directory_with_another_systems_libc_is_never_put_on_the_path(container):
    directory = f"/run/nvidia/driver/usr/lib/{MULTIARCH}"
    container.add({directory: [fake.driver(NEW), {"libc.so.6": binaries.library("libc.so.6")}]})
    container.add({SITE: fake.wheels("13.0", "cudart")})
    mend(container, finding(container, "driver-off-path", "warning", directory))
    assert directory not in container.env["LD_LIBRARY_PATH"]


def test_a_driver_that_was_mounted_anywhere(container):
    container.add({"/host libs": fake.driver(NEW)})
    file = f"/host libs/libcuda.so.{NEW}"
    command = container.command_line("cupath", "find", "lib", "cuda")
    command[command.index("--clearenv") : 0] = ["--ro-bind", container.file(file), file]
    assert subprocess.check_output(command, text=True) == "/host libs/libcuda.so.1\n"


@pytest.mark.parametrize("prefix", ["", "/opt/nvidia-driver"])
def test_a_driver_beside_nvml_or_nvidia_smi(container, prefix):
    container.add({"/opt/nvidia-driver": {"lib64": fake.driver(NEW)}})
    container.add({"/opt/nvidia-driver/bin/nvidia-smi": binaries.program()})
    if prefix:
        container.env["PATH"] += f":{prefix}/bin"
    else:
        container.add({"/usr/local/bin/nvidia-smi": Link("/opt/nvidia-driver/bin/nvidia-smi")})
    container.finds_in("/opt/nvidia-driver/lib64", ("lib", "cuda"))


@pytest.mark.parametrize("directory", [SYSTEM_LIB, "/usr/local/nvidia/lib64", "/mine"])
@pytest.mark.parametrize("link", [None, Link(f"libcuda.so.{OLD}")])
def test_a_driver_without_its_link(container, directory, link):
    container.add({directory: fake.driver(NEW) | {"libcuda.so.1": link, "libcuda.so": None}})
    container.env["LD_LIBRARY_PATH"] = "/mine:/usr/local/nvidia/lib64"
    assert container.path("lib", "cuda").endswith(f"/libcuda.so.{NEW}")
    [found] = problems(container)
    assert (found.severity, "libcuda.so.1" in found.message) == ("error", True)
    mend(container, found)


def compat_driver(version, branches):
    note = f'{{"format":1,"CUDA version":"13.2","driver":{branches},"device":[1,2]}}'
    code = f"""
        __attribute__((section(".note.cuda.fwd_compatibility"), aligned(4), used))
        static const struct {{ int name_size, size, type; char name[20], text[128]; }} note =
            {{19, {len(note) + 1}, 0, "NVIDIA Corporation", {json.dumps(note)}}};"""
    return fake.versioned("libcuda.so.1", version, binaries.library("libcuda.so.1", code=code))


def with_compat(machine, files, host, model="hopper"):
    machine.add({COMPAT: files, SYSTEM_LIB: fake.driver(host)}, kernel_module(host), gpu(model))
    machine.env["LD_LIBRARY_PATH"] = COMPAT


@pytest.mark.real
@pytest.mark.parametrize(
    ("compat", "host", "is_served"),
    [
        ("595", "550.54.15", False),
        ("595", "575.57.08", False),
        ("595", "535.183.06", True),
        ("595", "580.95.05", True),
        ("575", "550.54.15", True),
        ("575", "545.23.08", False),
    ],
)
def test_a_compat_driver_serves_only_the_branches_that_it_lists(machine, compat, host, is_served):
    with_compat(machine, real.driver(compat), host)
    assert machine.path("lib", "cuda").startswith(COMPAT) == is_served
    if not is_served:
        mend(machine, finding(machine, "wrong-driver", "warning", host, "535, "))
    assert problems(machine) == []


def test_a_compat_driver_that_cannot_work_does_not_bring_a_newer_major(machine):
    with_compat(machine, compat_driver(NEW, [535, 580]), "550.54.15")
    machine.add({SITE: [fake.wheels("12.9", "cudart"), fake.wheels("13.0", "cudart")]})
    assert machine.find("lib", "cudart").cuda == 12


@pytest.mark.parametrize(
    ("directory", "is_compat"),
    [
        (f"{COMPAT}/lib.real", True),
        ("/opt/conda/cuda-compat", True),
        ("/opt/compatibility/lib", False),
        ("/home/compat/driver/lib", False),
    ],
)
def test_only_its_own_directory_makes_a_driver_a_compat_one(machine, directory, is_compat):
    machine.add({directory: fake.driver(NEW)})
    machine.env["LD_LIBRARY_PATH"] = directory
    stated = ["--driver", OLD, "--gpu", "RTX 4090"]
    assert ("wrong-driver" in machine.run("cupath", "doctor", *stated).stdout) == is_compat


def test_a_fix_keeps_a_directory_whose_name_only_starts_like_compat(machine):
    machine.add({"/compatible": {"libcudart.so.12": b""}, SITE: fake.wheels("12.9", "cudart")})
    machine.env["LD_LIBRARY_PATH"] = "/compatible"
    mend(machine, finding(machine, "broken-file", "warning", "/compatible/libcudart.so.12"))
    assert "/compatible" in machine.env["LD_LIBRARY_PATH"]


def test_a_compat_driver_whose_branch_dropped_the_gpu(machine):
    with_compat(machine, compat_driver(NEW, [535, 580]), "580.95.05", "volta")
    mend(machine, finding(machine, "wrong-driver", "warning", "V100", "580"))


@pytest.mark.parametrize("branches", ['"all"', "[]", "[535, null]"])
def test_a_note_that_cannot_be_read_proves_nothing(machine, branches):
    with_compat(machine, compat_driver(NEW, branches), "550.54.15")
    assert problems(machine) == []


@pytest.mark.real
@pytest.mark.parametrize("instead", [None, OLD])
def test_a_driver_without_its_ptx_compiler(container, instead):
    container.add({SYSTEM_LIB: real.driver("595")})
    assert problems(container) == []
    container.add({SYSTEM_LIB: {f"{JIT}.1": None, f"{JIT}.{NEW}": None}})
    if instead:
        container.add({SYSTEM_LIB: fake.versioned(f"{JIT}.1", OLD, binaries.library(f"{JIT}.1"))})
    finding(container, "no-ptx-compiler", "warning", f"{JIT}.1", "PTX")


@pytest.mark.real
def test_a_ptx_compiler_without_its_link(container):
    container.add({SYSTEM_LIB: [real.driver("595"), {f"{JIT}.1": None}]})
    mend(container, finding(container, "no-ptx-compiler", "warning"))


@pytest.mark.parametrize(
    ("model", "driver", "branch"),
    [
        ("pascal", NEW, "580"),
        (("Tesla K80", 0x102D), OLD, "470"),
        ("blackwell", "550.54.15", "570"),
    ],
)
def test_a_driver_branch_that_does_not_run_the_gpu(machine, model, driver, branch):
    machine.add(gpu_on_the_bus(model), {SYSTEM_LIB: fake.driver(driver)})
    [found] = problems(machine)
    assert (found.code, found.severity) == ("unsupported-gpu", "error")
    assert branch in found.message
    assert "modprobe" not in (found.fix or "")


def test_a_stated_driver_that_dropped_the_stated_gpu(machine):
    finding(machine, "unsupported-gpu", "error", "580", options=["--driver=595", "--gpu=GTX1080"])


def test_a_dropped_gpu_beside_one_that_runs(machine):
    machine.add(gpu_on_the_bus("pascal"), gpu_on_the_bus("hopper", 1))
    machine.add({SYSTEM_LIB: fake.driver(NEW)})
    assert [found.code for found in problems(machine)] == ["no-kernel-module"]


def test_a_driver_that_came_after_ldconfig_ran(container):
    container.ldconfig()
    container.add({"/etc/ld.so.conf.d/nvidia.conf": "# The driver\n/opt/driver/  # mounted\n"})
    container.add({"/opt/driver": fake.driver(NEW)})
    mend(container, finding(container, "driver-off-path", "warning", "/opt/driver"))


def test_of_several_unlinked_drivers_the_kernel_modules_own_is_chosen(machine):
    links = dict.fromkeys(["libcuda.so", "libcuda.so.1"])
    machine.add({SYSTEM_LIB: [fake.driver(NEW), fake.driver(OLD), links]}, kernel_module(OLD))
    assert machine.path("lib", "cuda").endswith(OLD)


@pytest.mark.parametrize("directory", ["/usr/local/nvidia/lib64", SYSTEM_LIB])
def test_a_program_gets_an_unlinked_driver_under_run(container, directory):
    container.add({directory: fake.driver(NEW) | {"libcuda.so.1": None, "libcuda.so": None}})
    container.add({"/app": binaries.program(needs=["libcuda.so.1"])})
    container.run("/app", status=127)
    container.cupath("run", "--", "/app")
    container.cupath("load", "cuda")


@pytest.mark.parametrize(
    "leftover",
    [
        {SYSTEM_LIB: {"libcuda.so.1": Link(f"libcuda.so.{OLD}"), f"libcuda.so.{OLD}": ""}},
        {"/mine": {"libcuda.so.1": binaries.library("libcuda.so.1", stub=True)}},
        {COMPAT: fake.driver("550.54.15", nvml=False)},
        {COMPAT: fake.driver(NEW, nvml=False)},
    ],
)
def test_what_an_image_holds_of_a_driver_is_no_error_in_its_build(machine, leftover):
    machine.add(kernel_module(OLD), gpu("geforce"), leftover, {SITE: fake.wheels("13.0", "cudart")})
    machine.env["LD_LIBRARY_PATH"] = f"/mine:{COMPAT}"
    assert "error" not in [found.severity for found in findings(machine)]


@pytest.mark.parametrize(
    ("options", "codes"),
    [
        (["--driver=570", "--gpu=H100"], []),
        (["--driver=550", "--gpu=H100"], ["cannot-run", "wrong-driver"]),
        (["--driver=570", "--gpu=rtx4090"], ["cannot-run", "wrong-driver"]),
        (["--driver=610", "--gpu=H100"], ["wrong-driver"]),
    ],
)
def test_an_images_compat_driver_on_a_stated_one(machine, options, codes):
    machine.add({COMPAT: compat_driver(NEW, [570, 580]), SITE: fake.wheels("13.0", "cudart")})
    machine.env["LD_LIBRARY_PATH"] = COMPAT
    assert [found.code for found in problems(machine, *options)] == codes


def test_a_compat_driver_that_the_loader_does_not_find_is_offered(machine):
    machine.add({COMPAT: compat_driver(NEW, [570, 580]), SITE: fake.wheels("13.0", "cudart")})
    finding(machine, "cannot-run", "error", options=["--driver=570"])
    paste(machine, finding(machine, "compat-driver", "note", options=["--driver=570"]).fix)
    assert problems(machine, "--driver=570") == []


def test_on_ubuntu_the_last_branch_is_one_package(machine):
    machine.add(gpu_on_the_bus("pascal"), {SYSTEM_LIB: fake.driver(NEW)})
    machine.add({"/etc/os-release": 'NAME="Ubuntu"\nID=ubuntu\nID_LIKE=debian\n'})
    assert finding(machine, "unsupported-gpu", "error").fix.endswith("install nvidia-driver-580")


@pytest.mark.parametrize(("model", "kind"), [("pascal", "proprietary"), ("blackwell", "open")])
def test_a_gpu_that_only_one_kind_of_module_runs(machine, model, kind):
    machine.add(gpu_on_the_bus(model), {SYSTEM_LIB: fake.driver("580.95.05")})
    finding(machine, "no-kernel-module", "error", kind)


def test_a_sandbox_that_hides_the_modules_version(machine):
    machine.add({"/proc/driver/nvidia/params": "", SYSTEM_LIB: fake.driver(NEW)}, device_nodes())
    machine.add(gpu_on_the_bus("hopper"))
    assert problems(machine) == []


@pytest.mark.parametrize(
    ("sign", "word"), [({"/dev/dxg": ""}, "in Windows"), (gpu_on_the_bus("pascal"), "580")]
)
def test_with_a_gpu_in_sight_the_driver_is_only_not_found(machine, sign, word):
    machine.add(sign)
    finding(machine, "no-driver", "note", "found no", word)


def test_a_control_node_that_a_library_left_is_no_gpu(machine):
    machine.add({"/dev/nvidiactl": ""})
    finding(machine, "no-driver", "note")
    machine.add({"/dev/nvidia3": ""})
    finding(machine, "no-driver", "error")


@pytest.mark.parametrize("stated", ["sm_90", "sm_70"])
def test_a_stated_gpu_needs_neither_this_machines_module_nor_its_branch(machine, stated):
    machine.add({SYSTEM_LIB: fake.driver(NEW)})
    assert problems(machine, f"--gpu={stated}") == []


def test_a_module_that_runs_the_gpu_outweighs_the_table(machine):
    machine.add({SYSTEM_LIB: fake.driver(NEW)}, kernel_module(NEW), gpu("pascal"))
    assert problems(machine) == []


def test_no_package_is_ready_behind_a_compat_driver_that_cannot_work(machine):
    with_compat(machine, compat_driver(NEW, [580]), "580.95.05", "geforce")
    module = {"mine/_gpu.so": binaries.library(None, needs=["libcuda.so.1"])}
    machine.add({SITE: fake.distribution("mine", "1.0", module)})
    assert [p["verdict"] for p in machine.json("doctor", status=1)["packages"]] == ["fails"]
    mend(machine, finding(machine, "wrong-driver", "error"))
