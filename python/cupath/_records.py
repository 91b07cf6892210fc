"""The classes that results share. The extension imports them only when one is first needed."""

import cupath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


class _Record:
    """Frozen, with its annotated fields in order. Importing `dataclasses` would take longer than
    any call that returns one."""

    __match_args__: tuple[str, ...] = ()

    def __init_subclass__(cls) -> None:
        cls.__match_args__ += tuple(cls.__annotations__)  # type: ignore[misc]

    def __init__(self, **fields: object) -> None:
        vars(self).update((name, fields.pop(name)) for name in self.__match_args__)
        if fields:
            raise TypeError(f"{type(self).__name__} has no field {next(iter(fields))!r}")

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError(f"cannot change field {name!r}")

    __delattr__ = __setattr__

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(value for value in vars(self).values() if not isinstance(value, dict)))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


class Action(_Record):
    """One step of a fix."""

    type: 'Literal["install", "remove", "set", "run", "shell"]'
    """Packages are installed or removed, a variable is set, or a command or shell line is run."""
    tool: str | None
    """The package manager, such as "pip", "uv", "conda" or "apt"."""
    packages: tuple[str, ...]
    """As that manager spells them."""
    variable: str | None
    """The one that is set."""
    value: str | None
    """Its new value, or None to unset it. For "shell", the line."""
    command: tuple[str, ...]
    """The command that installs, removes or runs, as `subprocess.run` takes it."""


class Finding(_Record):
    """One thing that is wrong or worth knowing."""

    code: str
    """A stable name for this kind of finding."""
    severity: 'Literal["error", "warning", "note"]'
    """An error cannot work at all; a warning trips programs other than cupath."""
    message: str
    """What is wrong."""
    paths: tuple[str, ...]
    """The files at fault."""
    fix: str | None
    """A line to paste into a shell, if a command would help."""
    host: str | None
    """The machine that it is about, where the call names one."""
    actions: tuple[Action, ...]
    """The fix as data."""
    ignored: bool
    """Whether the context's `ignore` names it, so that it has no say in `ok`."""

    def __str__(self) -> str:
        host = f" on {self.host}" if self.host else ""
        fix = f"\n  Fix:  {self.fix}" if self.fix else ""
        return f"{self.severity} [{self.code}]{host}: {self.message}{fix}"


class Report(_Record):
    """Findings. Printing it gives each with its fix."""

    findings: tuple[Finding, ...]
    """Worst first."""

    @property
    def ok(self) -> bool:
        """Whether no finding is an error, but for those that are ignored."""
        return all(finding.severity != "error" or finding.ignored for finding in self.findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings)) or "No problems found."


class NodeVerdicts(_Record):
    """The verdicts on one node."""

    name: str
    """As it was given."""
    verdicts: dict[str, str]
    """By the name of the package or file."""


class Gate(Report):
    """What doctor() and check() have in common."""

    nodes: tuple[NodeVerdicts, ...]
    """For each node of the context, in order. The other fields hold the worst case."""
    shortfall: str | None
    """With stated GPUs, a sentence on what is not ready, or on there being nothing to judge."""

    @property
    def ok(self) -> bool:
        """Whether the command would exit with 0: there is no error and no shortfall."""
        return super().ok and not self.shortfall

    def __str__(self) -> str:
        if not self.shortfall:
            return super().__str__()
        return "\n".join([*map(str, self.findings), self.shortfall])


class Comparison(Report):
    """How this machine differs from a lock."""

    host: str
    """This machine's name."""
    rank: int | None
    """The rank that an MPI launcher or Slurm gave this process."""


class Place(_Record):
    """Somewhere that a search looked."""

    path: str
    """A directory, or the loader's cache."""
    source: str
    """The source that it belongs to, such as "wheel"."""


class Explanation(_Record):
    """The record of one search. Printing it gives a summary."""

    candidates: tuple[cupath.Hit, ...]
    """Every copy met, in search order, each with its verdict and reason."""
    places: tuple[Place, ...]
    """Where the search looked, in order."""
    cuda: int | None
    """The preferred CUDA major, if the machine gives evidence for one."""
    evidence: str
    """What chose that major."""
    failure: str | None
    """The message that find() fails with, if it does."""
    unreachable: dict[str, str]
    """The places that were skipped, such as a dead network mount, each with the reason."""

    @property
    def chosen(self) -> cupath.Hit | None:
        """The candidate that find() returns."""
        return next((hit for hit in self.candidates if hit.verdict == "chosen"), None)

    def __str__(self) -> str:
        if self.failure:
            return self.failure
        lines = [f"Prefers CUDA {self.cuda}: {self.evidence}"] if self.cuda else []
        for hit in self.candidates:
            reason = f": {hit.reason}" if hit.reason else ""
            lines.append(f"{hit.verdict:<8}  {hit.path!r} ({hit.source}){reason}")
        return "\n".join(lines)
