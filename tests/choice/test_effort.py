"""What a search leaves untouched, as its system calls show."""

from support import SITE, fake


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
