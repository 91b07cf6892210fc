"""With stated hardware, exit status 0 means yes."""

import pytest

from frameworks import standins
from support import SITE, fake
from support.binaries import library, program

H100 = ["--gpu", "H100", "--driver", "595"]


def last_line(machine, *arguments, status=1):
    return machine.cupath(*arguments, status=status).stdout.splitlines()[-1]


def app(*gpus):
    return program(code=standins.kernels(*gpus) + "\nint main(void) { return 0; }")


def add_jax(machine):
    machine.add({SITE: [standins.jax(), fake.distribution("jaxlib", "0.10.2")]})


@pytest.mark.parametrize("command", [["doctor"], ["check", "jax"]])
def test_a_package_that_stays_on_the_cpu_fails_only_stated_hardware(machine, command):
    add_jax(machine)
    assert last_line(machine, *command, "--gpu", "H100") == "Not ready: jax does not use the GPU."
    assert machine.json(*command, "--node", "H100@595", status=1)["ok"] is False
    assert machine.json(*command, "--driver", "595")["ok"] is True
    machine.add({SITE: [standins.jax_plugin("12.8"), *standins.cuda("12.8")]})
    assert machine.json(*command, *H100)["shortfall"] is None


def test_onnx_runtime_needs_its_libraries(machine):
    machine.add({SITE: standins.onnxruntime("1.32.0", "13.2")})
    assert "onnxruntime-gpu does not use" in last_line(machine, "doctor", *H100)


def test_unknown_is_no_yes(machine):
    machine.add({SITE: standins.new_torch()})
    assert last_line(machine, "doctor", "--node", "T4@999") == "Not ready: torch is unknown."


def test_with_no_driver_the_reason_gives_the_oldest_that_will_do(machine):
    machine.add({SITE: standins.new_torch()})
    assert "driver 580" in machine.json("doctor", "--gpu", "H100")["packages"][0]["reason"]


def test_a_helper_has_no_say(machine):
    machine.add({SITE: [*standins.new_torch(), standins.onnxruntime("1.32.0")]})
    verdicts = [package["verdict"] for package in machine.json("doctor", *H100)["packages"]]
    assert verdicts == ["ready", "cpu"]


@pytest.mark.parametrize("command", [["doctor"], ["check", "/empty"], ["check", "/plain"]])
def test_nothing_to_judge_is_no_pass(machine, command):
    machine.add({"/empty": {}, "/plain/libz.so": library("libz.so")})
    result = machine.cupath(*command, *H100, status=1)
    assert "nothing to judge" in result.stdout.splitlines()[-1]
    assert "No problems found" not in result.stdout
    machine.cupath(*command)
    machine.cupath(*command, *H100, "--ignore", "no-cuda")


@pytest.mark.parametrize("layout", ["wheels", "toolkit"])
def test_cuda_itself_is_something_to_judge(machine, layout):
    where = SITE if layout == "wheels" else "/usr/local/cuda"
    machine.add({where: getattr(fake, layout)("13.0", "cudart")})
    machine.cupath("doctor", *H100)
    machine.cupath("doctor", "--gpu", "V100", "--driver", "580", status=1)
    machine.cupath("doctor", "--gpu", "H100", "--driver", "575", status=1)


def test_a_file_that_cannot_be_checked_is_no_pass(machine):
    machine.add({"/app/serve": app(90), "/app/libx.so": library("x")})
    machine.cupath("check", "/app", *H100)
    machine.file("/app/libx.so").chmod(0)
    assert "could not be checked" in last_line(machine, "check", "/app", *H100)
    machine.cupath("check", "/app")
    machine.cupath("check", "/app", *H100, "--ignore", "libx.so")


@pytest.mark.parametrize("name", ["jax", "JAX", "package-cpu-build", "cupy,jax"])
def test_ignore_takes_a_name_or_a_code(machine, name):
    add_jax(machine)
    [finding] = [f for f in machine.json("doctor", *H100, "--ignore", name)["findings"] if f["fix"]]
    assert finding["ignored"]
    machine.cupath("doctor", *H100, "--ignore", "torch", "--ignore", "no-driver", status=1)


def test_an_ignored_error_is_shown_and_does_not_count(machine):
    machine.add({SITE: standins.new_torch()})
    [error] = [
        finding["code"]
        for finding in machine.json("doctor", "--driver", "575", status=1)["findings"]
        if finding["severity"] == "error"
    ]
    for name in "torch", error:
        assert last_line(machine, "doctor", "--driver", "575", "--ignore", name, status=0) == (
            "1 error, 1 ignored."
        )


def test_a_package_that_suffers_from_an_ignored_one_still_counts(machine):
    extension = standins.extension("fast_ops", "1", "2.16.0", "13.2", ["torch"])
    machine.add({SITE: [*standins.new_torch(), extension]})
    old = ["doctor", "--node", "H100@575", "--ignore", "torch"]
    assert last_line(machine, *old) == "Not ready: fast-ops fails."
    machine.cupath(*old, "--ignore", "fast_ops")


def test_ignore_takes_a_file(machine):
    machine.add({f"/app/{n}": app(n) for n in (80, 90)})
    machine.cupath("check", "/app", *H100, status=1)
    for name in "80", "/app/80":
        machine.cupath("check", "/app", *H100, "--ignore", name)


def test_python_agrees_with_the_exit_status(machine):
    add_jax(machine)
    assert machine.python("""
        contexts = [{}, {"gpu": "H100"}, {"gpu": "H100", "ignore": "jax"}]
        contexts = [cupath.Context(**options) for options in contexts]
        result = [[one.doctor().ok, one.check("jax").ok] for one in contexts]
        assert str(contexts[1].doctor()).endswith("jax does not use the GPU.")
    """) == [[True, True], [False, False], [True, True]]
