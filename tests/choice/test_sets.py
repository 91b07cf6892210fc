"""Libraries that load together: all of one CUDA major, or none."""

import subprocess

import pytest

from support import BUILD, PROJECT, SITE, SYSTEM_LIB, fake, real

MAPPED = "[line for line in open('/proc/self/maps') if 'libnvrtc' in line or 'libcublas' in line]"


def loaded(machine, *arguments):
    return [(hit["name"], hit["cuda"]) for hit in machine.json("load", *arguments)["components"]]


@pytest.mark.parametrize("names", [("nvrtc", "cublas"), ("cublas", "nvrtc")])
def test_a_set_takes_the_major_that_has_all_of_it(machine, names):
    machine.add({SITE: fake.wheels("13.0", "nvrtc")})
    machine.add({"/opt/cuda": fake.toolkit("12.9", "nvrtc", "cublas")})
    assert loaded(machine, "nvrtc") == [("nvrtc", 13)]
    assert loaded(machine, *names) == [(name, 12) for name in names]
    assert machine.python(f"""
        hits = cupath.load_all(*{names})
        result = [hit.cuda for hit in hits] + [cupath.load("nvrtc").cuda, bool(hits[0].handle)]
    """) == [12, 12, 12, True]


def test_the_preferred_major_wins_where_it_is_whole(machine):
    machine.add({SITE: fake.wheels("12.9", "nvrtc", "cublas"), SYSTEM_LIB: fake.driver("580.65")})
    machine.add({"/opt/cuda": fake.toolkit("13.0", "nvrtc", "cublas")})
    names = ["cuda", "cublasLt", "cublas", "nvrtc", "nvrtc"]
    assert [major for _, major in loaded(machine, *names)] == [None, 12, 12, 12, 12]
    assert {major for _, major in loaded(machine, *names[1:], "--cuda", ">=13")} == {13}


@pytest.mark.parametrize("cublas", ["12.9", None])
def test_nothing_is_loaded_where_no_major_has_it_all(machine, cublas):
    machine.add(
        {SITE: [fake.wheels("13.0", "nvrtc"), fake.wheels(cublas, "cublas") if cublas else {}]}
    )
    result = machine.cupath("load", "nvrtc", "cublas", status=1)
    assert result.stdout == ""
    assert ("For CUDA 13, there is no usable cublas" if cublas else "pip install") in result.stderr
    assert (
        machine.python(f"""
        try:
            cupath.load_all("nvrtc", "cublas")
        except cupath.NotFoundError:
            result = {MAPPED}
    """)
        == []
    )


PROGRAM = r"""
#include <cupath/cupath.h>
#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <string.h>
int main(void) {
    const char *own[] = {"$ORIGIN/absent", "$ORIGIN/../private", NULL};
    const char *names[] = {"nvrtc", "cuda", NULL};
    cupath_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    options.cuda = "12,13";
    options.directories = own;
    cupath_context *context;
    cupath_list *set;
    if (cupath_context_new(&options, &context, NULL) || cupath_load_all(context, names, &set, NULL))
        return 1;
    const cupath_hit *nvrtc = cupath_list_at(set, 0), *cuda = cupath_list_at(set, 1);
    int major, minor;
    CUPATH_FUNCTION(nvrtc, nvrtcVersion)(&major, &minor);
    CUPATH_POINTER(cuMemAlloc) allocate = CUPATH_FUNCTION(cuda, cuMemAlloc);
    printf("%d.%d %s %d %d %d\n", major, minor, cupath_source_name(cupath_hit_source(nvrtc)),
           (cupath_function)allocate == cupath_hit_function(cuda, "cuMemAlloc_v2"),
           (cupath_function)allocate == cupath_hit_function(cuda, "cuMemAlloc"),
           CUPATH_FUNCTION(nvrtc, cuInit) == NULL);
    return 0;
}
"""


@pytest.mark.real
@pytest.mark.parametrize("compiler", [["cc", "-xc", "-std=c11"], ["c++", "-xc++", "-std=c++11"]])
def test_a_program_takes_its_own_libraries_and_typed_functions(machine, tmp_path, compiler):
    [runtime], [nvrtc] = real.wheels("12.9", "cudart"), real.wheels("12.9", "nvrtc")
    includes = [
        f"-isystem{path}" for site in (runtime, nvrtc) for path in site.glob("nvidia/*/include")
    ]
    command = [*compiler, "-", "-xnone", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *includes]
    command += [f"-I{PROJECT}/include", BUILD / "lib/libcupath.a", "-ldl", "-o", tmp_path / "app"]
    subprocess.run(command, input=PROGRAM, text=True, check=True)
    machine.add({"/app/bin/app": tmp_path / "app", "/app/private": nvrtc / "nvidia/cuda_nvrtc/lib"})
    machine.add({SITE: fake.wheels("13.0", "nvrtc"), "/driver": real.driver("575")})
    machine.env["LD_LIBRARY_PATH"] = "/driver"
    assert machine.run("/app/bin/app", status=0).stdout == "12.9 directory 1 0 1\n"
