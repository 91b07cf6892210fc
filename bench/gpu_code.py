"""`cupath check` on PyTorch's CUDA library, beside cuobjdump's list of its GPU code."""

import os
import statistics
import subprocess
import time
from collections.abc import Sequence

from timing import Samples, print_heading, print_row

from support import COMMAND, real

TORCH = "torch==2.16.0"
CUOBJDUMP = "nvidia-cuda-cuobjdump==13.5.76"


def run_once(command: Sequence[str]) -> tuple[float, float]:
    """Its seconds and its peak memory in MiB. GNU time starts it, since a child of this process
    would inherit that peak."""
    start = time.perf_counter()
    result = subprocess.run(
        ["/usr/bin/time", "--format=%M", *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env={"PATH": os.defpath},
        check=True,
    )
    return time.perf_counter() - start, int(result.stderr.split()[-1]) / 1024


def measure(rounds: int) -> None:
    library = str(real.wheel(TORCH, "--deps") / "torch/lib/libtorch_cuda.so")
    theirs = [str(real.wheel(CUOBJDUMP) / "nvidia/cu13/bin/cuobjdump"), "-lelf", "-lptx", library]
    ours = [str(COMMAND), "check", "--gpu", "H100", "--driver", "595", library]
    run_once(theirs)
    slow: list[tuple[float, float]] = []
    fast: list[tuple[float, float]] = []
    for _ in range(3):
        slow.append(run_once(theirs))
        fast += [run_once(ours) for _ in range(rounds)]
    times = [Samples([seconds for seconds, _ in runs]) for runs in (slow, fast)]
    peaks = [statistics.median(peak for _, peak in runs) for runs in (slow, fast)]
    work = "`cupath check libtorch_cuda.so`, beside `cuobjdump -lelf -lptx`"
    print_heading("Work", "Compared with", "cupath", "Result", "Goal")
    print_row(work, *times, f"{times[0].median / times[1].median:.0f}x faster", "300x")
    sizes = [f"{peak:.1f} MiB" for peak in peaks]
    print_row("The same, peak memory", *sizes, f"{peaks[0] / peaks[1]:.0f}x less", "100x")
