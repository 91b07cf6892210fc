"""Every source, and the order in which they are searched."""

import pytest

from support import SITE, SYSTEM_LIB, Link, binaries, fake
from support.places import CUDART_12, CUDNN, EVERY_KIND, NVRTC_12

# In search order: where each source's copy lives, and the variables that lead there.
SOURCES = {
    "override": ("/override", {"CUPATH_LIB_CUDNN": "/override/lib64/libcudnn.so.9"}),
    "wheel": (SITE, {}),
    "conda": ("/conda", {"CONDA_PREFIX": "/conda"}),
    "library-path": ("/listed", {"LD_LIBRARY_PATH": "/listed/lib64"}),
    "product-home": ("/cudnn", {"CUDNN_PATH": "/cudnn"}),
    "cuda-home": ("/cuda", {"CUDA_HOME": "/cuda"}),
    "system": ("/cached", {}),
    "inferred": ("/around", {"PATH": "/around/bin:/usr/bin"}),
    "standard": ("/usr/local/cuda-12.9", {}),
}


def install(machine, sources, *names):
    for source in sources:
        directory, variables = SOURCES[source]
        layout = {"wheel": fake.wheels, "conda": fake.conda}.get(source, fake.toolkit)
        machine.add({directory: layout("12.9", *names)})
        machine.env |= variables
    if "system" in sources:
        machine.ldconfig("/cached/lib64")


def this_and_later(source, order):
    return order[order.index(source) :]


@pytest.mark.parametrize("source", SOURCES)
def test_a_library_comes_from_the_first_source_that_has_it(machine, source):
    present = this_and_later(source, list(SOURCES))
    install(machine, present, "cudnn", "nvcc")
    assert machine.find("lib", "cudnn").source == source
    machine.finds_in(SOURCES[source][0], ("lib", "cudnn"))
    candidates = machine.explain("lib", "cudnn").values()
    assert [c.source for c in candidates] == present
    assert [c.verdict for c in candidates] == ["chosen"] + ["shadowed"] * (len(present) - 1)


PREFIX_SOURCES = ["wheel", "conda", "cuda-home", "inferred", "standard"]


@pytest.mark.parametrize("source", PREFIX_SOURCES)
def test_every_kind_has_the_same_order(machine, source):
    install(machine, this_and_later(source, PREFIX_SOURCES))
    machine.finds_in(SOURCES[source][0], *EVERY_KIND)
    assert {machine.find(*question).source for question in EVERY_KIND} == {source}


def test_a_loaded_library_comes_before_everything(machine):
    install(machine, ["wheel", "standard"], "cudart")
    machine.env["LD_PRELOAD"] = "/usr/local/cuda-12.9/lib64/libcudart.so.12"
    answer = "hit = cupath.find('lib', 'cudart'); result = [hit.source, hit.path]"
    assert machine.python(answer) == ["loaded", machine.env["LD_PRELOAD"]]


def test_cuda_path_comes_before_cuda_home(machine):
    machine.add({"/path": fake.toolkit("12.9", "cudart"), "/home/cuda": fake.toolkit("12.9")})
    machine.env |= {"CUDA_PATH": "/path", "CUDA_HOME": "/home/cuda"}
    machine.finds_in("/path", ("lib", "cudart"), ("header", "cudart"))
    machine.finds_in("/home/cuda", ("lib", "cublas"))


def test_the_library_path_is_searched_in_its_order(machine):
    machine.add({"/a": fake.prefix("12.9", "cudart"), "/b": fake.prefix("12.9", "cudart")})
    machine.env["LD_LIBRARY_PATH"] = "/nowhere:/b/lib/:/a/lib"
    assert machine.path("lib", "cudart") == "/b/lib/libcudart.so.12"


def test_the_library_path_serves_only_libraries(machine):
    machine.add({"/listed": {"libcudadevrt.a": binaries.archive(), "ptxas": binaries.program()}})
    machine.env["LD_LIBRARY_PATH"] = "/listed"
    machine.miss("static", "cudadevrt")
    machine.miss("tool", "ptxas")


@pytest.mark.parametrize(
    ("variable", "product", "library"),
    [
        ("CUDNN_PATH", "cudnn", "cudnn"),
        ("NCCL_HOME", "nccl", "nccl"),
        ("NVSHMEM_HOME", "nvshmem", "nvshmem_host"),
    ],
)
@pytest.mark.parametrize("lib", ["lib", "lib64"])
def test_a_products_own_variable(machine, variable, product, library, lib):
    machine.add({"/product": fake.prefix("12.9", product, lib=lib)})
    machine.env[variable] = "/product"
    machine.finds_in(f"/product/{lib}", ("lib", library))
    headers = machine.find("header", product)
    assert (headers.path, headers.source) == ("/product/include", "product-home")


def test_a_products_variable_serves_no_other_product(machine):
    machine.add({"/product": fake.prefix("12.9", "nccl")})
    machine.env["CUDNN_PATH"] = "/product"
    machine.miss("lib", "nccl")


def test_the_loaders_default_directories_need_no_cache(machine):
    machine.add({SYSTEM_LIB: fake.driver("575.57.08")})
    driver = machine.find("lib", "cuda")
    assert (driver.source, driver.version) == ("system", "575.57.08")


def test_the_loaders_cache_keeps_its_order(machine):
    machine.add({"/a": fake.prefix("12.9", "cudart"), "/b": fake.prefix("12.9", "cudart")})
    machine.ldconfig("/b/lib", "/a/lib")
    assert machine.path("lib", "cudart") == "/b/lib/libcudart.so.12"


def test_nvcc_on_the_path_through_a_link_reveals_its_toolkit(machine):
    machine.add({"/sw/cuda": fake.toolkit("12.9"), "/links/nvcc": Link("/sw/cuda/bin/nvcc")})
    machine.env["PATH"] = "/links:/usr/bin"
    machine.finds_in("/sw/cuda", ("header", "cudart"), ("lib", "nvrtc"), ("bitcode", "device"))


def test_standard_toolkits_go_newest_first_by_number(machine):
    for release in ("12.9", "12.10", "12.2"):
        machine.add({f"/usr/local/cuda-{release}/bin/nvdisasm": binaries.program()})
    assert list(machine.explain("tool", "nvdisasm")) == [
        f"/usr/local/cuda-{release}/bin/nvdisasm" for release in ("12.10", "12.9", "12.2")
    ]


def test_one_file_under_two_names_is_chosen_once(machine):
    machine.add({"/usr/local": {"cuda-12.9": fake.toolkit("12.9"), "cuda": Link("cuda-12.9")}})
    machine.env["CUDA_HOME"] = "/usr/local/cuda"
    chosen, *aliases = machine.explain("lib", "cudart").values()
    assert (chosen.path, chosen.verdict) == ("/usr/local/cuda/lib64/libcudart.so.12", "chosen")
    assert {alias.path for alias in aliases} <= {"/usr/local/cuda-12.9/lib64/libcudart.so.12"}


@pytest.mark.parametrize("name", ["cuda", "nvml"])
def test_a_driver_never_comes_from_a_package_or_a_toolkit(machine, name):
    driver = fake.driver("575.57.08")
    machine.add({f"{SITE}/nvidia/cu13/lib": driver, f"{SITE}/nvidia/cuda_runtime/lib": driver})
    machine.add({"/conda": [fake.conda("12.9", "cudart"), {"lib": driver}]})
    machine.add({"/cuda": [fake.toolkit("12.9", "cudart"), {"lib64": driver}]})
    machine.env |= {"CONDA_PREFIX": "/conda", "CUDA_HOME": "/cuda"}
    machine.miss("lib", name)


@pytest.mark.parametrize("value", ["", ".", ":", "lib64", "./lib64:", "../user"])
def test_the_working_directory_is_never_searched(machine, value):
    here = [fake.toolkit("12.9"), fake.wheels("12.9"), fake.prefix("12.9", "nvrtc", lib=".")]
    machine.add({machine.cwd: [*here, {"conda-meta/history": "", "nvcc": binaries.program()}]})
    variables = ["LD_LIBRARY_PATH", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "PYTHONPATH", "PATH"]
    machine.env |= dict.fromkeys(variables, value)
    for question in EVERY_KIND:
        machine.miss(*question)


def test_sources_can_be_narrowed(machine):
    install(machine, ["wheel", "conda", "standard"], "cudart")
    machine.finds_in("/conda", ("lib", "cudart", "--sources", "standard,conda"))
    machine.miss("lib", "cudart", "--sources", "cuda-home")
    machine.env["CUPATH_SOURCES"] = "standard"
    assert machine.find("lib", "cudart").source == "standard"
    assert machine.path("lib", "cudart", "--sources", "wheel") == CUDART_12


def test_an_unknown_source_is_wrong_usage(machine):
    assert "wheel" in machine.cupath("find", "lib", "nvrtc", "--sources", "weel", status=2).stderr


def test_a_path_keeps_its_links(machine):
    machine.add({"/store": fake.wheels("12.9", "nvrtc"), f"{SITE}/nvidia": Link("/store/nvidia")})
    assert machine.path("lib", "nvrtc") == NVRTC_12


@pytest.mark.parametrize("name", ["cudnn", "CUDNN", "cuDNN", "libcudnn.so.9"])
def test_a_name_in_any_case_or_a_file_name(machine, name):
    machine.add({SITE: fake.wheels("12.9", "cudnn")})
    hit = machine.find("lib", name)
    assert (hit.path, hit.name) == (f"{CUDNN}/lib/libcudnn.so.9", "cudnn")


def test_a_file_name_means_that_soname_only(machine):
    machine.add({SITE: fake.wheels("13.0", "nvrtc"), "/opt/cuda": fake.toolkit("12.9", "nvrtc")})
    machine.finds_in("/opt/cuda", ("lib", "libnvrtc.so.12"))
    machine.miss("lib", "libnvrtc.so.11.2")


@pytest.mark.parametrize("directory", [f"{SITE}/nvidia/novel/lib", "/listed", "/opt/cuda/lib64"])
def test_an_unlisted_library_is_found_by_file_name(machine, directory):
    machine.add({f"{directory}/libnovel.so.3": binaries.library("libnovel.so.3")})
    machine.env["LD_LIBRARY_PATH"] = "/listed"
    assert machine.path("lib", "libnovel.so.3") == f"{directory}/libnovel.so.3"


def test_a_future_major_needs_no_new_release(machine):
    files = {"nvidia/cu14/lib/libcudart.so.14": binaries.library("libcudart.so.14")}
    machine.add({SITE: fake.distribution("nvidia-cuda-runtime", "14.2.7", files)})
    hit = machine.find("lib", "cudart")
    assert (hit.version, hit.cuda) == ("14.2.7", 14)
