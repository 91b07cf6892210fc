"""The classes that results share. The extension imports them only when one is first needed."""

import cupath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal, Protocol

    class _Printer(Protocol):
        """What IPython prints a result with."""

        def text(self, text: str, /) -> None: ...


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


def _printable(text: str) -> str:
    """A name may hold what would steer a terminal, or bytes that no encoding can write."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def _columns(rows: list[list[str]]) -> list[str]:
    rows = [list(map(_printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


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
    replaces: tuple[str, ...]
    """The frameworks that it removes or exchanges for another build. Empty if it only adds."""


class Finding(_Record):
    """One thing that is wrong or worth knowing."""

    code: str
    """A stable name for this kind of finding."""
    severity: 'Literal["error", "warning", "note"]'
    """An error cannot work at all; a warning trips programs other than cupath."""
    message: str
    """What is wrong. It holds all that `cause`, `advice`, `alternatives` and `note` give apart."""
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
    cause: str
    """The cause alone, in one sentence."""
    advice: str | None
    """What to do, in words, where there is no `fix`."""
    alternatives: tuple[str, ...]
    """Other ways out, in words."""
    note: str | None
    """What else to know of the fix and the cause."""

    def _scope(self) -> str:
        return (f" on {self.host}" if self.host else "") + (", ignored" if self.ignored else "")

    def _sequel(self) -> list[tuple[str, str]]:
        """What follows the cause, each with its label."""
        parts = [("Fix:", self.fix), ("Help:", self.advice), ("Note:", self.note)]
        parts += [("Or:", alternative) for alternative in self.alternatives]
        return [(label, text) for label, text in parts if text]

    def __str__(self) -> str:
        lines = [f"{self.severity} [{self.code}]{self._scope()}: {self.cause}"]
        lines += [
            f"  {label:6}{text}".replace("\n", "\n" + " " * 8) for label, text in self._sequel()
        ]
        return "\n".join(lines)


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

    def _fleet(self) -> list[list[str]]:
        """With several nodes, a row of their names and a row of verdicts for each package."""
        if len(self.nodes) < 2:
            return []
        rows = [
            [name, *(node.verdicts[name] for node in self.nodes)] for name in self.nodes[0].verdicts
        ]
        return [["", *(node.name for node in self.nodes)], *rows]

    def __str__(self) -> str:
        if not self.shortfall:
            return super().__str__()
        return "\n".join([*map(str, self.findings), self.shortfall])

    def _repr_pretty_(self, printer: "_Printer", cycle: bool) -> None:
        printer.text(str(self))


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
