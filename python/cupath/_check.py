"""The results of check()."""

from cupath._records import Gate, _columns, _Record


class GpuFit(_Record):
    """How kernels suit one GPU."""

    gpu: str
    """As in "sm_90"."""
    fit: str
    """One of "native", "jit", "supported", "unknown", "partial", "fails" or "none"."""


class Summary(_Record):
    """The verdict on one package, or on one file outside any."""

    name: str
    """The file's path, or the package's name."""
    verdict: str
    """One of "ready", "fails", "unknown", or "cpu" if nothing in it uses CUDA."""
    reason: str
    """The grounds in one line. Without a GPU, the GPUs and the driver that it needs."""
    remark: str
    """The reason without what a finding says at length. It may be empty."""
    cuda: int | None
    """The CUDA major that it is built for."""
    oldest_driver: int | None
    """The oldest driver branch on which it runs."""
    gpu_code: tuple[str, ...] | None
    """The targets that hold its kernels, such as "sm_90a" and "compute_90"."""
    gpus: tuple[GpuFit, ...]
    """For each GPU that is present or stated. Without any, the known GPUs that it runs on."""

    def __str__(self) -> str:
        return f"{self.name}: {self.verdict}: {self.reason}"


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
    """Those that are NVIDIA's, have GPU code or a problem, or lead to one that does."""
    severity: str | None
    """That of its problem."""
    static_runtime: int | None
    """The CUDA major of the runtime that is linked into it."""
    gpu_code: tuple[str, ...] | None
    """The targets that hold kernels. One of NVIDIA's libraries has them only if it was named."""
    gpus: tuple[GpuFit, ...]
    """For each GPU that is present or stated, if it has kernels."""


class Forecast(Gate):
    """What the loader and the GPU would make of the files given to check()."""

    files: tuple[Node, ...]
    """A tree for each file that was named, and for those in a directory that use CUDA."""
    checked: int
    """How many programs and libraries there were."""
    summaries: tuple[Summary, ...]
    """One for each file and package that was named, and for those in a directory that use CUDA."""

    def __str__(self) -> str:
        rows = self._fleet() or [[s.name, s.verdict, s.remark] for s in self.summaries]
        return "\n".join([*_columns(rows), *([""] if rows else []), super().__str__()])

    def _repr_html_(self) -> str:
        from cupath import _html

        rows = [[s.name, str(s.cuda or "-"), s.verdict, s.remark] for s in self.summaries]
        return _html.page(self, [], [["Name", "CUDA", "Verdict", ""], *rows])
