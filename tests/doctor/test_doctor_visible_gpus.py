"""Only the GPUs that a program would see are judged."""

import pytest

from support import SITE, SYSTEM_LIB, fake, gpu, kernel_module
from support.host import device_nodes, gpu_uuid
from support.patient import finding, findings, mend, problems

DRIVER = "580.95.05"


def node(machine, *models, releases=("12.9", "13.0"), **variables):
    machine.add({SYSTEM_LIB: fake.driver(DRIVER)}, kernel_module(DRIVER))
    machine.add({SITE: [fake.wheels(release, "cudart") for release in releases]})
    machine.add(*(gpu(model, index) for index, model in enumerate(models)))
    machine.env |= variables


def major(machine):
    return machine.find("lib", "cudart").cuda


@pytest.mark.parametrize("value", ["1", "1,0", "GPU-ffff", "all", '"0"', "0,0", "cuda:0"])
def test_a_value_that_hides_every_gpu_by_mistake(machine, value):
    node(machine, "hopper", CUDA_VISIBLE_DEVICES=value)
    mend(machine, finding(machine, "hidden-gpus", "error", value))


@pytest.mark.parametrize("value", ["", "-1", "NoDevFiles"])
def test_a_value_that_is_meant_to_hide_them(machine, value):
    node(machine, "hopper", CUDA_VISIBLE_DEVICES=value)
    mend(machine, finding(machine, "hidden-gpus", "warning"))


@pytest.mark.parametrize("value", ["0", " 1, 0", "0,", gpu_uuid(1), "GPU-8932f901", "MIG-4f2e"])
def test_a_value_that_selects(machine, value):
    node(machine, "hopper", "hopper", CUDA_VISIBLE_DEVICES=value)
    assert findings(machine) == []


def test_a_list_that_names_more_gpus_than_there_are(machine):
    node(machine, "hopper", "hopper", CUDA_VISIBLE_DEVICES="0,2,1")
    finding(machine, "hidden-gpus", "note", "'2'")


def test_a_builder_has_no_gpu_to_hide(machine):
    machine.add(kernel_module(DRIVER), gpu("hopper"), {SITE: fake.wheels("13.0", "cudart")})
    machine.env["CUDA_VISIBLE_DEVICES"] = "3"
    assert problems(machine) == []


@pytest.mark.parametrize(
    ("models", "value", "order", "expected"),
    [
        (["volta", "display"], "0", None, 12),
        (["volta", "display"], "1", None, 13),
        (["display", "volta"], "0", None, 12),
        (["display", "volta"], "0", "PCI_BUS_ID", 13),
        (["display", "volta"], gpu_uuid(0), None, 13),
        (["hopper", "volta"], "0", None, 13),
        (["hopper", "volta"], "1", None, 12),
        (["hopper", "volta"], "0,1", None, 13),
        # Either could be number 0, and only CUDA 12 runs on both.
        (["volta", "geforce"], "0", None, 12),
        (["volta", "geforce"], "1", "PCI_BUS_ID", 13),
    ],
)
def test_the_major_suits_the_visible_gpus(machine, models, value, order, expected):
    node(machine, *models, CUDA_VISIBLE_DEVICES=value)
    machine.env |= {"CUDA_DEVICE_ORDER": order} if order else {}
    assert major(machine) == expected


def test_the_visible_gpu_is_too_old_for_the_only_major(machine):
    node(machine, "volta", "display", releases=["13.0"], CUDA_VISIBLE_DEVICES="0")
    finding(machine, "cannot-run", "error", "V100")


def test_an_order_that_the_files_do_not_show_is_no_error(machine):
    node(machine, "pascal", "geforce", releases=["13.0"], CUDA_VISIBLE_DEVICES="0")
    assert [found for found in findings(machine) if found.severity == "error"] == []
    assert "PCI_BUS_ID" in finding(machine, "gpu-order", "note").fix


def test_a_container_has_only_the_gpus_whose_device_nodes_it_got(machine):
    node(machine, "hopper", "volta")
    machine.add(device_nodes(1))
    assert major(machine) == 12
    machine.env["CUDA_VISIBLE_DEVICES"] = "1"
    finding(machine, "hidden-gpus", "error")


def test_a_gpu_that_the_module_excludes(machine):
    node(machine, "hopper", "volta")
    report = machine.file("/proc/driver/nvidia/gpus/0000:01:00.0/information")
    report.write_text(report.read_text().replace("No\n", "Yes\n"))
    assert major(machine) == 12
