"""Sphinx's settings. `make docs` puts the built programs and module on the search paths."""

import sys
from pathlib import Path

import cupath

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

project = "cupath"
version = release = cupath.__version__

extensions = ["myst_parser", "breathe", "sphinx.ext.autodoc", "api", "generated", "names"]
myst_enable_extensions = ["deflist"]
myst_heading_anchors = 3
smartquotes = False  # They would turn an option's two dashes into one.

nitpicky = True
nitpick_ignore_regex = [
    ("c:identifier", "size_t|uint64_t"),
    ("py:class", r"(abc\.|collections\.|ctypes\.|os\.|typing\.).*|Iterable|Literal|Sequence"),
    ("py:class", r"bool|bytes|dict|float|int|list|object|str|tuple|(Lookup|Runtime|Value)Error"),
]

breathe_default_project = project
breathe_domain_by_extension = {"h": "c"}
breathe_default_members = ("members",)
breathe_show_include = False
autodoc_default_options = {"members": True, "undoc-members": True}
autodoc_member_order = "bysource"
maximum_signature_line_length = 80
default_role = "literal"  # The docstrings write `name` as Markdown does.
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"cupath {release}"
html_show_copyright = False
html_copy_source = False
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_js_files = ["versions.js", "switcher.js"]

man_pages = [("command", "cupath", "find, check and load NVIDIA CUDA components", [], 1)]
