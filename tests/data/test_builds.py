"""A fix names a build that exists for the platform and the Python, and that suits the hardware."""

import os
import re
from pathlib import Path

import pytest

from frameworks import standins
from frameworks.cases import TORCH, Case
from frameworks.indexes import PyPI, StandIns
from frameworks.verdicts import verdicts
from support import ARCH, MULTIARCH, SITE, binaries, fake, host, patient

pytestmark = pytest.mark.skipif(ARCH != "x86_64", reason="the expected builds are x86-64's")

INDEX = "--index-url https://download.pytorch.org/whl/"
LEGACY = (50, 60, 70, 75, 80, 86, 90)
AARCH64 = 183


def problem(machine, gpu, driver, *options):
    found = patient.problems(machine, "--gpu", gpu, "--driver", driver, *options)
    return next(each for each in found if re.match(r"(torch|onnxruntime)\b", each.message))


def install_of(found):
    """What the fix's last command installs, and with which options."""
    return " ".join(found.actions[-1]["command"]).partition(" install ")[2]


def with_companions(torch, vision, audio):
    release, version = "12.4", torch.partition("+")[0]
    return [
        standins.torch(torch, release, LEGACY),
        *standins.cuda(release),
        standins.extension("torchvision", vision, version, release, [f"torch=={version}"]),
        standins.extension("torchaudio", audio, version, release, [f"torch=={version}"]),
    ]


@pytest.mark.parametrize(
    ("gpu", "driver", "install", "says"),
    [
        ("RTX5090", "595", "torch>=2.8,<2.11", "CUDA 12.8 (cu128) on PyPI"),
        ("B300", "580", "torch>=2.11,<2.15", "CUDA 13.0 (cu130) on PyPI"),
        ("GB10", "580", "torch>=2.11,<2.15", "CUDA 13.0 (cu130) on PyPI"),
        ("V100,RTX5090", "575", "torch>=2.8,<2.11", "CUDA 12.8"),
        ("K80", "470", f"{INDEX}cu118 torch==2.5.1+cu118", "CUDA 11.8"),
    ],
)
def test_the_build_suits_the_gpu_with_its_nvrtc_too(machine, gpu, driver, install, says):
    machine.add({SITE: standins.old_torch()})
    found = problem(machine, gpu, driver)
    assert install_of(found) == install
    assert says in found.message


def test_no_build_is_named_for_a_gpu_that_none_has_code_for(machine):
    machine.add({SITE: standins.old_torch()})
    found = problem(machine, "sm_130", "650")
    assert found.fix is None
    assert "sm_130" in found.message


@pytest.mark.parametrize(
    ("installed", "gpu", "driver", "install"),
    [
        ("2.5.1", "RTX5090", "595", "torch==2.10.0 torchvision==0.25.0 torchaudio==2.10.0"),
        ("2.5.1", "B300", "580", "torch==2.14.1 torchvision==0.29.1 torchaudio==2.11.0"),
        (
            "2.5.1+cu124",
            "RTX5090",
            "595",
            f"{INDEX}cu128 torch==2.7.1+cu128 torchvision==0.22.1+cu128 torchaudio==2.7.1+cu128",
        ),
    ],
)
def test_torchvision_and_torchaudio_are_named_outright(machine, installed, gpu, driver, install):
    machine.add({SITE: with_companions(installed, "0.20.1", "2.5.1")})
    assert install_of(problem(machine, gpu, driver)) == install


def test_a_release_is_chosen_within_what_other_packages_require(machine):
    machine.add({SITE: with_companions("2.5.1", "0.20.1", "2.5.1")})
    machine.add({SITE: fake.distribution("trainer", "1", requires=["torch<2.10"])})
    install = install_of(problem(machine, "RTX5090", "595"))
    assert install == "torch==2.9.1 torchvision==0.24.1 torchaudio==2.9.1"


def test_a_companion_for_another_release_is_replaced_by_the_right_one(machine):
    audio = standins.extension("torchaudio", "2.4.1", "2.4.1", "12.4", ["torch==2.4.1"])
    machine.add({SITE: [*standins.old_torch(), audio]})
    options = ["--gpu", "H100", "--driver", "595"]
    [found] = patient.problems(machine, *options)
    assert install_of(found) == "torchaudio==2.5.1 torch==2.5.1"


def image(machine, packages, python="3.12", processor=None):
    """Gives the options that judge an image with these packages."""

    def marked(content):
        is_elf = isinstance(content, bytes) and content.startswith(b"\x7fELF")
        return binaries.for_processor(content, processor) if is_elf and processor else content

    system = "aarch64-linux-gnu" if processor else MULTIARCH
    libc = Path(f"/lib/{MULTIARCH}/libc.so.6").read_bytes()
    loader = Path("/lib64/ld-linux-x86-64.so.2").read_bytes()
    files = {
        f"usr/lib/{system}/libc.so.6": libc,
        f"usr/lib/{system}/ld-linux-x86-64.so.2": loader,
        "venv/bin/python": binaries.program(),
        "venv/pyvenv.cfg": f"home = /venv/bin\nversion = {python.rstrip('t')}.0\n",
    }
    for package in packages:
        files |= {f"venv/lib/python{python}/site-packages/{p}": c for p, c in package.items()}
    machine.add({"/image": {path: marked(content) for path, content in files.items()}})
    return ["--root", "/image", "--python", "/venv"]


@pytest.mark.parametrize(
    ("python", "install"),
    [
        ("3.9", "torch>=2.8,<2.9"),
        ("3.13t", "torch>=2.8,<2.11"),
        ("3.14", "torch>=2.9,<2.11"),
        ("3.15", "torch>=2.15,<2.17"),
    ],
)
def test_every_release_of_the_range_has_a_wheel_for_the_python(machine, python, install):
    options = image(machine, standins.old_torch(), python)
    assert install_of(problem(machine, "RTX5090", "595", *options)) == install


def test_no_range_is_named_where_none_has_a_wheel_for_the_python(machine):
    options = image(machine, standins.new_torch(), "3.15")
    assert problem(machine, "H100", "575", *options).fix is None


@pytest.mark.parametrize(
    ("version", "gpu", "driver", "install"),
    [
        ("2.8.0", "GH200", "575", f"{INDEX}cu129 torch==2.8.0+cu129"),
        ("2.9.1", "GB200", "575", f"{INDEX}cu128 torch==2.9.1+cu128"),
        ("2.8.0", "GB10", "580", "torch>=2.11,<2.15"),
        ("2.9.1", "Thor", "580", f"{INDEX}cu130 torch==2.9.1+cu130"),
        ("2.9.1", "Orin", "595", "torch>=2.15,<2.17"),
    ],
)
def test_arm_has_its_own_builds(machine, version, gpu, driver, install):
    options = image(machine, [standins.torch(version)], processor=AARCH64)
    assert install_of(problem(machine, gpu, driver, *options)) == install


@pytest.mark.parametrize(("gpu", "driver", "says"), [("T4", "580", ""), ("Orin", "540", "JetPack")])
def test_arm_has_none_for_some_gpus(machine, gpu, driver, says):
    options = image(machine, [standins.torch("2.9.1")], processor=AARCH64)
    found = problem(machine, gpu, driver, *options)
    assert found.fix is None
    assert says in found.message


def test_torchvision_has_no_tag_on_arm_so_its_build_for_the_cpu_is_removed_first(machine):
    library = binaries.library(None, needs=["libtorch_cpu.so"])
    vision = fake.distribution("torchvision", "0.24.1", {"torchvision/_C.so": library})
    options = image(machine, [standins.torch("2.9.1"), vision], processor=AARCH64)
    found = problem(machine, "GH200", "575", *options)
    assert install_of(found) == f"{INDEX}cu128 torch==2.9.1+cu128 torchvision==0.24.1"
    assert [a["packages"] for a in found.actions if "uninstall" in a["command"]] == [
        ["torchvision"]
    ]


MIRROR = "https://mirror.example/pytorch/whl/"
PIP_CONF, UV_TOML = "/home/user/.config/pip/pip.conf", "/home/user/.config/uv/uv.toml"
FROM_MIRROR = f"--index-url {MIRROR}cu128 torch==2.11.0+cu128"
USUAL = f"{INDEX}cu126 torch>=2.8,<2.15"


@pytest.mark.parametrize(
    ("place", "setting", "install"),
    [
        ("PIP_INDEX_URL", "https://pypi.org/simple", USUAL),
        ("PIP_INDEX_URL", "https://mirror.example/simple/", "torch>=2.8,<2.11"),
        ("PIP_EXTRA_INDEX_URL", "https://mirror.example/simple", USUAL),
        ("PIP_INDEX_URL", f"{MIRROR}cu130", f"--index-url {MIRROR}cu126 torch==2.14.1+cu126"),
        ("UV_INDEX", f"torch={MIRROR}cu128/", FROM_MIRROR),
        ("UV_DEFAULT_INDEX", "https://me:secret@mirror.example/cu128", "torch==2.11.0+cu128"),
        (PIP_CONF, f"[global]\r\nextra_index_url =\r\n    {MIRROR}cu128\r\n", FROM_MIRROR),
        (PIP_CONF, f"[global]\n# index-url = {MIRROR}cu128\nproxy = http://proxy.example\n", USUAL),
        (UV_TOML, f'[[index]]\nname = "torch"\nurl = "{MIRROR}cu128"\n', FROM_MIRROR),
        (UV_TOML, '[[index]]\nurl = "https://a.example/x"\ndefault = true\n', "torch>=2.8,<2.11"),
    ],
)
def test_the_users_own_index_comes_first(machine, place, setting, install):
    machine.add({SITE: standins.new_torch()})
    if place.startswith("/"):
        machine.add({place: setting})
    else:
        machine.env[place] = setting
    found = problem(machine, "H100", "575")
    assert install_of(found) == install
    assert "secret" not in found.message


@pytest.mark.parametrize("version", ["2.30.0", "2.30.0+cpu", "2.30.0.dev20290101+cpu"])
def test_a_release_past_the_table_is_not_taken_back(machine, version):
    machine.add({SITE: standins.torch(version)})
    found = problem(machine, "H100", "595")
    assert found.fix is None
    assert "newer than this cupath" in found.message


def test_a_patch_release_past_the_table_has_the_builds_of_its_series(machine):
    machine.add({SITE: standins.torch("2.16.3+cpu")})
    assert install_of(problem(machine, "H100", "595")) == "torch==2.16.3,!=2.16.3+cpu"


OLD_ABI = "_ZN3c105ErrorC2ENS_14SourceLocationESs"
NEW_ABI = OLD_ABI.removesuffix("Ss") + "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"


def flash_attn(symbol):
    needs = {"libtorch_cpu.so": [symbol], "libtorch_cuda.so": [], "libcudart.so.12": []}
    module = binaries.library(None, needs=needs, code=standins.kernels(80, 90))
    return fake.distribution(
        "flash-attn", "2.8.3", {"flash_attn_2_cuda.abi3.so": module}, ["torch"]
    )


@pytest.mark.parametrize(
    ("own", "other", "says"),
    [(OLD_ABI, NEW_ABI, "cxx11abiFALSE"), (NEW_ABI, OLD_ABI, "cxx11abiTRUE")],
)
def test_an_extension_for_the_other_abi(machine, monkeypatch, own, other, says):
    monkeypatch.setattr(standins, "_torch_symbols", lambda _: [own])
    machine.add({SITE: [*standins.old_torch(), flash_attn(own)]}, host.device_nodes())
    machine.add_driver("595.45.04", "hopper")
    assert verdicts(machine) == {"torch": "ready", "flash-attn": "ready"}
    machine.add({SITE: flash_attn(other)})
    [found] = patient.problems(machine)
    builds = (
        "--no-build-isolation --no-cache-dir --no-deps --force-reinstall --no-binary flash-attn"
    )
    wanted = ["torch 2.5.1, CUDA 12.4", says, f"{builds} flash-attn==2.8.3"]
    assert [words for words in wanted if words not in found.message] == [], found.message


@pytest.mark.parametrize("order", [1, -1], ids=["torch-first", "jax-first"])
def test_jax_takes_the_major_of_the_pytorch_beside_it(machine, order):
    index = PyPI() if os.environ.get("CUPATH_TEST_FRAMEWORKS") == "real" else StandIns()
    index.build(machine, Case([TORCH, "install jax[cuda12]==0.10.2"][::order], {}))
    [found] = patient.problems(machine)
    assert "jax[cuda13]" in found.fix
    assert "cannot share" not in found.message
    index.paste(machine, found)
    assert [verdicts(machine)[name] for name in ("torch", "jax")] == ["ready", "ready"]
    assert index.works(machine, "torch")
    assert index.works(machine, "jax")


def test_an_image_without_libstdcxx_needs_that_and_not_another_cudnn(machine):
    needy = binaries.library("libcudnn.so.9", needs=["libstdc++.so.6"])
    cudnn = fake.distribution(
        "nvidia-cudnn-cu13", "9.28.1.4", {"nvidia/cudnn/lib/libcudnn.so.9": needy}
    )
    options = image(machine, [*standins.new_torch(), cudnn])
    machine.add({"/image/usr/bin/apt-get": binaries.program()})
    found = patient.problems(machine, "--gpu", "H100", "--driver", "595", *options)
    assert [each.fix for each in found] == ["RUN apt-get update && apt-get install -y libstdc++6"]
    machine.add({f"/image/usr/lib/{MULTIARCH}/libstdc++.so.6": binaries.library("libstdc++.so.6")})
    assert patient.problems(machine, "--gpu", "H100", "--driver", "595", *options) == []
