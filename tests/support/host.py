"""Trees for what surrounds CUDA: Python environments, the kernel module and GPUs."""

import sys
from pathlib import Path

from .tree import Link

PYTHON = Path(sys._base_executable).resolve()
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
SITE_PACKAGES = f"lib/python{PYTHON_VERSION}/site-packages"

# The name that the driver gives a GPU, and its PCI device number.
GPUS = {
    "pascal": ("NVIDIA GeForce GTX 1080", 0x1B80),
    "volta": ("Tesla V100-SXM2-16GB", 0x1DB1),
    "turing": ("Tesla T4", 0x1EB8),
    "display": ("NVIDIA T400 4GB", 0x1FF2),
    "geforce": ("NVIDIA GeForce RTX 4090", 0x2684),
    "hopper": ("NVIDIA H100 80GB HBM3", 0x2330),
    "blackwell": ("NVIDIA B200", 0x2901),
}
RTX_5090 = ("NVIDIA GeForce RTX 5090", 0x2B85)


def venv(*packages, system_site=False, home=PYTHON.parent):
    """A virtual environment that really runs, with `packages` in its site-packages."""
    return {
        "pyvenv.cfg": f"home = {home}\n"
        f"include-system-site-packages = {str(system_site).lower()}\n"
        f"version = {PYTHON_VERSION}.{sys.version_info.micro}\n",
        "bin/python": Link(f"{home}/{PYTHON.name}"),
        "bin/python3": Link("python"),
        SITE_PACKAGES: [{}, *packages],
    }


def kernel_module(version):
    """The files of a running NVIDIA kernel module, such as "575.57.08". Goes at the root."""
    return {
        "/sys/module/nvidia/version": f"{version}\n",
        "/proc/driver/nvidia/version": f"NVRM version: NVIDIA UNIX x86_64 Kernel Module  {version}"
        "  Sat May 24 07:21:16 UTC 2025\nGCC version:  gcc version 12.2.0 (Debian 12.2.0-14)\n",
    }


def gpu_uuid(index):
    return f"GPU-8932f9{index:02x}-d72c-4106-c12f-20bd9faed9f6"


def gpu(model, index=0):
    """The files of one GPU: a key of GPUS, or a name and a PCI device number. Goes at the root."""
    name, device = GPUS.get(model, model)
    bus = f"0000:{index + 1:02x}:00.0"
    return {
        f"/proc/driver/nvidia/gpus/{bus}/information": f"Model: \t\t {name}\nIRQ:   \t\t 130\n"
        f"GPU UUID: \t {gpu_uuid(index)}\nBus Type: \t PCIe\nBus Location: \t {bus}\n"
        f"Device Minor: \t {index}\nGPU Excluded:\t No\n",
        f"/sys/bus/pci/devices/{bus}": {
            "vendor": "0x10de\n",
            "device": f"{device:#06x}\n",
            "class": "0x030000\n" if "GeForce" in name else "0x030200\n",
        },
    }


def gpu_on_the_bus(model, index=0):
    """A GPU that no kernel module drives."""
    return {path: files for path, files in gpu(model, index).items() if path.startswith("/sys")}


def device_nodes(*indexes):
    """The driver's files in /dev, for these GPUs or else the first. Goes at the root."""
    names = ["ctl", "-uvm", *(indexes or [0])]
    return {f"/dev/nvidia{name}": "" for name in names}
