"""--probe imports each package and uses the GPU. What happens outranks what the files suggest."""

import json
import os
import pty
import subprocess

import pytest

from support import COMMAND, SITE, VENV, fake, host
from support.binaries import library
from support.kernels import code as kernel_code
from support.patient import findings

LOAD = "import ctypes, os\nctypes.CDLL(os.path.dirname(__file__) + '/_C.abi3.so')\n"
WORKING_TORCH = "from unittest.mock import MagicMock\nones, nn = MagicMock(), MagicMock()\n"


def add_gpu(machine):
    machine.add(host.kernel_module("595.45.04"), host.gpu("hopper"), host.device_nodes())
    answering = library("libcuda.so.1", code="int cuInit(int flags) { return 0; }")
    machine.add({"/driver": [fake.driver("595.45.04"), {"libcuda.so.595.45.04": answering}]})
    machine.ldconfig("/driver")


@pytest.fixture
def h100(machine):
    add_gpu(machine)
    return machine


def package(code, needs=(), target="sm_90", name="fast", folder="fast"):
    binary = library(None, needs=list(needs), code=kernel_code(target))
    files = {f"{folder}/__init__.py": code, f"{folder}/_C.abi3.so": binary}
    return {SITE: fake.distribution(name, "1.0", files)}


def torch(code, target="sm_90"):
    files = {
        "torch/__init__.py": code,
        "torch/version.py": "cuda = '13.2'\n",
        "torch/lib/libtorch_cuda.so": library("libtorch_cuda.so", code=kernel_code(target)),
    }
    return {SITE: fake.distribution("torch", "2.16.0", files)}


def verdict(machine, *options):
    [judged] = machine.json("doctor", *options, status=None)["packages"]
    return judged["verdict"]


def probed(machine, *options):
    """The one package's verdict and reason, and the errors and warnings. Python must agree."""
    result = machine.cupath("doctor", "--probe", "--json", *options, status=None)
    report = json.loads(result.stdout)
    [judged] = report["packages"]
    found = [each for each in report["findings"] if each["severity"] != "note"]
    assert result.returncode == any(each["severity"] == "error" for each in found)
    timeout = options[0].partition("=")[2] if options else None
    ask = f"[p] = cupath.doctor(probe=True, timeout={timeout}).packages; result = p.verdict"
    assert machine.python(ask) == judged["verdict"]
    return judged["verdict"], judged["reason"], found


@pytest.mark.parametrize(
    ("code", "finding", "text"),
    [
        ("import absent", "probe-failed", "ModuleNotFoundError: No module named 'absent'"),
        ("raise SystemExit('no licence')", "probe-failed", "no licence"),
        ("import os; os.write(2, b'bad tile\\n'); os.abort()", "probe-crashed", "bad tile"),
        ("import ctypes; ctypes.string_at(0)", "probe-crashed", "SIGSEGV"),
        ("import os; os._exit(0)", "probe-crashed", "exit status 0"),
        ("print('x' * 2000000); input()", "probe-failed", "EOFError"),
    ],
)
def test_a_failed_import_outranks_good_files(h100, code, finding, text):
    h100.add(package(code))
    assert verdict(h100) == "ready"
    said, reason, [found] = probed(h100)
    assert (said, found["code"], found["severity"]) == ("fails", finding, "error")
    assert text in reason
    assert text in found["message"]


def test_a_healthy_package_stays_ready_and_a_noisy_one_too(h100):
    h100.add(package(LOAD + "import os; print('Error: nothing'); os.close(1)"))
    assert probed(h100) == ("ready", "", [])


def test_an_import_proves_nothing_about_the_gpu(h100):
    h100.add(package(LOAD, target="sm_75"))
    said, _, [found] = probed(h100)
    assert (said, found["code"]) == ("fails", "package-wrong-gpu")


def test_a_library_that_the_package_finds_by_itself_is_not_missing(h100):
    preload = "import ctypes; ctypes.CDLL('/odd/' + 'libcudart' + '.so.12')\n"
    h100.add(package(preload + LOAD, ["libcudart.so.12"]))
    h100.add({"/odd/libcudart.so.12": library("libcudart.so.12")})
    assert verdict(h100) == "fails"
    assert probed(h100) == ("ready", "", [])


def test_an_import_that_loads_nothing_leaves_a_missing_library_open(h100):
    h100.add(package("", ["libcudart.so.12"]))
    said, reason, [found] = probed(h100)
    assert (said, found["severity"]) == ("unknown", "warning")
    assert "libcudart.so.12" in reason


def test_a_failure_that_the_files_foresaw_keeps_its_fix(h100):
    h100.add(package(LOAD, ["libcudart.so.12"]))
    [before] = [each for each in findings(h100) if each.severity == "error"]
    said, _, [found] = probed(h100)
    assert (said, found["code"], found["fix"]) == ("fails", before.code, before.fix)
    assert "cannot open shared object file" in found["message"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (LOAD, "unknown"),
        ("raise ImportError('libcuda.so.1: cannot open shared object file')", "unknown"),
        ("import absent", "fails"),
    ],
)
def test_no_gpu_on_a_builder_is_no_failure(machine, code, expected):
    machine.add(package(code))
    said, _, found = probed(machine)
    assert (said, len(found)) == (expected, expected == "fails")


def test_an_operation_that_fails_outranks_good_files(machine):
    machine.add(torch("def ones(*_, device): raise RuntimeError(f'{device}: ECC error')"))
    assert probed(machine)[::2] == ("unknown", [])
    add_gpu(machine)
    assert verdict(machine) == "ready"
    said, _, [found] = probed(machine)
    assert said == "fails"
    assert "cannot use the GPU" in found["message"]
    assert "RuntimeError: cuda: ECC error" in found["message"]
    machine.env["CUDA_VISIBLE_DEVICES"] = ""
    assert probed(machine)[0] == "unknown"


@pytest.mark.parametrize("flaw", [{"/sys/module/nvidia/version": "595.99.01\n"}, {}])
def test_an_operation_that_works_outranks_bad_files(h100, flaw):
    h100.add(torch(WORKING_TORCH, "sm_90" if flaw else "sm_75"), flaw)
    assert verdict(h100) == "fails"
    assert probed(h100) == ("ready", "it ran a small operation on the GPU", [])


def test_an_operation_that_does_not_suit_the_release_shows_nothing(h100):
    h100.add(torch("def __getattr__(name): raise AttributeError(name)"))
    assert probed(h100) == ("ready", "", [])


def test_a_framework_that_falls_back_is_on_the_cpu(h100):
    files = {"jax/__init__.py": "def default_backend(): return 'cpu'"}
    h100.add({SITE: fake.distribution("jax", "0.10.2", files)})
    said, reason, [found] = probed(h100)
    assert (said, found["severity"]) == ("cpu", "warning")
    assert "default backend is the CPU" in reason


@pytest.mark.parametrize("folder", ["quick", "space/quick"])
def test_the_module_need_not_be_named_as_its_package(h100, folder):
    h100.add(package("raise ValueError(__name__)", folder=folder))
    assert f"ValueError: {folder.replace('/', '.')}" in probed(h100)[1]


@pytest.mark.parametrize(
    ("ending", "expected"), [("time.sleep(99)", "probe-hung"), ("os.abort()", "probe-crashed")]
)
def test_all_that_a_child_started_is_ended(h100, ending, expected):
    """The descendant holds a lock for as long as it lives."""
    hold = "import fcntl, os, time\nheld = open('/tmp/lock', 'w')\nfcntl.flock(held, 2)\n"
    h100.add(package(f"{hold}if not os.fork():\n os.setsid()\n time.sleep(99)\n{ending}"))
    ask = "cupath.doctor(probe=True, timeout=3).findings[0].code"
    run = "subprocess.run('cupath --probe --json --timeout 3'.split(), capture_output=True)"
    for question in (ask, f"json.loads({run}.stdout)['findings'][0]['code']"):
        code = f"import fcntl, json, subprocess\nresult = {question}\n"
        assert h100.python(code + "fcntl.flock(open('/tmp/lock'), 2 | 4)") == expected
    assert not list(h100.file("/tmp").glob("cupath-*"))


def test_nothing_comes_from_the_working_directory(h100):
    planted = "open('/tmp/planted', 'w')"
    names = ["fast", "sitecustomize", "tempfile", "optional"]
    h100.add({f"/home/user/{name}.py": planted for name in names})
    h100.add(package("try: import optional\nexcept ImportError: open('log', 'w')"))
    h100.env["PYTHONPATH"] = ":."
    assert verdict(h100, "--probe") == "ready"
    ask = "import cupath; assert cupath.doctor(probe=True).ok"
    h100.run(f"{VENV}/bin/python", "-I", "-c", ask, status=0)
    assert not h100.file("/tmp/planted").exists()
    assert not h100.file("/home/user/log").exists()


def test_an_error_stays_text_and_holds_no_credential(h100):
    h100.env["HF_TOKEN"] = "hf_hunter1"
    words = "\x1b[2J\nno https://u:hunter2@example.org/x hf_hunter1 api_key=hunter3 Bearer hunter4"
    h100.add(package(f"raise OSError({words!r} + '\\udcff' + 'é' * 9000)"))
    for options in ([], ["--json"]):
        text = h100.cupath("doctor", "--probe", *options, status=1).stdout
        assert "example.org" in text
        assert "hunter" not in text
        assert "\x1b" not in text
        assert len(text.encode()) < 9000


def test_an_interpreter_that_cannot_start_is_reported(h100):
    h100.add(package(""), {f"{VENV}/bin/python": None})
    [judged] = h100.json("doctor", "--probe", status=1)["packages"]
    assert f"cannot start {VENV}/bin/python" in judged["reason"]


def test_a_terminal_sees_which_package_is_being_tried(h100):
    h100.add(package(""))
    ours, theirs = pty.openpty()
    command = h100.command_line(COMMAND, "doctor", "--probe")
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"\rProbing fast..." in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
