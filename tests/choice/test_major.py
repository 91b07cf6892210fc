"""One CUDA major, chosen by the first evidence."""

import pytest

from support import SITE, SYSTEM_LIB, binaries, fake, gpu, kernel_module
from support.places import CU13, CUSPARSE_12, NVJITLINK_12


def both_majors(machine):
    machine.add({SITE: [fake.wheels("12.9"), fake.wheels("13.0")]})


def majors(machine, *options):
    """The majors of the chosen parts that both sets of wheels have."""
    names = {"cudart", "nvrtc", "nvvm", "cusparse", "curand", "ptxas", "cudadevrt", "device"}
    components = machine.json("list", *options)["components"]
    return {component["cuda"] for component in components if component["name"] in names}


def evidence(machine):
    return machine.python("result = cupath.explain('lib', 'nvrtc').evidence")


def test_with_no_other_evidence_the_newest(machine):
    both_majors(machine)
    assert majors(machine) == {13}


def test_the_request_comes_before_the_driver(machine):
    both_majors(machine)
    machine.add_driver("575.57.08")
    assert majors(machine, "--cuda", "13") == {13}


def test_loaded_libraries_come_before_the_sources(machine):
    both_majors(machine)
    machine.env["LD_PRELOAD"] = f"{SITE}/nvidia/cublas/lib/libcublasLt.so.12"
    assert majors(machine) == {12}
    assert "loaded" in evidence(machine)


@pytest.mark.parametrize("name", ["curand", "nvvm"])
def test_a_loaded_library_whose_soname_serves_two_majors(machine, name):
    both_majors(machine)
    machine.env["LD_PRELOAD"] = machine.path("lib", name, "--cuda", "12")
    assert majors(machine) == {12}


def test_loaded_libraries_of_two_majors_decide_nothing(machine):
    both_majors(machine)
    machine.add_driver("575.57.08")
    machine.env["LD_PRELOAD"] = f"{CU13}/lib/libcublasLt.so.13:{NVJITLINK_12}"
    assert majors(machine) == {12}


def test_the_first_source_with_a_toolkit_component_decides(machine):
    machine.add({SITE: fake.wheels("12.9", "curand"), "/conda": fake.conda("13.0")})
    machine.add({"/opt/cuda": fake.toolkit("12.9")})
    machine.env["CONDA_PREFIX"] = "/conda"
    assert majors(machine) == {12}
    assert "wheel" in evidence(machine)


def test_a_product_outside_the_toolkit_is_no_evidence(machine):
    machine.add({SITE: fake.wheels("12.9", "nccl"), "/cuda": fake.toolkit("13.0")})
    machine.add({"/opt/cuda": fake.toolkit("12.9")})
    machine.env["CUDA_HOME"] = "/cuda"
    assert majors(machine) == {13}


def test_a_rejected_file_is_no_evidence(machine):
    machine.add({f"{CU13}/lib/libcudart.so.13": "", "/cuda": fake.toolkit("12.9")})
    machine.add({"/opt/cuda": fake.toolkit("13.0")})
    machine.env["CUDA_HOME"] = "/cuda"
    assert majors(machine) == {12}


@pytest.mark.parametrize(
    ("driver", "major"),
    [("525.60.13", 12), ("575.57.08", 12), ("580.65.06", 13), ("595.45.04", 13)],
)
def test_the_driver_limits_the_major(machine, driver, major):
    both_majors(machine)
    machine.add_driver(driver)
    assert majors(machine) == {major}


def test_a_source_that_the_driver_cannot_run_is_passed_over(machine):
    machine.add({SITE: fake.wheels("13.0"), "/opt/cuda": fake.toolkit("12.9")})
    machine.add_driver("575.57.08")
    assert majors(machine) == {12}


def test_an_old_driver_leaves_only_cuda_11(machine):
    machine.add({SITE: [fake.wheels("11.8"), fake.wheels("13.0")]})
    machine.add_driver("470.256.02")
    assert majors(machine) == {11}


def test_the_only_major_is_returned_although_the_driver_is_too_old(machine):
    machine.add({SITE: fake.wheels("13.0")})
    machine.add_driver("575.57.08")
    assert majors(machine) == {13}


def test_the_kernel_module_stands_in_for_a_driver_of_unknown_version(machine):
    both_majors(machine)
    machine.add({f"{SYSTEM_LIB}/libcuda.so.1": binaries.library("libcuda.so.1")})
    machine.add(kernel_module("575.57.08"))
    assert majors(machine) == {12}


def test_a_compat_driver_raises_the_limit(machine):
    both_majors(machine)
    machine.add_driver("575.57.08")
    machine.add({"/usr/local/cuda/compat": fake.driver("595.45.04", nvml=False)}, gpu("hopper"))
    machine.env["LD_LIBRARY_PATH"] = "/usr/local/cuda/compat"
    assert majors(machine) == {13}


@pytest.mark.parametrize(
    ("gpus", "major"),
    [
        (["pascal"], 12),
        (["volta"], 12),
        (["turing"], 13),
        (["blackwell"], 13),
        (["pascal", "hopper"], 13),
        ([("NVIDIA Future 9000", 0x7F00)], 13),
    ],
)
def test_cuda_13_dropped_old_gpus(machine, gpus, major):
    both_majors(machine)
    machine.add_driver("580.95.05")
    machine.add(*(gpu(model, index) for index, model in enumerate(gpus)))
    assert majors(machine) == {major}


def test_a_gpu_known_only_from_the_pci_bus(machine):
    both_majors(machine)
    machine.add_driver("580.95.05")
    machine.add(gpu("volta"), {"/proc/driver/nvidia/gpus": None})
    assert majors(machine) == {12}


@pytest.mark.parametrize(
    ("clients", "major", "word"),
    [
        ({"cupy-cuda12x": "13.6.0"}, 12, "cupy"),
        ({"cuda-bindings": "12.9.4"}, 12, "bindings"),
        ({"cupy-cuda12x": "13.6.0", "cuda-bindings": "13.0.3"}, 12, "cupy"),
        ({"cupy-cuda13x": "13.6.0", "cuda-bindings": "12.9.4"}, 13, "cupy"),
        ({"cupy-cuda11x": "13.6.0"}, 13, ""),
    ],
)
def test_a_client_package_settles_a_source_with_several_majors(machine, clients, major, word):
    both_majors(machine)
    machine.add({SITE: [fake.distribution(*client) for client in clients.items()]})
    assert majors(machine) == {major}
    assert word in evidence(machine).lower()


def test_a_stray_client_does_not_outvote_the_only_major_in_the_wheels(machine):
    machine.add({SITE: [fake.wheels("12.9"), fake.distribution("cuda-bindings", "13.0.3")]})
    machine.add({"/opt/cuda": fake.toolkit("13.0")})
    assert majors(machine) == {12}


@pytest.mark.parametrize("name", ["cusparse", "curand", "nvvm"])
@pytest.mark.parametrize(("wanted", "other"), [("12.9", "13.0"), ("13.0", "12.9")])
def test_a_file_name_is_not_enough(machine, name, wanted, other):
    machine.add({SITE: fake.wheels(wanted, "cudart"), "/cuda": fake.toolkit(other)})
    machine.add({"/opt/cuda": fake.toolkit(wanted)})
    machine.env["CUDA_HOME"] = "/cuda"
    machine.finds_in("/opt/cuda", ("lib", name))


def test_a_dependency_is_of_its_dependants_major(machine):
    machine.add({SITE: [fake.wheels("12.9"), fake.wheels("13.0", "cusparse", "nvjitlink")]})
    machine.finds_in(CU13, ("lib", "cusparse"))
    loaded = machine.python("import process; cupath.load('cusolver'); result = process.loaded()")
    assert CUSPARSE_12 in loaded
    assert not any(path.startswith(CU13) for path in loaded)


def test_a_dependency_of_another_major_does_not_count(machine):
    twelve = fake.wheels("12.9", "cusolver", "cublas", "nvjitlink")
    machine.add({SITE: [twelve, fake.wheels("13.0", "cusparse", "nvjitlink")]})
    assert "libcusparse.so.12" in machine.miss("lib", "cusolver")
