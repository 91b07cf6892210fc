"""`make refresh`, on an index, a channel and a list of GPUs that the test makes."""

import http.server
import io
import json
import re
import shutil
import subprocess
import sys
import threading
import zipfile

import pytest

from support import COMMAND, PROJECT

PACKAGE = """names = ["acme"]
module = "acme"
builds_table = { file = "acme/cuda.py", name = "TABLE", since = "1" }

[[facts]]
source = "Its wheels"
read_in = ["1.0"]
index = "https://acme.example/"
builds = [{ first = "1", end = "1.1", cuda = "12.8", platforms = ["linux_x86_64"], gpus = [80] }]

[[facts.releases]]
version = "1.0"
pythons = ["3.12"]
pypi_cuda = "12.8"
pypi_platforms = ["linux_x86_64"]
"""


def wheel(version, python, cuda, gpus):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        requires = f"Requires-Dist: cuda-toolkit=={cuda}.1; platform_system == 'Linux'\n"
        archive.writestr(f"acme-{version}.dist-info/METADATA", f"Name: acme\n{requires}")
        archive.writestr("acme/cuda.py", f"TABLE: dict = { {cuda: {'x86_64': gpus}} }")
    return {f"acme-{version}-{python}-{python}-manylinux_2_28_x86_64.whl": content.getvalue()}


@pytest.fixture
def index():
    """A server with the wheels of its `files`."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            links = "".join(f'<a href="{name}">{name}</a>' for name in server.files).encode()
            body = server.files.get(self.path.rpartition("/")[2], links)
            part = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
            self.send_response(206 if part else 200)
            if part:
                self.send_header("Content-Range", f"bytes {part[1]}-{part[2]}/{len(body)}")
                body = body[int(part[1]) : int(part[2]) + 1]
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def refresh(directory, index, releases, chips):
    data = directory / "data"
    shutil.copytree(PROJECT / "data", data, ignore=shutil.ignore_patterns("packages"))
    (data / "packages").mkdir()
    (data / "packages/acme.toml").write_text(PACKAGE)
    for subdir, versions in {"noarch": releases, "linux-64": []}.items():
        record = {"name": "cuda-version", "build": "0", "build_number": 0, "subdir": subdir}
        records = {f"cuda-version-{v}-0.tar.bz2": record | {"version": v} for v in versions}
        (directory / subdir).mkdir()
        (directory / subdir / "repodata.json").write_text(json.dumps({"packages": records}))
    (directory / "gpus.json").write_text(json.dumps({"chips": chips}))
    options = ["--data", data, "--channel", directory.as_uri(), "--gpus", directory / "gpus.json"]
    options += ["--index-url", f"http://127.0.0.1:{index.server_port}/", "--cupath", COMMAND]
    command = [sys.executable, "-m", "scripts.data.refresh", *options]
    result = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)
    assert result.stderr == ""
    return result.returncode, result.stdout.splitlines()


def test_data_that_agrees_with_its_sources(tmp_path, index):
    index.files = wheel("1.0", "cp312", "12.8", {80})
    chips = [
        {"devid": "0x2330", "name": "NVIDIA H100 80GB HBM3"},
        {"devid": "0x102D", "name": "Tesla K80", "legacybranch": "470.xx"},
    ]
    assert refresh(tmp_path, index, ["10.2", "12.9"], chips) == (0, [])


def test_each_difference_is_printed(tmp_path, index):
    index.files = wheel("1.0", "cp313", "12.8", {80, 90}) | wheel("1.1", "cp313", "13.0", {90})
    chips = [
        {"devid": "0x7F00", "name": "NVIDIA Z100"},
        {"devid": "0x2331", "name": "NVIDIA Z200"},
        {"devid": "0x1EB8", "name": "Tesla T4", "legacybranch": "900.xx"},
    ]
    status, lines = refresh(tmp_path, index, ["12.9", "29.0"], chips)
    assert status == 1
    assert {
        "cuda.toml: CUDA 29.0 is not listed",
        "gpus.toml: NVIDIA Z100 (0x7f00): no PCI block has it",
        "gpus.toml: NVIDIA Z200 (0x2331): sm by name is null, and the source has 90",
        "gpus.toml: Tesla T4 (0x1eb8): the last branch is null, and the source has 900",
        "acme.toml: note: its facts were last read in 1.0, and PyPI has 1.1",
        'acme.toml: 1.0: pythons is ["3.12"], and the source has ["3.13"]',
        "acme.toml: 1.0: gpus of the build for CUDA 12.8 on x86_64 is [80], "
        "and the source has [80, 90]",
        'acme.toml: 1.1: it is not listed, and has wheels for ["3.13"]',
        'acme.toml: 1.1: pypi_cuda is null, and the source has "13.0"',
    } <= set(lines), lines
