"""Each allocation and each file call fails in turn. The result is a status or the right answer."""

import os
import re

import pytest

from support import BUILD, SITE, binaries, fake, gpu, kernel_module, kernels

# Work on the whole set, or on the system's directories, makes thousands of calls. There, one that
# shares this many of its innermost callers with an earlier one is skipped; 0 skips none.
DEPTH = os.environ.get("CUPATH_TEST_FAULT_DEPTH", "5")
WHEEL = f"{SITE}/nvidia"
GPU_CODE = kernels.code("sm_80") + kernels.static_runtime(12)
GPU_CODE += kernels.opens("libnccl.so", "libnccl.so.2")

# Part of each undisturbed answer.
FEW_CALLS = {
    "new_context": WHEEL,
    "find_library": WHEEL,
    "find_headers": WHEEL,
    "misspell": "nvcc",
}
SCENARIOS = FEW_CALLS | {
    "miss": "nvidia-nccl-cu12",
    "load": f"{WHEEL}/nvjitlink",
    "explain": "/cuda/lib64",
    "list": "/cuda/bin/nvcc",
    "doctor": "CUDA_HOME",
    "check": "libcusparse.so.12",
    "freeze": "nvrtc",
    "verify": "cufft",
    "make_view": "libnvrtc.so.12",
    "cached_view": "libnvrtc.so.12",
    "bundle": "libnvJitLink.so.12",
}


@pytest.fixture
def rivals(machine):
    """A call that took a failure for "not there" would find another CUDA here."""
    products = ["cudart", "nvrtc", "nvjitlink", "cusparse"]
    machine.add(
        {
            SITE: fake.wheels("12.9", *products),
            "/cuda": fake.toolkit("12.1", "nvcc", *products),
            "/driver": fake.driver("575.57.08"),
            "/app/main": binaries.program(needs=["libcusparse.so.12"]),
            "/app/ops.so": binaries.library("ops.so", code=GPU_CODE),
            "/cuda.lock": "cupath-lock 1\nlib nvrtc 12.1 12 -\nlib cufft 11.4 12 -\nend\n",
        },
        kernel_module("575.57.08"),
        gpu("hopper"),
    )
    machine.env["CUDA_HOME"] = "/cuda"
    machine.ldconfig("/driver")
    return machine


@pytest.mark.parametrize("resource", ["memory", "files"])
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_each_call_fails_in_turn(rivals, scenario, resource):
    command = [
        BUILD / "bin/fail_each",
        scenario,
        resource,
        "0" if scenario in FEW_CALLS else DEPTH,
    ]
    output = rivals.run(*command, status=0, timeout=3600).stdout
    summary, _, answer = output.partition("\n")
    print(scenario, resource, summary)
    assert SCENARIOS[scenario] in answer
    assert re.match("failed [1-9]", summary) or (scenario, resource) == ("misspell", "files")
