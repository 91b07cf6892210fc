"""CUPATH_FUNCTION never gives a pointer whose types are another major's."""

import re
import subprocess

import pytest

from support import BUILD, PROJECT, SITE, fake, real
from support.binaries import library

PROGRAM = r"""
    #include <cupath/cupath.h>
    #include <stdio.h>
    %s
    int function(void);
    int main(int count, char **words) {
        cupath_context *context;
        cupath_hit *hit;
        if (cupath_context_new(NULL, &context, NULL) || cupath_load(context, words[1], &hit, NULL))
            return 1;
        printf("%%d %%d", CUPATH_FUNCTION(hit, function) != NULL,
               cupath_hit_function(hit, "function") != NULL);
        cupath_hit_free(hit);
        cupath_context_free(context);
    }
"""


def add_program(machine, source, *flags):
    command = ["cc", "-xc", "-", "-Wall", "-Werror", f"-I{PROJECT}/include", *flags]
    command += [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lcupath"]
    subprocess.run([*command, "-o", machine.file("/opt/app")], input=source, text=True, check=True)


@pytest.mark.parametrize(
    ("name", "soname", "macros", "is_given"),
    [
        ("cudart", "libcudart.so.12", "CUDART_VERSION 12010", True),
        ("cudart", "libcudart.so.12", "CUDART_VERSION 13000", False),
        ("cudart", "libcudart.so.12", "CUDA_VERSION 13000, CUDART_VERSION 12090", True),
        ("cublas", "libcublas.so.12", "CUBLAS_VER_MAJOR 13", False),
        ("cufft", "libcufft.so.11", "CUFFT_VER_MAJOR 11", True),
        ("cufft", "libcufft.so.11", "CUFFT_VER_MAJOR 12", False),
        ("curand", "libcurand.so.10", "CUDART_VERSION 13000", False),
        ("nvfatbin", "libnvfatbin.so.12", "CUDA_VERSION 13000", True),
        ("cuda", "libcuda.so.1", "CUDA_VERSION 11080", True),
    ],
)
def test_a_pointer_is_given_only_where_its_type_is_right(machine, name, soname, macros, is_given):
    machine.add({"/cuda": fake.toolkit("12.9", "cudart")})
    machine.add({f"/cuda/lib64/{soname}": library(soname, ["function"])})
    machine.env |= {"CUDA_HOME": "/cuda", "LD_LIBRARY_PATH": "/cuda/lib64"}
    if name == "cudart":
        machine.add({"/cuda/lib64/libcudart.so.12.9.79": None})
    add_program(machine, PROGRAM % "".join(f"#define {macro}\n" for macro in macros.split(", ")))
    assert machine.run("/opt/app", name, status=0).stdout == f"{is_given:d} 1"


@pytest.mark.real
@pytest.mark.parametrize(("built", "other"), [("12.9", "13.0"), ("13.0", "12.9")])
def test_the_manuals_recipe_loads_its_headers_major_or_nothing(machine, built, other):
    manual = (PROJECT / "docs/c-api.md").read_text()
    (recipe,) = re.findall(r"```c\n([^`]*`[^`]*`[^`]*CUPATH_FUNCTION[^`]*)```", manual)
    machine.add({"/headers": real.toolkit(built), SITE: real.wheels(other, "cudart", "nvrtc")})
    add_program(machine, recipe, f"-isystem{machine.file('/headers/include')}")
    assert "No fitting CUDA here" in machine.run("/opt/app", status=0).stdout
    machine.add({SITE: real.wheels(built, "cudart", "nvrtc")})
    assert "No GPU here" in machine.run("/opt/app", status=0).stdout
