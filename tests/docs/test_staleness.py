"""Whatever would make the manual untrue fails its build or its checks."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

import cupath
from docs.scratch import HTML, SPHINX, copy_sources, replace
from support import BUILD, PROJECT

# The file, a text in it, what to put before that, and the warning that must follow.
PAGE = ("docs/first-steps.md", "This tour")
PLANTS = [
    (*PAGE, "Call `cupath_gone()`. ", "cupath_gone does not exist"),
    (*PAGE, "See `CUPATH_GONE`. ", "CUPATH_GONE does not exist"),
    (*PAGE, "Set `CUPATH_LIB_GONE`. ", "CUPATH_LIB_GONE does not exist"),
    (*PAGE, "Read `cupath.Hit.gone`. ", "cupath.Hit.gone does not exist"),
    (*PAGE, "Run `cupath gone`. ", " gone does not exist"),
    (*PAGE, "Run `cupath list --gone`. ", "--gone does not exist"),
    (*PAGE, "Call {c:func}`by_role`. ", "not found: by_role"),
    (*PAGE, "[A page](lost.md) ", "not found: 'lost.md'"),
    (*PAGE, "[An anchor](codes.md#lost-code) ", "lost-code"),
    ("README.md", "cupath answers", "Call `cupath.lost()`. ", "cupath.lost does not exist"),
    (
        "include/cupath/find.h",
        "/** Frees a list",
        "void cupath_bare(void);\n",
        "no description",
    ),
    ("include/cupath/find.h", "Frees a list", "As cupath_lost(). ", "cupath_lost does not exist"),
    ("python/cupath/__init__.pyi", "def names", "def new() -> None: ...\n", "cupath.new has no"),
]


def test_dead_names_and_names_with_no_entry_fail_the_build(tmp_path):
    copy_sources(tmp_path)
    for file, text, plant, _ in PLANTS:
        replace(tmp_path / file, text, plant + text)
    (tmp_path / "include/cupath/new.h").write_text("/** New. */\n#define CUPATH_NEW 1\n")
    result = subprocess.run([*SPHINX, "html"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode != 0
    for warning in [*(plant[-1] for plant in PLANTS), "CUPATH_NEW has no entry"]:
        assert warning in result.stderr


@pytest.mark.parametrize("link", ["lost.html", "codes.html#lost"])
def test_a_dead_link_fails_the_link_check(tmp_path, link):
    html = shutil.copytree(HTML, tmp_path / "html")
    replace(html / "index.html", "</article>", f'<a href="{link}">here</a></article>')
    check = [PROJECT / "scripts/check-links", "--offline", html]
    result = subprocess.run(check, capture_output=True, text=True)
    assert result.returncode != 0
    assert link in result.stdout


def test_each_outside_link_is_written_once():
    pages = [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]
    links = Counter(re.findall(r"https?://[^\s)>]+", "".join(p.read_text() for p in pages)))
    assert set(links.values()) == {1}, links


def test_the_table_of_components_has_every_name():
    names = re.findall(r"<tr[^>]*><td><p><code[^>]*><span[^>]*>([^<]+)", page("components"))
    kinds = ["lib", "header", "tool", "static", "bitcode"]
    assert names == [name for kind in kinds for name in cupath.names(kind)]


def page(name):
    return (HTML / f"{name}.html").read_text()


def test_every_variable_that_the_code_reads_is_described():
    sources = [*PROJECT.glob("src/**/*.c"), *PROJECT.glob("cli/**/*.c")]
    code = "".join(source.read_text() for source in sources)
    read = set(re.findall(r'(?:getenv|variable)\((?:[\w>-]+, )?"(\w+)"\)', code))
    assert "CUPATH_DEBUG" in read
    assert read - set(re.findall(r"\w+", page("environment"))) == set()


def test_the_man_page_has_all_that_the_help_has():
    man = ["man", "--warnings", "--local-file", BUILD / "docs/man/cupath.1"]
    result = subprocess.run(man, capture_output=True, text=True, check=True)
    assert result.stderr == ""
    overview = subprocess.check_output(["cupath", "--help"], text=True)
    commands = re.findall(r"^  (\w+)", overview.partition("Options:")[0], re.MULTILINE)
    assert "doctor" in commands
    for command in commands:
        text = subprocess.check_output(["cupath", command, "--help"], text=True)
        for words in [f"cupath {command} [OPTION", *re.findall(r"^  (--\S+)", text, re.MULTILINE)]:
            assert words in result.stdout


@pytest.mark.real
def test_the_picture_is_what_doctor_prints_today():
    draw = [sys.executable, PROJECT / "docs/picture.py"]
    picture = subprocess.check_output(draw, env={**os.environ, "PYTHONPATH": PROJECT / "tests"})
    assert b"package-wrong-gpu" in picture
    is_current = picture == (PROJECT / "docs/doctor.svg").read_bytes()
    assert is_current, "doctor's output has changed: run `make docs-picture`"
