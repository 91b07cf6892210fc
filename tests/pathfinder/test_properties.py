"""The drop-in answers wherever the peer does, in hostile but ordinary surroundings."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pathfinder.sides import DROP_IN, PEER, evaluate
from support import SITE, Machine, fake

pytestmark = pytest.mark.real

PRODUCTS = ("cudart", "nvrtc", "nvcc", "nvvm")
TOOLKITS = ("/cuda", "/other", "/usr/local/cuda")
SITES = (SITE, "/site")
DEAD = ("/nfs", "/usr/local/cuda-11.8")
QUESTIONS = [
    ("find_nvidia_header_directory", "cudart"),
    ("find_nvidia_header_directory", "nvrtc"),
    ("find_nvidia_binary_utility", "ptxas"),
    ("find_static_lib", "cudadevrt"),
    ("find_bitcode_lib", "device"),
    ("load_nvidia_dynamic_lib", "cudart"),
    ("load_nvidia_dynamic_lib", "nvrtc"),
]
VALUES = {
    "CUDA_HOME": [*TOOLKITS, "/nfs/cuda", ""],
    "CUDA_PATH": [*TOOLKITS, "/nfs/cuda", ""],
    "CONDA_PREFIX": ["/conda", "/nfs/conda", ""],
    "PATH": ["/nfs/bin:/usr/bin", "/nfs/bin:/cuda/bin:/usr/bin"],
}

settings_of = st.sampled_from([(name, value) for name in VALUES for value in VALUES[name]])
asking = st.tuples(st.just("ask"), st.sampled_from(QUESTIONS))
steps = st.one_of(
    asking,
    asking,
    st.tuples(st.just("set"), settings_of),
    st.tuples(st.just("path"), st.sampled_from(["/site", "/nfs/site"])),
    st.tuples(st.sampled_from(["remove", "install"]), st.sampled_from(SITES)),
)

# For each question in turn, whether the answer is a file that exists or a library that is loaded.
SCRIPT = """
    import os, shutil, sys, warnings
    warnings.simplefilter("ignore")
    result = []
    for action, what in steps:
        if action == "set":
            os.environ[what[0]] = what[1]
        elif action == "path":
            sys.path.remove(what) if what in sys.path else sys.path.append(what)
        elif action == "remove" and os.path.exists(f"{what}/nvidia"):
            os.rename(f"{what}/nvidia", f"{what}/removed-{len(os.listdir(what))}")
        elif action == "install" and not os.path.exists(f"{what}/nvidia"):
            shutil.copytree("/spare/nvidia", f"{what}/nvidia")
        elif action == "ask":
            try:
                found = getattr(pathfinder, what[0])(what[1])
            except (RuntimeError, OSError) as error:
                result.append(repr(error))
            else:
                result.append(os.path.exists(found) if isinstance(found, str) else bool(found))
"""


@settings(max_examples=settings().max_examples * 3 // 4)
@given(
    installed=st.sets(st.sampled_from([*TOOLKITS, *SITES, "/conda"]), min_size=1),
    dead=st.sets(st.sampled_from(DEAD)),
    closed=st.sets(st.sampled_from(["targets/*/lib", "targets/*/include", "bin", "lib"])),
    library_path=st.sampled_from(["", "/nfs/lib", "/nfs/lib:/cuda/lib64"]),
    variables=st.lists(settings_of, max_size=3),
    steps=st.lists(steps, max_size=10),
)
def test_the_drop_in_answers_wherever_the_peer_does(
    installed, dead, closed, library_path, variables, steps
):
    steps = [*steps, *(("ask", question) for question in QUESTIONS)]
    answers = []
    for side in PEER, DROP_IN:
        with Machine() as machine:
            machine.add({"/spare": fake.wheels("12.9", *PRODUCTS), "/site": {}})
            for place in installed:
                make = fake.wheels if place in SITES else fake.toolkit
                machine.add({place: (fake.conda if place == "/conda" else make)("12.9", *PRODUCTS)})
                for pattern in closed:
                    for directory in machine.file(place).glob(pattern):
                        directory.chmod(0o111)
            machine.dead_mount(*dead)
            machine.env |= dict(variables) | {"LD_LIBRARY_PATH": library_path}
            answers.append(evaluate(machine, side, f"    steps = {steps}\n{SCRIPT}"))
    theirs, ours = answers
    assert [
        mine for peers, mine in zip(theirs, ours, strict=True) if peers is True and mine is not True
    ] == []
