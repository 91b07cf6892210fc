"""Times the whole `cupath doctor` beside importing each real framework, and prints a table.

Times are of the processor, user and system together. The environments take about 20 GB in uv's
cache. The driver and the GPU are made up, so an import does none of the work that it would do for
a real GPU.
"""

import argparse
import subprocess
import sys
from pathlib import Path

from timing import Samples, print_heading, print_row

from frameworks.cases import HEALTHY, Case
from frameworks.indexes import PyPI
from support import COMMAND, VENV, Machine

PYTHON = f"{VENV}/bin/python"
OTHERS = {
    "torch": [["-c", "import torch"], ["-m", "torch.utils.collect_env"]],
    "tensorflow": [["-c", "import tensorflow"]],
    "jax": [["-c", "import jax"]],
    "torch-and-jax-for-13": [["-c", "import jax"]],
    "vllm": [["-c", "from vllm import LLM"]],
}
GOALS = dict.fromkeys(["import torch", "import tensorflow", "import jax"], "50x, 40 MiB")

# Runs on the machine. A child's peak memory starts at its parent's, so GNU time stands between.
MEASURE = """
import resource, subprocess, sys
command = ["/usr/bin/time", "--format=%M", "--output=/tmp/peak", *sys.argv[1:]]
subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, open("/tmp/peak").read())
"""


def measure(
    machine: Machine, commands: list[list[str]], rounds: int
) -> list[tuple[Samples, float]]:
    """The seconds and the peak MiB of each. They take turns, after a round that compiles Python."""

    def once(command: list[str]) -> tuple[float, float]:
        line = machine.command_line(PYTHON, "-S", "-c", MEASURE, *command)
        seconds, kibibytes = subprocess.check_output(line, text=True).split()
        return float(seconds), float(kibibytes) / 1024

    table = [[once(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [
        (Samples([seconds for seconds, _ in column]), max(peak for _, peak in column))
        for column in zip(*table, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog=Path(sys.argv[0]).name, description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="samples of each (at least 3)")
    rounds = max(parser.parse_args().rounds, 3)
    print_heading("Environment", "Compared with", "Its time", "`cupath doctor`", "Result", "Goal")
    for name, others in OTHERS.items():
        with Machine() as machine:
            PyPI().build(machine, Case(HEALTHY[name], {}))
            commands = [[str(COMMAND), "doctor"], *([PYTHON, *words] for words in others)]
            (ours, peak), *theirs = measure(machine, commands, rounds)
        for words, (other, other_peak) in zip(others, theirs, strict=True):
            print_row(
                name,
                f"`{words[1]}`",
                f"{other.median:.2f} s, {other_peak:.0f} MiB",
                f"{ours}, {peak:.0f} MiB",
                f"{other.median / ours.median:.0f}x faster",
                GOALS.get(words[1], ""),
            )


if __name__ == "__main__":
    main()
