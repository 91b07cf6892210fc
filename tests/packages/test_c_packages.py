"""`cmake --install`, pkg-config and FetchContent, each used by another project."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from packaging.version import Version

from support import PROJECT
from support.programs import run

pytestmark = pytest.mark.real

CONSUMER = Path(__file__).with_name("consumer")
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def build(source, directory, *options):
    run("cmake", "-S", source, "-B", directory, "-G", "Ninja", *options)
    run("cmake", "--build", directory)
    return directory


def cache_of(directory):
    text = (directory / "CMakeCache.txt").read_text()
    return dict(re.findall(r"^([^#/\n][^:\n]*):\w+=(.*)$", text, re.MULTILINE))


def needed(program):
    return re.findall(r"\(NEEDED\).*\[(.*)\]", run("readelf", "--dynamic", program))


@pytest.fixture(scope="module")
def plain_build(tmp_path_factory, repository):
    options = ["-DBUILD_TESTING=OFF", "-DCMAKE_INSTALL_LIBDIR=lib", "-DCMAKE_C_FLAGS_RELEASE=-O0"]
    return build(repository, tmp_path_factory.mktemp("plain"), *options)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory, plain_build):
    """An installation that has since been moved."""
    parent = tmp_path_factory.mktemp("install")
    run("cmake", "--install", plain_build, "--prefix", parent / "first")
    return (parent / "first").rename(parent / "moved")


@pytest.fixture(scope="module")
def user(new_venv):
    """The environment of someone who has NVIDIA's wheels."""
    return {"VIRTUAL_ENV": str(new_venv())}


def test_a_plain_build_is_a_release_that_needs_no_python_or_test_library(plain_build):
    cache = cache_of(plain_build)
    assert cache["CMAKE_BUILD_TYPE"] == "Release"
    assert [key for key in cache if re.search("python|cmocka|pkg_?config", key, re.I)] == [
        "CUPATH_PYTHON"
    ]
    commands = run("ninja", "-C", plain_build, "-t", "commands")
    assert not re.search(r"python\d|python |cmocka|-Werror", commands)


def test_no_installed_text_names_where_it_was_built_or_installed(prefix):
    texts = [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]
    assert len(texts) == 5
    assert [path for path in texts if str(prefix.parents[1]) in path.read_text()] == []


def test_the_installed_command_works(prefix, user, nvrtc):
    assert run(prefix / "bin/cupath", "find", "lib", "nvrtc", env=user) == f"{nvrtc}\n"


@pytest.mark.parametrize(
    ("shell", "place"),
    [
        ("bash", "bash-completion/completions/cupath"),
        ("zsh", "zsh/site-functions/_cupath"),
        ("fish", "fish/vendor_completions.d/cupath.fish"),
    ],
)
def test_completions_are_installed_where_shells_look(prefix, shell, place):
    assert (prefix / "share" / place).read_text() == run(prefix / "bin/cupath", "completion", shell)


def test_find_package_gives_both_libraries_to_cpp(prefix, user, nvrtc, version, tmp_path):
    release = Version(version)
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DWANTED_VERSION={release.base_version}"]
    build(CONSUMER, tmp_path, *options, "-DLIBRARIES=cupath;static")
    for program in ("with_cupath", "with_static"):
        assert run(tmp_path / program, env=user) == f"{version} {nvrtc}\n"
    assert f"libcupath.so.{release.major}" in needed(tmp_path / "with_cupath")
    assert "libcupath" not in str(needed(tmp_path / "with_static"))


def test_find_package_refuses_a_release_that_is_too_old(prefix, tmp_path):
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DWANTED_VERSION=999"]
    command = ["cmake", "-S", CONSUMER, "-B", tmp_path, "-G", "Ninja", *options]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "considered but not accepted" in result.stderr


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_pkg_config_builds_the_c_example(prefix, user, nvrtc, version, tmp_path, linking):
    copy = shutil.copytree(prefix, tmp_path / "prefix", symlinks=True)
    options = ["--cflags", "--libs"]
    if linking == "static":
        options.append("--static")
        for shared in copy.glob("lib/libcupath.so*"):
            shared.unlink()
    env = os.environ | {"PKG_CONFIG_PATH": f"{copy}/lib/pkgconfig"}
    release = run("pkg-config", "--modversion", "cupath", env=env).strip()
    assert release == Version(version).base_version
    flags = shlex.split(run("pkg-config", *options, "cupath", env=env))
    flags.append("-I" + run(copy / "bin/cupath", "find", "header", "nvrtc", env=user).strip())
    run("cc", PROJECT / "examples/compile_kernel.c", "-o", tmp_path / "example", *flags)
    compiled = run(tmp_path / "example", env=user | {"LD_LIBRARY_PATH": f"{copy}/lib"})
    assert nvrtc in compiled
    assert ".entry twice" in compiled


@pytest.mark.parametrize("standard", ["c99", "c17", "c++11", "c++20"])
def test_each_header_stands_alone(prefix, standard, tmp_path):
    language = standard.rstrip("0123456789")
    for header in (prefix / "include/cupath").iterdir():
        (tmp_path / header.stem).write_text(f"#include <cupath/{header.name}>\nint something;\n")
    options = ["-fsyntax-only", f"-std={standard}", *STRICT, f"-I{prefix}/include"]
    assert run("cc", *options, "-x", language, tmp_path / "cupath", *tmp_path.iterdir()) == ""


@pytest.fixture(scope="module")
def fetched(tmp_path_factory, repository):
    options = [f"-DCUPATH_URL=file://{repository}", "-DLIBRARIES=static", "-DBUILD_TESTING=ON"]
    return build(CONSUMER, tmp_path_factory.mktemp("fetched"), *options)


def test_fetch_content_gives_the_library(fetched, user, nvrtc, version):
    assert run(fetched / "with_static", env=user) == f"{version} {nvrtc}\n"


def test_fetch_content_imposes_no_build_type_warnings_or_tests(fetched):
    assert cache_of(fetched)["CMAKE_BUILD_TYPE"] == ""
    assert not (fetched / "compile_commands.json").exists()
    assert json.loads(run("ctest", "--test-dir", fetched, "--show-only=json-v1"))["tests"] == []
    commands = run("ninja", "-C", fetched, "-t", "commands").splitlines()
    assert [command for command in commands if re.search(r" -W(?!l,)", command)] == []
    (own,) = (command for command in commands if command.endswith("main.cpp"))
    assert re.findall(r" -[DfO]\S+| -std\S+", own) == [" -DCUPATH_STATIC"]


def test_fetch_content_builds_and_installs_only_what_is_used(fetched, tmp_path):
    assert [path.name for path in fetched.glob("_deps/cupath-build/*/*cupath*")] == ["libcupath.a"]
    run("cmake", "--install", fetched, "--prefix", tmp_path)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["with_static"]
