"""What check reports for a program or library, and that its word on `cupath run` holds."""

import json

import pytest

from support import (
    SITE,
    SYSTEM_LIB,
    Executable,
    Link,
    binaries,
    fake,
    gpu,
    kernel_module,
    real,
    venv,
)
from support.host import device_nodes
from support.places import BUILTINS_12, CU13, CUDART_12, CUSPARSE_12, NVJITLINK_12, NVRTC_12

APP = "/home/user/app"
CUDART = "libcudart.so.12"


# Goes on to the command in its arguments, so that a test can look at the environment that it got.
MAIN = """
#include <unistd.h>
int main(int argc, char **argv) { return argc > 1 ? execvp(argv[1], argv + 1) : 0; }
"""


def app(*needs, **options):
    needs = needs[0] if isinstance(needs[0], dict) else needs
    return {APP: binaries.program(MAIN, needs=needs, **options)}


def the_finding(machine, *arguments, status=1):
    [finding] = machine.json("check", *(arguments or [APP]), status=status)["findings"]
    return finding


def assert_run_mends(machine, finding):
    assert "cupath run would fix this" in finding["message"]
    after = machine.run("sh", "-c", f"{finding['fix']} cupath check {APP}", status=0)
    assert "No problems found." in after.stdout


def assert_run_does_not_mend(machine, finding):
    assert "cupath run would fix" not in finding["message"]
    assert machine.cupath("run", "--", APP, status=None).returncode != 0


def test_the_tree_shows_cuda_and_what_leads_to_it(machine):
    between = binaries.library("libmine.so", needs=["libcublas.so.12"], runpath="/cuda/lib64")
    machine.add(
        app("libplain.so", "libmine.so", runpath="$ORIGIN"),
        {"/cuda": fake.toolkit("12.9", "cublas"), "/home/user/libmine.so": between},
        {"/home/user/libplain.so": binaries.library("libplain.so")},
    )
    machine.env["LD_LIBRARY_PATH"] = "/cuda/lib64"
    line = f"{APP}  ready  for sm_50 to sm_121; needs driver 525 or newer [CUDA 12]"
    last = "Checked 1 file. No problems found."
    assert machine.cupath("check", "app").stdout.splitlines() == [line, last]
    assert machine.cupath("check", "--tree", "app").stdout.splitlines() == [
        line,
        "",
        APP,
        "`- libmine.so (RUNPATH)  /home/user/libmine.so",
        "   `- libcublas.so.12 (LD_LIBRARY_PATH)  /cuda/lib64/libcublas.so.12",
        "      `- libcublasLt.so.12 (LD_LIBRARY_PATH)  /cuda/lib64/libcublasLt.so.12",
        "",
        last,
    ]


def test_nothing_is_run(machine):
    code = """#include <fcntl.h>
    __attribute__((constructor)) void mark(void) { creat("/tmp/ran", 0600); }"""
    machine.add(app(CUDART, rpath="/opt"), {f"/opt/{CUDART}": binaries.library(CUDART, code=code)})
    machine.cupath("check", APP, f"/opt/{CUDART}")
    assert not machine.file("/tmp/ran").exists()
    machine.run(APP, status=0)
    assert machine.file("/tmp/ran").exists()


def test_a_library_that_only_a_wheel_has(machine):
    machine.add(app(CUDART), {SITE: fake.wheels("12.9", "cudart")})
    machine.run(APP, status=127)
    finding = the_finding(machine)
    assert (finding["code"], finding["severity"]) == ("check-missing-library", "error")
    assert CUDART_12 in finding["message"]
    assert finding["paths"] == [APP]
    assert_run_mends(machine, finding)
    machine.run("rm", "-r", "/home/user/.cache", status=0)
    machine.cupath("check", APP, status=1)
    assert not machine.file("/home/user/.cache").exists()


def test_the_major_comes_from_a_library_in_between(machine):
    machine.add(
        app("libmine.so", rpath="$ORIGIN"),
        {
            "/home/user/libmine.so": binaries.library(
                "libmine.so", needs=[CUDART, "libcusparse.so.12"]
            )
        },
        {SITE: [fake.wheels(r, "cudart", "cusparse", "nvjitlink") for r in ("12.9", "13.0")]},
    )
    findings = machine.json("check", APP, status=1)["findings"]
    assert CUSPARSE_12 in findings[1]["message"]
    assert_run_mends(machine, findings[1])


def test_inside_a_view_the_earlier_view_is_not_counted_on(machine):
    machine.add(app("libcudart.so.13", CUDART), {SITE: fake.wheels("12.9", "cudart")})
    machine.add({"/other": venv(fake.wheels("13.0", "cudart"))})
    inside = ["run", "--python", "/other", "--", "cupath"]
    machine.cupath(*inside, "run", APP, status=127)
    assert "would fix" not in machine.cupath(*inside, "check", APP, status=1).stdout


def test_the_fix_repeats_the_options(machine):
    machine.add(app(CUDART), {"/other env": venv(fake.wheels("12.9", "cudart"))})
    assert_run_mends(
        machine, the_finding(machine, APP, "--python", "/other env", "--sources", "wheel")
    )


def test_a_library_that_is_nowhere(machine):
    machine.add(app(CUDART), {SITE: fake.wheels("13.0", "cudart")})
    finding = the_finding(machine)
    assert finding["fix"].endswith(" nvidia-cuda-runtime-cu12")
    assert_run_does_not_mend(machine, finding)


def test_the_fix_installs_the_version_that_is_asked_for(machine):
    machine.add(app("libcudnn.so.8"), {SITE: fake.wheels("12.9", "cudart", "cudnn")})
    assert the_finding(machine)["fix"].endswith(" 'nvidia-cudnn-cu12==8.*'")


def test_a_missing_library_that_is_not_nvidias(machine):
    machine.add(app("libgone.so.3"), {SITE: fake.wheels("12.9", "cudart")})
    finding = the_finding(machine)
    assert "libgone.so.3" in finding["message"]
    assert finding["fix"] is None
    assert_run_does_not_mend(machine, finding)


def test_run_would_only_get_further(machine):
    machine.add(app(CUDART), {SITE: fake.wheels("12.9", "cudart")})
    machine.add(
        {CUDART_12: binaries.library(CUDART, needs=["libcuda.so.1"])}, kernel_module("575.57.08")
    )
    machine.add(device_nodes())
    finding, driver = machine.json("check", APP, status=1)["findings"]
    assert driver["code"] == "no-driver"
    assert "then fail on libcuda.so.1" in finding["message"]
    assert_run_does_not_mend(machine, finding)


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "check-broken-library"),
        (b"INPUT(libcudart.so.12.9.79)\n" * 9, "check-broken-library"),
        ({}, "check-broken-library"),
        ("cut", "check-broken-library"),
        ("stub", "check-stub-library"),
    ],
    ids=["empty", "text", "directory", "cut", "stub"],
)
@pytest.mark.parametrize("route", ["runpath", "rpath"])
def test_a_bad_file_ahead_of_a_good_one(machine, content, code, route):
    if isinstance(content, str):
        built = binaries.library(CUDART, stub=content == "stub")
        content = built[: len(built) // 3] if content == "cut" else built
    machine.add(app(CUDART, **{route: "/opt"}), {f"/opt/{CUDART}": content})
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    finding = the_finding(machine)
    assert (finding["code"], finding["paths"]) == (code, [f"/opt/{CUDART}", APP])
    if route == "runpath":
        assert_run_mends(machine, finding)
    else:
        assert "would not fix" in finding["message"]
        assert f"/opt/{CUDART}" in machine.cupath("run", "cupath", "check", APP, status=1).stdout


def test_an_old_linker_on_the_library_path(machine):
    machine.add(
        app("libcusparse.so.12", runpath=f"{SITE}/nvidia/cusparse/lib", flags=["-Wl,-z,now"]),
        {
            SITE: fake.wheels("12.9", "cusparse", "nvjitlink"),
            "/old": fake.toolkit("12.1", "nvjitlink"),
        },
    )
    machine.env |= {"LD_LIBRARY_PATH": "/old/lib64", "LD_BIND_NOW": "1"}
    assert "__nvJitLinkCreate_12_9" in machine.run(APP, status=127).stderr
    finding = the_finding(machine)
    assert finding["code"] == "check-missing-symbol"
    assert "__nvJitLinkCreate_12_9" in finding["message"]
    assert NVJITLINK_12 in finding["message"]
    assert_run_mends(machine, finding)


@pytest.mark.parametrize(
    ("soname", "symbol"),
    [
        ("libnccl.so.2", "ncclCommRegister"),
        ("libcuda.so.1", "cuTensorMapEncodeTiled"),
        ("libnvidia-ml.so.1", "nvmlDeviceGetNvLinkRemoteDeviceType"),
        (CUDART, "cudaGraphAddNode"),
    ],
)
def test_a_missing_symbol_without_a_version(machine, soname, symbol):
    machine.add(app({soname: [symbol]}, rpath="/opt"), {f"/opt/{soname}": binaries.library(soname)})
    machine.env["LD_BIND_NOW"] = "1"
    assert symbol in machine.run(APP, status=127).stderr
    assert symbol in the_finding(machine)["message"]
    machine.add({f"/opt/{soname}": binaries.library(soname, [symbol])})
    assert machine.json("check", APP)["findings"] == []


def test_a_symbol_that_another_library_defines_is_not_missing(machine):
    machine.add(
        app({"libnccl.so.2": [], "libshim.so": ["ncclCommRegister"]}, rpath="/opt"),
        {"/opt/libnccl.so.2": binaries.library("libnccl.so.2")},
    )
    assert the_finding(machine)["code"] == "check-missing-library"
    machine.add({"/opt/libshim.so": binaries.library("libshim.so", ["ncclCommRegister"])})
    assert machine.json("check", APP)["findings"] == []


def test_a_library_that_needs_a_newer_glibc(machine):
    machine.add(
        app(CUDART, rpath="/opt"), {f"/opt/{CUDART}": binaries.library(CUDART, glibc="2.99")}
    )
    assert "GLIBC_2.99" in machine.run(APP, status=1).stderr
    finding = the_finding(machine)
    assert finding["code"] == "check-missing-version"
    assert "GLIBC_2.99" in finding["message"]


def test_the_same_name_from_another_major(machine):
    machine.add(
        app(CUDART, "libcusparse.so.12", runpath=f"{CU13}/lib:{SITE}/nvidia/cuda_runtime/lib"),
        {SITE: [fake.wheels(r, "cudart", "cusparse", "nvjitlink") for r in ("12.9", "13.0")]},
    )
    machine.env["LD_LIBRARY_PATH"] = f"{CU13}/lib"
    finding = the_finding(machine, status=0)
    assert (finding["code"], finding["severity"]) == ("check-mixed-majors", "warning")
    assert_run_mends(machine, finding)


def test_a_part_that_is_opened_at_run_time(machine):
    directory = NVRTC_12.rpartition("/")[0]
    machine.add(app("libnvrtc.so.12", runpath=directory), {SITE: fake.wheels("12.9", "nvrtc")})
    finding = the_finding(machine)
    assert "libnvrtc-builtins.so.12.9 at run time" in finding["message"]
    assert_run_mends(machine, finding)
    machine.add({BUILTINS_12: None})
    machine.env["LD_LIBRARY_PATH"] = directory
    assert "libnvrtc-builtins" in the_finding(machine)["message"]


def test_no_driver_is_no_error_on_a_build_machine(machine):
    machine.add(app("libcuda.so.1"))
    finding = the_finding(machine, status=0)
    assert (finding["code"], finding["severity"]) == ("check-no-driver", "note")
    machine.add(kernel_module("575.57.08"), device_nodes())
    assert the_finding(machine)["code"] == "check-missing-library"


def test_a_driver_off_the_loaders_path(machine):
    machine.add(app("libcuda.so.1"), {"/usr/local/nvidia/lib64": fake.driver("575.57.08")})
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    assert_run_mends(machine, the_finding(machine))


@pytest.mark.parametrize("code", ["check-stub-library", "check-wrong-driver"])
def test_a_false_driver_ahead_of_the_real_one(machine, code):
    stub = {"libcuda.so.1": binaries.library("libcuda.so.1", stub=True)}
    machine.add(
        app("libcuda.so.1"),
        kernel_module("595.45.04"),
        {SYSTEM_LIB: fake.driver("595.45.04"), SITE: fake.wheels("12.9", "cudart")},
        {"/opt": stub if "stub" in code else fake.driver("575.57.08")},
    )
    machine.env["LD_LIBRARY_PATH"] = "/opt"
    finding = the_finding(machine)
    assert finding["code"] == code
    assert_run_mends(machine, finding)


def test_a_gpu_that_the_programs_cuda_dropped(machine):
    machine.add(
        app("libcudart.so.13", rpath=f"{CU13}/lib"),
        {SITE: fake.wheels("13.0", "cudart")},
        {SYSTEM_LIB: fake.driver("580.65.06")},
        kernel_module("580.65.06"),
        gpu("volta"),
    )
    finding = the_finding(machine)
    assert finding["code"] == "check-cannot-run"
    assert "sm_70" in finding["message"]


@pytest.mark.parametrize("soname", [CUDART, "libcusolver.so.11"])
def test_a_library_gets_the_variables_for_its_major(machine, soname):
    plugin = "/opt/plugin.so"
    machine.add(
        {plugin: binaries.library("plugin.so", needs=[soname])},
        {SITE: [fake.wheels("12.9"), fake.wheels("13.0", "cudart")]},
    )
    load = f"/venv/bin/python -c 'import ctypes; ctypes.CDLL(\"{plugin}\")'"
    machine.run("sh", "-c", load, status=1)
    machine.run("sh", "-c", f"{the_finding(machine, plugin)['fix']} && {load}", status=0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        (Link("/nowhere"), "broken link"),
        (b"", "empty"),
        (Executable(b"#!/bin/sh\n"), "script"),
        ("words", "neither a program nor a shared library"),
        ("cut", "truncated"),
        ("foreign", "another processor"),
    ],
)
def test_what_cannot_be_checked_is_named_and_the_rest_goes_on(machine, content, cause):
    whole = binaries.program()
    content = {"cut": whole[:2000], "foreign": binaries.for_processor(whole)}.get(content, content)
    machine.add({"/opt/odd": content, APP: whole})
    result = machine.json("check", "/opt/odd", APP, status=1)
    [finding] = result["findings"]
    assert (finding["code"], finding["paths"]) == ("check-bad-file", ["/opt/odd"])
    assert cause in finding["message"]
    assert [file["path"] for file in result["files"]] == [APP]


def test_a_missing_interpreter(machine):
    machine.add({APP: binaries.program(flags=["-Wl,--dynamic-linker=/opt/ld.so"])})
    assert "/opt/ld.so" in the_finding(machine)["message"]


@pytest.mark.parametrize("flags", [[], ["-static"]])
def test_a_command_without_cuda(machine, flags):
    machine.add({"/usr/local/bin/plain": binaries.program(flags=flags)})
    assert the_finding(machine, "plain", status=0)["code"] == "check-no-cuda"


def test_odd_names_stay_text(machine):
    path = "/opt/it's\n\x1b[31m $(app)"
    machine.add({path: app(CUDART)[APP], SITE: fake.wheels("12.9", "cudart")})
    assert "\x1b" not in machine.cupath("check", path, status=1).stdout
    finding = the_finding(machine, path)
    assert finding["paths"] == [path]
    machine.run("bash", "-c", finding["fix"], status=0)


def test_nesting_past_the_limit_is_refused(machine):
    link = binaries.library("libAAA.so", needs=["libBBB.so"], rpath="$ORIGIN")
    for n in range(205):
        content = link.replace(b"libAAA", b"lib%03d" % n).replace(b"libBBB", b"lib%03d" % (n + 1))
        machine.add({f"/opt/lib{n:03d}.so": content})
    assert "lib205.so" in the_finding(machine, "/opt/lib010.so")["message"]
    assert "200 deep" in machine.cupath("check", "/opt/lib000.so", status=2).stderr


def test_what_python_has_loaded_does_not_count_for_run(machine):
    machine.add(app(CUDART), {f"/opt/{CUDART}": binaries.library(CUDART)})
    message = machine.python(f"""
        import ctypes
        ctypes.CDLL("/opt/{CUDART}")
        result = cupath.check({APP!r}).findings[0].message
    """)
    assert "would not fix" in message


def test_wrong_usage(machine):
    assert "FILE" in machine.cupath("check", status=2).stderr
    assert "empty" in machine.cupath("check", "", status=2).stderr


def test_python_gives_what_the_command_does(machine):
    machine.add(
        app("libcublas.so.12", CUDART, rpath="/cuda/lib64"),
        {"/cuda": fake.toolkit("12.9", "cublas")},
    )
    result = machine.python(f"""
        import json, pathlib
        forecast = cupath.Context().check(pathlib.Path({APP!r}))
        result = [forecast.ok, json.loads(json.dumps(forecast, default=vars))]
    """)
    expected = machine.json("check", APP, "--python", "/venv/bin/python", status=1)
    expected["findings"][0] |= {"host": None, "ignored": False}
    assert expected.pop("ok") is False
    assert result == [False, expected]


@pytest.mark.real
def test_real_cusparse_on_a_real_older_linker(machine):
    machine.add(
        {
            SITE: real.wheels("12.9", "cusparse", "nvjitlink"),
            "/old": real.wheels("12.1", "nvjitlink"),
        },
        app("libcusparse.so.12", runpath=f"{SITE}/nvidia/cusparse/lib"),
    )
    assert machine.json("check", APP)["findings"] == []
    machine.env |= {"LD_LIBRARY_PATH": "/old/nvidia/nvjitlink/lib", "LD_BIND_NOW": "1"}
    assert "__nvJitLink" in machine.run(APP, status=127).stderr
    finding = the_finding(machine)
    assert finding["code"] == "check-missing-symbol"
    assert_run_mends(machine, finding)


COMPILE = """
int create(void **, const char *, const char *, int, void *, void *) asm("nvrtcCreateProgram");
int compile(void *, int, void *) asm("nvrtcCompileProgram");
int main(void) {
    void *program;
    create(&program, "__global__ void k() {}", "k.cu", 0, 0, 0);
    return compile(program, 0, 0) != 0;
}
"""


@pytest.mark.real
@pytest.mark.parametrize("release", ["12.9", "13.0"])
def test_real_nvrtc_compiles_just_when_check_says_so(machine, release):
    machine.add({SITE: real.wheels(release, "nvrtc")})
    directory, _, soname = machine.path("lib", "nvrtc").rpartition("/")
    needs = {soname: ["nvrtcCreateProgram", "nvrtcCompileProgram"]}
    machine.add({APP: binaries.program(COMPILE, needs=needs, runpath=directory)})
    result = machine.cupath("check", APP, "--json", status=machine.run(APP).returncode)
    for finding in json.loads(result.stdout)["findings"]:
        machine.run("sh", "-c", finding["fix"], status=0)
