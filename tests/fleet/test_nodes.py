"""Each --node is judged on its own, and one fix suits them all."""

import itertools
import re

import pytest

from frameworks import standins
from frameworks.cases import OLD_TORCH, TORCH, Case
from frameworks.indexes import StandIns
from support import SITE, fake, host
from support.binaries import program

TEAM = ["V100@535", "5090@575", "H100@595"]


def options(nodes):
    return [word for node in nodes for word in ("--node", node)]


def fixes(report):
    return {each["fix"] for each in report["findings"] if each["severity"] != "note"} - {None}


def verdicts(report, name):
    return [node["verdicts"][name] for node in report["nodes"]]


def test_two_locks_are_two_nodes(machine):
    for name, gpu, driver in ("v100", "volta", "535.183.01"), ("h100", "hopper", "595.45.04"):
        machine.add(host.kernel_module(driver), host.gpu(gpu), host.device_nodes())
        machine.add({f"/{name}.lock": machine.cupath("freeze").stdout})
    machine.add({SITE: standins.new_torch()})
    for locks in itertools.permutations(["/v100.lock", "/h100.lock"]):
        report = machine.json("doctor", *options(locks), status=1)
        said = {node["name"]: node["verdicts"]["torch"] for node in report["nodes"]}
        assert (tuple(said), said) == (locks, {"/v100.lock": "fails", "/h100.lock": "ready"})
        assert report["packages"][0]["verdict"] == "fails"


@pytest.mark.parametrize("command", [["doctor"], ["check", "torch", "jax", "/app"]])
def test_a_node_gets_what_it_would_get_alone(machine, command):
    machine.add({SITE: [*standins.old_torch(), standins.jax(), standins.jax_plugin("12.8")]})
    machine.add({"/usr/local/cuda": fake.toolkit("13.0"), "/conda": fake.conda("12.9", "nvrtc")})
    machine.add({"/app": program(code=standins.kernels(80) + "int main(void) { return 0; }")})
    machine.env["PATH"] += ":/usr/local/cuda/bin"
    gpus, drivers = ["H100", "V100", "5090", "A100"], [595, 470, 575, 580]
    nodes = [f"{gpu}@{driver}" for gpu in gpus for driver in drivers]
    fleet = machine.json(*command, *options(nodes), status=1)
    codes = set()
    for name, node in zip(nodes, fleet["nodes"], strict=True):
        alone = machine.json(*command, "--node", name, status=None)
        assert [node] == alone["nodes"]
        codes |= {(each["code"], each["severity"]) for each in alone["findings"]}
    assert {(each["code"], each["severity"]) for each in fleet["findings"]} == codes


def test_like_nodes_share_a_column(machine):
    machine.add({SITE: standins.new_torch()})
    nodes = ["V100@535", "H100@595", "A100@595", "H100@575"]
    text = machine.cupath("doctor", *options(nodes), status=1).stdout
    assert text.splitlines()[2:5] == [
        "       V100@535  H100@595",
        "       H100@575  A100@595",
        "torch  fails     ready",
    ]
    assert text.count("Fix:") == 1
    assert text.splitlines()[-1] == "Not ready: torch fails on V100@535 and H100@575."
    machine.cupath("doctor", *options(nodes[1:3]))


@pytest.mark.parametrize(
    "steps",
    [
        [TORCH],
        [OLD_TORCH],
        [TORCH, "uninstall nvidia-nccl-cu13"],
        ["install jax==0.10.2"],
        ["install jax[cuda13]==0.10.2"],
    ],
)
def test_one_fix_makes_every_node_ready(machine, steps):
    index = StandIns()
    index.build(machine, Case(steps, {}))
    report = machine.json("doctor", *options(TEAM), status=1)
    [fix] = fixes(report)
    index.paste(machine, type("Finding", (), {"fix": fix}))
    assert fixes(machine.json("doctor", *options(TEAM))) == set()


@pytest.mark.parametrize(
    ("packages", "nodes", "apart"),
    [
        (standins.new_torch, ["sm_61@535", "5090@595", "B200@595"], "sm_61@535"),
        (
            lambda: [standins.jax(), standins.jax_plugin("13.2"), *standins.cuda("13.2")],
            ["V100@535", "sm_110@595", "H100@595"],
            "V100@535",
        ),
    ],
)
def test_where_no_build_suits_all_the_nodes_to_set_apart_are_named(machine, packages, nodes, apart):
    machine.add({SITE: packages()})
    report = machine.json("doctor", *options(nodes), status=1)
    assert fixes(report) == set()
    assert f"suits all the nodes. Set {apart} apart" in report["findings"][0]["message"]


def test_python_takes_a_fleet(machine):
    machine.add({SITE: standins.new_torch()})
    assert (
        machine.python(f"""
        context = cupath.Context(node={TEAM})
        answers = context.doctor(), context.check("torch"), context.check_requirements(text="torch")
        result = [{{node.name: node.verdicts["torch"] for node in one.nodes}} for one in answers]
    """)
        == [dict(zip(TEAM, ["fails", "fails", "ready"], strict=True))] * 3
    )


def test_files_are_read_once(machine):
    def opened(nodes):
        command = ["strace", "--trace=openat", "--output=/dev/stdout", "cupath", "doctor"]
        trace = machine.run(*command, *options(nodes), status=None).stdout
        return re.findall(f'^openat.*"({SITE}/[^"]*)"', trace, re.M)

    machine.add({SITE: standins.old_torch()})
    one = opened(["H100@595"])
    assert one
    assert sorted(opened(["H100@595", "A100@580", "V100@535", "T4@550"])) == sorted(one)
