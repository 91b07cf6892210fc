"""What the tests of bundles share."""

import os

from support import SITE
from support.binaries import program

LAX = ["-ldl", "-Wl,--allow-shlib-undefined"]
OPENER = """
    #include <dlfcn.h>
    int main(void) { return !dlopen("%s", RTLD_NOW); }
"""


def app(*needs, **options):
    return program(needs=list(needs), flags=LAX, **options)


def names(machine, directory="/dist/lib"):
    return {name for name in os.listdir(machine.file(directory)) if name[0] != "."}


def bundle(machine, *files, **options):
    return machine.cupath("bundle", "/dist/lib", *files, **options)


def replace_wheels(machine, *wheels):
    machine.run("sh", "-c", f"rm -r {SITE}/nvidia*", status=0)
    machine.add({SITE: list(wheels)})
