"""Samples from fresh processes, and their presentation."""

import json
import os
import re
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass

Command = Sequence[str]


@dataclass(frozen=True)
class Samples:
    values: Sequence[float]

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def __str__(self) -> str:
        """The median, and half the distance between the quartiles."""
        unit, scale = ("ms", 1e3) if self.median >= 1e-5 else ("µs", 1e6)
        if self.median >= 0.9995:
            unit, scale = "s", 1
        low, _, high = statistics.quantiles(self.values)
        return f"{self.median * scale:.3g} ± {(high - low) / 2 * scale:.2g} {unit}"


def output_of(command: Command, **variables: str) -> str:
    return subprocess.check_output(command, text=True, env=os.environ | variables)


def system_calls(command: Command, kinds: str = "all") -> int:
    """How many of those kinds the command and its children make."""
    strace = ["strace", "--follow-forks", f"--trace={kinds}", "--output=/dev/stdout"]
    return len(re.findall(r"^\d+ +\w+\(", output_of([*strace, *command]), re.MULTILINE))


def self_timed(commands: Sequence[Command], rounds: int) -> list[Samples]:
    """For commands that print their own figure. They take turns, after one round to warm up."""
    table = [[float(output_of(command)) for command in commands] for _ in range(rounds + 1)]
    return [Samples(column) for column in zip(*table[1:], strict=True)]


def whole_processes(commands: Sequence[Command], rounds: int, runs: int = 10) -> list[Samples]:
    """Times with hyperfine. The commands take turns, `runs` at a time."""
    times: list[list[float]] = [[] for _ in commands]
    with tempfile.NamedTemporaryFile() as export:
        options = ["--shell=none", "--ignore-failure", "--warmup=1", f"--runs={runs}"]
        hyperfine = ["hyperfine", *options, "--export-json", export.name]
        for _ in range(rounds):
            subprocess.run(
                [*hyperfine, *map(shlex.join, commands)], capture_output=True, check=True
            )
            with open(export.name) as results:
                for kept, result in zip(times, json.load(results)["results"], strict=True):
                    kept += result["times"]
    return [Samples(values) for values in times]


def python_timing(prefix: str, work: str, setup: str = "pass") -> list[str]:
    """A command that prints the seconds that `work` takes in that environment's Python."""
    code = f"{setup}\nfrom time import perf_counter as now\nstart = now()\n{work}\n"
    return [f"{prefix}/bin/python", "-c", f"{code}print(now() - start)"]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))
