"""The cross-built command and module under qemu-user, on NVIDIA's aarch64 wheels."""

from pathlib import Path

import pytest

from support import BUILD, PROJECT, SITE, Executable, Link, Machine, products, real
from support.programs import needs, run

pytestmark = pytest.mark.real

COMPILER = "aarch64-linux-gnu-gcc"
CROSS_LIBRARIES = Path("/usr/aarch64-linux-gnu/lib")
SYSTEM_LIB = "/usr/lib/aarch64-linux-gnu"
WHEEL_ROOTS = {"12.9": ["cuda_nvrtc", "cuda_runtime"], "13.0": ["cu13", "cu13"]}


class ArmMachine(Machine):
    """Has Arm's glibc where an Arm system keeps it, so that qemu need redirect no path."""

    def __init__(self):
        super().__init__()
        names = ["libc.so.6", "libm.so.6", "libdl.so.2", "librt.so.1", "libpthread.so.0"]
        names += ["libutil.so.1", "libstdc++.so.6", "libgcc_s.so.1", "ld-linux-aarch64.so.1"]
        self.add(
            {SYSTEM_LIB: {name: Link(f"{CROSS_LIBRARIES}/{name}") for name in names}},
            {"/usr/lib/ld-linux-aarch64.so.1": Link(f"{SYSTEM_LIB}/ld-linux-aarch64.so.1")},
        )

    def emulate(self, *command, status=0, **options):
        return self.run(needs("qemu-aarch64"), *command, status=status, **options)

    def cupath(self, *arguments, **options):
        return self.emulate(BUILD / "arm/bin/cupath", *arguments, **options)


@pytest.fixture
def arm():
    with ArmMachine() as empty:
        yield empty


def wheels(release):
    chosen = [products.describe(name, release) for name in ("nvrtc", "cudart")]
    platform = ["--python-platform", "aarch64-manylinux_2_28"]
    return [real.wheel(f"{product.wheel}=={product.version}", *platform) for product in chosen]


def target(release):
    """The wheels' files as one directory under a toolkit's `targets`."""
    roots = zip(wheels(release), WHEEL_ROOTS[release], strict=True)
    return [site / "nvidia" / root for site, root in roots]


def compiled(tmp_path, soname, code):
    (tmp_path / "in.c").write_text(code)
    run(COMPILER, "-O2", "-shared", "-fPIC", f"-Wl,-soname,{soname}", "in.c", cwd=tmp_path)
    return (tmp_path / "a.out").read_bytes()


@pytest.mark.parametrize(("release", "version"), [("12.9", "12.9.86"), ("13.0", "13.0.88")])
def test_wheels_are_found_and_loaded(arm, release, version):
    arm.add({SITE: wheels(release)})
    hit = arm.find("lib", "nvrtc")
    assert (hit.source, hit.version, hit.cuda) == ("wheel", version, int(release[:2]))
    arm.finds_in(SITE, ("header", "cudart"), ("static", "cudadevrt"))
    assert f"libnvrtc-builtins.so.{release}" in arm.cupath("load", "nvrtc", "cudart").stdout


def test_the_python_module_compiles_a_kernel(arm, tmp_path):
    python = real.conda_packages("python=3.12", platform="linux-aarch64")
    includes = [f"-I{PROJECT}/include", f"-I{PROJECT}/records", f"-I{python}/include/python3.12"]
    flags = ["-shared", "-fPIC", "-DCUPATH_STATIC", "-DPy_LIMITED_API=0x030A0000", *includes]
    sources = [
        *PROJECT.glob("python/extension/*.c"),
        *PROJECT.glob("records/*.c"),
        BUILD / "arm/lib/libcupath.a",
    ]
    run(COMPILER, *flags, *sources, "-o", tmp_path / "module")
    package = {"cupath/__init__.abi3.so": (tmp_path / "module").read_bytes()}
    arm.add({"/python": [python, {"lib/python3.12/site-packages": [package, *wheels("13.0")]}]})
    output = arm.emulate("/python/bin/python", PROJECT / "examples/compile_kernel.py").stdout
    assert "site-packages/nvidia/cu13/lib/libnvrtc.so.13" in output
    assert ".entry twice" in output


def test_doctor_and_a_lock_accept_the_wheels(arm):
    arm.add({SITE: wheels("13.0")})
    assert [f for f in arm.json("doctor")["findings"] if f["severity"] == "error"] == []
    arm.add({"/opt/cuda.lock": arm.cupath("freeze").stdout})
    assert arm.json("verify", "/opt/cuda.lock")["findings"] == []
    arm.add({f"{SITE}/nvidia/cu13/lib/libcudart.so.13": None})
    assert "cudart" in arm.cupath("verify", "/opt/cuda.lock", status=1).stdout


def test_check_predicts_the_loader_and_run_mends_it(arm, tmp_path):
    arm.add({SITE: wheels("13.0")})
    nvrtc = f"{SITE}/nvidia/cu13/lib/libnvrtc.so.13"
    code = "int nvrtcVersion(int *, int *); int main() { int x, y; return nvrtcVersion(&x, &y); }"
    (tmp_path / "in.c").write_text(code)
    run(COMPILER, "in.c", arm.file(nvrtc), cwd=tmp_path)
    arm.add({"/opt/app": Executable((tmp_path / "a.out").read_bytes())})
    arm.emulate("/opt/app", status=127)
    assert "libnvrtc.so.13" in arm.cupath("check", "/opt/app", status=1).stdout
    arm.cupath("run", "--", "qemu-aarch64", "/opt/app")


def test_x86_wheels_are_rejected_on_arm(arm):
    arm.add({SITE: real.wheels("12.9", "nvrtc", "cudart")})
    arm.add({"/usr/local/cuda/targets/sbsa-linux": target("12.9")})
    for question in [("lib", "nvrtc"), ("static", "cudadevrt")]:
        wheel, *_ = arm.explain(*question).values()
        assert (wheel.source, wheel.verdict) == ("wheel", "rejected")
        assert "x86-64" in wheel.reason
        arm.finds_in("/usr/local/cuda", question)


def test_arm_wheels_are_rejected_on_x86(machine):
    machine.add({SITE: wheels("13.0")})
    assert "64-bit Arm" in machine.miss("lib", "nvrtc")


@pytest.mark.parametrize(
    ("root", "name", "release"),
    [
        pytest.param("/usr/local/cuda-13.0", "sbsa", "13.0", id="server"),
        pytest.param("/usr/local/cuda-12.9", "aarch64", "12.9", id="jetson"),
        pytest.param("/conda", "sbsa", "12.9", id="conda"),
    ],
)
def test_a_toolkit_gives_its_arm_target_and_not_its_x86_one(arm, root, name, release):
    x86 = real.wheels("12.9", "cudart")[0] / "nvidia/cuda_runtime"
    arm.add({f"{root}/targets": {f"{name}-linux": target(release), "x86_64-linux": x86}})
    if root == "/conda":
        arm.add({"/conda/conda-meta": {}})
        arm.env["CONDA_PREFIX"] = root
    questions = [("lib", "cudart"), ("header", "cudart"), ("static", "cudadevrt")]
    arm.finds_in(f"{root}/targets/{name}-linux", *questions)
    assert f"{root}/targets/{name}-linux/lib/libnvrtc.so" in arm.cupath("load", "nvrtc").stdout


@pytest.mark.parametrize("directory", ["tegra", "nvidia"])
def test_jetsons_driver_is_loaded(arm, tmp_path, directory):
    driver = compiled(tmp_path, "libcuda.so.1", "int cuInit(void) { return 0; }")
    files = {"libcuda.so.1.1": driver, "libcuda.so.1": Link("libcuda.so.1.1")}
    arm.add({f"{SYSTEM_LIB}/{directory}": files, "/sys/module/nvidia/version": "540.4.0\n"})
    hit = arm.find("lib", "cuda")
    assert (hit.path, hit.version) == (f"{SYSTEM_LIB}/{directory}/libcuda.so.1", None)
    assert hit.path in arm.cupath("load", "cuda").stdout


def test_an_arm_stub_is_known_by_its_content(arm, tmp_path):
    code = "".join(f"int cuCall{index}(void) {{ return 34; }}\n" for index in range(200))
    arm.add({"/opt/libs/libcuda.so.1": compiled(tmp_path, "libcuda.so.1", code)})
    arm.env["LD_LIBRARY_PATH"] = "/opt/libs"
    assert "stub" in arm.explain("lib", "cuda")["/opt/libs/libcuda.so.1"].reason


def test_the_cache_that_arms_ldconfig_writes_is_read(arm):
    glibc = real.conda_packages("sysroot_linux-aarch64=2.17", platform="linux-aarch64")
    arm.add({"/opt/ldconfig": glibc / "aarch64-conda-linux-gnu/sysroot/sbin/ldconfig"})
    arm.add({"/opt/somewhere": target("13.0"), "/etc/ld.so.conf": "/opt/somewhere/lib\n"})
    arm.emulate("/opt/ldconfig", "-X", "-i", "-f", "/etc/ld.so.conf", "-C", "/etc/ld.so.cache")
    hit = arm.find("lib", "nvrtc")
    assert (hit.path, hit.source) == ("/opt/somewhere/lib/libnvrtc.so.13", "system")


def test_an_arm_image_is_judged_from_here_as_on_arm(arm):
    glibc = {path.name: path.read_bytes() for path in CROSS_LIBRARIES.glob("lib[cmdrpsg]*.so.?")}
    loader = (CROSS_LIBRARIES / "ld-linux-aarch64.so.1").read_bytes()
    cuda = {SITE: wheels("13.0"), "/usr/local/cuda/targets/sbsa-linux": target("12.9")}
    system = {SYSTEM_LIB: glibc, "/lib": Link("usr/lib"), "/usr/lib/ld-linux-aarch64.so.1": loader}
    settings = {"/venv/pyvenv.cfg": arm.file("/venv/pyvenv.cfg").read_text()}
    arm.add(cuda, {"/image": [cuda, system, settings]})
    for options in (["--python", "/venv"], ["--cuda", "12"]):
        outside = Machine.cupath(arm, "list", "--root", "/image", *options).stdout
        assert "libnvrtc.so" in outside
        assert outside == arm.cupath("list", *options).stdout
