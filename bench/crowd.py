"""Times `cupath doctor` on environments of thousands of distributions."""

import json

from timing import Samples, print_heading, print_row

from support import COMMAND, SITE, VENV, Machine, crowds

SIZES = (750, 1500, 3000)
MEASURE = """
import os, sys
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
usage = os.wait4(child, 0)[2]
print([usage.ru_utime + usage.ru_stime, usage.ru_maxrss], file=sys.stderr)
"""


def cost(shape: str, count: int, rounds: int) -> str:
    doctor = [str(COMMAND), "doctor", "--driver", "595", "--gpu", "H100"]
    with Machine() as machine:
        machine.add({SITE: crowds.crowd(shape, count)})
        runs = [machine.run(f"{VENV}/bin/python", "-c", MEASURE, *doctor) for _ in range(rounds)]
    seconds, kib = zip(*(json.loads(run.stderr) for run in runs), strict=True)
    return f"{Samples(seconds)}, {max(kib) / 1024:.0f} MiB"


def measure(rounds: int) -> None:
    print_heading("Requirements", *(f"{count:,} distributions" for count in SIZES), "Goal")
    for shape in crowds.SHAPES:
        cells = [cost(shape, count, max(rounds // 8, 3)) for count in SIZES]
        print_row(shape.capitalize(), *cells, "Linear, 100 MiB")
