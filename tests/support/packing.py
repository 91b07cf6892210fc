"""Trees, packed as images, wheels and conda packages. Each function returns bytes or a tree."""

import gzip
import hashlib
import io
import json
import os
import subprocess
import tarfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from .config import ARCH, MULTIARCH
from .programs import needs
from .tree import Executable, Link

PROCESSOR = {"x86_64": "amd64", "aarch64": "arm64"}[ARCH]
LOADER = "lib64/ld-linux-x86-64.so.2" if ARCH == "x86_64" else "lib/ld-linux-aarch64.so.1"
_OCI = "application/vnd.oci.image"


@dataclass(frozen=True)
class HardLink:
    target: str


def glibc():
    """The least that a root needs for its programs to start."""
    return {name: Path("/", name).read_bytes() for name in [LOADER, f"lib/{MULTIARCH}/libc.so.6"]}


def _entries(tree, path=""):
    if isinstance(tree, list):
        for layer in tree:
            yield from _entries(layer, path)
    elif isinstance(tree, dict) and (tree or not path):
        for name, child in tree.items():
            yield from _entries(child, f"{path}/{name}" if path else name)
    else:
        yield path, tree


def tar(tree, form=tarfile.PAX_FORMAT):
    """Only a directory that is empty gets an entry. The tree may hold a HardLink."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=form) as archive:
        for name, content in _entries(tree):
            entry = tarfile.TarInfo(name)
            entry.mode = 0o755 if isinstance(content, Executable | dict) else 0o644
            if isinstance(content, Link | HardLink):
                entry.type = tarfile.SYMTYPE if isinstance(content, Link) else tarfile.LNKTYPE
                entry.linkname = content.target
            elif isinstance(content, dict):
                entry.type = tarfile.DIRTYPE
            else:
                entry.size = len(content := os.fsencode(content))
            archive.addfile(entry, io.BytesIO(content) if entry.size else None)
    return packed.getvalue()


def compress(content, codec):
    if codec == "zstd":
        command = [needs("zstd"), "-1", "--no-check"]
        return subprocess.run(command, input=content, capture_output=True, check=True).stdout
    return gzip.compress(content, 1, mtime=0) if codec == "gzip" else content


def digest(content):
    return hashlib.sha256(content).hexdigest()


def _configuration(tars, processor, settings):
    contents = {"type": "layers", "diff_ids": [f"sha256:{digest(layer)}" for layer in tars]}
    fields = {"os": "linux", "architecture": processor, "config": settings, "rootfs": contents}
    return json.dumps(fields).encode()


def _tars(layers):
    return [layer if isinstance(layer, bytes) else tar(layer) for layer in layers]


class Layout:
    """An OCI layout that grows. `files()` gives its tree."""

    def __init__(self):
        self.blobs, self.entries = {}, []

    def blob(self, content, kind, **fields):
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.blobs[f"blobs/sha256/{digest(content)}"] = content
        stated = {"digest": f"sha256:{digest(content)}", "size": len(content)}
        return {"mediaType": f"{_OCI}.{kind}", **stated, **fields}

    def image(self, *layers, codec="gzip", processor=PROCESSOR, **settings):
        """A layer is a tree or a tar. `codec` may be a function that packs one."""
        tars = _tars(layers)
        pack = codec if callable(codec) else lambda layer: compress(layer, codec)
        manifest = {
            "schemaVersion": 2,
            "config": self.blob(_configuration(tars, processor, settings), "config.v1+json"),
            "layers": [self.blob(pack(layer), "layer.v1.tar") for layer in tars],
        }
        platform = {"os": "linux", "architecture": processor}
        return self.blob(manifest, "manifest.v1+json", platform=platform)

    def index(self, *entries):
        return self.blob({"schemaVersion": 2, "manifests": entries}, "index.v1+json")

    def tag(self, name, entry):
        self.entries.append(entry | {"annotations": {"org.opencontainers.image.ref.name": name}})
        return self

    def files(self):
        index = json.dumps({"schemaVersion": 2, "manifests": self.entries})
        return {**self.blobs, "index.json": index, "oci-layout": '{"imageLayoutVersion":"1.0.0"}'}


def oci(*layers, **options):
    """The tree of a layout with one image. `options` are those of `Layout.image`."""
    layout = Layout()
    return layout.tag("latest", layout.image(*layers, **options)).files()


def docker_save(*layers, **settings):
    """The tar that Docker wrote before release 25."""
    tars = _tars(layers)
    configuration = _configuration(tars, PROCESSOR, settings)
    files = {f"{index:064x}/layer.tar": layer for index, layer in enumerate(tars)}
    name = f"{digest(configuration)}.json"
    manifest = [{"Config": name, "RepoTags": ["app:latest"], "Layers": list(files)}]
    return tar({**files, name: configuration, "manifest.json": json.dumps(manifest)})


def zip_of(tree, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in _entries(tree):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if isinstance(content, Executable) else 0o100644) << 16
            archive.writestr(entry, os.fsencode(content), method, 1)
    return packed.getvalue()


def conda(name, version, files, depends=(), **fields):
    index = {"name": name, "version": version, "build": "h0_0", "depends": depends, **fields}
    parts = {"info": {"info/index.json": json.dumps(index)}, "pkg": files}
    members = {
        f"{part}-{name}-{version}-h0_0.tar.zst": compress(tar(tree), "zstd")
        for part, tree in parts.items()
    }
    return zip_of(
        {"metadata.json": '{"conda_pkg_format_version": 2}', **members}, zipfile.ZIP_STORED
    )
