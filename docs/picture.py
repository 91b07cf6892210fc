"""Prints doctor.svg: what the command shows in a terminal on one of the tests' machines."""

import contextlib
import io
import os
import subprocess

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from docs import machines

COLUMNS = 100
# Rich's own template fetches a font from another site.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{
    font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace;
    font-size: {char_height}px;
}}
{styles}
</style>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})" class="{unique_id}-matrix">
{matrix}
</g>
<defs>{lines}</defs>
</svg>
"""


def doctor_in_a_terminal() -> str:
    screen, terminal = os.openpty()
    output = b""
    with machines.make("frameworks") as machine:
        machine.env |= {"TERM": "xterm-256color", "COLUMNS": str(COLUMNS)}
        with subprocess.Popen(machine.command_line("cupath"), stdout=terminal):
            os.close(terminal)
            with contextlib.suppress(OSError):  # How Linux says that the other end has closed.
                while chunk := os.read(screen, 4096):
                    output += chunk
    return machines.as_shown(output.decode()).replace("\r\n", "\n")


def main() -> None:
    console = Console(width=COLUMNS, record=True, file=io.StringIO())
    output = doctor_in_a_terminal().rstrip()
    console.print(Text.from_ansi(f"$ cupath\n{output}"))
    print(
        console.export_svg(title="", theme=MONOKAI, code_format=TEMPLATE, unique_id="doctor"),
        end="",
    )


if __name__ == "__main__":
    main()
