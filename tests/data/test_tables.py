"""The files of data/, and the script that checks them and writes the C tables."""

import shutil
import subprocess
import sys

import pytest

from support import PROJECT


def generate(*options):
    command = [sys.executable, "-m", "scripts.data.generate", *options]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)


@pytest.fixture
def data(tmp_path):
    return shutil.copytree(PROJECT / "data", tmp_path / "data")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_the_tables_are_not_stale():
    result = generate("--check")
    assert (result.returncode, result.stderr) == (0, "")


def test_an_edit_makes_its_table_stale(data):
    edit(data / "gpus.toml", '"GH200"', '"GH200", "H999"')
    result = generate("--check", "--data", data)
    assert result.returncode == 1
    assert result.stderr.endswith("gpus.h is stale: run `make tables`\n")


@pytest.mark.parametrize(
    ("file", "old", "new", "says"),
    [
        ("packages/jax.toml", "opens =", "open =", "jax.toml: facts.1.open: Extra inputs"),
        ("packages/vllm.toml", "source =", "# source =", "facts.0.source: Field required"),
        ("packages/vllm.toml", '"torch"', '"troch"', "no package has the module troch"),
        ("packages/vllm.toml", '["vllm"]', '["jax"]', "must be unique: jax"),
        ("gpus.toml", '"GH200"', '"A100"', "must be unique: a100"),
        ("gpus.toml", "last = 0x237F", "last = 0x2400", "two PCI blocks hold 0x2400"),
        ("cuda.toml", "driver = 590", "driver = 509", "509 follows 580"),
        ("drivers.toml", "branch = 390", "branch 390", "drivers.toml: Expected '='"),
    ],
)
def test_a_slip_is_named_and_nothing_is_written(data, tmp_path, file, old, new, says):
    edit(data / file, old, new)
    result = generate("--data", data, "--out", tmp_path / "out")
    assert result.returncode == 1
    assert says in result.stderr
    assert not (tmp_path / "out").exists()
