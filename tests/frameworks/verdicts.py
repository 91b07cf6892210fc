"""Reading the packages' verdicts."""

from types import SimpleNamespace


def packages(machine, *options):
    listed = machine.json("doctor", *options, status=None)["packages"]
    return {package["name"]: SimpleNamespace(**package) for package in listed}


def verdicts(machine, *options):
    return {name: package.verdict for name, package in packages(machine, *options).items()}
