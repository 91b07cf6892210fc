import json

import pytest


@pytest.fixture
def check(machine):
    """Judges a list, given as text or bytes, on a GPU@DRIVER. Gives the verdicts and the report."""

    def run(text, node="H100@595", *options):
        machine.add({"/tmp/list.txt": text})
        gpu, _, driver = node.partition("@")
        hardware = ["--gpu", gpu, "--driver", driver] if node else []
        command = ["check", "-r", "/tmp/list.txt", "--json", *hardware, *options]
        result = machine.cupath(*command, status=None)
        report = json.loads(result.stdout) | {"status": result.returncode}
        report["problems"] = [each for each in report["findings"] if each["severity"] != "note"]
        return {each["name"]: each["verdict"] for each in report["summaries"]}, report

    return run
