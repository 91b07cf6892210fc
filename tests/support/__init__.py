"""A scenario is a tree, an environment, a question and the answer.

    from support import SITE, fake, real

    def test_a_wheel_comes_before_cuda_home(machine):
        machine.add({SITE: fake.wheels("12.9", "nvrtc"), "/cuda": fake.toolkit("12.9")})
        machine.env["CUDA_HOME"] = "/cuda"
        assert machine.path("lib", "nvrtc") == f"{SITE}/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"

Paths are those inside the machine, a sandbox with the host's programs but none of its CUDA. It
starts with one empty, activated virtual environment: VENV, whose site-packages is SITE.

    tree      what a tree may hold: text, bytes, Link, Executable, real files, None to delete
    machine   Machine: add, add_driver, env, ldconfig; run, python;
              cupath, json, find, path, finds_in, miss, explain
    binaries  single files: library, program, archive, bitcode
    fake      small look-alikes: wheels, conda, toolkit, driver
    host      venv, kernel_module, gpu
    real      NVIDIA's own files, downloaded once: wheels, wheel, conda, toolkit, driver.
              Mark such a test `@pytest.mark.real`.
    places    paths and questions that many scenarios share
    config    what is under test (CUPATH_TEST_BUILD, _COMMAND, _MODULE) and the cache

Code given to `machine.python` may import the modules of tests/inside.
"""

from .config import ARCH, BUILD, COMMAND, MULTIARCH, PROJECT
from .host import SITE_PACKAGES, gpu, kernel_module, venv
from .machine import SITE, SYSTEM_LIB, VENV, Machine
from .tree import Executable, Link

__all__ = [
    "ARCH",
    "BUILD",
    "COMMAND",
    "MULTIARCH",
    "PROJECT",
    "SITE",
    "SITE_PACKAGES",
    "SYSTEM_LIB",
    "VENV",
    "Executable",
    "Link",
    "Machine",
    "gpu",
    "kernel_module",
    "venv",
]
