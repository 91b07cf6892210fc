"""Runs clang-tidy once on each of the project's sources that the given CMake builds compile."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def first_commands(builds: list[Path]) -> dict[str, dict[str, str]]:
    """One command a source: clang-tidy would check it again for each target that shares it."""
    commands: dict[str, dict[str, str]] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            if not Path(entry["file"]).is_relative_to(build.resolve()):
                commands.setdefault(entry["file"], entry)
    return commands


def is_clean(source: str, database: str, nodes: int) -> bool:
    budget = ["-Xclang", "-analyzer-config", "-Xclang", f"max-nodes={nodes}"]
    command = ["clang-tidy", "--quiet", "-p", database, source]
    command += [f"--extra-arg={word}" for word in budget]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", default="", help="check only the paths that hold this text")
    parser.add_argument("--nodes", type=int, default=225_000, help="analyzer steps for a function")
    arguments = parser.parse_args()

    commands = first_commands(arguments.builds)
    sources = [source for source in commands if arguments.only in os.path.relpath(source)]
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(arguments.jobs) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        results = list(pool.map(lambda path: is_clean(path, database, arguments.nodes), sources))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
