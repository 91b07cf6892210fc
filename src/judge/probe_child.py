"""Imports a package, runs an operation on the GPU, and prints what happened for probe.c to read.

It is given to the judged interpreter with -c, so it uses the standard library of Python 3.7 alone.
Arguments: the modules with blanks between, the operation's code, and entries for sys.path.
"""

# ruff: noqa: E402
import sys

# -c puts the working directory first.
sys.path[:] = [entry for entry in sys.path if entry]

import contextlib
import ctypes
import glob
import importlib
import linecache
import os
import shutil
import signal
import tempfile
import time
import traceback
import types

OPERATION = "cupath_operation"
PR_SET_PDEATHSIG, PR_SET_CHILD_SUBREAPER = 1, 36
# A package may redirect or close the standard streams.
REPORT = os.dup(1)


class OnCpuError(Exception):
    """An operation raises this where its framework fell back to the CPU."""


def say(key: str, text: str = "") -> None:
    os.write(REPORT, f"\ncupath-probe-{key}:{text}\n".encode("utf-8", "backslashreplace"))


def end_children() -> bool:
    """Returns whether there were any."""
    found = False
    for path in glob.glob("/proc/[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError), open(path, "rb") as stat:
            if int(stat.read().rpartition(b")")[2].split()[1]) == os.getpid():
                child, found = int(path.split("/")[2]), True
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, os.WNOHANG)
    return found


def supervise() -> None:
    """Returns in a child. This process adopts all that the child leaves behind, and ends it."""
    directory = tempfile.mkdtemp(prefix="cupath-")
    os.chdir(directory)
    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    child = os.fork()
    if not child:
        return
    try:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        prctl(PR_SET_PDEATHSIG, int(signal.SIGTERM), 0, 0, 0)
        status = os.waitpid(child, 0)[1]
        if os.WIFSIGNALED(status):
            say("ended", signal.Signals(os.WTERMSIG(status)).name)
        else:
            say("ended", f"exit status {os.WEXITSTATUS(status)}")
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        # A process that is stuck in the driver outlives any signal.
        deadline = time.monotonic() + 1
        while end_children() and time.monotonic() < deadline:
            time.sleep(0.01)
        shutil.rmtree(directory, ignore_errors=True)
        os._exit(0)


def contain() -> None:
    if sys.platform == "win32":
        # With JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE in its limits, the job ends with this process.
        kernel, limits = ctypes.windll.kernel32, (ctypes.c_uint32 * 36)(0, 0, 0, 0, 0x2000)
        job = kernel.CreateJobObjectW(None, None)
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
    else:
        supervise()


def loaded_files() -> str:
    paths = [str(getattr(each.__loader__, "path", "")) for each in plain_modules()]
    with contextlib.suppress(OSError), open("/proc/self/maps", errors="replace") as maps:
        paths += maps.read().splitlines()
    names = {os.path.basename(path) for path in paths}
    return "/".join(["", *(name for name in names if ".so" in name or ".pyd" in name), ""])


def plain_modules() -> "list[types.ModuleType]":
    """A lazy module would import more when it is looked at."""
    modules = [each for each in list(sys.modules.values()) if type(each) is types.ModuleType]
    return [each for each in modules if "__loader__" in vars(each)]


def operate(code: str) -> None:
    # Compilers of kernels read a function's source.
    linecache.cache[f"{OPERATION}.py"] = (len(code), None, code.splitlines(True), OPERATION)
    module = sys.modules[OPERATION] = types.ModuleType(OPERATION)
    vars(module)["OnCpuError"] = OnCpuError
    exec(compile(code, f"{OPERATION}.py", "exec"), vars(module))


def outcome_of(error: BaseException) -> str:
    """An operation that does not suit this release of the package shows nothing about it."""
    frames = traceback.extract_tb(error.__traceback__)
    raiser = [frame for frame in frames if frame.name != "__getattr__"][-1]
    is_unsuited = isinstance(error, (AttributeError, TypeError, ModuleNotFoundError))
    if is_unsuited and raiser.filename == f"{OPERATION}.py":
        return "untried"
    return "cpu" if isinstance(error, OnCpuError) else "error"


def main() -> None:
    modules, code, *path = sys.argv[1:]
    del sys.argv[1:]
    sys.path += [entry for entry in path if entry not in sys.path]
    contain()
    is_imported, outcome, text = False, "ran" if code else "untried", ""
    try:
        for module in modules.split():
            importlib.import_module(module)
        is_imported = True
        say("imported")
        operate(code)
    except BaseException as error:
        outcome = outcome_of(error)
        text = str(error) if outcome == "cpu" else f"{type(error).__name__}: {error}"
    # Only the end of the output is kept, and the package may have printed much since.
    if is_imported:
        say("imported")
    say("loaded", loaded_files())
    say(outcome, " ".join(text.split())[:20000])
    os._exit(0)


main()
