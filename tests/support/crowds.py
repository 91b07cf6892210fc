"""Site directories with thousands of distributions, of which every third uses CUDA."""

from . import binaries, fake, kernels

RUNTIME = "nvidia-cuda-runtime-cu12"


def _cyclic(number, count):
    return [f"p{(number + step * step) % count}>=1" for step in range(1, 6)]


def _dense(number, count):
    return [f"p{(number + step * 29) % count}>=1" for step in range(1, 51)]


def _chain_of_extras(number, count):
    return [f"p{(number + 1) % count}[more]"] + [
        f"p{(number + step) % count}[more]; extra == 'more'" for step in range(1, 6)
    ]


SHAPES = {"cyclic": _cyclic, "dense": _dense, "chain of extras": _chain_of_extras}


def crowd(shape, count):
    """Only the first requires the runtime's wheel. Each one with CUDA links to it, and loads it."""
    module = binaries.library(None, needs=["libcudart.so.12"], code=kernels.code("sm_90"))
    site = [fake.wheels("12.9", "cudart")]
    for number in range(count):
        files = {f"p{number}/__init__.py": "ctypes.CDLL(library_of_wheel)\n"}
        if number % 3 == 0:
            files[f"p{number}/ops.abi3.so"] = module
        requires = SHAPES[shape](number, count) + [RUNTIME] * (number == 0)
        site.append(fake.distribution(f"p{number}", "1.0", files, requires))
    return site
