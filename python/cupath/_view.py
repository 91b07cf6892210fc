"""The results of view(), env() and bundle()."""

from cupath._records import _Record


class View(_Record):
    """A toolkit-shaped tree of links to the chosen set."""

    path: str
    """Its root, as an absolute path."""
    cuda: int | None
    """The preferred CUDA major of its set."""
    variables: dict[str, str]
    """What to set for a child, as in `os.environ | view.variables`. view() has only `gpu`'s."""
    notes: tuple[str, ...]
    """What was left out, and why."""
    warnings: tuple[str, ...]
    """From env(): what the command had before and does not get on the view."""

    def __fspath__(self) -> str:
        return self.path


class BundledLibrary(_Record):
    """One library in a bundle."""

    name: str
    """Its file name there."""
    source: str
    """The path that it was copied from."""
    size: int
    """In bytes."""


class Bundle(_Record):
    """A directory with the NVIDIA libraries that some programs need."""

    path: str
    """The directory, as an absolute path."""
    size: int
    """That of the libraries, in bytes."""
    libraries: tuple[BundledLibrary, ...]
    """In the order in which the loader comes to them."""
    removed: tuple[str, ...]
    """The names of earlier copies that were deleted, since no program needs them now."""
    notes: tuple[str, ...]
    """What the programs need besides."""

    def __fspath__(self) -> str:
        return self.path
