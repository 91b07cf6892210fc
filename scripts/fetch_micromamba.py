"""Fetches micromamba from conda-forge, on a machine that has no conda."""

import argparse
import asyncio
import shutil
import tempfile
from pathlib import Path

import rattler


async def fetch(version: str, program: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    wanted = [f"micromamba={version}"]
    records = await rattler.solve(["conda-forge"], wanted, virtual_packages=machine)
    # Inside a prefix, micromamba would keep its downloads there and not in the user's cache.
    with tempfile.TemporaryDirectory() as prefix:
        await rattler.install(records, prefix, show_progress=False)
        program.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(prefix, "bin/micromamba"), program)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    parser.add_argument("program", type=Path, help="the file to write")
    arguments = parser.parse_args()
    asyncio.run(fetch(arguments.version, arguments.program))
