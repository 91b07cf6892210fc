"""Whose wheels count. Outside Python, the real interpreter is the judge of its own sys.path."""

import pytest

from support import COMMAND, SITE, SITE_PACKAGES, VENV, Executable, Link, binaries, fake, venv
from support.host import PYTHON, PYTHON_VERSION
from support.machine import MODULE_LINK

CUDART = ("lib", "cudart")
USER_SITE = f"/home/user/.local/{SITE_PACKAGES}"


def wheel():
    return fake.wheels("12.9", "cudart")


def base_installation(*packages):
    """A Python that is no virtual environment. Only its files matter: it is never run."""
    return {
        "bin/python3": Link(f"python{PYTHON_VERSION}"),
        **dict.fromkeys([f"bin/python{PYTHON_VERSION}", f"bin/{PYTHON.name}"], binaries.program()),
        f"lib/python{PYTHON_VERSION}/os.py": "",
        SITE_PACKAGES: [{}, *packages],
    }


@pytest.mark.parametrize("first", ["--python", "VIRTUAL_ENV", "own prefix", "PATH"])
def test_the_order_of_interpreters(machine, first):
    order = {"--python": "/given", "VIRTUAL_ENV": "/active", "own prefix": "/own", "PATH": "/near"}
    earlier = list(order)[: list(order).index(first)]
    for way, directory in order.items():
        machine.add({directory: venv() if way in earlier else venv(wheel())})
    machine.add({"/own/bin/cupath": Executable(COMMAND.read_bytes())})
    machine.env |= {"VIRTUAL_ENV": "/active", "PATH": "/near/bin:/usr/bin"}
    options = ["--python", "/given/bin/python"] if first == "--python" else []
    found = machine.run("/own/bin/cupath", "find", *CUDART, *options, status=0).stdout
    assert found.startswith(f"{order[first]}/")


def test_only_one_interpreter_counts(machine):
    machine.add({SITE: fake.wheels("12.9", "nvrtc"), "/near": venv(wheel())})
    machine.env["PATH"] = "/near/bin:/usr/bin"
    machine.miss(*CUDART)


def test_a_given_interpreter_is_never_swapped_for_another(machine):
    machine.add({SITE: wheel(), "/given": venv()})
    machine.miss(*CUDART, "--python", "/given/bin/python")


@pytest.mark.parametrize(
    "given", ["/home/user/env", "/home/user/env/", "env/bin/python", "./env", "env/bin/python3"]
)
def test_an_interpreter_as_people_type_it(machine, given):
    machine.add({"/home/user/env": venv(wheel())})
    machine.finds_in("/home/user/env", (*CUDART, "--python", given))


def test_a_missing_interpreter_is_an_error(machine):
    machine.add({SITE: wheel()})
    result = machine.cupath("find", *CUDART, "--python", "/gone/bin/python", status=2)
    assert "/gone/bin/python" in result.stderr


def test_the_interpreter_is_never_run(machine):
    script = Executable(b"#!/bin/sh\ntouch /tmp/ran\n")
    machine.add({"/env": [venv(wheel()), {"bin/python": script}]})
    machine.finds_in("/env", (*CUDART, "--python", "/env/bin/python"))
    assert not machine.file("/tmp/ran").exists()


def test_a_link_to_a_base_interpreter_is_followed(machine):
    machine.add(
        {"/base": base_installation(wheel()), "/opt/links/python3": Link("/base/bin/python3")}
    )
    machine.env["PATH"] = "/opt/links"
    del machine.env["VIRTUAL_ENV"]
    machine.finds_in("/base", CUDART)


def test_the_site_of_another_python_version_is_ignored(machine):
    machine.add({f"{VENV}/lib/python3.7/site-packages": wheel()})
    machine.miss(*CUDART)


@pytest.mark.parametrize("included", [True, False])
def test_the_system_site_counts_only_where_the_venv_includes_it(machine, included):
    machine.add({"/base": base_installation(wheel())})
    machine.add({VENV: venv(system_site=included, home="/base/bin")})
    assert len(machine.explain(*CUDART)) == included


def test_debians_dist_packages(machine):
    sites = [f"/usr/local/lib/python{PYTHON_VERSION}/dist-packages"]
    sites += ["/usr/lib/python3/dist-packages"]
    machine.add({"/usr": base_installation()}, {site: wheel() for site in sites})
    found = machine.explain(*CUDART, "--python", f"/usr/bin/python{PYTHON_VERSION}")
    assert [path.partition("/nvidia/")[0] for path in found] == sites


# Each is a tree and variables that may or may not put /a, /b and the user's site on the path.
SYS_PATHS = {
    "PYTHONPATH before the site": ({}, {"PYTHONPATH": "/b:/missing:/a/"}),
    "pth lines in order": ({f"{SITE}/extra.pth": "/b\n/a\n"}, {}),
    "pth files by name": ({SITE: {"2.pth": "/a\n", "10.pth": "/b"}}, {}),
    "relative pth line": ({f"{SITE}/extra.pth": "../../../../a\n"}, {}),
    "pth from Windows": ({f"{SITE}/extra.pth": "/a  \r\n\r\n/b\r\n"}, {}),
    "pth comments and code": ({f"{SITE}/extra.pth": "#/a\nimport os\n/missing\n/b\n"}, {}),
    "pth line that is indented": ({f"{SITE}/extra.pth": " /a\n/b\n"}, {}),
    "pth line back through a link": ({"/x": Link("/b/nvidia"), f"{SITE}/x.pth": "/x/../a"}, {}),
    "PYTHONPATH back through nothing": ({}, {"PYTHONPATH": "/missing/../../a/nvidia/.."}),
    "pth outside a site": ({"/a/extra.pth": "/b\n"}, {"PYTHONPATH": "/a"}),
    "pth in an added directory": ({f"{SITE}/x.pth": "/a\n", "/a/y.pth": "/b\n"}, {}),
    "pth that adds sites, as uv's does": (
        {
            f"{SITE}/x.pth": """import site; site.addsitedir("/b"); site.addsitedir('/b')""",
            "/b/y.pth": "/a\n",
        },
        {},
    ),
    "no user site in a venv": ({}, {}),
    "user site with system sites": ({VENV: venv(system_site=True)}, {}),
    "user site turned off": ({VENV: venv(system_site=True)}, {"PYTHONNOUSERSITE": "1"}),
    "user base moved": (
        {VENV: venv(system_site=True), f"/moved/{SITE_PACKAGES}/x.pth": "/a\n"},
        {"PYTHONUSERBASE": "/moved"},
    ),
}


@pytest.mark.parametrize("case", SYS_PATHS)
def test_the_command_searches_what_python_would(machine, case):
    places = ["/a", "/b", SITE, USER_SITE]
    tree, variables = SYS_PATHS[case]
    machine.add({place: wheel() for place in places}, tree)
    machine.env |= variables
    expected = [p for p in machine.python("import sys; result = sys.path") if p in places]
    found = machine.explain(*CUDART)
    sites = [machine.file(path.partition("/nvidia/")[0]).resolve() for path in found]
    assert [site for site in sites if site.exists()] == [machine.file(p) for p in expected]


def test_inside_python_its_own_path_counts_and_not_virtual_env(machine):
    machine.add({SITE: wheel(), "/other": venv(MODULE_LINK, wheel())})
    code = "result = cupath.find('lib', 'cudart').path"
    assert machine.python(code, interpreter="/other/bin/python").startswith("/other/")


def test_an_entry_added_to_sys_path_counts(machine):
    machine.add({"/vendored": wheel()})
    code = "import sys; sys.path.append('/vendored'); result = cupath.find('lib', 'cudart').path"
    assert machine.python(code).startswith("/vendored/")


@pytest.mark.parametrize(
    ("cwd", "variables", "counts"),
    [
        ("/project", {}, False),
        ("/project", {"PYTHONPATH": "/project"}, True),
        (SITE, {}, True),
    ],
)
def test_the_working_directory_on_sys_path(machine, cwd, variables, counts):
    machine.add({cwd: wheel()})
    machine.cwd = cwd
    machine.env |= variables
    code = """
        import os, sys
        sys.path[:0] = ["", ".", os.getcwd()]
        result = len(cupath.explain("lib", "cudart").candidates)
    """
    assert machine.python(code) == counts


def test_a_conda_interpreter_brings_its_environment(machine):
    machine.add({"/envs/ml": [fake.conda("12.9", "cudart"), base_installation()]})
    hit = machine.find(*CUDART, "--python", "/envs/ml/bin/python3")
    assert (hit.path, hit.source) == ("/envs/ml/lib/libcudart.so.12", "conda")


def test_a_prefix_without_conda_records_is_not_conda(machine):
    machine.add({VENV: fake.prefix("12.9", "cudart")})
    assert machine.python("result = len(cupath.explain('lib', 'cudart').candidates)") == 0


def test_the_system_site_of_a_venv_that_was_made_from_a_link(machine):
    machine.add(
        {"/base": base_installation(wheel()), "/opt/links/python3": Link("/base/bin/python3")}
    )
    machine.add({"/env": venv(system_site=True, home="/opt/links")})
    machine.add({"/env/bin/python": Link("/opt/links/python3")})
    machine.finds_in("/base", (*CUDART, "--python", "/env"))


@pytest.mark.parametrize(
    ("files", "variables", "selected"),
    [
        ({"/pyenv/version": "3.11.9\n"}, {}, "/pyenv/versions/3.11.9"),
        ({"/pyenv/version": "3.11\n"}, {}, "/pyenv/versions/3.11.10"),
        (
            {"/pyenv/version": "3.11.9", "/home/.python-version": "# ml\r\n3.11.10\r\n"},
            {},
            "/pyenv/versions/3.11.10",
        ),
        (
            {"/home/.python-version": "3.11.10"},
            {"PYENV_VERSION": "2.7:3.11.9"},
            "/pyenv/versions/3.11.9",
        ),
        ({}, {}, "/system"),
    ],
)
def test_a_shim_of_pyenv_stands_for_the_selected_version(machine, files, variables, selected):
    for prefix in ("/pyenv/versions/3.11.9", "/pyenv/versions/3.11.10", "/system"):
        machine.add({prefix: base_installation(wheel())})
    machine.add({"/pyenv/shims/python3": Executable(b"#!/usr/bin/env bash\n")}, files)
    del machine.env["VIRTUAL_ENV"]
    machine.env |= {"PATH": "/pyenv/shims:/system/bin", **variables}
    machine.finds_in(selected, CUDART, (*CUDART, "--python", "python3"))


@pytest.mark.parametrize("receipt", ["uv-receipt.toml", "pipx_metadata.json"])
def test_the_environment_of_a_tool_installer_is_not_the_users(machine, receipt):
    machine.add({"/tool": [venv(), {receipt: "", "bin/cupath": Executable(COMMAND.read_bytes())}]})
    del machine.env["VIRTUAL_ENV"]
    machine.env["PATH"] = f"{VENV}/bin"
    assert f"wheel: {SITE}" in machine.run("/tool/bin/cupath", "find", *CUDART, status=1).stderr
