"""A real Debian root, and images that umoci writes from it."""

import os
import platform
import subprocess
import tempfile
from pathlib import Path

import pytest

from . import tree
from .config import cached
from .programs import needs, run

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def debian():
    release = platform.freedesktop_os_release()
    if release["ID"] != "debian" or os.geteuid() != 0:
        pytest.skip("debootstrap needs root, and the command needs Debian's glibc inside")

    def make(directory):
        options = ["--variant=minbase", "--include=python3-minimal", release["VERSION_CODENAME"]]
        subprocess.run([needs("debootstrap"), *options, directory], check=True, capture_output=True)
        tree.write(directory, {"dev": None, "var/cache/apt": None})

    return cached("debian/root", release["VERSION_CODENAME"], make)


def debian_venv(*packages):
    """A virtual environment of that root's Python."""
    [version] = {path.name for path in debian().glob("usr/lib/python3.*")}
    return {
        "pyvenv.cfg": f"home = /usr/bin\nversion = {version[6:]}.0\n",
        "bin/python3": tree.Link("/usr/bin/python3"),
        "bin/python": tree.Link("python3"),
        f"lib/{version}/site-packages": list(packages),
    }


def umoci_image(layout, layers, *settings):
    """Writes the image `layout`:latest. Each layer is a tree that changes the files so far, and
    `settings` are options of `umoci config`. `layout` must lie beside the tests' downloads."""
    umoci, image = needs("umoci"), ("--image", f"{layout}:latest")
    run(umoci, "init", "--layout", layout)
    run(umoci, "new", *image)
    with tempfile.TemporaryDirectory(dir=Path(layout).parent) as scratch:
        bundle = Path(scratch, "bundle")
        run(umoci, "unpack", *image, bundle)
        for index, layer in enumerate(layers, 1):
            tree.write(bundle / "rootfs", layer)
            run(umoci, "repack", f"--refresh-bundle={index < len(layers)}", *image, bundle)
    run(umoci, "config", *image, *settings)
    run(umoci, "gc", "--layout", layout)
