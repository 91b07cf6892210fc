"""`cupath check` on PyTorch's CUDA library, beside cuobjdump's list of its GPU code."""

import subprocess
from collections.abc import Sequence

from timing import print_heading, print_row, whole_processes

from support import COMMAND, real

OLD_TORCH = "torch==2.5.1"
TORCH = "torch==2.16.0"
CUOBJDUMP = "nvidia-cuda-cuobjdump==13.5.76"


def peak_memory(command: Sequence[str]) -> float:
    """In MiB. GNU time starts it, since a child of this process would inherit that peak."""
    timed = ["/usr/bin/time", "--format=%M", *command]
    result = subprocess.run(timed, capture_output=True, text=True, check=True)
    return int(result.stderr.split()[-1]) / 1024


def compare(torch: str, rounds: int) -> None:
    library = str(real.wheel(torch, "--deps") / "torch/lib/libtorch_cuda.so")
    theirs = [str(real.wheel(CUOBJDUMP) / "nvidia/cu13/bin/cuobjdump"), "-lelf", "-lptx", library]
    ours = [str(COMMAND), "check", "--gpu", "H100", "--driver", "595", library]
    peaks = [peak_memory(theirs), peak_memory(ours)]
    times = [*whole_processes([theirs], 1, runs=5), *whole_processes([ours], 1, runs=rounds)]
    work = f"`libtorch_cuda.so` of {torch}"
    print_row(work, *times, f"{times[0].median / times[1].median:.0f}x faster", "300x")
    sizes = [f"{peak:.1f} MiB" for peak in peaks]
    print_row("The same, peak memory", *sizes, f"{peaks[0] / peaks[1]:.0f}x less", "100x")


def measure(rounds: int) -> None:
    print_heading("Work", "`cuobjdump -lelf -lptx`", "`cupath check`", "Result", "Goal")
    for torch in (OLD_TORCH, TORCH):
        compare(torch, rounds)
