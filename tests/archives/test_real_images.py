"""Images that umoci and skopeo write from a real Debian root, beside the same images unpacked."""

import json
import re
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import COMMAND, Link, images, real
from support.binaries import program
from support.config import CACHE, cached
from support.programs import needs, run

pytestmark = pytest.mark.real

LIBRARIES = "/usr/local/cuda/lib64"
COPIES = {
    "oci-archive": [],
    "docker-archive": [],
    "oci": ["--dest-compress-format=zstd", "--dest-compress-level=1"],
}


@pytest.fixture(scope="module")
def layout():
    """The last layer takes NVRTC away again, which umoci writes as whiteouts."""
    [runtime] = real.wheels("12.9", "cudart")
    removed = "usr/local/cuda-12.9/lib64/libnvrtc.so.12"
    toolkit = {
        "usr/local/cuda-12.9/lib64": runtime / "nvidia/cuda_runtime/lib",
        removed: "gone later",
        "usr/local/cuda": Link("/usr/local/cuda-12.9"),
    }
    application = {
        "app/.venv": images.debian_venv(runtime),
        "app/serve": program(needs=["libcudart.so.12"]),
        "app/compile": program(needs=["libnvrtc.so.12"]),
    }
    layers = [images.debian(), toolkit, application | {removed: None}]
    settings = [f"--config.env=LD_LIBRARY_PATH={LIBRARIES}", "--config.workingdir=/app"]
    recipe = (layers[0], settings, list(application))
    return cached("images/umoci", recipe, lambda path: images.umoci_image(path, layers, *settings))


def answers(*options):
    def answer(*words):
        command = [COMMAND, *words, "--gpu", "H100", "--driver", "575", "--json", *options]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.stderr == ""
        return result.returncode, json.loads(result.stdout)

    return [
        answer("freeze"),
        answer("doctor"),
        answer("check", "/app/serve"),
        answer("check", "/app"),
    ]


def test_each_verdict_is_that_on_the_unpacked_image(layout):
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        run(needs("umoci"), "unpack", "--image", f"{layout}:latest", f"{scratch}/bundle")
        unpacked = ["--root", f"{scratch}/bundle/rootfs", "--env", f"LD_LIBRARY_PATH={LIBRARIES}"]
        expected = answers(*unpacked, "--env", "HOME=/root")
        assert [status for status, _ in expected] == [0, 0, 0, 1]
        assert expected[1][1]["python"] == "/app/.venv/bin/python3"
        assert answers("--root", layout) == expected
        for transport, options in COPIES.items():
            copy = Path(scratch, transport)
            places = [f"oci:{layout}:latest", f"{transport}:{copy}:app:v1"]
            run(needs("skopeo"), "--insecure-policy", "copy", *options, *places)
            assert answers("--root", copy) == expected, transport


def test_a_fix_suits_debians_python_without_pip(layout):
    def fix(*options):
        command = [COMMAND, "check", "--root", layout, "--json", "/app/compile", *options]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        return json.loads(result.stdout)["findings"][0]["fix"] or ""

    in_venv = fix("--python", "/app/.venv")
    assert re.search(r"apt-get install .*python3\.\d+-venv.* -m ensurepip", in_venv, re.S)
    assert "pip" not in fix("--python", "/usr/bin/python3")
