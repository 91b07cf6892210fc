"""Compares data/ with its sources, and prints each difference. It changes no file.

The exit status is 1 if a table differs, and 2 if a source could not be read. A note says that a
package has a newer release than its facts were read in, and changes no status.
"""

import argparse
import ast
import asyncio
import functools
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import rattler
import requests
from packaging.requirements import Requirement
from packaging.version import Version
from pypi_simple import PYPI_SIMPLE_ENDPOINT, NoSuchProjectError
from scripts.data import pypi
from scripts.data.model import BuildsTable, Data, Package, PublishedRelease, load, numbers

PROJECT = Path(__file__).parents[2]
NOTE = "note: "
Lines = Iterator[str]
Index = Callable[[str], pypi.Releases]


def differs(what: str, ours: object, theirs: object) -> Lines:
    if ours != theirs:
        yield f"{what} is {json.dumps(ours)}, and the source has {json.dumps(theirs)}"


# ---- PyPI ----


def least_version(requirements: list[Requirement], pattern: str) -> str | None:
    """X.Y of the first requirement whose name matches."""
    for each in (each for each in requirements if re.fullmatch(pattern, each.name)):
        for clause in (
            clause for clause in each.specifier if clause.operator in ("==", "~=", ">=")
        ):
            return ".".join(clause.version.split(".")[:2])
    return None


def cuda_of(requirements: list[Requirement]) -> str | None:
    return least_version(requirements, r"cuda-toolkit|nvidia-cuda-runtime(-cu\d+)?")


def compare_pypi_build(release: PublishedRelease, wheels: dict[str, pypi.Wheels]) -> Lines:
    required = {platform: each.requirements([]) for platform, each in wheels.items()}
    platforms = sorted(platform for platform in required if cuda_of(required[platform]))
    yield from differs("pypi_platforms", sorted(release.pypi_platforms), platforms)
    for platform in platforms[-1:]:
        yield from differs("pypi_cuda", release.pypi_cuda, cuda_of(required[platform]))
        cudnn = least_version(required[platform], r"nvidia-cudnn-cu\d+")
        yield from differs("cudnn", release.cudnn and ".".join(release.cudnn.split(".")[:2]), cudnn)


def compare_companions(package: Package, release: PublishedRelease, index: Index) -> Lines:
    builds = [build for build in package.builds if build.has(release.version)]
    for pin in {*release.companions, *(pin for build in builds for pin in build.companions)}:
        name, version = pin.split("==")
        wheels = index(name).get(Version(version), {}).get("linux_x86_64")
        if not wheels:
            yield f"PyPI lacks {pin}"
            continue
        for each in (each for each in wheels.requirements([]) if each.name in package.names):
            if release.version not in each.specifier:
                yield f"{pin} requires {each}"
        if lacking := wheels.pythons and set(release.pythons) - wheels.pythons:
            yield f"{pin} has no wheel for Python {', '.join(sorted(lacking))}"


def table_in(source: str, name: str) -> dict[str, object]:
    for node in ast.parse(source).body:
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.target) == name and node.value:
            return dict(ast.literal_eval(node.value))
    return {}


def compare_table(package: Package, table: BuildsTable, version: str, wheels: pypi.Wheels) -> Lines:
    if numbers(version) < numbers(table.since):
        return
    theirs = table_in(wheels.read(table.file), table.name)
    if not theirs:
        yield f"{table.file} has no {table.name}"
    left_out = table.left_out.get(".".join(version.split(".")[:2]), [])
    ours = [build for build in package.builds if build.has(version)]
    for cuda in sorted({*theirs, *(build.cuda for build in ours)} - {*left_out}):
        by_processor = theirs.get(cuda)
        for processor in ("x86_64", "aarch64"):
            gpus = by_processor.get(processor, ()) if isinstance(by_processor, dict) else ()
            own = [b.gpus for b in ours if b.cuda == cuda and f"linux_{processor}" in b.platforms]
            what = f"gpus of the build for CUDA {cuda} on {processor}"
            yield from differs(what, own[0] if own else [], sorted(gpus))


def compare_release(package: Package, version: Version, index: Index) -> Lines:
    wheels = index(package.names[0])[version]
    builds = [build for build in package.builds if build.has(str(version))]
    platforms = {name for build in builds for name in build.platforms} & wheels.keys()
    shared = set.intersection(*(wheels[name].pythons for name in platforms or wheels))
    pythons = sorted(shared, key=lambda name: (numbers(name.rstrip("t")), name))
    release = next((each for each in package.releases if Version(each.version) == version), None)
    if not release:
        yield f"it is not listed, and has wheels for {json.dumps(pythons)}"
        release = PublishedRelease(version=str(version), pythons=pythons)
    yield from differs("pythons", release.pythons, pythons)
    yield from compare_companions(package, release, index)
    if any(each.index for each in package.facts):
        yield from compare_pypi_build(release, wheels)
    else:
        extras = [x for each in package.facts if isinstance(each.extras, list) for x in each.extras]
        for build in builds:
            for platform in build.platforms:
                if platform not in wheels:
                    yield f"it has no wheel for {platform}"
                elif extras and (cuda := cuda_of(wheels[platform].requirements(extras))):
                    yield from differs("cuda", build.cuda, cuda.partition(".")[0])
    if package.builds_table and "linux_x86_64" in wheels:
        yield from compare_table(
            package, package.builds_table, str(version), wheels["linux_x86_64"]
        )


def compare_package(package: Package, newest_major: int, index: Index) -> Lines:
    name = package.names[0].replace("#", str(newest_major))
    try:
        published = index(name)
    except NoSuchProjectError:
        published = {}
    read = max(Version(version) for each in package.facts for version in each.read_in)
    if published and max(published).release[:2] > read.release[:2]:
        yield f"{NOTE}its facts were last read in {read}, and PyPI has {max(published)}"
    listed = [Version(each.version) for each in package.releases]
    yield from (f"{version}: PyPI lacks it" for version in listed if version not in published)
    versions = [version for version in published if listed and version >= listed[0]]
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda version: [*compare_release(package, version, index)], versions)
        for version, lines in zip(versions, found, strict=True):
            yield from (f"{version}: {line}" for line in lines)


# ---- conda-forge ----


def compare_cuda(data: Data, channel: str) -> Lines:
    """The driver that cuda-compat brings is the one that came with its release."""
    platforms = [rattler.Platform("linux-64"), rattler.Platform("noarch")]
    names = ["cuda-version", "cuda-compat"]
    found = asyncio.run(rattler.Gateway().query([channel], platforms, names, recursive=False))
    ours = {release.version: release.driver for release in data.cuda.releases}
    lines = set()
    for record in (record for records in found for record in records):
        release = ".".join(str(record.version).split(".")[:2])
        if release not in ours and numbers(release) > numbers(next(iter(ours))):
            lines.add(f"CUDA {release} is not listed")
        if driver := re.search(r"cuda-compat-impl (\d+)", " ".join(record.depends)):
            lines |= {*differs(f"the driver of {release}", ours.get(release), int(driver[1]))}
    yield from sorted(lines)


# ---- NVIDIA's list of supported GPUs ----


def listed_gpus(place: str) -> set[tuple[str, int, int | None]]:
    """Each name, PCI device and last branch, from a driver's supported-gpus.json or from the table
    in the README of NVIDIA's open kernel modules."""
    if "://" in place:
        response = requests.get(place, timeout=pypi.TIMEOUT)
        response.raise_for_status()
        text = response.text
    else:
        text = Path(place).read_text("utf-8-sig")
    if text.lstrip().startswith("{"):
        return {
            (chip["name"], int(chip["devid"], 16), int(last.split(".")[0]) if last else None)
            for chip in json.loads(text)["chips"]
            for last in [chip.get("legacybranch")]
        }
    rows = re.findall(r"^\| (.+?) +\| ([0-9A-F]{4})\b", text, re.MULTILINE)
    if not rows:
        raise ValueError(f"{place} lists no GPU")
    return {(name, int(device, 16), None) for name, device in rows}


@functools.cache
def capability_of_name(cupath: Path, name: str) -> int | None:
    result = subprocess.run(
        [cupath, "doctor", "--json", "--gpu", name], env={}, capture_output=True
    )
    return int(json.loads(result.stdout)["gpus"][0]["architecture"]) if result.stdout else None


def compare_gpus(data: Data, place: str, cupath: Path) -> Lines:
    blocks = [(block, gpu.sm) for gpu in data.gpus.gpus for block in gpu.pci]
    dropping = [each for each in data.drivers.branches if each.is_last_for]
    for name, device, last in sorted(listed_gpus(place), key=str):
        if last and last < dropping[0].branch:
            continue
        label = f"{name} ({device:#06x})"
        sm = next((sm for block, sm in blocks if block.first <= device <= block.last), None)
        if not sm:
            yield f"{label}: no PCI block has it"
            continue
        # An older list does not know of later drops, so only those that it gives count.
        if last:
            ours = next((each.branch for each in dropping if sm <= (each.is_last_for or 0)), None)
            yield from differs(f"{label}: the last branch", ours, last)
        else:
            yield from differs(f"{label}: sm by name", capability_of_name(cupath, name), sm)


def main() -> int:
    index_url = os.environ.get("PIP_INDEX_URL", PYPI_SIMPLE_ENDPOINT)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="cuda, gpus or a package's file, without .toml")
    parser.add_argument("--data", type=Path, default=PROJECT / "data")
    parser.add_argument("--index-url", default=index_url)
    parser.add_argument("--channel", default="conda-forge")
    parser.add_argument("--gpus", help="the file or address of NVIDIA's list of supported GPUs")
    parser.add_argument("--cupath", type=Path, default=PROJECT / "build/bin/cupath")
    options = parser.parse_args()
    data = load(options.data)
    index = functools.cache(functools.partial(pypi.releases_of, options.index_url))
    comparisons = {"cuda": compare_cuda(data, options.channel)}
    comparisons["gpus"] = (
        compare_gpus(data, options.gpus, options.cupath)
        if options.gpus
        else iter([f"{NOTE}not compared, since --gpus gives no list"])
    )
    for stem, package in data.packages.items():
        comparisons[stem] = compare_package(package, data.cuda.majors[-1].major, index)
    if unknown := set(options.only) - comparisons.keys():
        parser.error(f"no data file is named {', '.join(sorted(unknown))}")
    status = 0
    for stem in options.only or comparisons:
        try:
            for line in comparisons[stem]:
                print(f"{stem}.toml: {line}", flush=True)
                status = max(status, int(not line.startswith(NOTE)))
        except Exception as error:  # One source that is down must not hide the others.
            reason = re.sub(r"(?<=://)[^/\s]*@", "", str(error))
            print(f"{stem}.toml: cannot read its source: {reason}", file=sys.stderr)
            status = 2
    return status


if __name__ == "__main__":
    sys.exit(main())
