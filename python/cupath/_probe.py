"""Runs the probes of doctor() in child processes, since a driver or a package may hang or crash."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile

_KEPT_BYTES = 1 << 18
_CALL_DRIVER = """
import os, sys
sys.path.insert(0, sys.argv[1])
import cupath
os.write(1, cupath._call_driver(sys.argv[2]))
os._exit(0)
"""


def _end(child: subprocess.Popen[bytes]) -> None:
    """The child first gets the chance to end what it started."""
    child.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(2)
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)


def run(command: list[str], seconds: float) -> tuple[bytes, bool]:
    """The last of what the child wrote, and whether its time ran out."""
    # A file and no pipe: a child that is stuck in the kernel would never close its end.
    with tempfile.TemporaryFile() as output:
        try:
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=os.path.dirname(command[0]) if sys.platform == "win32" else "/",
                start_new_session=True,
            )
        except OSError as error:
            return os.fsencode(f"cannot start {command[0]}: {error.strerror}"), False
        timed_out = False
        try:
            child.wait(seconds)
        except subprocess.TimeoutExpired:
            timed_out = True
        finally:
            _end(child)
        output.seek(max(0, output.seek(0, os.SEEK_END) - _KEPT_BYTES))
        return output.read(_KEPT_BYTES).replace(b"\0", b""), timed_out


def run_driver(driver: str, seconds: float) -> tuple[bytes, bool]:
    site = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    return run([sys.executable, "-I", "-S", "-c", _CALL_DRIVER, site, driver], seconds)
