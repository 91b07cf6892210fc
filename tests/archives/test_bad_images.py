"""An image that is not whole is an error that names it, and never a verdict."""

import os
import pty
import random
import subprocess
import tarfile

import pytest

from support import COMMAND, Executable
from support.packing import HardLink, Layout, compress, docker_save, oci, tar

FILES = {"etc/a": random.Random(1).randbytes(40_000), "etc/b": "text\n" * 2000}


def refusal(machine, content, *start):
    machine.add({"/bad": None}, {"/bad": content})
    result = machine.run(*start, COMMAND, "doctor", "--root", "/bad", status=1)
    assert result.stdout == ""
    assert "/bad" in result.stderr
    return result.stderr


def flipped(content, at):
    return content[:at] + bytes([content[at] ^ 4]) + content[at + 1 :]


@pytest.mark.parametrize("codec", ["gzip", "zstd", None])
def test_each_blob_is_checked(machine, codec):
    layout = oci(FILES, codec=codec)
    machine.add({"/good": layout})
    machine.cupath("list", "--root", "/good")
    for name in filter(lambda name: name.startswith("blobs/"), layout):
        blob = layout[name]
        for content in (flipped(blob, len(blob) // 2), blob[: len(blob) // 2], None):
            assert "blob" in refusal(machine, layout | {name: content})


@pytest.mark.parametrize("codec", ["gzip", "zstd"])
def test_a_layer_that_was_cut_before_its_digest_was_taken(machine, codec):
    for pack in (lambda x: compress(x, codec)[:-3], lambda x: compress(x[:20_000], codec)):
        assert "is truncated" in refusal(machine, oci(FILES, codec=pack))


def test_a_gzip_checksum_is_checked(machine):
    layout = oci(FILES, codec=lambda layer: flipped(compress(layer, "gzip"), -6))
    assert "its checksum is wrong" in refusal(machine, layout)


@pytest.mark.parametrize(
    "pack", [docker_save, tar, lambda files: compress(tar(oci(files)), "gzip")]
)
def test_a_tar_that_is_cut_anywhere(machine, pack):
    whole = pack(FILES)
    end = len(whole.rstrip(b"\0"))
    for size in (600, 512 + 40_448, end // 2, end - 1):
        assert "truncated" in refusal(machine, whole[: min(size, end - 1)])


def test_a_plain_layer_of_docker_save_is_checked(machine):
    assert "layer.tar is damaged" in refusal(machine, flipped(docker_save(FILES), 5000))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ({}, "is empty"),
        (b"", "is truncated"),
        (b"FROM debian\n" * 100, "it is no tar archive"),
        (tar({"notes.txt": "x"}), "holds no image"),
        (flipped(tar(FILES), 40_970), "a tar header makes no sense"),
        (oci(FILES) | {"index.json": "{"}, "index.json is damaged"),
        (oci(FILES) | {"index.json": " " * (5 << 20)}, "limit of 4 MiB"),
        (
            oci(FILES) | {"index.json": '{"manifests": [{"digest": "sha256:../../x"}]}'},
            "no SHA-256",
        ),
        (oci({"a": HardLink("/etc/passwd")}), "a hard link to /etc/passwd, which it lacks"),
        (oci({"a": "file"}, {"a/b": "x"}), "a/ is no directory"),
        (oci({"a/" * 3000 + "b": ""}), "limit of 4096 bytes"),
        (oci(*[b""] * 257), "limit of 256 layers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_sound_image(machine, content, reason):
    assert reason in refusal(machine, content)


def test_a_stated_size_past_the_limit_is_refused_at_once(machine):
    entry = tarfile.TarInfo("huge")
    entry.size = 257 << 30
    assert "limit of 256 GiB" in refusal(machine, oci(entry.tobuf(tarfile.GNU_FORMAT)))


def test_indexes_within_indexes(machine):
    layout = Layout()
    entry = layout.image(FILES)
    for _ in range(9):
        entry = layout.index(entry)
    assert "8 deep" in refusal(machine, layout.tag("deep", entry).files())


def test_a_full_scratch_disk(machine):
    limited = ["sh", "-c", 'ulimit -f 1; exec "$@"', "-"]
    message = refusal(machine, oci({"a": os.urandom(9000).hex()}, codec="zstd"), *limited)
    assert "its scratch file in /tmp failed: File too large; set TMPDIR" in message


def test_progress_shows_on_a_terminal_and_a_kill_leaves_nothing(machine):
    entry = tarfile.TarInfo("zeros")
    entry.size = 200 << 30
    start = tar({"a": os.urandom(400_000).hex()}).rstrip(b"\0")
    start = start.ljust(-(-len(start) // 512) * 512, b"\0") + entry.tobuf(tarfile.GNU_FORMAT)
    endless = compress(start, "zstd") + compress(bytes(32 << 20), "zstd") * 6000
    machine.add({"/image.tar.zst": endless})
    terminal, side = pty.openpty()
    command = machine.command_line(COMMAND, "--root", "/image.tar.zst")
    with subprocess.Popen(command, stderr=side) as process:
        shown = os.read(terminal, 100)
        assert os.listdir(machine.file("/tmp")) == []
        process.kill()
    assert shown.startswith(b"\rReading image.tar.zst: ")
    assert os.listdir(machine.file("/tmp")) == []
    assert machine.python("""
        import signal
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        try:
            cupath.Context(root="/image.tar.zst")
        except KeyboardInterrupt:
            result = True
    """)


def test_a_command_without_the_reader_says_what_to_install(machine):
    machine.add({"/alone/bin/cupath": Executable(COMMAND.read_bytes()), "/image": oci(FILES)})
    machine.run("/alone/bin/cupath", "list", status=0)
    message = machine.run("/alone/bin/cupath", "--root", "/image", status=1).stderr
    assert "cannot read /image" in message
    assert "install libarchive-dev, libisal-dev" in message
