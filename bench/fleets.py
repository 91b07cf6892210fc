"""Many nodes beside one, and a long requirement list."""

import itertools
import tempfile

from gpu_code import TORCH
from timing import print_heading, print_row, whole_processes

from support import COMMAND, real

GPUS = ["V100", "T4", "A100", "A10", "L4", "L40S", "4090", "H100", "B200", "5090"]
DRIVERS = ["535.183.01", "550.90.07", "575.57.08", "580.65.06", "595.45.04"]
KINDS = [f"--node={gpu}@{driver}" for driver in DRIVERS for gpu in GPUS]
ONE = "--node=H100@595.45.04"
HASH = "--hash=sha256:" + "0c" * 32


def compare(title: str, command: list[str], rounds: int) -> None:
    few_kinds = itertools.islice(itertools.cycle(KINDS[::11]), 50)
    commands = [[*command, ONE], [*command, *few_kinds], [*command, *KINDS]]
    one, *fleets = whole_processes(commands, rounds // 4)
    print_row(title, one, *(f"{fleet.median / one.median:.1f}x" for fleet in fleets), "2x")


def measure(rounds: int) -> None:
    packages = f"--env=PYTHONPATH={real.wheel(TORCH, '--deps')}"
    print_heading("Work", "One node", "50 nodes of 5 kinds", "50 kinds", "Goal")
    compare("`doctor` on PyTorch", [str(COMMAND), "doctor", packages], rounds)
    compare("`check torch`", [str(COMMAND), "check", "torch", packages], rounds)
    with tempfile.NamedTemporaryFile("w") as listed:
        marker = "python_full_version >= '3.9' and sys_platform == 'linux'"
        lines = [TORCH, "torchvision==0.29.2", *(f"package-{n}==1.{n}" for n in range(998))]
        listed.writelines(f"{line} ; {marker} {HASH}\n" for line in lines)
        listed.flush()
        command = [str(COMMAND), "check", "-r", listed.name]
        compare("`check -r` on 1,000 lines, within 10 ms", command, rounds)
