"""Replaces `<!-- generated: NAME -->` in a page with what the built library and command report."""

import csv
import functools
import itertools
import re
import subprocess
from collections.abc import Iterable, Iterator

from sphinx.application import Sphinx

KINDS = {
    "lib": "Shared libraries",
    "header": "Headers",
    "tool": "Tools",
    "static": "Static libraries",
    "bitcode": "Bitcode",
}


@functools.cache
def table(name: str) -> list[dict[str, str]]:
    """The rows of "components" or "codes"."""
    lines = subprocess.check_output(["dump_tables", name], text=True).splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


@functools.cache
def help_text(*command: str) -> str:
    return subprocess.check_output(["cupath", *command, "--help"], text=True)


def help_entries(heading: str, *command: str) -> dict[str, str]:
    """A list in the help text, whose meanings start in column 22."""
    body = help_text(*command).partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
    entries = {}
    for entry in re.split(r"\n(?=  \S)", body):
        first = entry.partition("\n")[0]
        end = 22 if first[21:22] == " " and first[22:].strip() else len(first)
        entries[entry[:end].strip()] = " ".join(entry[end:].split())
    return entries


def command_names() -> list[str]:
    return [term.split()[0] for term in help_entries("Commands")]


def _prose(text: str) -> str:
    """Plain text as Markdown. What it has in quotes is something to type."""
    parts = re.split(r"(?<!\w)'([^']+)'(?!\w)", " ".join(text.split()))
    parts[::2] = [re.sub(r"([\\`*<\[|~]|\b_|_\b)", r"\\\1", part) for part in parts[::2]]
    return "`".join(parts)


def _words(*lists: str) -> str:
    return " ".join(f"`{word}`" for word in dict.fromkeys(" ".join(lists).split()))


def _grid(heads: list[str], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *rows])


def _definitions(entries: dict[str, str]) -> Iterator[str]:
    return (f"`{term}`\n: {_prose(meaning)}" for term, meaning in entries.items())


def _shell_of(example: str) -> str:
    return next((shell for shell in ("zsh", "fish", "powershell") if shell in example), "sh")


def common_options() -> Iterator[str]:
    return _definitions(help_entries("Options"))


def commands() -> Iterator[str]:
    common = help_entries("Options")
    for name in command_names():
        usage, *paragraphs = help_text(name).partition("\n\nOptions:\n")[0].split("\n\n")
        yield f"### {name}"
        yield f"```text\n{usage.removeprefix('Usage: ')}\n```"
        for paragraph in paragraphs:
            lead, _, examples = paragraph.partition(":\n  ")
            yield _prose(lead) + (":" if examples else "")
            for shell, lines in itertools.groupby(examples.splitlines(), _shell_of):
                yield "\n".join([f"```{shell}", *map(str.strip, lines), "```"])
        options = help_entries("Options", name)
        yield from _definitions({term: options[term] for term in options if term not in common})


def codes() -> Iterator[str]:
    by_command: dict[str, list[dict[str, str]]] = {}
    for row in table("codes"):
        by_command.setdefault(row["command"], []).append(row)
    for command, rows in by_command.items():
        yield f"## From `cupath {command}`"
        for row in rows:
            yield f"### {row['name']}"
            cause, example, remedy = (_prose(row[key]) for key in ("cause", "example", "remedy"))
            yield f"{cause}\\\n**Example:** {example}\\\n**Fix:** {remedy}"


def components() -> Iterator[str]:
    columns = [["name"], ["file", "windows_file"], ["wheel", "wheel_12"], ["conda"]]
    for kind, title in KINDS.items():
        rows = [row for row in table("components") if row["kind"] == kind]
        yield f"## {title} (`{kind}`)"
        yield _grid(
            ["Name", "Files", "Wheels", "Conda"],
            ([_words(*(row[field] for field in fields)) for fields in columns] for row in rows),
        )


def product_homes() -> Iterator[str]:
    names: dict[str, list[str]] = {}
    for row in table("components"):
        if row["homes"]:
            names.setdefault(row["homes"], []).append(row["name"])
    yield _grid(["Variables", "For"], ([_words(key), _words(*names[key])] for key in names))


PARTS = {
    part.__name__: part for part in (common_options, commands, codes, components, product_homes)
}


def expand(page: str) -> str:
    marker = re.compile(r"^<!-- generated: (\w+) -->$", re.MULTILINE)
    return marker.sub(lambda match: "\n\n".join(PARTS[match[1]]()), page)


def _expand_source(app: Sphinx, name: str, source: list[str]) -> None:
    source[0] = expand(source[0])


def setup(app: Sphinx) -> None:
    app.connect("source-read", _expand_source)
