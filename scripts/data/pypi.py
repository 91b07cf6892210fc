"""Reads an index's wheels. It fetches only the members that are asked for, and no whole wheel."""

from collections import defaultdict
from dataclasses import dataclass, field

from packaging.metadata import parse_email
from packaging.requirements import Requirement
from packaging.tags import Tag
from packaging.utils import parse_wheel_filename
from packaging.version import Version
from pypi_simple import PyPISimple
from remotezip import RemoteZip  # type: ignore[import-untyped]

TIMEOUT = 120
# The values that markers test, by cupath's name for a platform.
MARKERS = {
    "linux_x86_64": ("Linux", "linux", "x86_64"),
    "linux_aarch64": ("Linux", "linux", "aarch64"),
    "windows_x86_64": ("Windows", "win32", "AMD64"),
}


def platform_of(tag: Tag) -> str | None:
    if tag.platform == "win_amd64":
        return "windows_x86_64"
    ours = (name for name in MARKERS if tag.platform.endswith(name.removeprefix("linux")))
    return next(ours, None) if tag.platform.startswith("manylinux") else None


@dataclass
class Wheels:
    """Those of one release for one platform."""

    platform: str
    url: str  # Of any one.
    tags: set[Tag] = field(default_factory=set)

    @property
    def pythons(self) -> set[str]:
        """As in "3.13t". A wheel for any Python names none."""
        return {f"3.{tag.abi[3:]}" for tag in self.tags if tag.abi.startswith("cp3")}

    def read(self, suffix: str) -> str:
        """The first member whose name ends so, or nothing."""
        with RemoteZip(self.url, timeout=TIMEOUT, support_suffix_range=False) as wheel:
            names = [name for name in wheel.namelist() if name.endswith(suffix)]
            return str(wheel.read(names[0]), "utf-8") if names else ""

    def requirements(self, extras: list[str]) -> list[Requirement]:
        """Those that hold on its platform."""
        keys = ("platform_system", "sys_platform", "platform_machine")
        values = dict(zip(keys, MARKERS[self.platform], strict=True))
        metadata, _ = parse_email(self.read(".dist-info/METADATA"))
        return [
            each
            for each in map(Requirement, metadata.get("requires_dist", []))
            if not each.marker
            or any(each.marker.evaluate(values | {"extra": extra}) for extra in ["", *extras])
        ]


Releases = dict[Version, dict[str, Wheels]]


def releases_of(index: str, name: str) -> Releases:
    """The final releases that have wheels, oldest first."""
    found: Releases = defaultdict(dict)
    with PyPISimple(index) as client:
        files = client.get_project_page(name, timeout=TIMEOUT).packages
    for file in (file for file in files if file.package_type == "wheel" and not file.is_yanked):
        _, version, _, tags = parse_wheel_filename(file.filename)
        for tag in tags if not version.is_prerelease else ():
            for platform in MARKERS if tag.platform == "any" else filter(None, [platform_of(tag)]):
                found[version].setdefault(platform, Wheels(platform, file.url)).tags.add(tag)
    return dict(sorted(found.items()))
