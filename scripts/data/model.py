"""What the files of data/ may hold.

frameworks.h and builds.h in src/catalog explain the fields of a package.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Annotated, ClassVar, Generic, Literal, Self, TypeVar

import tomllib
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

T = TypeVar("T")
Word = Annotated[str, Field(pattern=r"^[!-~]+$")]
Text = Annotated[str, Field(pattern=r"^[ -~]+$")]
Version = Annotated[str, Field(pattern=r"^\d+(\.\d+){0,3}$")]
Release = Annotated[str, Field(pattern=r"^\d+\.\d+$")]
Sm = Annotated[int, Field(ge=20, le=999)]  # As in sm_75.
Branch = Annotated[int, Field(ge=100, le=9999)]


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def require(condition: object, message: str) -> None:
    if not condition:
        raise ValueError(message)


def require_rising(values: Iterable[int] | Iterable[tuple[int, ...]], what: str) -> None:
    for before, after in pairwise(values):
        require(before < after, f"{what} must rise, and {after} follows {before}")  # type: ignore[operator]


def require_unique(names: Iterable[str], what: str) -> None:
    repeated = [name for name, count in Counter(names).items() if count > 1]
    require(not repeated, f"{what} must be unique: {', '.join(repeated)}")


def fitting(words: list[str]) -> list[str]:
    require(len(" ".join(words)) < 48, "it is longer than its field in src/catalog/builds.h")
    return words


def python_code(text: str) -> str:
    try:
        compile(text, "probe", "exec")
    except SyntaxError as error:
        raise ValueError(str(error)) from None
    return text


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class PerOS(Table, Generic[T]):
    linux: T | None = None
    windows: T | None = None


Words = list[Word] | PerOS[list[Word]] | None


class Row(Table):
    """One of an array of C structs, which ends with a zeroed one."""

    struct: ClassVar[str]
    zeroed: ClassVar[str] = "{0}"


# ---- packages/NAME.toml ----


Platform = Literal["linux_x86_64", "linux_aarch64", "windows_x86_64"]
Short = Annotated[Version, Field(max_length=7)]
Pins = Annotated[list[Annotated[str, Field(pattern=r"^[\w-]+==[\d.]+$")]], AfterValidator(fitting)]


class PublishedRelease(Row):
    struct = "cp_framework_release"
    zeroed = '{.version = ""}'
    version: Annotated[Version, Field(max_length=11)]
    pythons: Annotated[list[Word], AfterValidator(fitting)]
    pypi_cuda: Short | None = None
    pypi_platforms: list[Platform] = []
    cudnn: Short | None = None
    companions: Pins = []


class Build(Row):
    struct = "cp_framework_build"
    zeroed = '{.first = ""}'
    first: Short
    end: Short
    cuda: Short
    platforms: list[Platform]
    gpus: Annotated[list[Sm], Field(max_length=11)] = []
    not_on: Annotated[list[Sm], Field(max_length=3)] = []
    cudnn: Short | None = None
    needs_no_cudnn: bool = False
    companions: Pins = []
    has_plain_companions: bool = False

    def has(self, release: str) -> bool:
        return numbers(self.first) <= numbers(release) < numbers(self.end)


class Series(Row):
    struct = "cp_framework_series"
    zeroed = '{.first = ""}'
    first: Short
    end: Short
    cuda: Short | None = None
    cudnn: Short | None = None
    host: Annotated[str, Field(pattern=r"^[=>]=[\d.]+$", max_length=11)] | None = None


class Sought(Row):
    struct = "cp_sought"
    kind: Literal["lib", "header", "tool", "bitcode"]
    name: Annotated[Word, Field(max_length=11)]
    places: Annotated[list[Word], Field(min_length=1)]
    oldest_gpu: Sm | None = None
    sign: Text | None = None
    can_be_old: bool = False
    for_most_uses: bool = False

    def within(self, roots: list[str]) -> Self:
        places = [
            place.replace("@roots", root)
            for place in self.places
            for root in (roots if place.startswith("@roots") else [""])
        ]
        return self.model_copy(update={"places": places})


# Each is CP_ and its name in enum cp_framework_flag.
Flag = Literal[
    "falls_back",
    "needs_headers",
    "built_with_host",
    "one_per_release",
    "own_compiler",
    "only_cuda",
    "only_linux",
    "exact_release",
    "builds_c_modules",
    "mostly_for_cpu",
    "only_if_requested",
    "builds_extensions",
]


class Facts(Table):
    """Each is the field of that name in cp_framework."""

    flags: list[Flag] | None = None
    pieces: Words = None
    in_step: Words = None
    host: Word | None = None
    host_sign: Text | None = None
    records: Words = None
    tagged_in: Word | None = None
    major_from: Word | None = None
    binaries: Words = None
    release_variable: Word | None = None
    oldest_gpu: Sm | None = None
    opens: Words = None
    loads: Words = None
    seeks: list[Sought] | None = None
    replaced_by: Words = None
    feature: Text | None = None
    runs_through: Words = None
    uses: Words = None
    required: Words = None
    preloads: Words = None
    preload_sign: Text | None = None
    checks: Words = None
    libraries: Words = None
    symbols: Words = None
    cuda_libraries: Words = None
    arch_variable: Word | None = None
    extras: Words = None
    releases: list[PublishedRelease] | None = None
    builds: list[Build] | None = None
    series: list[Series] | None = None
    jetson_builds: Text | None = None
    index: Word | None = None
    preload_advice: Text | None = None
    probe: Annotated[str, Field(pattern=r"^[ -~\n]+$"), AfterValidator(python_code)] | None = None


class SourcedFacts(Facts):
    source: Text  # Where they were read,
    read_in: Annotated[list[Word], Field(min_length=1)]  # and in which releases.
    # They hold from `since` up to, but without, `until`. With neither, none is known to differ.
    since: Version | None = None
    until: Version | None = None
    # What @roots stands for in the places of `seeks`, where releases differ in only that.
    roots: list[Word] = []

    def hold_from(self, release: str) -> bool:
        return numbers(self.since or "0") <= numbers(release) and (
            not self.until or numbers(release) < numbers(self.until)
        )


class BuildsTable(Table):
    """A table of builds in the package's own source, which `make refresh` compares with ours."""

    file: Word
    name: Word
    since: Version  # The first release in which it lists GPUs by CUDA release and processor.
    left_out: dict[Release, list[Release]] = {}  # By X.Y: what it lists, and no release has.


class Package(Table):
    names: Annotated[list[Word], Field(min_length=1)]
    module: Word
    conda: Word | None = None
    is_framework: bool = True  # If not, its files show its needs, and the facts only add to them.
    rank: int = 100  # Lower ones come first in reports, and as evidence of the CUDA major.
    builds_table: BuildsTable | None = None
    facts: Annotated[list[SourcedFacts], Field(min_length=1)]

    @property
    def releases(self) -> list[PublishedRelease]:
        return [release for each in self.facts for release in each.releases or []]

    @property
    def builds(self) -> list[Build]:
        return [build for each in self.facts for build in each.builds or []]

    def turning_points(self) -> list[str]:
        """The releases at which some fact starts or ends, oldest first."""
        bounds = {bound for each in self.facts for bound in (each.since, each.until) if bound}
        return sorted(bounds | {"0"}, key=numbers)

    def facts_from(self, release: str) -> dict[str, object]:
        """Lists from several tables are joined."""
        merged: dict[str, object] = {}
        facts = [each for each in self.facts if each.hold_from(release)]
        roots = [root for each in facts for root in each.roots]
        for each in facts:
            for name in (name for name in Facts.model_fields if name in each.model_fields_set):
                old, new = merged.get(name), getattr(each, name)
                if name == "seeks":
                    new = [sought.within(roots) for sought in new]
                if isinstance(old, list) and isinstance(new, list):
                    new = old + new
                else:
                    require(old is None, f"{name} is given twice for the same releases")
                merged[name] = new
        return merged

    @model_validator(mode="after")
    def _check(self) -> Self:
        for release in self.turning_points():
            self.facts_from(release)
        require_rising((numbers(each.version) for each in self.releases), "releases")
        require(bool(self.releases) == bool(self.builds), "releases and builds go together")
        return self


# ---- gpus.toml ----


class PciBlock(Table):
    first: Annotated[int, Field(ge=0, le=0xFFFF)]
    last: Annotated[int, Field(ge=0, le=0xFFFF)]
    chips: Text


class Tegra(Table):
    id: int
    name: Text


class Gpu(Table):
    sm: Sm
    first_cuda: Release | None = None  # The first that compiles for it, unless older than CUDA 11.
    first_driver: Branch | None = None  # No older branch runs it.
    is_jetson: bool = False  # It is built into a Tegra chip.
    tegra: Tegra | None = None
    pci: list[PciBlock] = []
    models: list[Word] = []
    usual_names: list[Word] = []  # For suggestions and completion.


class Gpus(Table):
    sources: dict[str, Text]  # By field.
    brands: list[Word]
    ambiguous_models: list[Word]
    display_cards: list[Text]
    gpus: list[Gpu]

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_rising((gpu.sm for gpu in self.gpus), "sm")
        models = [*self.ambiguous_models, *(name for gpu in self.gpus for name in gpu.models)]
        require_unique((name.lower() for name in models), "models")
        blocks = sorted((block.first, block.last) for gpu in self.gpus for block in gpu.pci)
        for (_, last), (first, _) in pairwise(blocks):
            require(last < first, f"two PCI blocks hold {first:#x}")
        return self


# ---- cuda.toml ----


class CudaRelease(Table):
    version: Release
    ptx_isa: Release  # The newest that it writes, and that its driver compiles.
    driver: Branch  # The branch that came with it. That of a major's first release runs them all.


class Major(Table):
    major: Annotated[int, Field(ge=11, le=63)]
    oldest_gpu: Sm
    has_suffixed_wheels: bool  # As in nvidia-cublas-cu12, and not nvidia-cublas.
    # Names that its static runtime was the first to hold. It takes all of them to tell the major.
    runtime_marks: list[Word] = []
    releases: Annotated[list[CudaRelease], Field(min_length=1)]
    # Of the products that are not numbered as CUDA, by their names in products.c.
    first_versions: dict[Word, Version]
    # The number in a library's file name, by catalog name, where that is not the major.
    sonames: dict[Word, Version | PerOS[Version]]


class Cuda(Table):
    sources: dict[str, Text]  # By field.
    majors: Annotated[list[Major], Field(min_length=1)]

    @property
    def releases(self) -> list[CudaRelease]:
        return [release for major in self.majors for release in major.releases]

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_rising((numbers(release.version) for release in self.releases), "versions")
        require_rising((release.driver for release in self.releases), "drivers")
        for number, major in enumerate(self.majors, self.majors[0].major):
            own = {major.major, *(numbers(release.version)[0] for release in major.releases)}
            require(own == {number}, f"the next major and its releases must be {number}")
            products = self.majors[0].first_versions.keys()
            require(
                major.first_versions.keys() == products,
                f"first_versions of {number} must name {', '.join(products)}",
            )
        return self


# ---- drivers.toml ----


class DriverBranch(Table):
    branch: Branch
    source: Text
    is_last_for: Sm | None = None  # Later branches drop this GPU and all older ones.
    jetpack_like: Branch | None = None  # Only Jetson has it. It runs what that branch does.
    is_first_with_zstd: bool = False  # Older ones cannot unpack a fatbin that zstd compressed.


class Drivers(Table):
    branches: list[DriverBranch]

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_rising((each.branch for each in self.branches), "branches")
        zstd = [each for each in self.branches if each.is_first_with_zstd]
        require(len(zstd) == 1, "one branch must have is_first_with_zstd")
        return self


# ---- libraries.toml ----


class Support(Table):
    products: list[Word]  # By their names in products.c.
    since: Version | None = None
    oldest_gpu: Sm | None = None
    newest_gpu: Sm | None = None  # It refuses each later generation, whatever PTX could do.
    is_optional: bool = False  # Programs link it for one feature, and run on older GPUs without.
    source: Text


class Libraries(Table):
    support: list[Support]

    @model_validator(mode="after")
    def _check(self) -> Self:
        for product in {product for row in self.support for product in row.products}:
            own = [numbers(row.since or "0") for row in self.support if product in row.products]
            require_rising(own, f"the releases of {product}")
        return self


# ---- system.toml ----

ShortWord = Annotated[Word, Field(max_length=23)]


class SystemLibrary(Table):
    name: ShortWord
    deb: ShortWord
    rpm: ShortWord
    conda: ShortWord


class System(Table):
    source: Text
    libraries: list[SystemLibrary]


# ---- All of data/ ----


@dataclass
class Data:
    gpus: Gpus
    cuda: Cuda
    drivers: Drivers
    libraries: Libraries
    system: System
    packages: dict[str, Package]  # By the file's stem. A host comes before those that import it.


AnyTable = TypeVar("AnyTable", bound=Table)


def read(path: Path, kind: type[AnyTable]) -> AnyTable:
    try:
        return kind.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except ValidationError as error:
        lines = [f"{path}: {'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
        raise ValueError("\n".join(lines)) from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def hosts_first(packages: dict[str, Package]) -> dict[str, Package]:
    stem_of = {package.module: stem for stem, package in packages.items()}
    ordered: dict[str, Package] = {}

    def add(stem: str, waiting: tuple[str, ...]) -> None:
        require(stem not in waiting, f"packages/{stem}.toml: it is its own host")
        for host in (each.host for each in packages[stem].facts if each.host):
            require(host in stem_of, f"packages/{stem}.toml: no package has the module {host}")
            add(stem_of[host], (*waiting, stem))
        ordered.setdefault(stem, packages[stem])

    for stem in sorted(packages, key=lambda stem: (packages[stem].rank, stem)):
        add(stem, ())
    return ordered


def load(directory: Path) -> Data:
    """Raises ValueError, which names the file and the field."""
    packages = {path.stem: read(path, Package) for path in directory.glob("packages/*.toml")}
    require_unique((name for each in packages.values() for name in each.names), "packages' names")
    return Data(
        read(directory / "gpus.toml", Gpus),
        read(directory / "cuda.toml", Cuda),
        read(directory / "drivers.toml", Drivers),
        read(directory / "libraries.toml", Libraries),
        read(directory / "system.toml", System),
        hosts_first(packages),
    )
