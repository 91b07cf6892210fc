"""Verdicts on PyTorch's packed wheel and on an image with it, beside tools that only unpack."""

import hashlib
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gpu_code import CUOBJDUMP
from gpu_code import OLD_TORCH as TORCH
from timing import Command, Samples, print_heading, print_row

from support import BUILD, COMMAND, images, real
from support.config import CACHE, cached

STATED = ["--gpu", "H100", "--driver", "580"]
INFLATE = str(BUILD / "bin/bench_inflate")
ROUNDS = 3


def wheel() -> Path:
    def make(directory: Path) -> None:
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        subprocess.run([*download, "--dest", directory, TORCH], check=True)

    (path,) = cached("bench/wheel", TORCH, make).glob("*.whl")
    return Path(path)


def image() -> Path:
    def make(directory: Path) -> None:
        layers = [images.debian(), {"opt/venv": images.debian_venv(real.wheel(TORCH, "--deps"))}]
        images.umoci_image(directory, layers, f"--config.env=PATH=/opt/venv/bin:{images.PATH}")

    return Path(cached("bench/image", TORCH, make))


def blob_of(layout: Path, descriptor: dict[str, str]) -> Path:
    return layout / "blobs" / descriptor["digest"].replace(":", "/")


def layers_of(layout: Path) -> list[Path]:
    (manifest,) = json.loads((layout / "index.json").read_text())["manifests"]
    layers = json.loads(blob_of(layout, manifest).read_text())["layers"]
    return [blob_of(layout, layer) for layer in layers]


def ten_times(layout: Path, directory: Path) -> Path:
    """An image that has each of the layers ten times."""

    def store(value: object) -> dict[str, Any]:
        text = json.dumps(value).encode()
        descriptor: dict[str, Any] = {"digest": f"sha256:{hashlib.sha256(text).hexdigest()}"}
        blob_of(directory, descriptor).write_bytes(text)
        return descriptor | {"size": len(text)}

    shutil.copytree(layout, directory, copy_function=os.link)
    index = json.loads((layout / "index.json").read_text())
    manifest = json.loads(blob_of(layout, index["manifests"][0]).read_text())
    config = json.loads(blob_of(layout, manifest["config"]).read_text())
    config["rootfs"]["diff_ids"] *= 10
    manifest["layers"] *= 10
    manifest["config"] |= store(config)
    index["manifests"][0] |= store(manifest)
    (directory / "index.json").unlink()
    (directory / "index.json").write_text(json.dumps(index))
    return directory


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    memory: int
    scratch: int


def scratch_of(process: int) -> int:
    """The bytes of the files without a name that it has open."""
    try:
        files = [path.stat() for path in Path(f"/proc/{process}/fd").iterdir()]
    except OSError:
        return 0
    return sum(file.st_size for file in files if file.st_nlink == 0)


def cost_of(command: Command) -> Cost:
    """GNU time starts it, since a child of this process would inherit that peak of memory."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["/usr/bin/time", "--format=%e %U %S %M", f"--output={report.name}", *command]
        scratch = 0
        with subprocess.Popen(timed, stdout=subprocess.DEVNULL) as process:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
            while process.poll() is None:
                scratch = max([scratch, *map(scratch_of, map(int, children.read_text().split()))])
                time.sleep(0.02)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        seconds, user, system, memory = map(float, report.read().split())
    return Cost(seconds, user + system, int(memory) << 10, scratch)


def print_space(start: str, *costs: Cost) -> None:
    memory, scratch = max(cost.memory for cost in costs), max(cost.scratch for cost in costs)
    print(f"{start} {memory >> 20} MiB of memory and {scratch >> 20} MiB of scratch space.")


def compare(ours: Command, others: dict[str, tuple[Command, str]], unpacked: Path) -> None:
    """The commands take turns. Each other one comes with the goal against it."""
    commands = {f"`cupath {ours[1]}`": (ours, ""), **others}
    costs: dict[str, list[Cost]] = {title: [] for title in commands}
    for _ in range(ROUNDS):
        for title, (command, _) in commands.items():
            costs[title].append(cost_of(command))
            shutil.rmtree(unpacked, ignore_errors=True)
            os.sync()
    own = next(iter(costs.values()))
    print_heading("Work", "Time", "CPU time", "Times cupath's", "Goal")
    for title, (_, goal) in commands.items():
        seconds = Samples([cost.seconds for cost in costs[title]])
        ratio = seconds.median / Samples([cost.seconds for cost in own]).median
        cpu = Samples([cost.cpu_seconds for cost in costs[title]])
        print_row(title, seconds, cpu, f"{ratio:.2f}", goal)
    print_space("\ncupath took", *own)


def measure_wheel(unpacked: Path) -> None:
    path = str(wheel())
    cuobjdump = real.wheel(CUOBJDUMP) / "nvidia/cu13/bin/cuobjdump"
    by_hand = 'unzip -q "$0" -d "$1" && "$2" -lelf -lptx "$1/torch/lib/libtorch_cuda.so"'
    print(f"\nThe wheel of {TORCH}, {os.path.getsize(path) / 1e6:.0f} MB:")
    others: dict[str, tuple[Command, str]] = {
        "`unzip -t`": (["unzip", "-tq", path], "3"),
        "`unzip` and `cuobjdump`": (["sh", "-c", by_hand, path, str(unpacked), str(cuobjdump)], ""),
        "Bare inflation, on one core": ([INFLATE, path], ""),
    }
    compare([str(COMMAND), "check", *STATED, path], others, unpacked)


def measure_image(unpacked: Path) -> None:
    layout = image()
    layers = list(map(str, layers_of(layout)))
    listing = " && ".join(shlex.join(["tar", "-tzf", layer]) for layer in layers)
    print(f"\nDebian with {TORCH}, {sum(map(os.path.getsize, layers)) / 1e6:.0f} MB of gzip:")
    others: dict[str, tuple[Command, str]] = {
        "`tar -tzf` of each layer": (["sh", "-c", listing], "2"),
        "`umoci unpack`": (["umoci", "unpack", "--image", f"{layout}:latest", str(unpacked)], ""),
        "Bare inflation, on one core": ([INFLATE, *layers], ""),
    }
    doctor = [str(COMMAND), "doctor", *STATED, "--root"]
    compare([*doctor, str(layout)], others, unpacked)
    larger = ten_times(layout, unpacked)
    print_space("With each layer ten times, it took", cost_of([*doctor, str(larger)]))


def measure() -> None:
    print(f"\nThe load average is {os.getloadavg()[0]:.1f}.")
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        measure_wheel(Path(scratch, "unpacked"))
        measure_image(Path(scratch, "unpacked"))
