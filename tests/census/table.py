"""The cases, from the tables beside this file."""

from dataclasses import dataclass, field
from pathlib import Path

import tomllib


@dataclass
class Case:
    package: str
    variant: str
    healthy: bool

    # The environment: arguments of `uv pip install`, or conda-forge's packages.
    install: str = ""
    conda: str = ""
    force: str = ""  # Installed afterwards, with no regard for requirements.
    remove: str = ""  # Removed afterwards, likewise.

    # The machine.
    gpu: str = "H100"
    driver: str = "595"
    toolkit: str = ""  # The release in /usr/local/cuda.
    lacks: str = ""  # "compiler", "Python.h", or a pattern for libraries of the system or driver.
    env: dict = field(default_factory=dict)

    # The question. Without `check` it is plain `doctor`, and the first of these lines that it
    # prints counts.
    lines: list = field(default_factory=list)
    check: str = ""

    # The truth. The probe is Python, or a shell command after "$ ". A broken case has one of
    # `error`, `cuobjdump` and `source`, which says where its label comes from.
    probe: str = ""
    error: str = ""  # The probe fails, and prints this.
    cuobjdump: str = ""
    source: str = ""
    verdict: str = "fails"  # Or "cpu", for a broken package that falls back.
    cause: list = field(default_factory=list)  # Any one of these words names the cause.

    @property
    def name(self):
        return f"{self.package}:{self.variant}"

    @property
    def truth(self):
        if self.healthy:
            return "healthy"
        how = next(key for key in ("error", "cuobjdump", "source") if getattr(self, key))
        return f"{self.verdict}, by {'a run' if how == 'error' else how}: {getattr(self, how)}"


def read(table):
    """A package's own keys make its healthy case, and each variant changes some of them."""
    for package, keys in tomllib.loads(Path(__file__).with_name(table).read_text()).items():
        healthy, broken = {"healthy": {}} | keys.pop("healthy", {}), keys.pop("broken")
        for variant, changes in (healthy | broken).items():
            yield Case(
                package, variant, variant in healthy, **{"lines": [package]} | keys | changes
            )
