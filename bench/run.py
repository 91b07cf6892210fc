"""Measures cupath beside cuda-pathfinder, and prints Markdown tables."""

import argparse
import os
import platform
import subprocess
from pathlib import Path

import crowd
import fleets
import gpu_code
import inputs
import machines
from machines import PROGRAMS
from timing import Samples, print_heading, print_row, python_timing

import archives
from support import SITE_PACKAGES, Machine

PARTS = (
    "goals",
    "slow",
    "check",
    "fleets",
    "gates",
    "archives",
    "crowd",
    "layouts",
    "usual",
    "large",
    "cold",
)


def run_inside(machine: Machine, script: str, rounds: int, *arguments: str) -> None:
    path = str(Path(__file__).resolve().with_name(script))
    command = machine.command_line("/empty/bin/python", "-B", path, PROGRAMS, str(rounds))
    subprocess.run([*command, *arguments], check=True)


def cold(machine: Machine, rounds: int) -> None:
    """Each sample starts with the kernel's page, directory and inode caches emptied."""
    answer = "import cuda.pathfinder as f\nassert f.find_nvidia_header_directory('cudart')"
    commands = {
        "import and a first header directory, cuda-pathfinder": python_timing("/peer", answer),
        "import and a first header directory, cupath": python_timing("/ours", answer),
    }
    for words in ("find lib nvrtc", "find lib cutensor", "list", "doctor"):
        commands[f"{words}, C call"] = [f"{PROGRAMS}/bench_calls", *words.split()]
    print_heading("Work", "Time")
    for title, command in commands.items():
        machine.run(*command, status=0)
        os.sync()
        times = []
        for _ in range(max(rounds // 8, 3)):
            Path("/proc/sys/vm/drop_caches").write_text("3")
            times.append(float(machine.run(*command, status=0).stdout))
        print_row(title, Samples(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=40, help="samples of each (at least 8)")
    parser.add_argument(
        "--part",
        action="append",
        choices=PARTS,
        help="run only this; `cold` empties the whole system's page cache, needs root, and runs"
        " only when it is named",
    )
    options = parser.parse_args()
    parts, rounds = options.part or PARTS[:-1], max(options.rounds, 8)
    with machines.usual() as machine:
        (peer,) = machine.file(f"/peer/{SITE_PACKAGES}").glob("cuda_pathfinder-*")
        libc = " ".join(platform.libc_ver())
        print(f"{peer.stem}, Python {platform.python_version()}, {libc}, {os.cpu_count()} cores")
        if "goals" in parts:
            run_inside(machine, "goals.py", rounds)
        if "slow" in parts:
            run_inside(machine, "slow.py", rounds)
        if "usual" in parts:
            print("\nThe usual machine:", flush=True)
            run_inside(machine, "wide.py", rounds)
        if "gates" in parts:
            inputs.add_inputs(machine)
            run_inside(machine, "gates.py", rounds)
        if "cold" in parts:
            print("\nThe usual machine, with cold caches:")
            cold(machine, rounds)
    if "check" in parts:
        gpu_code.measure(rounds)
    if "fleets" in parts:
        fleets.measure(rounds)
    if "archives" in parts:
        archives.measure()
    if "crowd" in parts:
        crowd.measure(rounds)
    if "layouts" in parts:
        print_heading("Layout", "Empty program", "`cupath find lib nvrtc`", "Ratio", "System calls")
        for title, make in machines.LAYOUTS.items():
            with make() as machine:
                run_inside(machine, "layout.py", rounds, title)
    if "large" in parts:
        with machines.large() as machine:
            print("\nThe large machine:", flush=True)
            run_inside(machine, "wide.py", rounds)


if __name__ == "__main__":
    main()
