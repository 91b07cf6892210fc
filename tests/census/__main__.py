"""Scores cupath on real packages. Run it with PYTHONPATH=tests, or by `make census`."""

import argparse
import contextlib
import fnmatch
import functools
import os
import shutil
import subprocess
import sys

from support import tree

from . import score, table, truth
from .environments import HOME
from .machines import Site, hardware

_LEAST_FREE = 15 << 30


def _options():
    parser = argparse.ArgumentParser(prog="python -m census", description=__doc__)
    flag = functools.partial(parser.add_argument, action="store_true")
    parser.add_argument("select", nargs="*", help="patterns for PACKAGE or PACKAGE:VARIANT")
    parser.add_argument("--table", choices=["known", "held-out"], help="default: both")
    flag("--keep", help="keep the environments and the probes' results for the next run")
    flag("--list", help="print the cases and their truth")
    flag("--truth", help="only run the probes, and never cupath")
    flag("--all", help="print the right answers too")
    parser.add_argument(
        "--run", nargs=argparse.REMAINDER, help="run this command, or a shell, in one case"
    )
    return parser.parse_args()


def _selected(options):
    tables = [options.table] if options.table else ["known", "held-out"]
    return [
        case
        for name in tables
        for case in table.read(f"{name}.toml")
        for pattern in options.select or ["*"]
        if fnmatch.fnmatch(case.name, pattern) or case.package == pattern
    ]


def _made():
    return {*HOME.glob("downloads"), *HOME.glob("environments/*"), *HOME.glob("runs/*")}


def _visit(cases, keep):
    """Each case, with its machine. Unless asked to keep, the census downloads into caches of its
    own, and removes what it made when the disk runs low and at the end."""
    downloads, kept = HOME / "downloads", _made()

    def end_batch():
        for path in _made() - kept | {downloads}:
            tree.write(path, None)

    os.environ["UV_SYSTEM_CERTS"] = "true"
    with contextlib.ExitStack() as stack:
        if not keep:
            os.environ["UV_CACHE_DIR"] = str(downloads / "uv")
            os.environ["CONDA_PKGS_DIRS"] = str(downloads / "conda")
            stack.callback(end_batch)
        site_with = functools.cache(lambda parts: stack.enter_context(Site(*parts)))
        for case in cases:
            site = site_with(hardware(case))
            if not keep and shutil.disk_usage(HOME).free < _LEAST_FREE:
                end_batch()
            yield site, case


def main():
    options = _options()
    cases = _selected(options)
    if not cases or (options.run is not None and len(cases) > 1):
        sys.exit(f"census: the selection matches: {' '.join(c.name for c in cases) or 'nothing'}")
    if options.list:
        print(*(f"{case.name:48} {case.truth}" for case in cases), sep="\n")
        return 0
    answers, objections = [], 0
    with contextlib.closing(_visit(cases, options.keep)) as visits:
        for site, case in visits:
            try:
                site.enter(case)
                if options.run is not None:
                    return subprocess.call(site.command_line(*options.run or ["bash"]))
                truth.confirm(site, case)
            except (truth.Disagreement, subprocess.CalledProcessError) as objection:
                print(f"{case.name} is not scored: {objection}\n", flush=True)
                objections += 1
                continue
            if not options.truth:
                answers += [score.ask(site, case)]
    met = options.truth or score.report(answers, options.all)
    print(f"{len(cases) - objections} of {len(cases)} labels agree with their probes")
    return 0 if met and not objections else 1


sys.exit(main())
