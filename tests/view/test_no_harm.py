"""A command that works without `run` works under it, on the same copies. The real loader judges."""

import pytest
from hypothesis import event, given
from hypothesis import strategies as st

from support import COMMAND, SITE, SITE_PACKAGES, Executable, Machine, fake, venv
from support.binaries import library, program
from support.views import HAS_AUDITOR

# Opens the libraries that it is given, and prints each of NVIDIA's that is then mapped.
LISTER = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static int show(struct dl_phdr_info *module, size_t size, void *data) {
    char *path = realpath(module->dlpi_name, NULL);
    return path && (strstr(path, "/libcu") || strstr(path, "/libnv")) ? puts(path) < 0 : 0;
}
int main(int argc, char **argv) {
    while (*++argv)
        if (!dlopen(*argv, RTLD_NOW))
            return fputs(dlerror(), stderr), 1;
    return dl_iterate_phdr(show, NULL);
}
"""
FLAGS = ["-ldl", "-Wl,--allow-shlib-undefined,-z,now"]
LINKER, SPARSE, RUNTIME = "libnvJitLink.so.12", "libcusparse.so.12", "libcudart.so.12"
RANDOM = "libcurand.so.10"  # Of CUDA 12 and 13 alike.
PRODUCTS = {LINKER: "nvjitlink", SPARSE: "cusparse", RUNTIME: "cudart"}
NEW_LINKER = {LINKER: [f"__nvJitLinkCreate_12_9@{LINKER}"]}
OWN_LINKER = "/app/own/lib/libnvJitLink.so.12.9.86"


def lister(needs=(), **run_path):
    return program(LISTER, needs=needs, flags=FLAGS, **run_path)


def copies(machine, *command):
    return sorted(machine.run(*command, status=0).stdout.split())


def same_under_run(machine, *command):
    before = copies(machine, *command)
    assert copies(machine, "cupath", "run", "--", *command) == before
    return before


@pytest.fixture(params=["auditor", "no auditor"])
def either_way(machine, request):
    if request.param == "no auditor":
        machine.env["XDG_CACHE_HOME"] = "/tmp/" + "too-long-for-LD_AUDIT" * 10


installations = st.tuples(
    st.sampled_from(["12.1", "12.9", "12.9", "13.0"]),
    st.sets(st.sampled_from(sorted(PRODUCTS.values())), min_size=1).map(sorted),
)
PLACES = ["/app/own", "/listed", "/cached", "/usr/local/cuda", "/home_variable", SITE]
WRAPPERS = [[], ["timeout", "60"], ["env", "A=1", "nice", "-n", "1"], ["sh", "-c"], ["/app/start"]]
# These start it from a file that `run` does not read.
WRAPPERS += [["make", "-sf", "/Makefile"], ["ctest", "-Q", "--test-dir", "/app"], ["sh", "-s"]]


@pytest.mark.skipif(not HAS_AUDITOR, reason="needs glibc 2.35")
@given(
    layout=st.fixed_dictionaries({place: st.none() | installations for place in PLACES}),
    needs=st.sampled_from([[RUNTIME], [SPARSE], NEW_LINKER, [SPARSE, RUNTIME], []]),
    opened=st.lists(st.sampled_from([*PRODUCTS, "libcudart.so"]), max_size=1),
    run_path=st.sampled_from(["runpath", "runpath", "rpath", None]),
    wrapper=st.sampled_from(WRAPPERS),
)
def test_on_generated_layouts(layout, needs, opened, run_path, wrapper):
    with Machine() as machine:
        for place, found in layout.items():
            build = {SITE: fake.wheels, "/usr/local/cuda": fake.toolkit}.get(place, fake.prefix)
            machine.add({place: build(found[0], *found[1]) if found else {}})
        app = lister(needs, **({run_path: "$ORIGIN/own/lib"} if run_path else {}))
        start = Executable(b'#!/bin/sh\nexec "$(dirname "$0")/app" "$@"\n')
        machine.add({"/app": {"app": app, "start": start}})
        machine.env |= {"LD_LIBRARY_PATH": "/listed/lib", "CUDA_HOME": "/home_variable"}
        machine.ldconfig("/cached/lib")
        line = " ".join(["/app/app", *opened])
        machine.add({"/Makefile": f"all:\n\t{line}\n"})
        machine.add({"/app/CTestTestfile.cmake": f'add_test(app sh -c "{line} >> /tmp/log")'})
        words = {"-c": [line], "/app/start": opened, "/Makefile": [], "/app": [], "-s": []}
        command = [*wrapper, *words.get("".join(wrapper[-1:]), line.split())]

        def outcome(*start):
            machine.add({"/tmp/log": ""})
            result = machine.run(*start, *command, input=line)
            return result.returncode, result.stdout + machine.file("/tmp/log").read_text()

        before, after = outcome(), outcome("cupath", "run", "--")
        event(f"works alone: {before[0] == 0}; under run: {after[0] == 0}")
        if before[0] == 0:
            assert after == before
            assert outcome("sh", "-c", 'eval "$(cupath env)"; exec "$@"', "sh") == before


@pytest.fixture
def own_linker(machine):
    """A program with a newer nvJitLink of its own than the toolkit's."""
    machine.add({"/usr/local/cuda": fake.toolkit("12.1")})
    machine.add({"/app/own": fake.prefix("12.9", "nvjitlink")})
    machine.add({"/app/app": lister(NEW_LINKER, runpath="$ORIGIN/own/lib")})


@pytest.mark.usefixtures("own_linker")
@pytest.mark.parametrize(
    "command",
    [
        ["/app/app"],
        ["timeout", "-s", "KILL", "60", "../../app/app"],
        ["sh", "-c", "cd /app && ./app"],
        ["env", "PATH=/app", "app"],
        ["bash", "/job.sh"],
        ["/venv/bin/python", "-c", "import os, sys; os.execv(sys.argv[1], ['a'])", "/app/app"],
    ],
)
def test_a_program_keeps_the_copy_that_it_brings(machine, command):
    machine.add({"/job.sh": "set -e\n# A job.\ntime /app/app > /dev/stdout\n"})
    assert same_under_run(machine, *command) == [OWN_LINKER]


@pytest.mark.usefixtures("own_linker")
@pytest.mark.parametrize("options", [["--cuda", "12"], ["--sources", "standard"]])
def test_an_option_does_not_break_it_either(machine, options):
    assert copies(machine, "cupath", "run", *options, "/app/app") == [OWN_LINKER]


@pytest.mark.usefixtures("own_linker")
def test_it_gets_only_what_it_lacks(machine):
    machine.add({"/app/app": lister(NEW_LINKER | {RUNTIME: []}, runpath="$ORIGIN/own/lib")})
    linker, runtime = copies(machine, "cupath", "run", "/app/app")
    assert (linker, runtime.startswith("/usr/local/cuda/")) == (OWN_LINKER, True)


@pytest.mark.usefixtures("own_linker")
def test_check_knows_that_it_gets_only_what_it_lacks(machine):
    machine.add({"/app/app": lister(NEW_LINKER | {RUNTIME: []}, runpath="$ORIGIN/own/lib")})
    (finding,) = machine.json("check", "/app/app", status=1)["findings"]
    assert finding["fix"] == "cupath run -- /app/app"


@pytest.mark.usefixtures("own_linker", "either_way")
@pytest.mark.parametrize("host", ["host", "script"])
def test_a_plugin_keeps_the_copy_beside_it(machine, host):
    plugin = library("libplugin.so", needs=NEW_LINKER, runpath="$ORIGIN")
    opens = '"/app/own/lib/libplugin.so"'
    programs = {
        "host": program(
            LISTER.replace("while (*++argv)", "").replace("*argv, R", f"{opens}, R"), flags=FLAGS
        ),
        "script": Executable(f"#!/bin/sh\n/liste[r] {opens}".encode()),
    }
    machine.add({"/app/own": {"bin": programs, "lib/libplugin.so": plugin}, "/lister": lister()})
    assert same_under_run(machine, f"/app/own/bin/{host}") == [OWN_LINKER]


def test_a_copy_on_which_the_program_fails_is_replaced(machine):
    machine.add({SITE: fake.wheels("12.9"), "/old": fake.prefix("12.1")})
    machine.add({"/app": lister(NEW_LINKER)})
    machine.env["LD_LIBRARY_PATH"] = "/old/lib"
    assert "undefined symbol" in machine.run("/app", status=127).stderr
    assert copies(machine, "cupath", "run", "/app")[0].startswith(SITE)


@pytest.mark.parametrize(
    ("options", "variables"),
    [(["--sources", "wheel"], {}), ([], {"CUPATH_LIB_CUDART": f"{SITE}/nvidia/cuda_runtime/lib"})],
)
def test_the_user_can_ask_for_another_copy(machine, options, variables):
    machine.add({SITE: fake.wheels("12.9"), "/old": fake.prefix("12.1"), "/app": lister([RUNTIME])})
    machine.env["LD_LIBRARY_PATH"] = "/old/lib"
    assert same_under_run(machine, "/app")[0].startswith("/old/")
    machine.env |= variables
    assert copies(machine, "cupath", "run", *options, "/app")[0].startswith(SITE)


def package(name, soname, run_path):
    """A Python package whose extension finds a library as frameworks do. It prints which copy."""
    code = f"""if True:
        import ctypes
        ctypes.CDLL(__path__[0] + "/lib/lib{name}.so")
        print(*{{line.split()[-1] for line in open("/proc/self/maps") if "{soname}" in line}})
    """
    extension = library(f"lib{name}.so", needs=[soname], runpath=run_path)
    files = {f"{name}/__init__.py": code, f"{name}/lib/lib{name}.so": extension}
    return fake.distribution(name, "1.0", files)


SCRIPTS = {
    "plain": "#!/project/.venv/bin/python\nimport old\n",
    "env": "#!/usr/bin/env -S /project/.venv/bin/python -u\nimport old\n",
    "long": "#!/bin/sh\n'''exec' \"/project/.venv/bin/python\" \"$0\" \"$@\"\n' '''\nimport old\n",
    "relocatable": "#!/bin/sh\n'''exec' \"$(dirname -- \"$(realpath -- \"$0\")\")\"/'python' "
    "\"$0\" \"$@\"\n' '''\nimport old\n",
    "activating": "#!/bin/sh\n. /project/.venv/bin/activate\npython -c 'import old'\n",
}


@pytest.mark.parametrize("wrapper", [[], ["timeout", "60"]])
@pytest.mark.parametrize("script", SCRIPTS)
def test_a_console_script_runs_on_its_own_environment(machine, script, wrapper):
    old = package("old", RUNTIME, "$ORIGIN/../../nvidia/cuda_runtime/lib")
    programs = {
        "bin/train": Executable(SCRIPTS[script].encode()),
        "bin/activate": "PATH=/project/.venv/bin:$PATH\n",
    }
    machine.add({"/project/.venv": [venv(fake.wheels("12.9", "cudart"), old), programs]})
    machine.add({"/usr/local/cuda": fake.toolkit("12.1")})
    (copy,) = same_under_run(machine, *wrapper, "/project/.venv/bin/train")
    assert copy.startswith(f"/project/.venv/{SITE_PACKAGES}/")


def test_uv_runs_on_the_projects_environment(machine):
    old = package("old", RUNTIME, "$ORIGIN/../../nvidia/cuda_runtime/lib")
    uv = Executable(b'#!/bin/sh\nshift 2; exec ../.venv/bin/pytho[n] "$@"\n')
    machine.add({"/project": {".venv": venv(fake.wheels("12.9", "cudart"), old), "src": {}}})
    machine.add({"/usr/local/cuda": fake.toolkit("12.1"), "/usr/local/bin/uv": uv})
    machine.cwd = "/project/src"
    assert same_under_run(machine, "uv", "run", "python", "-c", "import old")[0].startswith("/proj")


@pytest.mark.usefixtures("either_way")
def test_a_package_keeps_the_copy_that_it_carries(machine):
    carried = {f"old/lib/{RUNTIME}": library(RUNTIME)}
    machine.add({SITE: [package("old", RUNTIME, "$ORIGIN"), carried]})
    machine.add({"/usr/local/cuda": fake.toolkit("12.1")})
    assert same_under_run(machine, "/venv/bin/python", "-c", "import old") == [
        f"{SITE}/old/lib/{RUNTIME}"
    ]


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("prefix", ["/venv", "/other"])
def test_a_package_that_is_installed_later_keeps_its_copy_and_gets_the_rest(machine, prefix):
    machine.add({"/usr/local/cuda": fake.toolkit("12.1"), "/other": venv()})
    run = ["cupath", "run", f"{prefix}/bin/python", "-c"]
    machine.run(*run, "", status=0)
    extension = library("ext.so", needs=[RUNTIME, LINKER], runpath="$ORIGIN/../new.libs")
    files = {"new/ext.so": extension, f"new.libs/{RUNTIME}": library(RUNTIME)}
    site = f"{prefix}/{SITE_PACKAGES}"
    machine.add({site: fake.distribution("new", "1.0", files)})
    loads = (
        f"import ctypes; ctypes.CDLL('{site}/new/ext.so'); print(open('/proc/self/maps').read())"
    )
    assert f"{site}/new.libs/{RUNTIME}" in copies(machine, *run, loads)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(("name", "directory"), [("old", "curand"), ("new", "cu13")])
def test_frameworks_of_two_majors_each_keep_their_own(machine, name, directory):
    machine.add({SITE: fake.wheels("12.9") + fake.wheels("13.0")})
    machine.add({SITE: package("old", RANDOM, "$ORIGIN/../../nvidia/curand/lib")})
    machine.add({SITE: package("new", RANDOM, "$ORIGIN/../../nvidia/cu13/lib")})
    expected = [f"{SITE}/nvidia/{directory}/lib/{RANDOM}"]
    assert same_under_run(machine, "/venv/bin/python", "-c", f"import {name}") == expected
    in_shell = f'eval "$(cupath env)"; /venv/bin/python -c "import {name}"'
    assert copies(machine, "sh", "-c", in_shell) == expected


@pytest.mark.parametrize(
    ("wheels", "listed", "winner"), [("12.9", "12.1", SITE), ("12.1", "12.9", "/listed")]
)
def test_python_gets_the_newer_of_its_wheel_and_the_loaders_copy(machine, wheels, listed, winner):
    old = package("old", RUNTIME, "$ORIGIN/../../nvidia/cuda_runtime/lib")
    machine.add(
        {SITE: [fake.wheels(wheels, "cudart"), old], "/listed": fake.prefix(listed, "cudart")}
    )
    machine.env["LD_LIBRARY_PATH"] = "/listed/lib"
    result = machine.cupath("run", "/venv/bin/python", "-c", "import old")
    assert result.stdout.startswith(winner)
    assert (f"/listed/lib/{RUNTIME}" in result.stderr) == (winner == SITE)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("way", ["cache", "LD_LIBRARY_PATH", "run path"])
def test_a_package_on_the_systems_cuda_keeps_it_beside_wheels_of_another_major(machine, way):
    """As TensorFlow does. CUDA 12 and 13 share some sonames."""
    run_path = "/cuda/lib64" if way == "run path" else "$ORIGIN/../../nvidia/curand/lib"
    machine.add({SITE: [fake.wheels("13.0"), package("old", RANDOM, run_path)]})
    machine.add({"/cuda": fake.toolkit("12.9")})
    if way == "cache":
        machine.ldconfig("/cuda/lib64")
    elif way == "LD_LIBRARY_PATH":
        machine.env[way] = "/cuda/lib64"
    (copy,) = same_under_run(machine, "/venv/bin/python", "-c", "import old")
    assert copy.startswith("/cuda/")


def test_options_reach_every_cupath_below(machine):
    machine.add({SITE: fake.wheels("12.9") + fake.wheels("13.0")})
    machine.add({"/other": venv(fake.wheels("12.1")), "/usr/local/cuda": fake.toolkit("12.9")})
    inner = ["/venv/bin/python", "-c", "import cupath; print(cupath.load('nvrtc').cuda)"]
    assert machine.cupath("run", "--cuda", "12", *inner).stdout == "12\n"
    find = [str(COMMAND), "find", "header", "cudart"]
    assert machine.cupath("run", "--python", "../../other", *find).stdout.startswith("/other/")
    assert not machine.cupath("run", "--sources", "standard,cuda-home", *find).stdout.startswith(
        SITE
    )


@pytest.mark.parametrize("command", [["run", "true"], ["env"]])
def test_a_compiler_that_the_view_leaves_out_is_named_with_the_fix(machine, command):
    machine.add({SITE: fake.wheels("12.9"), "/cuda": fake.toolkit("13.0")})
    assert machine.cupath(*command).stderr == ""
    machine.env["CUDA_HOME"] = "/cuda"
    for _ in range(2):
        (line,) = machine.cupath(*command).stderr.splitlines()
        assert "/cuda/bin/nvcc" in line
        assert "--cuda 13" in line
    machine.cupath("run", "--cuda", "13", "sh", "-c", "test -x $CUDA_HOME/bin/nvcc")


def test_the_rest_of_the_earlier_toolkit_stays_in_reach(machine):
    rest = {"extras/demo_suite/deviceQuery": program(), "bin/helper": program(), "EULA.txt": ""}
    machine.add({"/cuda": [fake.toolkit("12.9"), rest]})
    machine.env["CUDA_HOME"] = "/cuda"
    script = "cd $CUDA_HOME; extras/demo_suite/deviceQuery; bin/helper; cat EULA.txt"
    assert machine.cupath("run", "sh", "-ec", script).stderr == ""


def test_a_machine_without_cuda_still_runs_the_command(machine):
    result = machine.cupath("run", "sh", "-c", "echo ran $CUDA_HOME")
    assert (result.stdout, "no CUDA" in result.stderr) == ("ran\n", True)
