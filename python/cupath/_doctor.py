"""The results of doctor()."""

import cupath
from cupath._records import Gate, _Record


class Gpu(_Record):
    """One GPU, as the kernel reports it."""

    bus: str
    """Its PCI address."""
    model: str | None
    """Its name, such as "Tesla T4"."""
    architecture: int | None
    """90 for sm_90."""


class Installation(_Record):
    """A directory that holds CUDA."""

    path: str
    """Its root."""
    source: str
    """The source that led to it, such as "wheel"."""
    version: str | None
    """The toolkit releases in it, such as "12.9, 13.0"."""


class Package(_Record):
    """An installed Python package that uses CUDA, and whether it can use the GPU."""

    name: str
    """Its distribution's, as PyPI spells it."""
    version: str
    """As it is installed."""
    cuda: str | None
    """The CUDA that it was built for, such as "12.4" or "12"."""
    verdict: str
    """One of "ready", "fails", "cpu" and "unknown"."""
    reason: str
    """Why. For one that is ready it is a remark, or empty."""


class Diagnosis(Gate):
    """The machine as doctor() saw it, with the findings."""

    packages: tuple[Package, ...]
    """Each installed package that uses CUDA, the well-known frameworks first."""
    gpus: tuple[Gpu, ...]
    """Those that the kernel reports."""
    installations: tuple[Installation, ...]
    """In search order."""
    components: tuple[cupath.Hit, ...]
    """What will be used."""
    driver: cupath.Hit | None
    """The chosen driver library."""
    driver_cuda: int | None
    """The newest CUDA major that it runs."""
    cuda: int | None
    """The chosen CUDA major."""
    evidence: str
    """What chose that major."""
    can_compile: bool
    """Whether CUDA code can be compiled."""
    compile_reason: str
    """What compiles it, or what stops it."""
    compile_fix: str | None
    """The line that installs nvcc, if there is none."""
    kernel_module: str | None
    """The running kernel module's version."""
    python: str | None
    """The interpreter whose wheels count."""
    probe: str | None
    """How the driver answered, if it was probed."""
    version: str
    """cupath's own."""
    processor: str
    """The machine's, such as "x86_64"."""
    glibc: str | None
    """The version of its C library."""
    variables: dict[str, str]
    """The environment variables that were read, where they are set."""
    driver_version: str | None
    """That of the stated driver, else of the chosen library."""

    def __str__(self) -> str:
        driver = self.driver_version or ("version unknown" if self.driver else "none")
        lines = [f"Driver  {driver}"]
        lines += [f"Probe   {self.probe}"] if self.probe else []
        lines += [f"GPU     {gpu.model or gpu.bus}" for gpu in self.gpus]
        lines += [
            f"  {p.name} {p.version}  {p.verdict}  {p.reason}".rstrip() for p in self.packages
        ]
        lines += [f"CUDA    {self.cuda or 'none'}: {self.evidence}"]
        lines += [f"Compile {'yes' if self.can_compile else 'no'}: {self.compile_reason}"]
        lines += [f"  {i.version or '-'}  {i.source}  {i.path!r}" for i in self.installations]
        return "\n".join([*lines, "", super().__str__()])
