"""Programs that a command does not name keep their copies, and the auditor harms none of them."""

import glob
import os
import shutil

import pytest

from support import ARCH, SITE, SYSTEM_LIB, Executable, fake
from support.binaries import library, program
from support.views import HAS_AUDITOR

pytestmark = pytest.mark.skipif(not HAS_AUDITOR, reason="needs glibc 2.35")

RUNTIME = "libcudart.so.12"
WHEELS, OWN = "12.9.79", "12.1.105"
SHOW = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
int main(void) { return puts(dlsym(dlopen("libcudart.so.12", RTLD_NOW), "built_as")) < 0; }
"""


def shower(needs=(RUNTIME,), flags=(), runpath=None):
    return program(SHOW, needs=needs, runpath=runpath, flags=["-ldl", *flags])


@pytest.fixture(autouse=True)
def programs(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart"), "/app": fake.prefix("12.1", "cudart")})
    machine.add({"/app/bin": {"own": shower(runpath="$ORIGIN/../lib"), "bare": shower()}})


def below_run(machine, script):
    """Gives the script on standard input, where `run` cannot read it."""
    result = machine.cupath("run", "sh", "-e", input=script)
    assert result.stderr == ""
    return result.stdout.split()


@pytest.mark.parametrize(
    "command",
    [
        "cupath run -- make -s test",
        "cupath run -- ctest -Q",
        'eval "$(cupath env)"; make -s test',
        'eval "$(cupath env)"; eval "$(cupath env)"; /app/bin/own > own; /app/bin/bare > bare',
        "cupath run --cuda 12 -- make -s test",
    ],
)
def test_one_program_keeps_its_copy_and_another_gets_the_views(machine, command):
    names = ["own", "bare"]
    makefile = "test:\n" + "".join(f"\t/app/bin/{name} > {name}\n" for name in names)
    tests = "".join(f'add_test({name} sh -c "/app/bin/{name} > {name}")\n' for name in names)
    machine.add({"/home/user": {"Makefile": makefile, "CTestTestfile.cmake": tests}})
    result = machine.run("sh", "-ec", f"{command}; cat own bare", status=0)
    assert (result.stdout.split(), result.stderr) == ([OWN, WHEELS], "")


@pytest.mark.parametrize(
    ("runpath", "expected"),
    [
        ("/app/lib", OWN),
        ("/nothing:${ORIGIN}/../lib", OWN),
        ("../../app/lib", OWN),
        ("/nothing", WHEELS),
        ("/foreign", WHEELS),
    ],
)
@pytest.mark.parametrize("needs", [[RUNTIME], []])
def test_each_spelling_of_a_run_path(machine, runpath, expected, needs):
    machine.add({f"/foreign/{RUNTIME}": library(RUNTIME, processor=21)})
    machine.add({"/app/bin/other": shower(needs, runpath=runpath)})
    assert below_run(machine, "ln -s /app/bin/other link; ./link") == [expected]


def test_a_directory_that_a_script_appends_outranks_the_view(machine):
    assert below_run(machine, "LD_LIBRARY_PATH=$LD_LIBRARY_PATH:/app/lib /app/bin/bare") == [OWN]


def test_an_override_still_replaces_every_copy(machine):
    machine.env["CUPATH_LIB_CUDART"] = f"{SITE}/nvidia/cuda_runtime/lib"
    assert below_run(machine, "/app/bin/own") == [WHEELS]


@pytest.mark.parametrize("name", ["own", "bare"])
def test_check_and_ldd_below_run_name_the_copy_that_is_loaded(machine, name):
    script = f"ldd /app/bin/{name} | awk '/libcudart/ {{print $3}}'"
    (path,) = below_run(machine, script)
    assert path.startswith("/app/") == (name == "own")
    tree = machine.cupath("run", "sh", input=f"cupath check --tree /app/bin/{name}").stdout
    assert f"{RUNTIME} ({'RUNPATH' if name == 'own' else 'LD_LIBRARY_PATH'})" in tree


def test_the_linker_still_finds_what_a_library_needs(machine):
    mine = library("libmine.so", ["mine"], needs=[RUNTIME])
    machine.add({"/home/user": {"libmine.so": mine, "a.c": "int mine(); int main() { mine(); }"}})
    assert below_run(machine, "cc a.c -L. -lmine") == []


def with_tls(size, alignment=16, model="initial-exec"):
    code = f"""__thread char room[{size}] __attribute__((aligned({alignment})));
        char *room_of(void) {{ return room; }}"""
    return library("libtls.so", code=code, flags=[f"-ftls-model={model}"])


@pytest.mark.parametrize("size", [400, 3000, 1 << 20])
def test_a_program_with_much_static_tls_starts_and_keeps_its_copy(machine, size):
    heavy = shower([RUNTIME, "libtls.so"], runpath="/app/lib")
    machine.add({"/app": {"lib/libtls.so": with_tls(size), "bin/heavy": heavy}})
    script = "/app/bin/heavy; $(ldd /bin/sh | awk '/ld-linux/ {print $1}') /app/bin/heavy"
    assert below_run(machine, script) == [OWN, OWN]


@pytest.mark.parametrize("tunables", ["", "glibc.rtld.optional_static_tls=0x10000"])
def test_a_restart_does_not_show(machine, tunables):
    job = b'#!/bin/sh\ncat /proc/$$/comm; printf "[%s]" "$0" "$@"; env | sort; /app/bin/own\n'
    machine.add({"/libtls.so": with_tls(3000), "/empty.so": library("e"), "/job": Executable(job)})
    machine.env["GLIBC_TUNABLES"] = tunables
    light, heavy = (
        below_run(machine, f"cp /{name}.so /tmp/a.so; LD_PRELOAD=/tmp/a.so /job '' 'a b'")
        for name in ["empty", "libtls"]
    )
    assert heavy == light
    assert (heavy[0], heavy[-1]) == ("job", OWN)


def test_room_that_the_user_asked_for_survives_a_restart(machine):
    late = library("liblate.so", code="__thread char a[60000]; char *b(void) { return a; }",
                   flags=["-ftls-model=initial-exec"])  # fmt: skip
    machine.add({"/libtls.so": with_tls(3000), "/liblate.so": late})
    machine.env["GLIBC_TUNABLES"] = "glibc.rtld.optional_static_tls=0x10000"
    opens = "/venv/bin/python -Sc 'import ctypes; ctypes.CDLL(\"/liblate.so\")'"
    assert below_run(machine, f"LD_PRELOAD=/libtls.so {opens}") == []


def test_what_no_auditor_can_start_runs_without_it(machine):
    machine.add({"/libtls.so": with_tls(8, alignment=4096)})
    assert below_run(machine, "LD_PRELOAD=/libtls.so /app/bin/bare") == [WHEELS]
    assert "GNU" in below_run(machine, f"{SYSTEM_LIB}/libc.so.6")


def test_jemalloc_and_a_sanitizer_work(machine):
    jemalloc = glob.glob("/usr/lib/*/libjemalloc.so.2")
    if not jemalloc:
        pytest.skip("needs libjemalloc2")
    machine.add({"/app/bin/leaks": shower(flags=["-fsanitize=leak"], runpath="/app/lib")})
    script = f"LD_PRELOAD={jemalloc[0]} /app/bin/own; LSAN_OPTIONS=detect_leaks=0 /app/bin/leaks"
    assert below_run(machine, script) == [OWN, OWN]


def test_musl_and_32_bit_programs_start_in_silence(machine):
    small = "/usr/i686-linux-gnu/lib"
    if not (os.path.exists(small) and shutil.which("musl-gcc")):
        pytest.skip("needs libc6-i386-cross and musl-tools")
    machine.add({"/home/user/a.c": "int main(void) { return 0; }"})
    assert below_run(machine, "musl-gcc a.c; ./a.out") == []
    if ARCH == "x86_64":
        exits = 'void _start(void) { __asm__("int $0x80" : : "a"(1), "b"(0)); }'
        flags = ["-m32", "-nostdlib", f"{small}/libc.so.6", f"-Wl,-I{small}/ld-linux.so.2"]
        machine.add({"/small": program(exits, flags=flags, rpath=small)})
        assert below_run(machine, "/small") == []


@pytest.mark.parametrize(
    ("exports", "route"), [([], "LD_LIBRARY_PATH"), (["_dl_audit_preinit"], "RUNPATH")]
)
def test_an_older_glibc_counts_only_with_red_hats_changes(machine, exports, route):
    loader = {"x86_64": "lib64/ld-linux-x86-64.so.2", "aarch64": "lib/ld-linux-aarch64.so.1"}[ARCH]
    view = "/view-0123456789abcdef/lib64"
    files = {
        loader: library(os.path.basename(loader), exports),
        "lib64/libc.so.6": library("libc.so.6", ["old@GLIBC_2.28"]),
        "own": [fake.prefix("12.1", "cudart"), {"app": shower(runpath="/own/lib")}],
        f"{view[1:]}/{RUNTIME}": library(RUNTIME),
    }
    machine.add({"/image": files})
    variables = ["--env", f"LD_LIBRARY_PATH={view}", "--env", "LD_AUDIT=/cupath-auditor.so"]
    tree = machine.cupath(
        "check", "--root", "/image", *variables, "--tree", "/own/app", status=None
    )
    assert f"{RUNTIME} ({route})" in tree.stdout


def test_the_users_own_auditor_stays(machine):
    code = "unsigned la_version(unsigned version) { return version; }"
    machine.add({"/theirs.so": library("theirs.so", code=code)})
    machine.env["LD_AUDIT"] = "/theirs.so"
    listed, copy = below_run(machine, "cupath run printenv LD_AUDIT; /app/bin/own")
    assert (listed.split(":")[0], listed.count(":"), copy) == ("/theirs.so", 1, OWN)


def test_there_is_no_auditor_where_the_loader_finds_every_library(machine):
    machine.env["LD_LIBRARY_PATH"] = "/app/lib"
    assert "LD_AUDIT" not in machine.json("env")["variables"]


def test_without_the_auditor_a_named_program_still_keeps_its_copy(machine):
    machine.env["XDG_CACHE_HOME"] = "/tmp/" + "too long for LD_AUDIT " * 10
    assert "LD_AUDIT" not in machine.json("env")["variables"]
    assert machine.cupath("run", "/app/bin/own").stdout.split() == [OWN]
    assert machine.cupath("run", "/app/bin/bare").stdout.split() == [WHEELS]


def test_a_removed_auditor_is_made_again(machine):
    for _ in range(3):
        assert below_run(machine, "/app/bin/own; rm -r ~/.cache/cupath/auditors") == [OWN]
