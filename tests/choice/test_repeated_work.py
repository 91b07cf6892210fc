"""A context repeats no work, and yet answers as a new one would."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import SITE, VENV, Machine, fake

PRODUCTS = ("cudart", "nvrtc", "nvjitlink", "nvvm", "nvcc", "cccl")
# Long enough for what was just written to count as settled.
SETTLE = 0.03


def file_calls(machine, setup, work):
    """The lines of strace's report on `work`."""
    time.sleep(SETTLE)
    code = f"import cupath, os, sys\n{setup}\nos.access('/start', 0)\n{work}\nos._exit(0)"
    trace = machine.run("strace", "-e%file,getdents64", f"{VENV}/bin/python", "-c", code, status=0)
    return trace.stderr.partition("/start")[2].splitlines()[1:-1]


def test_each_entry_of_a_long_sys_path_is_looked_at_once(machine):
    machine.add(
        {SITE: fake.wheels("13.0", *PRODUCTS)}, {f"/e/{n}/site-packages": {} for n in range(100)}
    )
    setup = "sys.path += [f'/e/{n}/site-packages' for n in range(100)]"
    work = "[cupath.find(kind, name) for kind in ('lib', 'header') for name in ('nvrtc', 'cudart')]"
    assert sum("/e/" in call for call in file_calls(machine, setup, work)) == 100


@pytest.mark.parametrize("entries", [1, 100])
@pytest.mark.parametrize("toolkit", [{}, fake.toolkit("13.0", "nvrtc")], ids=["miss", "hit"])
def test_a_wheel_that_is_installed_later_is_found_at_once(machine, entries, toolkit):
    machine.add({SITE: fake.wheels("13.0", "cudart"), "/spare": fake.wheels("13.0", "nvrtc")})
    machine.add({"/usr/local/cuda": toolkit})
    time.sleep(SETTLE)
    assert machine.python(f"""
        import contextlib, os, sys
        sys.path += [f"/tmp/{{n}}" for n in range({entries})]
        cupath.find("lib", "cudart")
        with contextlib.suppress(cupath.NotFoundError):
            cupath.find("lib", "nvrtc")
        os.rename("/spare", "/tmp/0")
        result = cupath.find("lib", "nvrtc").path
    """).startswith("/tmp/0/")


def test_a_wheel_in_the_site_replaces_a_hit_in_the_systems_toolkit(machine):
    machine.add({"/usr/local/cuda": fake.toolkit("12.9"), "/spare": fake.wheels("12.9")})
    time.sleep(SETTLE)
    assert (
        machine.python(f"""
        import shutil
        ask = lambda: [cupath.find(kind, "nvrtc").source for kind in ("lib", "header")]
        result = ask() + ask()
        shutil.copytree("/spare", "{SITE}", dirs_exist_ok=True)
        result += ask()
    """)
        == ["standard"] * 4 + ["wheel"] * 2
    )


@pytest.mark.parametrize("place", [SITE, "/usr/local/cuda"])
@pytest.mark.parametrize(
    "question", [("lib", "cusolver"), ("header", "cudart"), ("lib", "cutensor")]
)
def test_a_repeated_question_takes_few_calls(machine, place, question):
    machine.add_driver("595.45.04", "hopper")
    machine.add({place: fake.wheels("12.9") if place == SITE else fake.toolkit("12.9")})
    machine.ldconfig("/usr/local/cuda/lib64")
    ask = f"try: cupath.find{question}\nexcept cupath.NotFoundError: pass"
    assert 0 < len(file_calls(machine, ask, ask)) <= 20


def test_a_repeated_load_takes_no_call(machine):
    machine.add({SITE: fake.wheels("13.0", *PRODUCTS)})
    assert file_calls(machine, "cupath.load('nvrtc')", "cupath.load('nvrtc')") == []


def test_a_new_loader_cache_is_read_anew(machine):
    machine.add({"/a": fake.toolkit("12.9", "cudart"), "/b": fake.toolkit("12.9", "nvrtc")})
    machine.ldconfig("/a/lib64")
    time.sleep(SETTLE)
    assert machine.python("""
        import subprocess
        result = [cupath.find("lib", "cudart").path[:3]]
        subprocess.run(["/sbin/ldconfig", "-X", "-i", "/b/lib64"], check=True)
        result += [cupath.find("lib", "nvrtc").path[:3]]
    """) == ["/a/", "/b/"]


def test_a_header_that_is_replaced_shows_its_new_version(machine):
    machine.add({"/cuda": fake.toolkit("12.1", "cudart"), "/new": fake.toolkit("12.9", "cudart")})
    machine.env["CUDA_HOME"] = "/cuda"
    time.sleep(SETTLE)
    assert machine.python("""
        import shutil
        ask = lambda: cupath.explain("header", "cudart").candidates[0].version[:4]
        result = [ask()]
        shutil.copytree("/new/include", "/cuda/include", dirs_exist_ok=True)
        result += [ask()]
    """) == ["12.1", "12.9"]


def test_doctor_reads_each_pth_file_once(machine):
    machine.add({SITE: [fake.wheels("13.0", "cudart"), {"extra.pth": "/extra"}], "/extra": {}})
    trace = machine.run("strace", "-eopenat", "cupath", "doctor").stderr
    assert trace.count("extra.pth") == 1


PLACES = {
    SITE: fake.wheels,
    "/target": fake.wheels,
    "/cuda": fake.toolkit,
    "/usr/local/cuda-12.9": fake.toolkit,
}
QUESTIONS = [(kind, name) for kind in ("lib", "header") for name in ("cudart", "nvrtc", "cublas")]
changes = st.tuples(
    st.sampled_from(["install", "install", "remove", "truncate", "forbid"]),
    st.sampled_from(list(PLACES)),
    st.sampled_from(["cudart", "nvrtc", "cublas"]),
)


@given(st.lists(st.one_of(changes, st.tuples(st.sampled_from(QUESTIONS))), min_size=4, max_size=14))
def test_a_used_context_finds_what_a_new_one_does(steps):
    with Machine() as machine:
        for number, make in enumerate(PLACES.values()):
            for name in ("cudart", "nvrtc", "cublas"):
                machine.add({f"/spare/{number}/{name}": make("12.9", name)})
        machine.env |= {"CUDA_HOME": "/cuda", "PYTHONPATH": "/target"}
        pairs = machine.python(f"""
            import pathlib, subprocess, time
            def ask(context, question):
                try:
                    return context.find(*question).path
                except cupath.NotFoundError:
                    return None
            used, result = cupath.Context(), []
            for step in {steps} + [(question,) for question in {QUESTIONS}]:
                if len(step) == 1:
                    result.append([ask(used, step[0]), ask(cupath.Context(), step[0])])
                    continue
                action, place, name = step
                spare = f"/spare/{{{list(PLACES)}.index(place)}}/{{name}}"
                if action == "install":
                    subprocess.run(["cp", "-aT", "--remove-destination", spare, place], check=True)
                    time.sleep({SETTLE})
                    continue
                for file in [*pathlib.Path(place).rglob(f"lib{{name}}.so*")]:
                    if action == "remove":
                        file.unlink()
                    elif file.is_file():
                        file.chmod(0o644)
                        file.write_bytes(b"") if action == "truncate" else file.chmod(0)
                time.sleep({SETTLE})
        """)
    assert [used for used, _ in pairs] == [new for _, new in pairs]
