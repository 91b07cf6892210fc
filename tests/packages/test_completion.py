"""Completion, by pressing Tab in real shells."""

import os
import re
import shlex

import pexpect
import pytest

from support import COMMAND, PROJECT
from support.programs import needs, run

SCRIPTS = PROJECT / "cli/completions"
# Ctrl-T prints the line being edited between two marks, and clears it.
BASH = r"""
show() { printf '<%s>%s</%s>' line "$READLINE_LINE" line; READLINE_LINE=; }
bind -x '"\C-t": show'
eval "$(cupath completion bash)"
"""
ZSH = """
show() { printf '<%s>%s</%s>' line "$BUFFER" line; BUFFER=; }
zle -N show; bindkey -e; bindkey '^T' show
autoload -U compinit
"""
FISH = r"""
function show; printf '<%s>%s</%s>' line "$(commandline)" line; commandline ''; end
bind \ct show
set fish_autosuggestion_enabled 0
cupath completion fish | source
"""
START_UP = {
    "bash": BASH,
    "bash with bash-completion": ". /usr/share/bash-completion/bash_completion" + BASH,
    "zsh": ZSH + 'compinit -u -D; eval "$(cupath completion zsh)"',
    "zsh from fpath": ZSH + "fpath=(~/functions $fpath); compinit -u -D",
    "fish": FISH,
}


@pytest.fixture(scope="module", params=START_UP)
def tab(request, tmp_path_factory):
    """Types some text and Tab into an interactive shell, and returns the line that results."""
    home, name = tmp_path_factory.mktemp("home"), request.param.split()[0]
    (home / ".zshrc").write_text(START_UP[request.param])
    (home / ".zshenv").write_text("unsetopt global_rcs")
    (home / "functions").mkdir()
    (home / "functions/_cupath").symlink_to(SCRIPTS / "cupath.zsh")
    (home / "toolkit").mkdir()
    (home / "tool.txt").touch()
    # Without this directory, fish starts a job that reads every manual page.
    (home / ".local/share/fish/generated_completions").mkdir(parents=True)
    arguments = {
        "bash": ["--rcfile", ".zshrc"],
        "zsh": [],
        "fish": ["--no-config", "--init-command", "source .zshrc"],
    }
    env = {"HOME": str(home), "PATH": f"{COMMAND.parent}:{os.defpath}", "TERM": "vt100"}
    shell = pexpect.spawn(needs(name), arguments[name], env=env, cwd=home, encoding="utf-8")
    shell.delaybeforesend = None

    def complete(text):
        shell.send(f"{text}\t\x14")
        shell.expect("<line>(.*?)</line>", timeout=60)
        return shell.match[1].rstrip()

    # A terminal that is not yet in raw mode would take the keys itself.
    shell.send("printf '%s-%s' started up\n")
    shell.expect("started-up", timeout=60)
    shell.waitnoecho(timeout=60)
    yield complete
    shell.close(force=True)


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("expl", "explain"),
        ("--json help fi", "--json help find"),
        ("find bit", "find bitcode"),
        ("find lib nvji", "find lib nvJitLink"),
        ("find --cuda 12 TOOL nvdis", "find --cuda 12 TOOL nvdisasm"),
        ("find --cuda=12 static cudadev", "find --cuda=12 static cudadevrt"),
        ("load nvrtc nvfatb", "load nvrtc nvfatbin"),
        ("load nvdis", "load nvdis"),
        ("find lib nvrtc tool.", "find lib nvrtc tool."),
        ("find --ar", "find --arch"),
        ("list --ar", "list --ar"),
        ("list --sources wheel,con", "list --sources wheel,conda"),
        ("list --sources=wheel,con", "list --sources=wheel,conda"),
        ("list --python tool.", "list --python tool.txt"),
        ("list --python=tool.", "list --python=tool.txt"),
        ("env --shell pow", "env --shell powershell"),
        ("check tool.txt tool.", "check tool.txt tool.txt"),
        ("verify tool.", "verify tool.txt"),
        ("view too", "view toolkit/"),
        ("run --cuda 12 -- printen", "run --cuda 12 -- printenv"),
        ("run -- cat tool.", "run -- cat tool.txt"),
        ("completion z", "completion zsh"),
    ],
)
def test_tab(tab, typed, completed):
    assert tab(f"cupath {typed}") == f"cupath {completed}"


def offered(line):
    mode, *matches = run(COMMAND, "completion", "fish", "--", *shlex.split(line)).splitlines()
    assert mode == "words"
    return [match.partition("\t")[0] for match in matches]


def test_every_command_and_option_in_the_help_is_offered():
    listing = re.search(r"Commands:\n(.*?)\n\n", run(COMMAND, "--help"), re.DOTALL)[1]
    commands = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    assert "find" in commands
    assert offered("''") == commands
    for command in commands:
        options = run(COMMAND, command, "--help").partition("\nOptions:\n")[2]
        assert offered(f"{command} -") == re.findall(r"^  (--?[\w-]+)", options, re.MULTILINE)


def test_every_component_is_offered(machine):
    kinds = offered("find ''")
    names = machine.python(f"result = {{kind: cupath.names(kind) for kind in {kinds}}}")
    assert "nvrtc" in names["lib"]
    assert {kind: offered(f"find {kind} ''") for kind in names} == names


def test_matches_that_differ_in_case_do_not_erase_what_was_typed(tab):
    assert tab("cupath load nvj").lower().startswith("cupath load nvj")


def test_an_unknown_shell_is_wrong_usage(machine):
    assert "bash, zsh and fish, not 'tcsh'" in machine.cupath("completion", "tcsh", status=2).stderr
