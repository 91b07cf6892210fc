"""Each allocation fails in turn while an image, a wheel and a conda package are judged."""

import os
import re

from archives.test_containers import PYTHON, REQUIRE, ops, venv
from archives.test_gpu_files import PTX
from archives.test_packages import CUBLAS, module, wheel
from support import BUILD, SITE_PACKAGES, kernels, packing
from support.binaries import program

DEPTH = os.environ.get("CUPATH_TEST_FAULT_DEPTH", "2")


def test_each_allocation_fails_in_turn(machine):
    files = {
        "app/.venv": venv(ops()),
        f"home/app/.local/{SITE_PACKAGES}": ops("sm_90"),
        "serve": program(kernels.code("sm_90") + kernels.MAIN),
    }
    settings = {
        "Env": [REQUIRE, "VIRTUAL_ENV=/app/.venv"],
        "Cmd": ["sh", "-c", "/serve"],
        "User": "1",
    }
    built = wheel(
        [CUBLAS, "libcufft.so.11"], ["nvidia-cufft-cu12"], runpath="/usr/local/cuda/lib64"
    )
    machine.add(
        {
            "/image": packing.oci(packing.glibc() | PYTHON | files, codec=None, **settings),
            "/dist/ops-1-py3-none-any.whl": packing.zip_of(built),
            "/dist/ops-1-h0_0.conda": packing.conda(
                "ops", "1", {"lib/a.so": module([CUBLAS])}, ["b"]
            ),
            "/k.ptx": PTX,
        }
    )
    command = [BUILD / "bin/fail_each", "archives", "memory", DEPTH]
    summary, _, answer = machine.run(*command, status=0, timeout=3600).stdout.partition("\n")
    assert re.match("failed [1-9]", summary)
    assert "check-undeclared-library" in answer
    assert "container-refused" in answer
