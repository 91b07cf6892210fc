"""--root takes a packed image, and answers as it would for the same image unpacked."""

import functools
import gzip
import random
import tarfile

import pytest

from support import SITE_PACKAGES, SYSTEM_LIB, Executable, Link, fake, kernels
from support.binaries import library, program
from support.packing import HardLink, Layout, compress, docker_save, glibc, oci, tar

LIB = SYSTEM_LIB[1:]
CUDART = "libcudart.so.12"
H100 = ("--driver", "580", "--gpu", "H100")


def cudart():
    return fake.wheels("12.9", "cudart", records=False)[0][f"nvidia/cuda_runtime/lib/{CUDART}"]


def in_frames(layer, codec):
    return b"".join(
        compress(layer[at : at + 700_001], codec) for at in range(0, len(layer), 700_001)
    )


FORMS = {
    "layout": oci,
    "layout with zstd": lambda *layers: oci(*layers, codec="zstd"),
    "layout with plain layers": lambda *layers: oci(*layers, codec=None),
    "gzip in many frames": lambda *layers: oci(*layers, codec=lambda x: in_frames(x, "gzip")),
    "zstd in many frames": lambda *layers: oci(*layers, codec=lambda x: in_frames(x, "zstd")),
    "tar of a layout": lambda *layers: tar(oci(*layers)),
    "gzip in gzip": lambda *layers: compress(tar(oci(*layers)), "gzip"),
    "gzip in zstd": lambda *layers: compress(tar(oci(*layers)), "zstd"),
    "docker save": docker_save,
    "docker save, gzip": lambda *layers: compress(docker_save(*layers), "gzip"),
    "docker save, zstd": lambda *layers: compress(docker_save(*layers), "zstd"),
    "docker export": lambda *layers: tar(list(layers)),
}


@functools.cache
def large_library():
    """Several checkpoints long, with one fatbin for another GPU far inside."""
    rng = random.Random(1)
    targets = ["sm_80 sm_90"] * 30 + ["sm_75"] + ["sm_80 sm_90"] * 9
    content = b"".join(kernels.fatbin(each, payload=rng.randbytes(80_000)) for each in targets)
    code = kernels.section(b"mark" * 4).replace(
        "\\n.popsection", f"\\n.skip {len(content) - 16}\\n.popsection"
    )
    built = library(CUDART.replace("cudart", "ops"), code=code, needs=[CUDART])
    start = built.index(b"mark" * 4)
    return built[:start] + content + built[start + len(content) :]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_answers_as_the_unpacked_image_does(machine, form):
    layers = [
        {
            **glibc(),
            "usr/local/cuda-12.9": fake.toolkit("12.9"),
            "usr/local/cuda": Link("cuda-12.9"),
        },
        {"app": {"libops.so": large_library(), "serve": program(needs=[CUDART])}},
        {"etc/hostname": "x"},
    ]
    machine.add({"/packed": FORMS[form](*layers), "/unpacked": layers})
    options = [*H100, "--env", "LD_LIBRARY_PATH=/usr/local/cuda/lib64", "--json"]
    options += ["--env", "HOME=/root", "--root"]
    for words in (["freeze"], ["doctor"], ["check", "/app"]):
        expected = machine.cupath(*words, *options, "/unpacked", status=None)
        answer = machine.cupath(*words, *options, "/packed", status=expected.returncode)
        assert answer.stdout == expected.stdout
    assert "sm_75" in answer.stdout


def found(machine, *layers, **settings):
    machine.add({"/image.tar": tar(oci(glibc(), *layers, **settings))})
    result = machine.cupath("find", "lib", "cudart", "--root", "/image.tar", status=None)
    assert result.returncode == 0 or "cannot read" not in result.stderr
    return result.stdout.strip() or None


@pytest.mark.parametrize(
    ("upper", "remains"),
    [
        ({f"{LIB}/.wh.{CUDART}": ""}, False),
        ({f"{LIB}/.wh.other": ""}, True),
        ({"usr/.wh.lib": ""}, False),
        ({f"{LIB}/.wh..wh..opq": ""}, False),
        ({"./usr/.wh..wh..opq": "", f"./{LIB}": {}}, False),
        ({LIB: {}}, True),
        ({LIB: "now a file"}, False),
        ({f"{LIB}/{CUDART}": Link("gone")}, False),
    ],
)
def test_an_upper_layer_removes_and_replaces(machine, upper, remains):
    assert bool(found(machine, {f"{LIB}/{CUDART}": cudart()}, upper)) == remains


@pytest.mark.parametrize("whiteout", [".wh..wh..opq", f".wh.{CUDART}"])
def test_a_whiteout_spares_its_own_layer(machine, whiteout):
    assert found(machine, {LIB: {CUDART: cudart(), whiteout: ""}})


def test_a_hard_link_outlives_its_first_name(machine):
    assert found(machine, {"a": cudart(), f"{LIB}/{CUDART}": HardLink("a")}, {".wh.a": ""})


def test_a_member_goes_where_a_link_on_its_way_leads(machine):
    assert found(machine, {LIB: {}, "short": Link(f"/{LIB}")}, {f"short/{CUDART}": cudart()})


def test_no_name_or_link_leads_out_of_the_image(machine):
    machine.add({"/host": {CUDART: cudart()}})
    for target in (f"/host/{CUDART}", f"../../../../../host/{CUDART}"):
        assert not found(machine, {f"{LIB}/{CUDART}": Link(target)})
    assert found(machine, {f"../../{LIB}/{CUDART}": cudart()}) == f"{SYSTEM_LIB}/{CUDART}"
    assert not machine.file(f"{SYSTEM_LIB}/{CUDART}").exists()


@pytest.mark.parametrize("form", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT])
def test_long_names_and_any_bytes_in_them(machine, form):
    directory = "opt/" + "é" * 90 + "/" + "x" * 120
    layer = tar({f"{directory}/{CUDART}": cudart(), "\udcff": "x"}, form)
    path = found(machine, layer, Env=[f"LD_LIBRARY_PATH=/{directory}"])
    assert path == f"/{directory}/{CUDART}"


def test_a_layer_may_lack_its_padding_and_end_mark(machine):
    layer = tar({f"{LIB}/{CUDART}": cudart() + b"!"}).rstrip(b"\0")
    assert found(machine, layer, b"")


def test_the_images_variables_count_and_env_comes_first(machine):
    files = {name: {CUDART: cudart()} for name in "abc"}
    variables = ["LD_LIBRARY_PATH=/a", "LD_LIBRARY_PATH=/b"]
    assert found(machine, files, Env=variables) == f"/b/{CUDART}"
    options = ["--root", "/image.tar", "--env", "LD_LIBRARY_PATH=/c"]
    assert machine.path("lib", "cudart", *options) == f"/c/{CUDART}"


@pytest.mark.parametrize(
    ("user", "home"), [("", "root"), ("app", "srv/app"), ("1000:1000", "srv/app")]
)
def test_the_users_home_counts(machine, user, home):
    files = {
        "etc/passwd": "root:x:0:0::/root:/bin/sh\napp:x:1000:1000::/srv/app:/bin/sh\n",
        "usr/bin/python3": Executable(program()),
        f"usr/{SITE_PACKAGES}/../os.py": "",
        **{
            f"{each}/.local/{SITE_PACKAGES}": fake.wheels("12.9", "cudart")
            for each in ("root", "srv/app")
        },
    }
    assert found(machine, files, User=user).startswith(f"/{home}/.local/")


def test_a_relative_path_starts_in_the_working_directory(machine):
    machine.add({"/image": oci(glibc(), {"app/serve": program()}, WorkingDir="/app")})
    [file] = machine.json("check", "./serve", "--root", "/image")["files"]
    assert file["path"] == "/app/serve"


def several():
    layout = Layout()

    def image(name, processor="amd64"):
        files = {name: {CUDART: cudart()}}
        return layout.image(files, processor=processor, Env=[f"LD_LIBRARY_PATH=/{name}"])

    attestation = image("none") | {"platform": {"os": "unknown", "architecture": "unknown"}}
    layout.tag("v1", layout.index(image("v1-amd64"), image("v1-arm64", "arm64"), attestation))
    return layout.tag("ghcr.io/team/app:v2", image("v2")).tag("newest", image("v2")).files()


def test_of_several_images_it_says_how_to_choose(machine):
    machine.add({"/all.tar": tar(several())})
    message = machine.cupath("--root", "/all.tar", status=2).stderr
    choices = {"v1,linux/amd64": "v1-amd64", "linux/arm64": "v1-arm64", "ghcr.io/team/app:v2": "v2"}
    assert "it holds 3 images" in message
    assert all(f"--root /all.tar:{choice}" in message for choice in choices)
    for choice, name in (choices | {"v2": "v2", "newest": "v2", "arm64": "v1-arm64"}).items():
        assert machine.path("lib", "cudart", "--root", f"/all.tar:{choice}") == f"/{name}/{CUDART}"
    assert "2 images" in machine.cupath("--root", "/all.tar:v1", status=2).stderr
    assert "no image 'v3'; choose" in machine.cupath("--root", "/all.tar:v3", status=2).stderr


def test_a_platform_that_was_not_saved_is_no_choice(machine):
    layout = Layout()
    saved, other = layout.image({LIB: {CUDART: cudart()}}), Layout().image({}, processor="s390x")
    machine.add({"/image": layout.tag("v1", layout.index(other, saved)).files()})
    assert machine.path("lib", "cudart", "--root", "/image")


def test_from_python_and_a_hit_outlives_its_context(machine):
    machine.add({"/image.tar.gz": gzip.compress(docker_save({LIB: {CUDART: cudart()}}))})
    answer = machine.python("""
        import os
        before = os.listdir("/proc/self/fd")
        hit = cupath.Context(root="/image.tar.gz").find("lib", "cudart")
        result = [hit.path, hit.cuda]
        del hit
        result.append(os.listdir("/proc/self/fd") == before)
        result.append("libstdc++" in open("/proc/self/maps").read())
    """)
    assert answer == [f"{SYSTEM_LIB}/{CUDART}", 12, True, False]


def test_a_layout_in_place_of_a_directory_to_check_does_not_pass(machine):
    machine.add({"/image": oci({"app": program()})})
    assert "use --root" in machine.cupath("check", "/image", status=1).stdout


def test_the_reader_is_loaded_only_for_an_archive(machine):
    machine.add({"/image": oci(glibc()), "/unpacked": glibc()})
    machine.env["LD_DEBUG"] = "files"
    for root, loads in [("/unpacked", False), ("/image", True)]:
        assert ("libcupath-archive" in machine.cupath("list", "--root", root).stderr) == loads
