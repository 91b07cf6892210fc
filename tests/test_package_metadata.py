"""The readers of package metadata agree with the packaging library, and with conda's solver."""

import itertools
import json
import random
import subprocess
import sysconfig
from email.parser import HeaderParser
from pathlib import Path

import pytest
import rattler
from packaging.markers import Marker
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from support import BUILD, real

RELEASES = ["0", "1", "1.0", "1.0.0", "1.0.1", "1.1", "1.10", "2.5.1", "01.0", "1!0.5", "v1.0"]
SUFFIXES = ["", "a1", "-ALPHA.2", "b", "rc1", "c1", "pre2", "preview_1", ".post1", "-1", "rev2"]
SUFFIXES += [".dev0", "dev3", "a1.dev1", "rc1.post1", ".post1.dev2", "+cu124", "+cu124.1", "+7"]
SUFFIXES += ["+CU124", "+007", "+cpu-cxx11_abi", ".post1+cpu", "a1+cpu"]
MALFORMED = ["", "1.", ".1", "1..0", "1.0+", "1.0+a..b", "1.0x", "1.0a1a1", "one", "1.0-", "!1"]
VERSIONS = [release + suffix for release in RELEASES for suffix in SUFFIXES]
RELATIONS = ["==", "!=", "<", "<=", ">", ">=", "~=", "==="]
VALUES = {"python_version": "3.12", "os_name": "posix", "sys_platform": "linux"}
VALUES |= {"platform_system": "Linux", "platform_machine": "x86_64"}
VALUES |= {"implementation_name": "cpython", "platform_python_implementation": "CPython"}


def ask(question, cases):
    lines = "".join("\t".join([question, *map(str, case)]) + "\n" for case in cases)
    command = [BUILD / "bin/dump_packaging"]
    return subprocess.check_output(command, input=lines, encoding="utf-8").splitlines()


def agree(question, cases, oracle):
    answers = zip(cases, ask(question, cases), strict=True)
    assert [(case, answer) for case, answer in answers if answer != oracle(*case)][:10] == []


def yes_or_no(answer):
    return "yes" if answer else "no"


def specifier(chance):
    bound = chance.choice([*VERSIONS, *(f"{release}.*" for release in RELEASES * 4)])
    return chance.choice(RELATIONS) + chance.choice(["", " "]) + bound


def test_versions_order_as_in_packaging():
    def oracle(a, b):
        try:
            return str((Version(a) > Version(b)) - (Version(a) < Version(b)))
        except InvalidVersion:
            return "malformed"

    agree("compare", list(itertools.product(VERSIONS + MALFORMED, VERSIONS[:120])), oracle)


def test_specifiers_allow_what_packaging_allows():
    def oracle(text, version):
        try:
            return yes_or_no(SpecifierSet(text).contains(version, prereleases=True))
        except InvalidSpecifier:
            return "malformed"

    chance = random.Random(1)
    cases = [
        (",".join(specifier(chance) for _ in range(chance.choice([1, 1, 2]))), version)
        for version in VERSIONS * 60
    ]
    near = [f"1.0{suffix}" for suffix in SUFFIXES]
    cases += [(op + a, b) for op in RELATIONS for a in near for b in near]
    agree("allows", cases, oracle)


def test_specifiers_that_share_a_version_overlap():
    chance = random.Random(2)
    cases = [(f"{specifier(chance)},{specifier(chance)}", specifier(chance)) for _ in range(1500)]
    parsed = [Version(version) for version in VERSIONS]
    apart = [case for case, said in zip(cases, ask("overlap", cases), strict=True) if said == "no"]
    assert len(apart) > 200
    for a, b in apart:
        assert list(SpecifierSet(f"{a},{b}").filter(parsed, prereleases=True)) == [], (a, b)


@pytest.mark.parametrize(
    ("a", "b", "answer"),
    [
        ("==9.1.0.70", ">=9.8,<10.0", "no"),
        ("==12.4.127", "==12.4.*", "yes"),
        ("==12.4.*", "==12.9.*", "no"),
        (">12.4", "<12.5", "yes"),
        ("~=12.1", ">=13", "no"),
        ("", "<1", "yes"),
    ],
)
def test_pins_of_real_packages(a, b, answer):
    assert ask("overlap", [(a, b)]) == [answer]


def marker(chance, depth=0):
    if depth < 3 and chance.random() < 0.5:
        sides = [marker(chance, depth + 1) for _ in range(chance.choice([2, 3]))]
        text = "".join(side + chance.choice([" and ", " or "]) for side in sides[1:]) + sides[0]
        return chance.choice(["({})", "{}"]).format(text)
    name = chance.choice([*VALUES, "extra", "python_version", "python_full_version"])
    values = ["3.9", "3.12", "3.13", "3.12.2", "3"] if "version" in name else [*VALUES.values()]
    values += ["With_CUDA", "with-cuda", "cu12"] * 3 if name == "extra" else []
    relations = ["==", "!=", *(["in", "not in", "<", ">=", ">", "<="] if name != "extra" else [])]
    sides = [name, chance.choice(["'{}'", '"{}"']).format(chance.choice(values))]
    return f" {chance.choice(relations)} ".join(sides[:: chance.choice([1, 1, 1, -1])])


def test_a_marker_is_sure_only_where_every_patch_release_of_python_agrees():
    chance = random.Random(3)
    cases = [(marker(chance), chance.choice(["", "with-cuda"])) for _ in range(3000)]
    for (text, extra), answer in zip(cases, ask("marker", cases), strict=True):
        if answer == "unsure":
            assert "python_full_version" in text
            continue
        for patch in ["3.12.0", "3.12.2", "3.12.9"]:
            values = VALUES | {"extra": extra, "python_full_version": patch}
            assert answer == yes_or_no(Marker(text).evaluate(values)), text


@pytest.mark.parametrize(
    "text", ["", "os_name", "os_name == posix", "(os_name == 'posix'", "a == 'b'", "(" * 9999]
)
def test_a_malformed_marker_is_unsure(text):
    assert ask("marker", [(text, "")]) == ["unsure"]


def essence(text):
    try:
        asked = Requirement(text)
    except InvalidRequirement:
        return None
    extras = {canonicalize_name(extra) for extra in asked.extras}
    return canonicalize_name(asked.name), extras, asked.specifier, asked.marker


def test_requirements_read_as_in_packaging():
    forms = itertools.product(
        ["a", "Nvidia_cuDNN.cu12", " a ", "-a", "a-", ""],
        ["", "[x]", " [ X_y , z ] ", "[]", "[x", "[x,]", "[x][y]"],
        ["", "==1.*", " (>=1, <2) ", ">= 1,!=1.5", "(>=1", "1.0", "=1", " @ file:///a;b "],
        ["", ";os_name=='posix'", " ; extra == 'a' "],
    )
    cases = [("".join(form),) for form in forms]
    for (text,), answer in zip(cases, ask("requirement", cases), strict=True):
        assert (None if answer == "malformed" else essence(answer)) == essence(text), text


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_metadata_reads_as_in_the_email_parser(tmp_path, newline):
    folded = "Name: a\nLicense: x\n \n  Requires-Dist: no\nversion:  1 \nRequires-Dist: b;\n"
    folded += " extra == 'c'\nProvides-Extra: C_d\n\nRequires-Dist: only-the-description\n"
    installed = Path(sysconfig.get_path("purelib")).glob("*.dist-info/METADATA")
    for text in [folded, *(path.read_text("utf-8") for path in installed)]:
        (tmp_path / "METADATA").write_text(text, "utf-8", newline=newline)
        name, version, extras, *asked = ask("metadata", [[tmp_path / "METADATA"]])[0].split("\t")
        fields = HeaderParser().parsestr(text)
        assert (name, version) == (fields["Name"], fields["Version"].strip())
        assert extras == ",".join(map(canonicalize_name, fields.get_all("Provides-Extra", [])))
        expected = [line.replace("\n", "") for line in fields.get_all("Requires-Dist", [])]
        assert list(map(essence, asked)) == list(map(essence, expected))


def test_conda_versions_match_as_in_rattler():
    versions = ["9", "9.1.0.70", "9.10.2.21", "12", "12.0", "12.4.127", "12.9", "12.10", "13.0a0"]
    versions += ["13", "13.0.0rc1", "13.0.dev1", "13.0.post1", "2023c", "1.1_2"]
    bounds = ["9.1", "12", "12.4", "12.9", "13.0a0", "13.0", "2023d"]
    terms = [op + bound for op in ["", "==", "!=", "<", "<=", ">", ">="] for bound in bounds]
    terms += ["*", "12.*", "12.4.*", "9.1*", "=12.4", "!=12.*", "~=12.4", ">=12.4.*"]
    terms += [">=12.4,<13.0a0", "9.*|>=12.9,<13"]
    cases = [(f"a {term}", version) for term in terms for version in versions]

    def oracle(match, version):
        return yes_or_no(rattler.VersionSpec(match[2:]).matches(rattler.Version(version)))

    agree("conda-allows", cases, oracle)


def conda_record(tmp_path, text):
    (tmp_path / "record.json").write_text(text, "utf-8")
    return ask("conda-record", [[tmp_path / "record.json"]])[0].split("\t")


@pytest.mark.real
def test_real_conda_records_read_as_json(tmp_path):
    records = list(real.conda("13.0").glob("conda-meta/*.json"))
    assert records
    for path in records:
        record = json.loads(path.read_text())
        lists = [";".join(record[key]) for key in ["depends", "files"]]
        assert conda_record(tmp_path, path.read_text()) == [
            "yes",
            record["name"],
            "conda-forge",
            *lists,
        ]


def test_a_conda_record_has_escapes_and_may_be_cut_short(tmp_path):
    files = ['a"b\\c/é', "€😀"]
    text = json.dumps({"link": {"name": ["}"]}, "size": 1, "name": "a", "files": files, "x": None})
    assert conda_record(tmp_path, text) == ["yes", "a", "", "", ";".join(files)]
    assert conda_record(tmp_path, text[:-30]) == ["no", "a", "", "", files[0]]


@pytest.mark.parametrize(
    ("fields", "channel"),
    [
        ({"channel": "https://conda.anaconda.org/nvidia/linux-64"}, "nvidia"),
        ({"channel": "https://conda.anaconda.org/nvidia/label/cuda-12/"}, "nvidia/label/cuda-12"),
        ({"channel": "https://repo.anaconda.com/pkgs/main/noarch"}, "defaults"),
        ({"channel": "<unknown>", "url": "file:///mirror/linux-64/a.conda"}, "file:///mirror"),
        ({"channel": "https://me:secret@example.org/t/token/ours"}, ""),
        (
            {"channel": "https://example.org/anaconda/cloud/nvidia/noarch"},
            "https://example.org/anaconda/cloud/nvidia",
        ),
    ],
)
def test_a_channel_is_named_as_people_give_it(tmp_path, fields, channel):
    assert conda_record(tmp_path, json.dumps(fields))[2] == channel
