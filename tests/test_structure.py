"""Data flows one way through src/: between its folders, and between the files of each."""

import graphlib
import itertools
import re
from pathlib import Path

import pytest

from support import PROJECT

ORDER = """base os formats catalog machine facts loader sources resolve fix report result load judge
view packages check bundle lock doctor api""".split()
SOURCE = PROJECT / "src"
PACKAGES = sorted((PROJECT / "data/packages").glob("*.toml"))
NAMESPACES = {"cuda", "nvidia"}
FOLDERS = sorted(path.name for path in SOURCE.iterdir() if path.is_dir())


def sources_in(directory):
    return {path: path.read_text() for path in directory.rglob("*.[ch]")}


def folders_used_by(directory):
    text = "".join(sources_in(directory).values())
    return set(re.findall(r'#include "(\w+)/', text)) & set(FOLDERS)


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_uses_only_those_before_it(folder):
    assert folders_used_by(SOURCE / folder) <= set(ORDER[: ORDER.index(folder) + 1])


@pytest.mark.parametrize("front", ["cli", "python", "records"])
def test_the_command_and_python_reach_cuda_only_through_the_public_api(front):
    assert folders_used_by(PROJECT / front) <= {"base"}


def test_only_the_machine_reads_the_machine():
    reads = r"\bcp_os_(l?stat|open|list|read_link|real_path|is_executable|modules|working_dir)\("
    readers = {path for path, text in sources_in(SOURCE).items() if re.search(reads, text)}
    # Views and bundles also read what they themselves write.
    allowed = {"os", "formats", "machine", "view", "bundle"}
    assert {path.relative_to(SOURCE).parts[0] for path in readers} <= allowed


def test_only_the_catalog_names_a_framework():
    data = "".join(map(Path.read_text, PACKAGES))
    modules = set(re.findall(r'^module = "(\w+)"', data, re.MULTILINE)) - NAMESPACES
    assert "torch" in modules
    named = re.compile(rf'/\*.*?\*/|("(?:py)?(?:{"|".join(modules)})\b)', re.DOTALL)
    naming = {path for path, text in sources_in(SOURCE).items() if any(named.findall(text))}
    # The codes' examples are prose.
    assert {path.parent.name for path in naming if path.name != "codes.h"} <= {"catalog"}


def code_of(text):
    """Without comments, strings and characters."""
    return re.sub(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", "", text, flags=re.DOTALL)


def calls_within(folder, system):
    """For each file, the functions that it uses of each other file of its folder."""
    paths = [*(SOURCE / folder).glob("*.c"), *(SOURCE / folder / system).glob("*.c")]
    texts = {str(path.relative_to(SOURCE)): code_of(path.read_text()) for path in paths}
    definition = re.compile(r"^(?!static|typedef)\w[^(=;{]*?\b(\w+)\([^;{]*\{", re.MULTILINE)
    homes = {name: file for file, text in texts.items() for name in definition.findall(text)}
    calls = {file: {} for file in texts}
    for file, text in texts.items():
        for name in sorted(homes.keys() & set(re.findall(r"\w+", text))):
            if homes[name] != file:
                calls[file].setdefault(homes[name], []).append(name)
    return calls


@pytest.mark.parametrize("system", ["posix", "windows"])
@pytest.mark.parametrize("folder", FOLDERS)
def test_the_files_of_a_folder_do_not_call_each_other_in_a_circle(folder, system):
    calls = calls_within(folder, system)
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        steps = itertools.pairwise(reversed(error.args[1]))
        pytest.fail("\n".join(f"{a} uses {calls[a][b]} of {b}" for a, b in steps), pytrace=False)


def loops_in(text):
    """Each CP_EACH, CP_EACH_WORD and the like, with its arguments."""
    for start in re.finditer(r"\bCP_EACH\w*\(", text):
        depth, end = 1, start.end()
        while depth:
            depth += {"(": 1, ")": -1}.get(text[end], 0)
            end += 1
        yield " ".join(text[start.start() : end].split())


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_loop_hides_an_if_in_its_arguments(folder):
    sources = sources_in(SOURCE / folder).items()
    hidden = [
        f"{path.relative_to(SOURCE)}: {loop}"
        for path, text in sources
        for loop in loops_in(code_of(text))
        if "?" in loop
    ]
    assert not hidden, "\n".join(hidden)
