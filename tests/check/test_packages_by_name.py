"""What an operand of check may stand for, and the one line that each gets."""

import json

import pytest

from frameworks import standins
from support import SITE, VENV, Executable, binaries, fake, kernels

H100 = ["--gpu", "H100", "--driver", "595"]
BROKEN = binaries.program(needs=["libcudart.so.12"])


def module(targets, name="_ext.so", **options):
    return binaries.library(name, code=kernels.code(targets), **options)


def severities(machine, *operands, status=0):
    answer = machine.json("check", *operands, *H100, status=status)
    return [finding["severity"] for finding in answer["findings"]]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Flash_Attn", "flash-attn 2.8"),
        ("flash-attn", "flash-attn 2.8"),
        ("flash", "flash"),
        ("flash.ops", "flash.ops"),
        ("flash_cuda", "flash_cuda"),
    ],
)
def test_by_distribution_or_import_name(machine, name, shown):
    files = {"flash/ops/_ext.so": module("sm_90"), "flash_cuda.abi3.so": module("sm_90", "b.so")}
    machine.add({SITE: fake.distribution("flash-attn", "2.8", files)})
    machine.add({f"{VENV}/bin/{name}": Executable(b"#!/bin/sh\n")})
    machine.env["PATH"] += f":{VENV}/bin"
    line, _ = machine.cupath("check", name, *H100).stdout.splitlines()
    assert line == f"{shown}  ready  runs natively on sm_90 [sm_90]"


def test_a_name_that_is_nothing(machine):
    [finding] = machine.json("check", "torhc", status=1)["findings"]
    assert "no command or Python package has that name" in finding["message"]


def test_a_package_that_lost_a_file(machine):
    machine.add({SITE: fake.distribution("ops", "1", {"ops/_ext.so": module("sm_90")})})
    machine.add({f"{SITE}/ops/_ext.so": None})
    assert machine.json("check", "ops", status=1)["summaries"][0]["verdict"] == "fails"


def test_each_package_of_a_directory_gets_one_line(machine):
    machine.add({f"{SITE}/good/{name}": module("sm_90", name) for name in ["a.so", "b.so"]})
    machine.add(
        {f"{SITE}/bad/a.so": module("sm_80"), f"{SITE}/plain/a.so": binaries.library("a.so")}
    )
    summaries = machine.json("check", SITE, *H100, status=1)["summaries"]
    assert [(each["name"], each["verdict"]) for each in summaries] == [
        ("bad", "fails"),
        ("good", "ready"),
    ]


@pytest.mark.parametrize(
    ("other", "targets", "severity"),
    [
        ("_C_sm100.so", "sm_100", "note"),
        ("_fast.so", "sm_100a", "note"),
        ("_more.so", "sm_80", "warning"),
    ],
)
def test_a_module_for_other_gpus_beside_one_that_runs(machine, other, targets, severity):
    main = module("sm_90 " * 100)
    machine.add({f"{SITE}/ops": {"_C_sm90.so": main, other: module(targets, other)}})
    assert severities(machine, "ops", status=int(severity != "note")) == [severity]
    assert severities(machine, f"{SITE}/ops/{other}", status=1) == ["error"]


@pytest.mark.parametrize("kind", ["rpath", "runpath"])
@pytest.mark.parametrize("package", ["speech", "other_name"])
def test_a_wheels_own_libraries_count_on_its_extension(machine, kind, package):
    names = ["libone-0a1b2c3d.so", "libcudart-1a2b3c4d.so.12.4.127"]
    files = {
        f"speech.libs/{names[0]}": binaries.library(names[0], needs=names[1:]),
        f"speech.libs/{names[1]}": binaries.library(names[1]),
        f"{package}/_ext.so": binaries.library(
            "_ext.so", needs=names, **{kind: "$ORIGIN/../speech.libs"}
        ),
    }
    machine.add({SITE: fake.distribution("speech", "1", files)})
    assert severities(machine, f"{SITE}/speech.libs") == []
    assert severities(machine, f"{SITE}/speech.libs/{names[0]}") == []
    machine.add({f"{SITE}/speech.libs/{names[1]}": None})
    assert severities(machine, f"{SITE}/speech.libs", status=1) == ["error"]


@pytest.mark.parametrize("path", ["llama.cpp/build/bin/server", "whisper.py/main", "main.o"])
def test_a_suffix_hides_no_program(machine, path):
    machine.add({f"/opt/{path}": BROKEN})
    assert severities(machine, "/opt", status=1) == ["error"]


def test_a_bad_override_loses_no_finding(machine):
    machine.add({"/opt/app": BROKEN, SITE: fake.wheels("12.9", "cudart")})
    machine.env["CUPATH_TOOL_NSYS"] = "/gone/nsys"
    [finding] = machine.json("check", "/opt/app", status=1)["findings"]
    assert finding["code"] == "check-missing-library"


def test_a_run_path_into_the_cache(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    view = machine.cupath("run", "--", "printenv", "CUDA_HOME").stdout.strip()
    machine.add({"/opt/app": binaries.program(needs=["libcudart.so.12"], runpath=f"{view}/lib64")})
    [finding] = machine.json("check", "/opt/app")["findings"]
    assert (finding["code"], finding["severity"]) == ("check-run-path-in-cache", "note")
    assert "cupath bundle" in finding["message"]


def test_python_has_the_same_data(machine):
    machine.add({f"{SITE}/ops/_ext.so": module("sm_80 compute_80")})
    result = machine.python("""
        import json
        forecast = cupath.Context(gpu="H100", driver="595").check("ops")
        result = json.dumps([forecast.summaries, forecast.files], default=vars)
    """)
    answer = machine.json("check", "ops", *H100)
    assert json.loads(result) == [answer["summaries"], answer["files"]]
    assert answer["summaries"][0]["gpus"] == [{"gpu": "sm_90", "fit": "jit"}]


@pytest.mark.parametrize(
    ("model", "verdict", "status"), [("H100", "ready", 0), ("5090", "fails", 1)]
)
def test_a_framework_has_doctors_verdict_and_fix(machine, model, verdict, status):
    wheels = [standins.nvidia(product, "12.4") for product in standins.CUDA["12.4"]]
    machine.add({SITE: [standins.torch("2.5.1", "12.4", (50, 90)), *wheels]})
    options = ["--gpu", model, "--driver", "575"]
    answer = machine.json("check", "torch", *options, status=None)
    doctor = machine.json("doctor", *options, status=None)
    assert answer["summaries"][0]["verdict"] == doctor["packages"][0]["verdict"] == verdict
    fixes = [finding["fix"] for finding in answer["findings"] if finding["fix"]]
    assert len(fixes) == status
    assert set(fixes) <= {finding["fix"] for finding in doctor["findings"]}
