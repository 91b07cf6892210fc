"""Holds a case's label against a run of the package."""

from pathlib import Path

from support.config import cached

from .environments import environment
from .machines import hardware

_INSIDE = Path(__file__).with_name("inside")


class Disagreement(Exception):
    pass


def confirm(site, case):
    """Runs the probe, unless an earlier run agreed. A label from cuobjdump or the source is for a
    failure that only a GPU would show, so there the probe must succeed."""

    def record(directory):
        shell = case.probe.startswith("$ ")
        code = f"from no_gpu import *\n{case.probe}"
        command = ["sh", "-c", case.probe[2:]] if shell else ["python", "-c", code]
        result = site.run("env", f"PYTHONPATH={_INSIDE}", *command, timeout=1800)
        output = result.stdout + result.stderr
        if bool(result.returncode) != bool(case.error) or case.error not in output:
            last = "\n".join(output.splitlines()[-12:])
            raise Disagreement(f"its probe gave {result.returncode}:\n{last}")
        directory.mkdir()
        (directory / "output").write_text(output, errors="replace")

    recipe = (environment(case).name, hardware(case), case.env, case.probe, case.error)
    cached("census/runs/of", recipe, record)
