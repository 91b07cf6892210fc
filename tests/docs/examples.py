"""Reads a page's examples and runs them. docs/contributing.md has the convention."""

import re
import shlex
from dataclasses import dataclass

import generated
from markdown_it import MarkdownIt

from docs import machines
from support import BUILD, PROJECT

NOT_COMMANDS = {"text", "json", "ini", "toml", "yaml"}
DIRECTION = re.compile(r"<!-- (machine|tested by): (.+) -->")
RUNNERS = {
    "fish": "fish {file}",
    "zsh": "zsh -ec 'autoload compinit; compinit -Di; source {file}'",
    "python": "python {file}",
    "pycon": "python -m doctest -o ELLIPSIS -o NORMALIZE_WHITESPACE {file}",
    "c": "cc -Wall -Werror -x c {file} -o {file}.out -I{include} -L{lib} -Wl,-rpath,{lib} -lcupath"
    ' -I"$(cupath find header nvrtc)"\n{file}.out',
}
EVALUATE = " | Invoke-Expression\n"
# Each step prints its output, and then the status of the last command in it that failed.
SHELL = "exec 2>&1; set -o pipefail; trap 'failed=$?' ERR\n"
STEP = "failed=0\n{code}\nprintf '\\0%s\\0' $failed\n"


@dataclass
class Step:
    code: str
    shown: str = ""


def _console_steps(text):
    for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        code, shown = re.split(r"(?<!\\)\n", entry, maxsplit=1)
        yield Step(code, shown.strip())


def _steps(language, text):
    if language == "console":
        assert text.startswith("$ "), f"a console block starts with a command:\n{text}"
        return list(_console_steps(text))
    if language == "sh":
        return [Step(text)]
    if language == "powershell" and text.endswith(EVALUATE):
        return [Step(text.removesuffix(EVALUATE))]  # There is no PowerShell to take the output.
    assert language in RUNNERS, f"a '{language}' block needs a 'tested by' comment:\n{text}"
    places = {"file": "/tmp/example", "include": PROJECT / "include", "lib": BUILD / "lib"}
    run = RUNNERS[language].format_map({key: shlex.quote(str(places[key])) for key in places})
    return [Step(f"printf %s {shlex.quote(text)} > {places['file']}\n{run}")]


def _check_exists(test):
    path, _, name = test.partition("::")
    assert (PROJECT / path).is_file(), f"there is no {path}"
    assert not name or f"def {name}(" in (PROJECT / path).read_text(), f"there is no {test}"


def sessions(page):
    """The steps of a page, as (machine's name, steps) for each machine in turn."""
    found = [("wheels", [])]
    tested_elsewhere = False
    for token in MarkdownIt().parse(generated.expand(page)):
        for direction, value in DIRECTION.findall(token.content * (token.type == "html_block")):
            if direction == "machine":
                found.append((value, []))
            else:
                _check_exists(value)
                tested_elsewhere = True
        assert token.type != "code_block", f"an example needs a fence:\n{token.content}"
        if token.type == "fence":
            is_example = token.info not in NOT_COMMANDS and not token.info.startswith("{")
            if is_example and not tested_elsewhere:
                found[-1][1].extend(_steps(token.info, token.content))
            tested_elsewhere = False
    return [(name, steps) for name, steps in found if steps]


def matches(shown, output):
    """`...` stands for anything, and spacing is ignored."""
    pieces = [re.escape("".join(piece.split())) for piece in shown.split("...")]
    return re.fullmatch(".*".join(pieces), "".join(output.split())) is not None


def _run_session(name, steps):
    with machines.make(name) as machine:
        script = SHELL + "".join(STEP.format(code=step.code) for step in steps)
        results = machines.as_shown(machine.run("bash", "-c", script).stdout).split("\0")
    assert len(results) > 2 * len(steps), f"the shell ended early:\n{results[-1]}"
    for step, output, status in zip(steps, results[::2], results[1::2], strict=False):
        if not (matches(step.shown, output) if step.shown else status == "0"):
            yield f"$ {step.code}\n{output}[status {status} on '{name}']"


def failures(page):
    """What each failed step of a page really printed."""
    return [failure for session in sessions(page) for failure in _run_session(*session)]
