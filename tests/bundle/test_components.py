"""A program that loads through libcupath shows no needs, so its bundle is asked for by name."""

import subprocess

import pytest

from bundle.bundles import app, bundle, names, replace_wheels
from support import BUILD, PROJECT, SITE, fake

CUBLAS = {"libcublas.so.12", "libcublasLt.so.12"}
LOADER = """
    #include <cupath/cupath.h>
    #include <dlfcn.h>
    int main(int count, char **names) {
        const char *own[] = {"$ORIGIN/lib", NULL};
        cupath_options options = {.size = sizeof options, .directories = own};
        cupath_context *context;
        cupath_list *set;
        if (count == 1)
            return !dlopen(OPENED, RTLD_NOW);
        return cupath_context_new(&options, &context, NULL) ||
               cupath_load_all(context, (const char **)names + 1, &set, NULL);
    }
"""


def add_loader(machine, linking, opened="libmine.so"):
    library = {
        "shared": [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lcupath"],
        "static": ["-Wl,--whole-archive", BUILD / "lib/libcupath.a", "-Wl,--no-whole-archive"],
    }[linking]
    machine.add({"/dist": {}})
    command = ["cc", "-xc", "-", "-xnone", f'-DOPENED="{opened}"', f"-I{PROJECT}/include"]
    command += [*library, "-ldl", "-o", machine.file("/dist/app")]
    subprocess.run(command, input=LOADER, text=True, check=True)


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_linking_libcupath_brings_no_needs(machine, linking):
    add_loader(machine, linking)
    made = machine.json("bundle", "/dist/lib", "/dist/app")
    assert made["libraries"] == []
    assert ["links libcupath" in note for note in made["notes"]] == [True]
    assert machine.json("bundle", "/dist/lib", "/dist/app", "cudart", "cublas")["notes"] == []
    assert names(machine) == {"libcudart.so.12", *CUBLAS}
    replace_wheels(machine)
    machine.run("/dist/app", "cudart", "cublas", status=0)
    findings = machine.json("check", "/dist/app")["findings"]
    assert [finding for finding in findings if finding["severity"] != "note"] == []


@pytest.mark.parametrize("linking", ["shared", "static"])
def test_linking_libcupath_hides_no_need_of_the_programs_own(machine, linking):
    add_loader(machine, linking, opened="libcublas.so.12")
    bundle(machine, "/dist/app")
    assert names(machine) == CUBLAS


def test_names_add_up_and_never_bring_the_driver(machine):
    machine.add({f"{machine.cwd}/nvrtc": {}})
    assert "never copied" in bundle(machine, "nvrtc", "cuda").stdout
    bundle(machine, "cuBLAS", "libcurand.so.10")
    assert names(machine) == {
        *CUBLAS, "libcurand.so.10", "libnvrtc.so.12", "libnvrtc-builtins.so.12.9"
    }  # fmt: skip


def test_names_follow_the_programs_major_and_majors_stand_side_by_side(machine):
    machine.add({SITE: fake.wheels("13.0"), "/app": app("libcublas.so.12")})
    bundle(machine, "cudart", "/app")
    assert names(machine) == {"libcudart.so.12", *CUBLAS}
    bundle(machine, "cudart", "--cuda", "13")
    assert names(machine) == {"libcudart.so.12", "libcudart.so.13", *CUBLAS}


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("cublass", 2, "no file 'cublass', and no lib is named 'cublass'; did you mean 'cublas'"),
        ("cufft", 1, "pip install"),
        ("cublas", 1, "of CUDA 13, and the rest of CUDA 12"),
    ],
)
def test_nothing_is_made_for_a_name_that_cannot_be_met(machine, name, status, words):
    replace_wheels(machine, fake.wheels("12.9", "cudart"), fake.wheels("13.0", "cublas"))
    assert words in bundle(machine, "cudart", name, status=status).stderr
    assert not machine.file("/dist").exists()
