"""The results of check()."""

from cupath._records import Report, _Record


class Node(_Record):
    """A checked file, or a library that another asks for."""

    name: str
    """What was asked for or, at the top of a tree, the file's name."""
    path: str | None
    """The file that the loader would take, if any."""
    route: str | None
    """The rule that led to it, such as RUNPATH."""
    problem: str | None
    """What is wrong with it, in a word or two."""
    dependencies: tuple["Node", ...]
    """Those that are NVIDIA's, have a problem, or lead to one that does."""


class Forecast(Report):
    """What the loader would make of the files given to check()."""

    files: tuple[Node, ...]
    """A tree for each file that was named, and for those in a directory that use CUDA."""
    checked: int
    """How many programs and libraries there were."""
