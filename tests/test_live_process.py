"""What changes while a Python process runs, and what passes between processes."""

import pytest

from support import SITE, binaries, fake


def test_every_call_sees_todays_variables(machine):
    machine.add({f"/{name}": fake.toolkit("12.9", "cudart") for name in ("first", "second")})
    machine.add({"/app": binaries.program(needs=["libcudart.so.12"])})
    assert machine.python("""
        import os
        result = []
        for home in "/first", "/second":
            os.environ.update(CUDA_HOME=home, LD_LIBRARY_PATH=f"{home}/lib64")
            linked = cupath.env().variables["CUDA_HOME"] + "/lib/libcudart.so"
            paths = [cupath.find("lib", "cudart").path, os.path.realpath(linked)]
            paths += [cupath.check("/app").files[0].dependencies[0].path]
            result.append({path.split("/")[1] for path in paths}.pop())
            assert all(path.startswith(home) for path in paths), paths
    """) == ["first", "second"]


def test_five_thousand_entries_in_sys_path(machine):
    machine.add({"/site": fake.wheels("12.9", "nvrtc")})
    assert machine.python("""
        import sys
        sys.path += [f"/runfiles/{number}" for number in range(5000)] + ["/site"]
        result = cupath.load("nvrtc").path
    """).startswith("/site/")


@pytest.mark.parametrize("context", ["cupath", "cupath.Context()"])
def test_a_wheel_that_is_removed_gives_way_to_the_next_copy(machine, context):
    machine.add({SITE: fake.wheels("12.9", "nvrtc"), "/opt/cuda": fake.toolkit("12.9", "nvrtc")})
    assert machine.python(f"""
        import shutil
        context = {context}
        ask = lambda: [context.find(kind, "nvrtc").source for kind in ("lib", "header")]
        result = ask()
        shutil.rmtree("{SITE}/nvidia")
        result += ask()
    """) == ["wheel", "wheel", "standard", "standard"]


def test_a_library_that_is_upgraded_while_loaded_never_shows_the_new_version(machine):
    machine.add({SITE: fake.wheels("12.1", "cudart"), "/new": fake.wheels("12.9", "cudart")})
    before, after = machine.python(f"""
        import ctypes, glob, shutil
        hit = cupath.find("lib", "cudart")
        result = [hit.version]
        ctypes.CDLL(hit.path)
        for old in glob.glob("{SITE}/nvidia*"):
            shutil.rmtree(old)
        shutil.copytree("/new", "{SITE}", dirs_exist_ok=True)
        result.append(cupath.find("lib", "cudart").version)
    """)
    assert before.startswith("12.1")
    assert after in (before, None)


def test_results_come_back_from_a_process_pool(machine):
    machine.add({SITE: fake.wheels("12.9", "nvrtc", "cudart")})
    machine.add({"/app": binaries.program(needs=["libcudart.so.12"])})
    assert machine.python("""
        import concurrent.futures
        def work():
            return [cupath.find("lib", "nvrtc"), cupath.explain("lib", "nvrtc"), cupath.list(),
                    cupath.doctor(), cupath.check("/app"), cupath.verify(text=cupath.freeze()),
                    cupath.env()]
        def miss():
            cupath.find("lib", "cublas")
        with concurrent.futures.ProcessPoolExecutor(1) as pool:
            theirs = pool.submit(work).result()
            error = pool.submit(miss).exception()
        result = [theirs == work(), theirs[0].version, isinstance(error, cupath.NotFoundError)]
    """) == [True, machine.find("lib", "nvrtc").version, True]


def test_ctrl_c_stops_a_long_call(machine):
    machine.add({"/app": binaries.program(needs=["libcudart.so.12"])})
    # The interrupt comes early in a call that would otherwise go on to fail with another error.
    assert (
        machine.python("""
        import os, signal
        for number in range(20_000):
            os.link("/app", f"/tmp/app-{number}")
        paths = [f"/tmp/app-{number}" for number in range(20_000)] + ["/absent"]
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        try:
            cupath.check(*paths)
        except KeyboardInterrupt as error:
            result = error.__context__ is None and cupath.names("lib")[0]
    """)
        == "cudart"
    )
