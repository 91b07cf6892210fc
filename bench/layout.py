"""Runs on each of several layouts, and prints one row: what a whole `cupath find` costs there."""

import sys

from timing import print_row, system_calls, whole_processes

PROGRAMS, ROUNDS, TITLE = sys.argv[1], int(sys.argv[2]), sys.argv[3]


def main() -> None:
    commands = [[f"{PROGRAMS}/bench_empty"], [f"{PROGRAMS}/cupath", "find", "lib", "nvrtc"]]
    empty, ours = whole_processes(commands, ROUNDS)
    added = system_calls(commands[1]) - system_calls(commands[0])
    print_row(TITLE, empty, ours, f"{ours.median / empty.median:.2f}x", f"{added} more")


if __name__ == "__main__":
    main()
