"""The results of doctor()."""

import cupath
from cupath._records import Gate, _columns, _Record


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
    remark: str
    """The reason without what a finding says. It may be empty."""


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

    def _machine(self) -> list[list[str]]:
        """Each fact with its label. Without a package to judge, that includes the inventory."""
        python = ["Python", self.python or "none"]
        if self._fleet():
            return [python]
        names = [
            (gpu.model or "NVIDIA GPU") + (f" (sm_{gpu.architecture})" if gpu.architecture else "")
            for gpu in self.gpus
        ]
        gpus = [
            f"{names.count(name)} x {name}".removeprefix("1 x ") for name in dict.fromkeys(names)
        ]
        rows = [
            ["GPU", ", ".join(gpus) or "none seen"],
            ["Driver", self.driver_version or ("version unknown" if self.driver else "none")],
            *([["Probe", self.probe]] if self.probe else []),
            python,
        ]
        if not self.packages:
            rows += [["CUDA", f"{self.cuda or 'none'}: {self.evidence}"]]
            rows += [["Compile", f"{'yes' if self.can_compile else 'no'}: {self.compile_reason}"]]
            rows += [
                ["Found", f"{i.version or '-'} ({i.source}) in {i.path}"]
                for i in self.installations
            ]
        return rows

    def _verdicts(self) -> list[list[str]]:
        return [[p.name, p.version, p.cuda or "-", p.verdict, p.remark] for p in self.packages]

    def __str__(self) -> str:
        verdicts = self._fleet() or [
            [name, version, cuda if cuda == "-" else f"CUDA {cuda}", *rest]
            for name, version, cuda, *rest in self._verdicts()
        ]
        parts = [_columns(self._machine()), _columns(verdicts), [super().__str__()]]
        return "\n\n".join("\n".join(lines) for lines in parts if lines)

    def _repr_html_(self) -> str:
        from cupath import _html

        heads = ["Package", "Version", "CUDA", "Verdict", ""]
        return _html.page(self, self._machine(), [heads, *self._verdicts()])
