"""Runs on the usual machine, and counts and times file calls as a slow file system would feel."""

import glob
import os
import shutil
import sys
from pathlib import Path

from timing import Samples, print_heading, print_row, python_timing, self_timed, system_calls

PROGRAMS, ROUNDS = sys.argv[1], int(sys.argv[2])
CUPATH = f"{PROGRAMS}/cupath"
FILE_CALLS = "%file,getdents64"
SLOWLY = ["strace", "-fqqo/dev/null", "--seccomp-bpf", f"-etrace={FILE_CALLS}"]
SLOWLY += [f"-einject={FILE_CALLS}:delay_enter=1000"]

IMPORT = "import cuda.pathfinder as finder\n"
FIVE = """
assert finder.load_nvidia_dynamic_lib('nvrtc')
assert finder.load_nvidia_dynamic_lib('nvJitLink')
assert finder.find_nvidia_header_directory('cudart')
assert finder.find_nvidia_header_directory('cccl')
assert finder.find_bitcode_lib('device')
"""
EIGHT = f"""{FIVE}
assert finder.load_nvidia_dynamic_lib('cudart')
assert finder.find_nvidia_binary_utility('nvcc')
assert finder.find_static_lib('cudadevrt')
"""
MISS = "assert not finder.find_nvidia_header_directory('cutensor')\n"
ENTRIES = 1000


def calls(prefix: str, code: str, setup: str) -> int:
    before, after = (
        system_calls([f"{prefix}/bin/python", "-c", script], FILE_CALLS)
        for script in (setup, f"{setup}\n{code}")
    )
    return after - before


def beside_the_peer(work: str, goal: str, code: str, setup: str = "pass") -> None:
    sides = ("/peer", "/ours")
    commands = [[*SLOWLY, *python_timing(prefix, code, setup)] for prefix in sides]
    times: list[Samples] = self_timed(commands, 2)
    cells = [
        f"{calls(side, code, setup)} calls, {time}" for side, time in zip(sides, times, strict=True)
    ]
    print_row(work, *cells, f"{times[0].median / times[1].median:.1f}x", goal)


def command_alone(work: str, goal: str, *words: str) -> None:
    print_row(work, "", f"{system_calls([CUPATH, *words], FILE_CALLS)} calls", "", goal)


def main() -> None:
    print_heading("Work, at 1 ms a file call", "cuda-pathfinder", "cupath", "Speed", "Goal")
    beside_the_peer("Import and five answers", "6x", IMPORT + FIVE)
    for number in range(ENTRIES):
        os.makedirs(f"/tmp/entries/{number}")
    crowd = f"{IMPORT}import sys\nsys.path += [f'/tmp/entries/{{n}}' for n in range({ENTRIES})]"
    goal = "The peer's calls, and one an entry"
    beside_the_peer(f"Eight questions, {ENTRIES:,} entries in `sys.path`", goal, EIGHT, crowd)
    beside_the_peer("A repeated miss", "20 calls", MISS, IMPORT + MISS)

    run = ["run", "--", f"{PROGRAMS}/bench_empty"]
    shutil.rmtree(Path.home() / ".cache", ignore_errors=True)
    command_alone("`run` with no cached view", "1,500 calls", *run)
    command_alone("`run` with one", "250 calls", *run)
    command_alone("`doctor`", "", "doctor")
    (site,) = glob.glob("/ours/lib/*/site-packages")
    files = [Path(site, f"extra{number}.pth") for number in range(2000)]
    for number, file in enumerate(files):
        file.write_text(f"/tmp/entries/{number % ENTRIES}\n")
    command_alone("`doctor` with 2,000 `.pth` files", "Each file read once", "doctor")
    for file in files:
        file.unlink()
    shutil.rmtree("/tmp/entries")


if __name__ == "__main__":
    main()
