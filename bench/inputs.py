"""The inputs of gates.py: a requirement list, a wheel, an image and a project, in two sizes."""

from machines import Tree

from frameworks import standins
from support import Executable, Machine, binaries, crowds, fake, kernels, packing, venv
from support.host import PYTHON

SIZES = {"small": 10, "large": 2000}


def _requirements(count: int) -> str:
    """As `uv export` writes them."""
    hashes = "".join(f" \\\n    --hash=sha256:{number:064x}" for number in range(20))
    pins = ["torch==2.7.1", "torchvision==0.22.1", "cupy-cuda12x==13.4.1", "jax[cuda12]==0.6.2"]
    pins += [f"p{number}==1.0 ; python_full_version >= '3.10'" for number in range(count - 4)]
    return "".join(f"{pin}{hashes}\n    # via app\n" for pin in pins)


def _wheel(count: int) -> bytes:
    """Ten sources for each of `count`, and an extension for every tenth."""
    module = binaries.library(None, needs=["libcudart.so.13"], code=kernels.code("sm_80 sm_90"))
    files = {f"ops/d{n // 100}/m{n}.py": f"value = {n}\n" * 100 for n in range(count * 10)}
    files |= {f"ops/_C{number}.abi3.so": module for number in range(count // 10)}
    return bytes(packing.zip_of(fake.distribution("ops", "1.0", files, ["nvidia-cuda-runtime"])))


def _environment(count: int) -> Tree:
    """Its PyTorch has no kernels for the GPU that is stated, so a fix is worked out."""
    return dict(venv(*standins.old_torch(), *crowds.crowd("cyclic", count)))


def _project(count: int) -> Tree:
    names = ["torch", *(f"p{number}" for number in range(count))]
    manifest = (
        f'[project]\nname = "app"\nversion = "1"\ndependencies = {names[: count // 10 + 1]}\n'
    )
    locked = "".join(f'\n[[package]]\nname = "{name}"\nversion = "1.0"\n' for name in names)
    return {"pyproject.toml": manifest, "uv.lock": locked, ".venv": _environment(count)}


def _image(count: int) -> Tree:
    """A layer of 1,000 small files for every 100, below the environment."""
    filler = [
        {f"usr/share/l{layer}/d{n // 50}/f{n}": f"{n}\n" * 100 for n in range(1000)}
        for layer in range(count // 100)
    ]
    python = {str(PYTHON)[1:]: Executable(binaries.program())}
    layers = [[packing.glibc(), python], *filler, {"venv": _environment(count)}]
    return dict(packing.oci(*layers, Env=["PATH=/venv/bin"]))


def add_inputs(machine: Machine) -> None:
    for size, count in SIZES.items():
        inputs = {
            "requirements.txt": _requirements(count),
            "ops-1.0-py3-none-any.whl": _wheel(count),
            "image": _image(count),
            "project": _project(count),
        }
        machine.add({f"/inputs/{size}": inputs})
