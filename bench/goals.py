"""Runs on the usual machine, and prints each speed goal beside what it is measured against."""

import glob
import json
import subprocess
import sys

from timing import (
    Samples,
    output_of,
    print_heading,
    print_row,
    python_timing,
    self_timed,
    system_calls,
    whole_processes,
)

PROGRAMS, ROUNDS = sys.argv[1], int(sys.argv[2])
CUPATH = f"{PROGRAMS}/cupath"
IMPORT = "import cuda.pathfinder as finder"
ASK = "assert finder.find_nvidia_header_directory('cudart')"
STANDARD_LIBRARY = (
    "import collections.abc, ctypes, ctypes.util, dataclasses, functools, glob, importlib.metadata,"
    " json, pathlib, re, struct, subprocess, sysconfig, typing, warnings"
)


def compare(work: str, other: Samples, ours: Samples, goal: str) -> None:
    ratio = other.median / ours.median
    result = f"{ratio:.1f}x faster" if ratio >= 1 else f"{1 / ratio:.1f}x slower"
    print_row(work, other, ours, result, goal)


def beside_the_peer(work: str, goal: str, code: str, setup: str = "pass", suffix: str = "") -> None:
    commands = [python_timing(prefix + suffix, code, setup) for prefix in ("/peer", "/ours")]
    peer, ours = self_timed(commands, ROUNDS)
    compare(work, peer, ours, goal)


def repeated_load() -> None:
    code = (
        "import timeit\nfrom cuda.pathfinder import load_nvidia_dynamic_lib as load\n"
        "print(min(timeit.repeat('load(\"cudart\")', globals=globals(), number=10**4)) / 10**4)"
    )
    commands = [[f"{prefix}/bin/python", "-c", code] for prefix in ("/peer", "/ours")]
    peer, ours = self_timed(commands, ROUNDS // 4)
    compare("A repeated load", peer, ours, "no slower")


def load(name: str) -> None:
    (hit,) = json.loads(output_of([CUPATH, "load", name, "--json"]))["components"]
    program = f"{PROGRAMS}/bench_first_load"
    files = [loaded["path"] for loaded in (*hit["dependencies"], hit)]
    commands = [[program, "dlopen", *files], [program, "cupath", name]]
    bare, ours = self_timed(commands, ROUNDS * 3)
    added = f"adds {(ours.median - bare.median) * 1e3:.2f} ms"
    allowed = f"adds {bare.median * 0.05e3 + 0.3:.2f} ms"
    print_row(f"Load {name}, beside bare `dlopen`", bare, ours, added, allowed)


def file_calls(prefix: str, code: str) -> int:
    """Those that name a path or list a directory, in the process and its children."""
    return system_calls([f"{prefix}/bin/python", "-c", code], "%file,getdents64")


def count_calls(where: str, suffix: str) -> None:
    peer, ours = (
        file_calls(prefix + suffix, f"{IMPORT}\n{ASK}") - file_calls(prefix + suffix, "pass")
        for prefix in ("/peer", "/ours")
    )
    print_row(f"File system calls, {where}", peer, ours, f"{peer / ours:.1f}x fewer", "10x")


def peak_memory() -> None:
    report = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    commands = [
        [f"{prefix}/bin/python", "-c", f"{code}\n{report}"]
        for prefix in ("/peer", "/ours")
        for code in ("pass", f"{IMPORT}\n{ASK}")
    ]
    before, after, our_before, our_after = (s.median / 1024 for s in self_timed(commands, ROUNDS))
    peer, ours = after - before, our_after - our_before
    sizes = [f"{peer:.2f} MiB", f"{ours:.2f} MiB", f"{peer / ours:.1f}x less"]
    print_row("Peak memory added", *sizes, "5x, under 2 MiB")


def commands() -> None:
    empty = [f"{PROGRAMS}/bench_empty"]
    for program in ("cupath", "cupath-static"):
        find = [f"{PROGRAMS}/{program}", "find", "lib", "nvrtc"]
        nothing, ours = whole_processes([empty, find], ROUNDS)
        ratio = f"{ours.median / nothing.median:.2f}x as long"
        work = f"`{program} find lib nvrtc`, beside an empty program"
        print_row(work, nothing, ours, ratio, "2x")

    subprocess.run([CUPATH, "run", "--", *empty], check=True)
    alone, ours = whole_processes([empty, [CUPATH, "run", "--", *empty]], ROUNDS // 4)
    added = f"adds {(ours.median - alone.median) * 1e3:.2f} ms"
    print_row("`cupath run`, beside the program alone", alone, ours, added, "adds 5 ms")

    (package,) = glob.glob("/ours/lib/*/site-packages/nvidia")
    libraries = glob.glob(f"{package}/**/*.so*", recursive=True)
    ldd, ours = whole_processes([["ldd", *libraries], [CUPATH, "check", package]], 3, runs=4)
    compare(f"`cupath check` on {len(libraries)} libraries, beside `ldd`", ldd, ours, "10x")


def main() -> None:
    print_heading("Work", "Compared with", "cupath", "Result", "Goal")
    beside_the_peer("Import and a first header directory", "40x", f"{IMPORT}\n{ASK}")
    beside_the_peer(
        "The same, standard library imported", "10x", f"{IMPORT}\n{ASK}", STANDARD_LIBRARY
    )
    beside_the_peer("A header that only the loader leads to", "150x", ASK, IMPORT, "-bare")
    repeated_load()
    load("nvrtc")
    load("cusolver")
    count_calls("wheels", "")
    count_calls("by the loader", "-bare")
    peak_memory()
    commands()
    (floor,) = self_timed([python_timing("/empty", IMPORT)], ROUNDS)
    print(f"\nImporting an empty cuda.pathfinder takes {floor}.")
    (site,) = glob.glob("/ours/lib/*/site-packages")
    pair = [[f"{PROGRAMS}/bench_empty"], [f"{PROGRAMS}/bench_list", site]]
    nothing, listing = whole_processes(pair, ROUNDS)
    ratio = f"{listing.median / nothing.median:.2f}x as long as an empty one"
    print(f"A program that only lists site-packages takes {listing}, {ratio}.")


if __name__ == "__main__":
    main()
