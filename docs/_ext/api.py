"""Reads the public C and Python names, and fails the build for one with no described entry."""

import ast
import functools
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

import cupath

PROJECT = Path(__file__).resolve().parents[2]
logger = logging.getLogger(__name__)


def _xml(app: Sphinx) -> Path:
    return app.doctreedir / "doxygen"


def _run_doxygen(app: Sphinx, config: Config) -> None:
    _xml(app).mkdir(parents=True, exist_ok=True)
    variables = os.environ | {"XML_OUTPUT": str(_xml(app))}
    subprocess.run(["doxygen", "docs/Doxyfile"], cwd=PROJECT, env=variables, check=True)
    config.breathe_projects = {config.project: str(_xml(app))}


def _c_names(app: Sphinx) -> Iterator[str]:
    for compound in ElementTree.parse(_xml(app) / "index.xml").getroot():
        scope = f"{compound.findtext('name')}." if compound.get("kind") == "struct" else ""
        yield from (f"{scope}{member.findtext('name')}" for member in compound.iter("member"))


def _stub_body() -> list[ast.stmt]:
    return ast.parse((PROJECT / "python/cupath/__init__.pyi").read_text()).body


def _without_aliases(signature: str) -> str:
    """The stub's aliases are private. A later one may use an earlier one."""
    for node in reversed(_stub_body()):
        if isinstance(node, ast.AnnAssign) and node.value:
            alias = rf"\b{ast.unparse(node.target)}\b"
            signature = re.sub(alias, ast.unparse(node.value), signature)
    return signature


@functools.cache
def _stub() -> dict[str, ast.AST]:
    """What the extension's type stub declares or re-exports, by full name."""
    found: dict[str, ast.AST] = {}

    def collect(scope: str, body: list[ast.stmt]) -> None:
        for node in body:
            if isinstance(node, ast.ClassDef | ast.FunctionDef):
                found[f"{scope}.{node.name}"] = node
                collect(f"{scope}.{node.name}", node.body)
            elif isinstance(node, ast.ImportFrom):
                found.update({f"{scope}.{name.name}": name for name in node.names if name.asname})

    collect("cupath", _stub_body())
    return found


def _python_names() -> set[str]:
    names = {*_stub(), *(f"cupath.{name}" for name in dir(cupath))}
    # A Context's methods are the module's functions, which have the entries.
    names = {name.replace("cupath.Context.", "cupath.") for name in names}
    return {name for name in names if "._" not in name}


def _typed_signature(app: Sphinx, what: str, name: str, *_: object) -> tuple[str, str] | None:
    """An extension's own signatures have no types."""
    node = _stub().get(f"{name}.__new__" if what == "class" else name)
    if isinstance(node, ast.FunctionDef) and node.returns and what in ("class", "function"):
        returns = "" if what == "class" else ast.unparse(node.returns).removeprefix("builtins.")
        return _without_aliases(f"({ast.unparse(node.args).removeprefix('cls, ')})"), returns
    return ("", "") if what == "class" else None


def _check_described(app: Sphinx, domain: str, kind: str, content: addnodes.desc_content) -> None:
    if not any(isinstance(child, nodes.paragraph) for child in content):
        logger.warning("%s has no description", content.parent[0].astext(), location=content.parent)


def _check_complete(app: Sphinx, env: BuildEnvironment) -> None:
    for domain, names in (("c", set(_c_names(app))), ("py", _python_names())):
        entries = {entry[0] for entry in env.get_domain(domain).get_objects()}
        for name in sorted(names - entries):
            logger.warning("the public name %s has no entry", name)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", _run_doxygen)
    app.connect("autodoc-process-signature", _typed_signature)
    app.connect("object-description-transform", _check_described)
    app.connect("env-check-consistency", _check_complete)
