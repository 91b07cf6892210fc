"""Runs on the usual machine, and times each gate of a release through C, Python and the command."""

import sys

from timing import print_heading, print_row, python_timing, self_timed, whole_processes

PROGRAMS, ROUNDS = sys.argv[1], int(sys.argv[2])
GPUS = ["V100", "T4", "A100", "A10", "L4", "L40S", "4090", "H100", "B200", "5090"]
KINDS = [f"{gpu}@{driver}" for driver in (535, 550, 575, 580, 595) for gpu in GPUS]
ONE = ["B200@580"]


def measure(title: str, words: list[str], nodes: list[str], **options: str) -> None:
    flags = [f"--{name}={value}" for name, value in options.items()]
    flags += [f"--node={node}" for node in nodes]
    function, *paths = ["check_requirements", *words[2:]] if "-r" in words else words
    call = f"cupath.{function}(*{paths}, node={nodes}, **{options})"
    calls = [
        [f"{PROGRAMS}/bench_calls", *flags, *words],
        python_timing("/ours", call, "import cupath"),
    ]
    whole = whole_processes([[f"{PROGRAMS}/cupath", *words, *flags]], 1, ROUNDS // 4)
    print_row(title, *self_timed(calls, ROUNDS // 4), *whole)


def main() -> None:
    print_heading("Operation", "C call", "Python call", "Whole command")
    for size, nodes in (("small", KINDS[-2:]), ("large", KINDS)):
        inputs = f"/inputs/{size}"
        listed, project = ["check", "-r", f"{inputs}/requirements.txt"], f"{inputs}/project"
        measure(f"`check -r`, {size}", listed, ONE)
        measure(f"The same, {len(nodes)} nodes", listed, nodes)
        measure(f"`check` of a wheel, {size}", ["check", f"{inputs}/ops-1.0-py3-none-any.whl"], ONE)
        measure(f"`doctor` on an image, {size}", ["doctor"], ONE, root=f"{inputs}/image")
        measure(f"`doctor` on a project, {size}", ["doctor"], ONE, python=project)
        measure(f"The same, {len(nodes)} nodes", ["doctor"], nodes, python=project)
    words = ["explain", "check-no-kernels"]
    (call,) = self_timed([[f"{PROGRAMS}/bench_calls", *words]], ROUNDS)
    print_row("`explain CODE`", call, "", *whole_processes([[f"{PROGRAMS}/cupath", *words]], 4))


if __name__ == "__main__":
    main()
