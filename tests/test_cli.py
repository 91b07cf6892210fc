"""The command's arguments, output and exit statuses. What it chooses is tested elsewhere."""

import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios

import pytest

from support import COMMAND, PROJECT, SITE, fake

NVRTC = f"{SITE}/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"
AWKWARD = '/a "b"\\ \n\x1b[31m é 😀 \udcff \udced\udca0\udc80 \udcc0\udcaf \udce2\udc82'
HUMAN_COMMANDS = [("doctor",), ("list",), ("explain", "lib", "cusolver"), ("load", "cusolver")]


@pytest.fixture
def wheels(machine):
    machine.add({SITE: fake.wheels("12.9")})
    return machine


def on_terminal(machine, *arguments, columns=80):
    """Both streams' text, as a terminal of that width receives it."""
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    command = machine.command_line(COMMAND, *arguments)
    with subprocess.Popen(command, stdout=device, stderr=device), open(screen, "rb", 0) as reader:
        os.close(device)
        received = b""
        try:
            while chunk := reader.read(1 << 16):
                received += chunk
        except OSError:  # How Linux says that the other end has closed.
            pass
    return received.decode().replace("\r\n", "\n")


def test_find_prints_one_path(wheels):
    result = wheels.cupath("find", "lib", "NVRTC")
    assert (result.stdout, result.stderr) == (f"{NVRTC}\n", "")


def test_find_and_list_as_json(wheels):
    found = wheels.json("find", "lib", "nvrtc")
    assert found == {
        "kind": "lib",
        "name": "nvrtc",
        "path": NVRTC,
        "version": "12.9.86",
        "cuda": 12,
        "source": "wheel",
        "variable": None,
    }
    assert found in wheels.json("list")["components"]


def test_list_shows_a_row_for_each_component(wheels):
    rows = [line.split() for line in wheels.cupath("list").stdout.splitlines()]
    assert ["lib", "nvrtc", "12.9.86", "12", "wheel", NVRTC] in rows
    assert len(rows) == 1 + len(wheels.json("list")["components"])


def test_list_on_a_machine_with_nothing(machine):
    assert machine.json("list") == {"components": []}
    assert "no CUDA component" in machine.cupath("list").stderr


@pytest.mark.parametrize(
    "line",
    [
        "--cuda 12 find lib nvrtc",
        "find --cuda=12 lib nvrtc",
        "find lib --sources wheel,conda nvrtc",
        "find lib nvrtc --cuda 12 --cuda 12",
        "find --python /venv/bin/python -- lib nvrtc",
    ],
)
def test_options_go_anywhere(wheels, line):
    assert wheels.cupath(*line.split()).stdout == f"{NVRTC}\n"


@pytest.mark.parametrize("option", ["--cuda=13", "--sources=conda"])
def test_a_miss_is_status_1(wheels, option):
    assert "nvrtc" in wheels.miss("lib", "nvrtc", option)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fnid lib nvrtc", "did you mean 'find'"),
        ("expl lib nvrtc", "did you mean 'explain'"),
        ("frobnicate", "unknown command 'frobnicate'; see"),
        ("list --jsno", "did you mean '--json'"),
        ("list -x", "unknown option '-x'"),
        ("list --json=yes", "no value is allowed for '--json'"),
        ("list --cuda", "a value is missing for '--cuda'"),
        ("list --cuda --json", "a value is missing for '--cuda'"),
        ("list --sources=", "a value is missing for '--sources'"),
        ("list --arch sm_90", "list does not take '--arch'"),
        ("list extra", "unexpected argument 'extra'"),
        ("find", "find needs KIND NAME"),
        ("load", "load needs NAME"),
        ("find lob nvrtc", "lob"),
        ("find lib nvrct", "nvrtc"),
        ("explain lib nvrct", "nvrtc"),
        ("list --cuda twelve", "twelve"),
        ("list --sources wheels,ftp", "wheel"),
        ("list --python /absent", "/absent"),
    ],
)
def test_wrong_usage_is_status_2(machine, line, message):
    result = machine.cupath(*line.split(), status=2)
    assert result.stdout == ""
    assert message in result.stderr


def test_help_for_the_program_and_each_command(machine):
    overview = machine.cupath("--help").stdout
    assert machine.cupath("help").stdout == machine.cupath("-h").stdout == overview
    commands = re.findall(r"^  (\w+)", overview.split("Commands:")[1].split("Options:")[0], re.M)
    assert {"find", "load", "list", "explain"} <= set(commands)
    for command in commands:
        text = machine.cupath(command, "--help").stdout
        assert text.startswith(f"Usage: cupath {command} ")
        assert max(map(len, (overview + text).splitlines())) <= 80


def test_version_is_that_of_the_header(machine):
    version = machine.cupath("--version").stdout.split()[1]
    assert f'CUPATH_VERSION "{version}"' in (PROJECT / "include/cupath/version.h").read_text()


def test_explain_shows_evidence_places_verdicts_and_a_tree(wheels):
    wheels.add({"/cuda": fake.toolkit("12.9"), "/broken/libcusolver.so.11": ""})
    wheels.env |= {"CUDA_HOME": "/cuda", "LD_LIBRARY_PATH": "/broken"}
    record = wheels.json("explain", "lib", "cusolver")
    text = wheels.cupath("explain", "lib", "cusolver").stdout
    assert [c["verdict"] for c in record["candidates"]] == ["chosen", "rejected", "shadowed"]
    assert f"Prefers CUDA 12: {record['evidence']}" in text
    assert all(place["path"] in text for place in record["places"])
    for candidate in record["candidates"]:
        assert re.search(rf"{candidate['verdict']} +{re.escape(candidate['path'])}\n", text)
        assert candidate["reason"] in text
    assert re.search(r"^[|`]- cublas .*\n[| ]  `- cublasLt ", text, re.M)


def test_explain_a_miss(machine):
    record = machine.json("explain", "lib", "nvrtc", status=1)
    assert record["candidates"] == []
    assert record["failure"] in machine.miss("lib", "nvrtc")


def test_load_prints_what_was_loaded(wheels):
    (cusolver,) = wheels.json("load", "cusolver")["components"]
    loaded = []
    for library in [*cusolver["dependencies"], cusolver]:
        assert set(library["needs"]) <= set(loaded)
        loaded.append(library["path"])
    assert {"cublasLt", "cusparse"} <= {library["name"] for library in cusolver["dependencies"]}
    text = wheels.cupath("load", "cusolver").stdout
    assert [text.count(path) for path in loaded] == [1] * len(loaded)


def test_a_load_that_fails_still_prints_json(wheels):
    assert wheels.json("load", "cudnn", "nvrtc", status=1) == {"components": []}


def test_any_path_is_exact_for_programs_and_harmless_for_people(machine):
    machine.add({AWKWARD: fake.prefix("12.9", "nvrtc")})
    machine.env |= {"CUDA_HOME": AWKWARD, "NO_COLOR": "1"}
    path = f"{AWKWARD}/lib/libnvrtc.so.12"
    assert machine.path("lib", "nvrtc") == path
    assert json.loads(machine.cupath("find", "lib", "nvrtc", "--json").stdout)["path"] == path
    for line in ("find lib nvrtc", "list", "explain lib nvrtc", "load nvrtc"):
        text = on_terminal(machine, *line.split())
        assert "\x1b" not in text
        assert "\\x0a\\x1b[31m é 😀 \\xff" in text


@pytest.mark.parametrize("arguments", HUMAN_COMMANDS)
def test_colour_only_on_a_terminal(wheels, arguments):
    assert "\x1b[" in on_terminal(wheels, *arguments)
    assert "\x1b" not in wheels.cupath(*arguments).stdout
    wheels.env["NO_COLOR"] = "1"
    assert "\x1b" not in on_terminal(wheels, *arguments)


@pytest.mark.parametrize("arguments", [*HUMAN_COMMANDS, ("--help",), ("find", "lib", "cudnn")])
def test_output_fits_the_terminal_and_cuts_no_path(machine, arguments):
    root = "/a toolkit in a/directory with spaces/cuda"
    machine.add({root: fake.toolkit("12.9")})
    machine.env |= {"CUDA_HOME": root, "NO_COLOR": "1"}
    text = on_terminal(machine, *arguments, columns=60)
    assert [line for line in text.splitlines() if len(line) > 60 and "/" not in line] == []
    assert text.count("/a toolkit") == text.count(root)


@pytest.mark.parametrize("line", ["find lib nvrtc", "list --json", "--help"])
def test_a_failed_write_is_a_failure(wheels, line):
    result = wheels.run("sh", "-c", f'"$0" {line} >/dev/full', COMMAND, status=1)
    assert "cannot write" in result.stderr
