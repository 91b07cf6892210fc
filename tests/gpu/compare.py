"""`make test-gpu`: builds a program for each kind of target, runs it, and compares with `check`.

It needs the standard library, the machine's nvcc and a GPU. Without arguments it only looks for
those two.
"""

import ctypes
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).with_name("answer.cu")
COMPUTE_CAPABILITY = (75, 76)  # Its major and minor, in CUdevice_attribute.


def first_gpu():
    """As in 90 for sm_90."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        sys.exit(f"There is no GPU to test on: {error}")
    status, numbers = driver.cuInit(0), [ctypes.c_int(), ctypes.c_int()]
    for number, attribute in zip(numbers, COMPUTE_CAPABILITY, strict=True):
        status = status or driver.cuDeviceGetAttribute(ctypes.byref(number), attribute, 0)
    if status:
        sys.exit(f"There is no GPU to test on: the driver returned {status}")
    return 10 * numbers[0].value + numbers[1].value


def kinds_of_target(nvcc, gpu):
    """By kind: nvcc's options, and whether CUDA's rules let the program run on that GPU."""

    def output(option):
        return subprocess.run([nvcc, option], capture_output=True, text=True, check=True).stdout

    def code(kind, target):
        return [f"-gencode=arch=compute_{target},code={kind}_{target}"]

    known = sorted(int(name[3:]) for name in output("--list-gpu-code").split())
    usage = output("--help")
    older = [each for each in known if each // 10 < gpu // 10][-1:]
    newer = [each for each in known if each > gpu][:1]
    sibling = [each for each in known if each // 10 == gpu // 10 and each < gpu][:1]
    kinds = {}
    for name, targets, sass_runs, ptx_runs in [
        ("its own", [gpu] * (gpu in known), True, True),
        ("an earlier minor", sibling, True, True),
        ("an earlier major", older, False, True),
        ("a later GPU", newer, False, False),
    ]:
        for target in targets:
            kinds[f"SASS for {name}"] = code("sm", target), sass_runs
            kinds[f"PTX for {name}"] = code("compute", target), ptx_runs
            for suffix, runs in [("a", target == gpu), ("f", sass_runs)]:
                if f"'sm_{target}{suffix}'" in usage:
                    kinds[f"SASS with {suffix} for {name}"] = code("sm", f"{target}{suffix}"), runs
                    kinds[f"PTX with {suffix} for {name}"] = (
                        code("compute", f"{target}{suffix}"),
                        runs,
                    )
    if older and newer:
        mixed = code("sm", newer[0]) + code("compute", older[0])
        kinds["later SASS with earlier PTX"] = mixed, True
    return kinds


def build(nvcc, options, program):
    libraries = Path(nvcc).resolve().parents[1] / "lib"  # Where NVIDIA's wheels have the runtime.
    subprocess.run([nvcc, *options, SOURCE, f"-L{libraries}", "-o", program], check=True)


def run(program):
    """Whether its kernel ran, and what it said."""
    result = subprocess.run([program], capture_output=True, text=True, timeout=120, check=False)
    return result.returncode == 0, (result.stdout + result.stderr).strip()


def compare(check, programs, run=run):
    """Prints a line for each program, and returns the kinds on which `check` was wrong."""
    wrong = []
    for kind, program in programs.items():
        report = subprocess.run([*check, "--json", program], stdout=subprocess.PIPE, check=False)
        [summary] = json.loads(report.stdout)["summaries"]
        has_run, words = run(program)
        agrees = summary["verdict"] == ("ready" if has_run else "fails")
        wrong += [] if agrees else [kind]
        print(f"{'ok' if agrees else 'WRONG':5} {kind:34} check: {summary['verdict']:7} {words}")
    return wrong


def main():
    gpu, nvcc = first_gpu(), shutil.which("nvcc")
    if not nvcc:
        sys.exit("There is no nvcc on PATH.")
    if len(sys.argv) < 2:
        return
    with tempfile.TemporaryDirectory() as directory:
        programs = {}
        for kind, (options, _) in kinds_of_target(nvcc, gpu).items():
            programs[kind] = Path(directory, kind.replace(" ", "-"))
            build(nvcc, options, programs[kind])
        wrong = compare([sys.argv[1], "check"], programs)
    print(f"check was right on {len(programs) - len(wrong)} of {len(programs)} on sm_{gpu}.")
    sys.exit(bool(wrong) or not programs)


if __name__ == "__main__":
    main()
