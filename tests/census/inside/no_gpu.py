"""Steps that probes share. Each does what a package's first use of the GPU would, short of it."""

import contextlib
import ctypes
import os
from pathlib import Path
from types import SimpleNamespace


def opens(*names):
    """The libraries that the package's binary opens by name once it has a GPU."""
    for name in names:
        ctypes.CDLL(name)


@contextlib.contextmanager
def until_it_needs_a_gpu():
    try:
        yield
    except Exception as error:
        if not any(words in str(error) for words in ("no CUDA-capable device", "No CUDA GPUs")):
            raise


def is_loaded(name):
    assert name in Path("/proc/self/maps").read_text(), f"{name} is not loaded"


def torch_sees_a_gpu(major=9, minor=0):
    import torch

    os.environ["TORCH_CUDA_ARCH_LIST"] = f"{major}.{minor}"
    gpu = SimpleNamespace(name="GPU", major=major, minor=minor, multi_processor_count=132)
    gpu.total_memory, gpu.warp_size = 80 << 30, 32
    torch.cuda.is_available = lambda: True
    torch.cuda.device_count = lambda: 1
    torch.cuda.current_device = lambda: 0
    torch.cuda.get_device_capability = lambda *_, **__: (major, minor)
    torch.cuda.get_device_properties = lambda *_, **__: gpu


def torch_builds_an_extension(architecture="9.0"):
    """A package's own kernels take minutes to compile, so an empty one takes their way."""
    from torch.utils import cpp_extension

    os.environ["TORCH_CUDA_ARCH_LIST"] = architecture
    Path("empty.cu").write_text("__global__ void empty() {}\n")
    cpp_extension.load("empty", ["empty.cu"], is_python_module=False)


def triton_compiles(architecture=90):
    """Builds Triton's bridge to the driver, and then a kernel."""
    import triton
    from triton.backends.compiler import GPUTarget
    from triton.backends.nvidia.driver import CudaUtils

    @triton.jit
    def empty():
        pass

    CudaUtils()
    source = triton.compiler.ASTSource(empty, {})
    triton.compile(source, target=GPUTarget("cuda", architecture, 32))
