"""Data flows one way through src/: a folder uses only those before it."""

import re

import pytest

from support import PROJECT

ORDER = """base os formats catalog machine facts loader sources resolve fix report result load view
check packages bundle lock doctor api""".split()
SOURCE = PROJECT / "src"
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


def test_the_choice_is_made_without_a_circle_of_calls():
    order = ["driver", "evidence", "fit", "choice"]
    texts = [(SOURCE / f"resolve/{name}.c").read_text() for name in order]
    for index, text in enumerate(texts):
        later = "".join(texts[index + 1 :])
        defined = re.findall(r"^(?!static)\w[^(\n]*\b(cp_\w+)\(", later, re.MULTILINE)
        assert [name for name in defined if re.search(rf"\b{name}\(", text)] == [], order[index]
