"""--driver, --gpu, --node and --env, and the GPUs in a lock."""

import pytest

from support import ARCH, PROJECT, SITE, fake, gpu, kernel_module
from support.binaries import library, program


def with_node(machine, model, version="575.57.08"):
    machine.add({"/driver": None, "/proc/driver/nvidia": None, "/sys/bus": None})
    machine.add({"/driver": fake.driver(version)}, kernel_module(version), gpu(model))
    machine.env["LD_LIBRARY_PATH"] = "/driver"


@pytest.fixture
def both(machine):
    machine.add({SITE: [fake.wheels("12.9", "cudart"), fake.wheels("13.0", "cudart")]})
    return machine


@pytest.mark.parametrize(
    ("options", "major"),
    [
        ([], 13),
        (["--driver", "575"], 12),
        (["--driver", "R575"], 12),
        (["--driver", " 580.65.06 "], 13),
        (["--gpu", "V100"], 12),
        (["--gpu", "sm_70"], 12),
        (["--gpu", "7.0, 6.1"], 12),
        (["--gpu", "h100", "--driver", "595"], 13),
    ],
)
def test_the_stated_hardware_picks_the_major(both, options, major):
    assert both.find("lib", "cudart", *options).cuda == major


def test_what_is_stated_replaces_what_is_here(both):
    with_node(both, "volta")
    report = both.json("doctor", "--driver", "595.45.04", "--gpu", "H100", "--gpu", "sm_100")
    assert report["driver"]["version"] == "595.45.04"
    assert [(one["model"], one["architecture"]) for one in report["gpus"]] == [
        ("H100", 90),
        (None, 100),
    ]
    assert (report["cuda"], [f for f in report["findings"] if "driver" in f["code"]]) == (13, [])


def test_a_stub_on_the_library_path_gets_ahead_of_a_stated_driver(machine):
    machine.add({"/app": program(needs=["libcuda.so.1"])})
    machine.add({"/stubs/libcuda.so.1": library("libcuda.so.1", stub=True)})
    machine.cupath("check", "--driver", "575", "/app")
    check = ["check", "--driver", "575", "--env", "LD_LIBRARY_PATH=/stubs", "/app"]
    assert "stub" in machine.cupath(*check, status=1).stdout


@pytest.mark.parametrize(
    ("option", "value", "advice"),
    [
        ("--gpu", "H1000", "did you mean 'H100'?"),
        ("--gpu", "12.8", "such as 'sm_90'"),
        ("--gpu", "Radeon RX 7900", "such as 'sm_90'"),
        ("--gpu", ",", "names no GPU"),
        ("--driver", "575,57", "did you mean '575'?"),
        ("--driver", "12.9", "CUDA 12, whose drivers start at '525'"),
        ("--driver", "latest", "'575.57.08'"),
        ("--env", "CUDA_HOME", "NAME=VALUE"),
        ("--node", "/gone.lock", "does not exist"),
    ],
)
def test_a_wrong_value_gets_the_nearest_right_one(machine, option, value, advice):
    assert advice in machine.cupath("list", option, value, status=2).stderr


def test_a_nodes_lock_states_its_driver_and_gpus(both):
    with_node(both, "hopper")
    both.add({"/node.lock": both.cupath("freeze").stdout})
    with_node(both, "turing", "595.45.04")
    report = both.json("doctor", "--node", "/node.lock", status=None)
    assert (report["driver"]["version"], report["cuda"]) == ("575.57.08", 12)
    assert [one["model"] for one in report["gpus"]] == ["NVIDIA H100 80GB HBM3"]
    assert both.find("lib", "cudart", "--node", "/node.lock", "--driver", "595").cuda == 13


def test_a_lock_without_hardware_cannot_stand_for_a_node(both):
    both.add({"/builder.lock": both.cupath("freeze").stdout})
    assert "no driver" in both.cupath("list", "--node", "/builder.lock", status=2).stderr


def test_a_lock_of_format_1_states_its_driver_and_says_nothing_of_gpus(both):
    with_node(both, "hopper")
    both.add({"/old.lock": (PROJECT / "tests/lock/format-1.lock").read_bytes()})
    report = both.json("doctor", "--node", "/old.lock", status=None)
    assert (report["gpus"], bool(report["driver"]["version"])) == ([], True)
    assert "GPU" not in both.cupath("verify", "/old.lock", status=1).stdout


def test_another_model_is_a_difference(both):
    with_node(both, "hopper")
    both.add({"/node.lock": both.cupath("freeze").stdout}, gpu("hopper", 1))
    assert both.json("verify", "/node.lock")["findings"] == []
    assert both.json("verify", "/node.lock", "--gpu", "sm_90")["findings"] == []
    with_node(both, ("NVIDIA H200", 0x2335))
    [finding] = both.json("verify", "/node.lock", status=1)["findings"]
    assert finding["code"] == "lock-other-gpu"
    assert "NVIDIA H200 (sm_90), and the lock has NVIDIA H100 80GB HBM3" in finding["message"]


def test_without_a_root_a_variable_is_set_on_top_of_this_processs(machine):
    machine.add({"/cuda": fake.toolkit("12.9", "cudart"), "/other": fake.toolkit("13.0", "cudart")})
    machine.env |= {"CUDA_HOME": "/cuda", "TOKEN": "secret"}
    report = machine.json("doctor", "--env", "CUDA_HOME=/gone", "--env", "CUDA_HOME=/other")
    assert (report["cuda"], report["variables"]["CUDA_HOME"]) == (13, "/other")
    assert "PATH" in report["variables"]
    assert "TOKEN" not in report["variables"]


def test_doctor_says_enough_for_a_bug_report(machine):
    report = machine.json("doctor")
    assert machine.cupath("--version").stdout == f"cupath {report['version']}\n"
    assert machine.run("getconf", "GNU_LIBC_VERSION").stdout == f"glibc {report['glibc']}\n"
    assert report["processor"] == ARCH


def test_python_takes_the_same_options(both):
    assert both.python("""
        context = cupath.Context(driver=575, gpu=["H100", 7.5], env={"CUPATH_SOURCES": "wheel"})
        report = context.doctor()
        result = [report.cuda, report.driver_version, [gpu.architecture for gpu in report.gpus]]
        for call in (lambda: context.load("cudart"), lambda: cupath.Context(gpu="H1000")):
            try:
                call()
            except ValueError as error:
                result.append(str(error)[:12])
    """) == [12, "575", [90, 75], "cannot load ", "--gpu does n"]
