"""`python -m cupath`: starts the command that was installed with this module."""

import importlib.metadata
import os
import shutil
import subprocess
import sys


def _command() -> str | None:
    """Its directory is often not on PATH, which is why people use -m."""
    site = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    for installed in importlib.metadata.distributions(name="cupath"):
        for file in installed.files or ():
            if file.name in ("cupath", "cupath.exe") and os.path.isfile(str(file.locate())):
                return str(file.locate())
    # pip's --target moves the command without telling the record.
    return shutil.which("cupath", path=os.path.join(site, "bin")) or shutil.which("cupath")


def main() -> None:
    command, arguments = _command(), sys.argv[1:]
    if command is None:
        sys.exit("cupath: the command is not installed beside this module; reinstall cupath")
    # `run` and `env` take the interpreter from what they run, and a root has its own.
    if not any(word.partition("=")[0] in ("run", "env", "--root") for word in arguments):
        arguments = ["--python", sys.executable, *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call([command, *arguments]))
    os.execv(command, [command, *arguments])


if __name__ == "__main__":
    main()
