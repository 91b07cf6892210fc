"""What a search leaves untouched, as its system calls show."""

from support import SITE, fake, gpu, kernel_module
from support.places import CUDART_12


def trace_of(machine, *question):
    return machine.run("strace", "-f", "cupath", "find", *question, status=0).stderr


def test_a_good_answer_in_a_wheel_costs_no_look_at_the_rest(machine):
    toolkit = fake.toolkit("12.9", "cudart")
    machine.add({SITE: fake.wheels("12.9"), "/conda": fake.conda("12.9", "cudart")})
    machine.add({"/cuda": toolkit, "/usr/local/cuda-12.9": toolkit})
    machine.env |= {"CONDA_PREFIX": "/conda", "CUDA_HOME": "/cuda"}
    trace = trace_of(machine, "lib", "cudart")
    assert "/nvidia/cuda_runtime/lib" in trace
    for untouched in ('"/conda', '"/cuda', '"/usr/local/cuda', "clone", "fork"):
        assert untouched not in trace


def test_a_listed_library_is_looked_up_once(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart")})
    assert trace_of(machine, "lib", "cudart").count(f'"{CUDART_12}"') == 1


def test_a_driver_that_fits_ends_the_search_for_one(machine):
    machine.add({SITE: fake.wheels("12.9", "cudart"), "/driver": fake.driver("575.57.08")})
    machine.add(kernel_module("575.57.08"), gpu("hopper"))
    machine.ldconfig("/driver")
    trace = trace_of(machine, "lib", "cudart")
    assert '"/driver/libcuda.so.1"' in trace
    assert '"/lib64/libcuda.so.1"' not in trace


def test_a_toolkit_directory_with_two_names_is_listed_once(machine):
    machine.add({"/sw/cuda": fake.toolkit("12.9", "cudart")})
    machine.ldconfig("/sw/cuda/lib64")
    opened = [
        line for line in trace_of(machine, "header", "cudart").splitlines() if "O_DIRECTORY" in line
    ]
    assert len([line for line in opened if '"/sw/cuda/' in line and "ENOENT" not in line]) == 1
