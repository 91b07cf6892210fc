"""Running build tools and installed programs on the host itself, outside any test machine."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOOLS = Path(sys.executable).parent


def needs(program):
    return shutil.which(program) or pytest.skip(f"needs {program} on PATH")


# For pip and uv, where a test of the installation need not wait for the optimiser.
UNOPTIMISED = "--config-settings=cmake.build-type=None"


def run(*command, env=None, cwd="/"):
    """The output of a command that must succeed. Given `env`, it has those variables alone."""
    if env is None:
        env = os.environ | {"PATH": f"{TOOLS}:{os.environ['PATH']}", "UV_SYSTEM_CERTS": "true"}
    result = subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        pytest.fail(f"{command} gave {result.returncode}\n{result.stdout}{result.stderr}")
    return result.stdout


def git(repository, *arguments):
    """Runs git without the user's own settings."""
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    return run(needs("git"), *identity, *arguments, env=env, cwd=repository)


def in_container(mounts, *command, **variables):
    """Runs `command` in a root that holds only `mounts`, a dict of host paths by their place."""
    binds = [word for place, path in mounts.items() for word in ("--ro-bind", path, place)]
    return run(needs("bwrap"), "--unshare-net", *binds, *command, env=variables)
