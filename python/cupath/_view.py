"""The results of view() and env()."""

from cupath._records import _Record


class View(_Record):
    """A toolkit-shaped tree of links to the chosen set."""

    path: str
    """Its root, as an absolute path."""
    cuda: int | None
    """The preferred CUDA major of its set."""
    variables: dict[str, str]
    """From env(): what to set for a child process, as in `os.environ | view.variables`."""
    notes: tuple[str, ...]
    """What was left out, and why."""
    warnings: tuple[str, ...]
    """From env(): what the command had before and does not get on the view."""

    def __fspath__(self) -> str:
        return self.path
