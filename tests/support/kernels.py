"""Binaries with GPU code: compiled by the real nvcc, or made up in no time.

binaries.library("libops.so", code=kernels.code("sm_80 sm_90a compute_90"))
kernels.compiled("-arch=sm_90")
"""

import os
import re
import struct
import subprocess

from . import real, tree
from .config import cached
from .tree import Executable

_KINDS = {"compute": 1, "sm": 2, "lto": 8, "tile": 0x80}
_SUFFIXES = {"": 0, "a": 0x100000, "f": 0x200000}
_RUNTIME_MARKS = {
    11: ["/cudart.shm.%x.%x.%llx", "libcuda.so.1", "cuGetProcAddress"],
    12: ["cuLibraryLoadData", "cudaInitDevice", "cudaErrorCdpNotSupported"],
    13: ["cuCtxGetDevice_v2", "cudaLogsCurrent", "__cudaGetKernel"],
}
KERNEL = "__global__ void fill(int *p) { *p = 1; }\nvoid start() { fill<<<1, 1>>>(0); }\n"
MAIN = "int main() { return 0; }\n"


def _header(kind, size, payload, *, sm=0, version=(1, 8), flags=0, options=0):
    fields = [kind, 0x101, size, payload, 0, options, *reversed(version), sm, 0, 0, flags | 0x11]
    return struct.pack("<HHIQIIHHIIIQQQ", *fields, 0, 0)


def _entry(target, isa, zstd, size):
    kind, sm, suffix = re.fullmatch(r"([a-z]+)_(\d+)([af]?)", target).groups()
    version = tuple(map(int, isa.split("."))) if kind == "compute" else (1, 8)
    flags = _SUFFIXES[suffix] | (0x8000 if zstd else 0)
    return _header(_KINDS[kind], 64, size, sm=int(sm), version=version, flags=flags)


def fatbin(targets, *, isa="8.0", zstd=False, concatenated=False, payload=b"payload."):
    """The bytes of one fatbin, for targets such as "sm_90a compute_90"."""
    headers = [_entry(target, isa, zstd, len(payload)) for target in targets.split()]
    if concatenated:
        members = struct.pack("<II", len(headers), 64 * len(headers)) + b"".join(headers)
        headers = [_header(0x100, 64 + len(members), len(payload), options=64) + members]
    entries = b"".join(header + payload for header in headers)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


def section(content, name=".nv_fatbin"):
    """C that puts these bytes in a section."""
    numbers = ",".join(map(str, content))
    return f'__asm__(".pushsection {name},\\"a\\"\\n.balign 8\\n.byte {numbers}\\n.popsection");\n'


def code(*sources, name=".nv_fatbin", **options):
    """C that gives a binary one fatbin for each string of targets. `options` are `fatbin`'s."""
    return section(b"".join(fatbin(targets, **options) for targets in sources), name)


def opens(*names):
    """C that hands these names to dlopen."""
    calls = "".join(f'dlopen("{name}", 1);' for name in names)
    return (
        "void *dlopen(const char *, int);\n"
        f"__attribute__((used)) static void open_{len(calls)}(void) {{ {calls} }}\n"
    )


def static_runtime(major):
    """C with the strings that the static runtime of this CUDA major leaves in a binary."""
    return opens(*(mark for n, marks in _RUNTIME_MARKS.items() if n <= major for mark in marks))


def _toolkit():
    def make(directory):
        tree.write(directory, real.wheels("13.0", "cudart", "nvcc", "nvvm", "crt", "cccl"))

    return cached("built/nvcc", "13.0", make) / "nvidia/cu13"


def compiled(*steps):
    """A program by nvcc 13.0, with its static runtime.

    The last step builds it, from k.cu unless it names objects. Earlier steps may compile k.cu,
    which has a kernel, and none.cu, which has none.
    """
    toolkit = _toolkit()

    def make(directory):
        tree.write(directory, {"k.cu": KERNEL, "none.cu": "int unused;\n", "main.cpp": MAIN})
        source = "" if ".o" in steps[-1] else "k.cu"
        for step in [*steps[:-1], f"{steps[-1]} {source} main.cpp -L{toolkit}/lib -o out"]:
            command = [toolkit / "bin/nvcc", *step.split()]
            subprocess.run(command, cwd=directory, env={"PATH": os.defpath}, check=True)

    return Executable((cached("built/sample", (steps, KERNEL), make) / "out").read_bytes())


def compiled_file(options):
    """What nvcc 13.0 makes of one kernel with options such as "-arch=sm_90 -cubin"."""
    toolkit = _toolkit()

    def make(directory):
        tree.write(directory, {"k.cu": KERNEL})
        command = [toolkit / "bin/nvcc", *options.split(), "k.cu", "-o", "out"]
        subprocess.run(command, cwd=directory, env={"PATH": os.defpath}, check=True)

    return (cached("built/file", (options, KERNEL), make) / "out").read_bytes()
