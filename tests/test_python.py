"""The Python module and its installation. What it chooses is tested elsewhere."""

import os
import subprocess
import sys

import pytest

from support import PROJECT, SITE, SITE_PACKAGES, VENV, binaries, fake, venv
from support.config import MODULE
from support.programs import UNOPTIMISED

NVRTC = f"{SITE}/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"


@pytest.fixture
def wheels(machine):
    machine.add({SITE: fake.wheels("12.9")})
    return machine


def test_a_hit(wheels):
    assert wheels.python("""
        import os
        hit = cupath.Context().find("lib", "NVRTC")
        result = [hit.kind, hit.name, hit.path, hit.version, hit.cuda, hit.source, hit.variable]
        assert os.fspath(hit) == hit.path in repr(hit)
        assert {hit} == {cupath.find(kind="lib", name="nvrtc")} != {cupath.find("lib", "cudart")}
        assert not hasattr(hit, "handle") and not hasattr(hit, "cdll")
    """) == ["lib", "nvrtc", NVRTC, "12.9.86", 12, "wheel", None]


def test_load_gives_a_handle_a_cdll_and_dependencies(wheels):
    assert wheels.python("""
        import ctypes
        hit = cupath.load("cublas")
        assert hit.cdll is hit.cdll
        assert hit.handle == hit.cdll._handle == ctypes.CDLL(hit.path)._handle
        version = ctypes.string_at(ctypes.addressof(ctypes.c_char.in_dll(hit.cdll, "built_as")))
        (dependency,) = hit.dependencies
        del hit
        result = [version.decode(), dependency.name]
    """) == ["12.9.1.4", "cublasLt"]


def test_list_and_explain_agree_with_the_command(wheels):
    wheels.add({"/cuda": fake.toolkit("12.9")})
    wheels.env["CUDA_HOME"] = "/cuda"
    paths, candidates = wheels.python("""
        record = cupath.explain("lib", "nvrtc")
        assert isinstance(record, cupath.Explanation) and record.chosen.path in str(record)
        assert (record.cuda, record.failure) == (12, None) and record.evidence
        assert {"wheel", "cuda-home"} <= {place.source for place in record.places}
        result = [h.path for h in cupath.list()], {c.path: c.verdict for c in record.candidates}
    """)
    assert paths == [component["path"] for component in wheels.json("list")["components"]]
    assert candidates == {path: c.verdict for path, c in wheels.explain("lib", "nvrtc").items()}


def test_explain_returns_a_miss_that_find_raises(machine):
    explained, raised = machine.python("""
        record = cupath.explain("lib", "nvrtc")
        assert record.chosen is None
        try:
            cupath.find("lib", "nvrtc")
        except cupath.NotFoundError as error:
            result = record.failure, str(error)
    """)
    assert explained == raised
    assert "nvidia-cuda-nvrtc" in raised


def test_each_failure_has_its_exception(machine):
    unloadable = binaries.library("libcudart.so.12", needs=["libcuda.so.1"])
    machine.add({f"{SITE}/nvidia/cuda_runtime/lib/libcudart.so.12": unloadable})
    machine.env["CUPATH_TOOL_NVCC"] = "/absent"
    expected = {
        "cupath.find('lib', 'nvrtc')": "NotFoundError",
        "cupath.load('nvrct')": "UnknownNameError",
        "cupath.explain('lib', 'nvrct')": "UnknownNameError",
        "cupath.find('tool', 'nvcc')": "OverrideError",
        "cupath.load('cudart')": "LoadError",
        "cupath.find('lob', 'nvrtc')": "ValueError",
        "cupath.find('lib', 'nv\\0rtc')": "ValueError",
        "cupath.find('lib', 3)": "TypeError",
        "cupath.Context(cuda='twelve')": "ValueError",
        "cupath.Context(sources=['ftp'])": "ValueError",
        "cupath.Context(sources=[])": "ValueError",
        "cupath.Context(python=3)": "TypeError",
        "cupath.Hit()": "TypeError",
        "cupath.Absent": "AttributeError",
    }
    outcomes = machine.python(f"""
        result = {{}}
        for call in {list(expected)}:
            try:
                eval(call)
            except Exception as error:
                result[call] = type(error).__name__
    """)
    assert outcomes == expected


def test_a_context_has_its_own_options(wheels):
    wheels.add({"/cuda": fake.toolkit("13.0"), "/other": venv(fake.wheels("12.1", "nvrtc"))})
    wheels.env["CUDA_HOME"] = "/cuda"
    assert wheels.python("""
        import pathlib
        options = [{}, {"cuda": 13}, {"sources": ["conda", "cuda-home"]}, {"sources": "wheel"},
                   {"python": pathlib.Path("/other/bin/python")}]
        result = [cupath.Context(**given).find("lib", "nvrtc").version for given in options]
    """) == ["12.9.86", "13.0.88", "13.0.88", "12.9.86", "12.1.105"]


def test_the_default_context_follows_the_environment_and_sys_path(machine):
    machine.add({f"/{name}": fake.toolkit("12.9", "nvrtc") for name in ("first", "second")})
    machine.add({"/site": fake.wheels("12.9", "cudart")})
    assert machine.python("""
        import os, sys
        def root(name):
            return cupath.find("header", name).path.split("/")[1]
        os.environ["CUDA_HOME"] = "/first"
        result = [root("nvrtc")]
        os.environ["CUDA_HOME"] = "/second"
        result.append(root("nvrtc"))
        sys.path += [None, b"bytes", "nul\\0", "\\ud800", "/site"]
        result += [root("cudart"), root("nvrtc")]
        os.environ["CUDA_HOME"] = "/first"
        result.append(root("nvrtc"))
    """) == ["first", "second", "site", "second", "first"]


def test_a_path_that_is_not_utf_8(machine):
    machine.add({"/\udcff": fake.wheels("12.9", "nvrtc")})
    machine.env["PYTHONPATH"] = "/\udcff"
    assert machine.python('result = cupath.load("nvrtc").cdll._name').startswith("/\udcff/nvidia/")


def test_other_threads_run_during_a_load(machine):
    waits = """#include <unistd.h>
    __attribute__((constructor)) static void wait_for_python(void) {
        char byte;
        if (write(100, "", 1) != 1 || read(101, &byte, 1) != 1) _exit(1);
    }"""
    library = binaries.library("libcudart.so.12", code=waits)
    machine.add({f"{SITE}/nvidia/cuda_runtime/lib/libcudart.so.12": library})
    assert (
        machine.python("""
        import os, threading
        entered, released = os.pipe(), os.pipe()
        os.dup2(entered[1], 100), os.dup2(released[0], 101)
        threading.Thread(target=lambda: os.write(released[1], os.read(entered[0], 1))).start()
        result = cupath.load("cudart").name
    """)
        == "cudart"
    )


def test_threads_share_the_default_context_while_it_is_replaced(wheels):
    assert wheels.python("""
        from concurrent.futures import ThreadPoolExecutor
        def ask(turn):
            if turn % 5 == 0:
                cupath.clear()
            return cupath.find("lib", "nvrtc").path
        result = list(set(ThreadPoolExecutor(8).map(ask, range(400))))
    """) == [NVRTC]


def test_import_and_an_answer_bring_in_no_other_module(wheels):
    code = """import sys
before = set(sys.modules)
import cupath
cupath.load("nvrtc").version, cupath.list()
print(*set(sys.modules) - before)"""
    assert wheels.run(f"{VENV}/bin/python", "-c", code, status=0).stdout == "cupath\n"


def test_the_type_stubs_match_the_module(tmp_path):
    # stubtest takes every shared library in the package for a module.
    (tmp_path / "allowed").write_text("cupath.libcupath-archive\n")
    command = [sys.executable, "-m", "mypy.stubtest", "--allowlist", "allowed", "cupath"]
    environment = os.environ | {"PYTHONPATH": str(MODULE)}
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)


def test_pip_installs_the_module_and_the_native_command(machine):
    machine.add({"/env": venv(fake.wheels("12.9", "nvrtc"))})
    del machine.env["VIRTUAL_ENV"]
    pip = [sys.executable, "-m", "pip", "--python", machine.file("/env/bin/python")]
    subprocess.run([*pip, "install", UNOPTIMISED, "."], cwd=PROJECT, check=True)

    nvrtc = NVRTC.replace(VENV, "/env", 1)
    code = 'result = cupath.find("lib", "nvrtc").path, cupath.__version__'
    path, version = machine.python(code, interpreter="/env/bin/python")
    assert path == nvrtc
    assert machine.file("/env/bin/cupath").read_bytes().startswith(b"\x7fELF")
    assert machine.run("/env/bin/cupath", "find", "lib", "nvrtc").stdout == f"{nvrtc}\n"
    site = machine.file(f"/env/{SITE_PACKAGES}")
    assert "-cp310-abi3-" in (site / f"cupath-{version}.dist-info/WHEEL").read_text().replace(
        " ", "-"
    )
    assert (site / "cupath/py.typed").exists()
    assert not (site / "cuda/pathfinder").exists()


def test_python_dash_m_runs_the_command_for_that_python(machine):
    machine.add({SITE: fake.wheels("12.9", "nvrtc"), "/other": venv(fake.wheels("13.0", "nvrtc"))})
    machine.env["VIRTUAL_ENV"] = "/other"
    start = [f"{VENV}/bin/python", "-m", "cupath"]
    assert machine.run(*start, "find", "nvrtc", status=0).stdout.startswith(SITE)
    assert "cannot find" in machine.run(*start, "find", "cudnn", status=1).stderr
    machine.run(*start, "run", "--", "sh", "-c", "exit 7", status=7)


@pytest.mark.parametrize(
    "first", ["from cupath import *", "from cupath import Error, NotFoundError", "pass"]
)
def test_an_exception_is_one_class_however_it_is_first_reached(machine, first):
    code = f"""
import cupath
{first}
try:
    cupath.Context().find("lib", "nvrtc")
except LookupError as error:
    raised = type(error)
{"from cupath import *" if first == "pass" else ""}
assert raised is NotFoundError is cupath.NotFoundError and issubclass(raised, Error)
"""
    assert machine.run(f"{VENV}/bin/python", "-c", code).stderr == ""


def test_the_exceptions_are_listed_before_their_first_use(machine):
    code = "import cupath; assert {'NotFoundError', 'find'} <= set(dir(cupath))"
    assert machine.run(f"{VENV}/bin/python", "-c", code).stderr == ""
