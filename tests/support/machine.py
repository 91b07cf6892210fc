"""A throwaway machine that holds only the CUDA that a test gives it."""

import json
import os
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path
from types import SimpleNamespace

from . import fake, sandbox, tree
from .config import CACHE, COMMAND, MODULE, MULTIARCH, PROJECT
from .host import SITE_PACKAGES, gpu, kernel_module, venv

VENV = "/venv"
SITE = f"{VENV}/{SITE_PACKAGES}"
SYSTEM_LIB = f"/usr/lib/{MULTIARCH}"
_PASSED_ON = ("ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS", "LLVM_PROFILE_FILE")

# A .pth file that lets an environment import the module under test and tests/inside.
MODULE_LINK = {"cupath-under-test.pth": f"{MODULE}\n{PROJECT}/tests/inside\n"}


def _record(text):
    return json.loads(text, object_hook=lambda fields: SimpleNamespace(**fields))


class Machine:
    """`env` is the whole environment of what it runs, and `cwd` the working directory."""

    def __init__(self):
        # Beside the downloads, since hard links cannot cross file systems.
        (CACHE / "machines").mkdir(parents=True, exist_ok=True)
        self.root = Path(tempfile.mkdtemp(dir=CACHE / "machines"))
        self.cwd = "/home/user"
        self._dead_mounts = []
        self.env = {
            "HOME": "/home/user",
            "PATH": "/usr/local/bin:/usr/bin:/bin",
            "LC_ALL": "C.UTF-8",
            "VIRTUAL_ENV": VENV,
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        }
        self.add(
            dict.fromkeys(["/dev", "/home/user", "/opt", "/proc/driver", "/sys", "/tmp"], {}),
            {VENV: venv(MODULE_LINK), "/usr/local/bin/cupath": tree.Link(str(COMMAND))},
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            shutil.rmtree(self.root)
        except PermissionError:
            unlock = ["-type", "d", "-exec", "chmod", "u+rwx", "{}", ";"]
            subprocess.run(["find", self.root, *unlock], check=True)
            shutil.rmtree(self.root)

    def file(self, path):
        """Where the machine's `path` is on the host."""
        return self.root / str(path).lstrip("/")

    def add(self, *trees):
        """Lays trees, each a dict by absolute path, over the machine."""
        for path, content in (item for layer in trees for item in layer.items()):
            tree.write(self.file(path), content)
        self._sandbox = None

    def add_driver(self, version, *models):
        """Installs a driver with its kernel module running, and a GPU of each model."""
        self.add({SYSTEM_LIB: fake.driver(version)}, kernel_module(version))
        self.add(*(gpu(model, index) for index, model in enumerate(models)))

    def ldconfig(self, *directories):
        """Builds the loader's cache from these directories, in this order, and the default ones.

        Until this is called the machine has no cache.
        """
        self.add({"/etc/ld.so.conf": "".join(f"{directory}\n" for directory in directories)})
        self.run("/sbin/ldconfig", "-X", "-i", status=0)

    def dead_mount(self, *directories):
        """Puts a mount that fails every call over each of these directories."""
        self.add(dict.fromkeys(directories, {}))
        self._dead_mounts += map(self.file, directories)

    def command_line(self, *command):
        """What runs `command` on the machine, for a test that needs its own Popen."""
        self._sandbox = self._sandbox or sandbox.prepare(self.root)
        variables = [word for item in self.env.items() for word in ("--setenv", *item)]
        start = [*sandbox.with_dead_mounts(self._dead_mounts), *self._sandbox]
        return [*start, "--clearenv", *variables, "--chdir", self.cwd, "--", *command]

    def run(self, *command, status=None, timeout=120, **options):
        """Runs any program, with no privilege and no network, and checks `status` if given."""
        result = subprocess.run(
            self.command_line(*command),
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=timeout,
            check=False,
            **options,
        )
        result.args = command
        if status is not None and result.returncode != status:
            raise AssertionError(
                f"{command} gave {result.returncode}, not {status}\n{result.stdout}{result.stderr}"
            )
        return result

    def cupath(self, *arguments, status=0, **options):
        """Runs the command under test."""
        return self.run(str(COMMAND), *arguments, status=status, **options)

    def json(self, *arguments, status=0):
        """The command's JSON output, as plain data."""
        return json.loads(self.cupath(*arguments, "--json", status=status).stdout)

    def find(self, kind, name, *options):
        """The answer, with .path, .source, .version and .cuda."""
        return _record(self.cupath("find", kind, name, *options, "--json").stdout)

    def path(self, kind, name, *options):
        """The path that is found."""
        return self.cupath("find", kind, name, *options).stdout.removesuffix("\n")

    def finds_in(self, directory, *questions):
        """Checks that each (kind, name, options...) is answered from inside `directory`."""
        for question in questions:
            path = self.path(*question)
            assert Path(path).is_relative_to(directory), f"{question}: {path} not in {directory}"

    def miss(self, kind, name, *options):
        """The message of a search that must fail."""
        result = self.cupath("find", kind, name, *options, status=1)
        assert result.stdout == ""
        return result.stderr

    def explain(self, kind, name, *options):
        """The candidates by path, in search order, each with .verdict, .reason and .source."""
        result = self.cupath("explain", kind, name, *options, "--json", status=None)
        assert result.returncode in (0, 1), result.stderr
        return {candidate.path: candidate for candidate in _record(result.stdout).candidates}

    def python(self, code, *, interpreter=f"{VENV}/bin/python"):
        """Runs `code` with `cupath` imported. Returns the value that it leaves in `result`."""
        script = f"import cupath\nresult = None\n{textwrap.dedent(code)}\n"
        script += "import json\nprint('\\n' + json.dumps(result))"
        return json.loads(self.run(interpreter, "-c", script, status=0).stdout.splitlines()[-1])
