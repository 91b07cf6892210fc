"""Checks data/ and writes the C tables of generated/ from it.

Each header is included by the one source that declares its structs. Only packages and libraries
hold pointers, since each pointer costs a relocation at every start.
"""

import argparse
import json
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from scripts.data.model import Data, Package, PerOS, Row, load, numbers

PROJECT = Path(__file__).parents[2]
HEADING = "/* Generated from data/ by `make tables`. Do not edit. */\n"
MODELS_WIDTH = 94


def value(item: object) -> str:
    """A list of words becomes one string, as the catalog's lists are."""
    match item:
        case None:
            return "NULL"
        case PerOS():
            return f"CP_PER_OS({value(item.linux)}, {value(item.windows)})"
        case [Row() as first, *_]:
            rows = "".join(f"    {{{', '.join(fields(vars(row)))}}},\n" for row in item)
            return f"(const {first.struct}[]){{\n{rows}    {first.zeroed}}}"
        case [int(), *_]:
            return row(*item)
        case list():
            return value(" ".join(item))
    # "??" would start a trigraph.
    return json.dumps(item).replace("??", r"?\?")


def fields(given: Mapping[str, object]) -> Iterator[str]:
    for name, item in given.items():
        if name.endswith(("flags", "platforms")) and isinstance(item, list) and item:
            yield f".{name} = " + " | ".join(f"CP_{flag.upper()}" for flag in item)
        elif name == "kind":
            yield f".kind = CUPATH_{str(item).upper()}"
        elif item:
            yield f".{name} = {value(item)}"


def row(*items: object) -> str:
    return "{" + ", ".join(map(value, items)) + "}"


def array(declaration: str, rows: Iterable[str]) -> str:
    return f"\nstatic const {declaration} = {{\n" + "".join(f"    {r},\n" for r in rows) + "};\n"


def strings(name: str, texts: list[str]) -> str:
    return array(f"char {name}[][{max(map(len, texts)) + 1}]", map(value, texts))


def version(text: str | None) -> str:
    return f"{{{len(numbers(text))}, {row(*numbers(text))}}}" if text else "{0}"


def package(each: Package, points: list[str]) -> str:
    """The row for the last of `points`, which leads to those for the earlier ones."""
    *earlier, since = points
    names = "names" if each.is_framework else "other_names"
    identity = {names: each.names, "module": each.module, "conda": each.conda}
    lines = list(fields(identity | each.facts_from(since)))
    if earlier:
        lines += [
            f'.since = "{since}"',
            f".earlier = &(const cp_framework){package(each, earlier)}",
        ]
    return "{\n" + textwrap.indent("".join(f"{line},\n" for line in lines), " " * 8) + "    }"


def packages(data: Data) -> str:
    def rows(*, frameworks: bool) -> Iterator[str]:
        for each in data.packages.values():
            if each.is_framework == frameworks:
                yield package(each, each.turning_points())

    listed = array("cp_framework cp_frameworks[]", rows(frameworks=True)).replace("static ", "", 1)
    return listed + array("cp_framework other_packages[]", rows(frameworks=False))


def gpus(data: Data) -> str:
    table = data.gpus
    models = [(0, table.ambiguous_models), *((gpu.sm, gpu.models) for gpu in table.gpus)]
    blocks = sorted((b.first, b.last, gpu.sm) for gpu in table.gpus for b in gpu.pci)
    lines = (
        row(sm, line)
        for sm, names in models
        for line in textwrap.wrap(" ".join(names), MODELS_WIDTH, break_on_hyphens=False)
    )
    architectures = (
        row(g.sm, g.first_driver or 0, *numbers(g.first_cuda or "0.0"), g.is_jetson)
        for g in table.gpus
    )
    return (
        f"\nstatic const char brands[] = {value(table.brands)};\n"
        + array("cp_architecture architectures[]", architectures)
        + array(
            "struct pci_block pci_blocks[]", ("{{{:#06x}, {:#06x}, {}}}".format(*b) for b in blocks)
        )
        + array("struct models models[]", lines)
        + array(
            "struct chip chips[]", (row(g.tegra.id, g.tegra.name) for g in table.gpus if g.tegra)
        )
        + strings("usual_names", [name for gpu in table.gpus for name in gpu.usual_names])
        + strings("display_cards", table.display_cards)
    )


def releases(data: Data) -> str:
    def isa(text: str) -> int:
        major, minor = numbers(text)
        return major * 100 + minor

    branches = data.drivers.branches
    [zstd] = [each.branch for each in branches if each.is_first_with_zstd]
    majors = (
        row(each.major, each.releases[0].driver, each.oldest_gpu, each.has_suffixed_wheels)
        for each in data.cuda.majors
    )
    rows = (row(*numbers(r.version), isa(r.ptx_isa), r.driver) for r in data.cuda.releases)
    own = (row(each.branch, each.is_last_for or 0, each.jetpack_like or 0) for each in branches)
    return (
        f"\nconst int cp_oldest_zstd_driver = {zstd};\n"
        + array("cp_requirements majors[]", majors)
        + array("struct release releases[]", rows)
        + array("struct branch branches[]", own)
    )


def sonames(data: Data) -> str:
    majors = data.cuda.majors
    names = sorted({name for major in majors for name in major.sonames})
    rows = (row(n, m.major, m.sonames.get(n, str(m.major))) for n in names for m in majors)
    return array("struct soname sonames[]", rows)


def first_versions(data: Data) -> str:
    majors = data.cuda.majors
    return "\n" + "".join(
        f"#define FIRST_VERSIONS_{name.upper()} "
        + value([f"{major.major}:{major.first_versions[name]}" for major in majors])
        + "\n"
        for name in majors[0].first_versions
    )


def runtime_marks(data: Data) -> str:
    """src/formats/strings.c says why each is split."""
    majors = data.cuda.majors
    marks = [
        (f"{mark[:2]}|{mark[2:]}", each.major) for each in majors for mark in each.runtime_marks
    ]
    return array("char *const marks[]", (value(mark) for mark, _ in marks)) + array(
        "int major_of_mark[]", (value(major) for _, major in marks)
    )


def library_support(data: Data) -> str:
    rows = (
        f"{{&cp_{product}, {version(each.since)}, {each.oldest_gpu or 0}, {each.newest_gpu or 0},"
        f" {value(each.is_optional)}}}"
        for each in data.libraries.support
        for product in each.products
    )
    return array("cp_library_support rows[]", rows)


def system_libraries(data: Data) -> str:
    rows = (row(each.name, each.deb, each.rpm, each.conda) for each in data.system.libraries)
    return array("cp_system_library libraries[]", rows)


def headers(data: Data) -> dict[str, str]:
    writers = [packages, gpus, releases, sonames, first_versions, runtime_marks, library_support]
    writers += [system_libraries]
    return {f"{write.__name__}.h": HEADING + write(data) for write in writers}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=PROJECT / "data")
    parser.add_argument("--out", type=Path, default=PROJECT / "generated")
    parser.add_argument("--check", action="store_true", help="fail if a table is stale")
    options = parser.parse_args()
    try:
        wanted = headers(load(options.data))
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr)
        return 1
    paths = {options.out / name: text for name, text in wanted.items()}
    stale = [path for path, text in paths.items() if not path.exists() or path.read_text() != text]
    for path in stale:
        if options.check:
            print(f"{path} is stale: run `make tables`", file=sys.stderr)
        else:
            options.out.mkdir(parents=True, exist_ok=True)
            path.write_text(paths[path], newline="\n")
    return int(options.check and bool(stale))


if __name__ == "__main__":
    sys.exit(main())
