"""Small wheels with the names, versions, requirements and layouts of real GPU packages.

Importing one loads its libraries as the real package does, and raises where that could not use a
GPU. So pip can install them, and the loader says what works.
"""

import functools

from support import fake
from support.binaries import library
from support.kernels import code as kernel_code
from support.kernels import opens
from support.products import CUDNN_PARTS

CUDA = {
    "12.4": {"cuda-runtime": "12.4.127", "cuda-nvrtc": "12.4.127", "nvjitlink": "12.4.127"}
    | {"cublas": "12.4.5.8", "cufft": "11.2.1.3", "curand": "10.3.5.147", "cusolver": "11.6.1.9"}
    | {"cusparse": "12.3.1.170", "cuda-cupti": "12.4.127", "cudnn": "9.1.0.70", "nccl": "2.21.5"},
    "12.8": {"cuda-runtime": "12.8.90", "cuda-nvrtc": "12.8.93", "nvjitlink": "12.8.93"}
    | {"cublas": "12.8.4.1", "cufft": "11.3.3.83", "curand": "10.3.9.90", "cusolver": "11.7.3.90"}
    | {"cusparse": "12.5.8.93", "cuda-cupti": "12.8.90", "cudnn": "9.10.2.21", "nccl": "2.27.3"},
    "13.2": {"cuda-runtime": "13.2.86", "cuda-nvrtc": "13.2.86", "nvjitlink": "13.2.86"}
    | {"cublas": "13.4.3.11", "cufft": "12.2.0.57", "curand": "10.4.2.66", "cusolver": "12.2.0.11"}
    | {"cusparse": "12.7.10.12", "cuda-cupti": "13.2.86", "cudnn": "9.28.1.4", "nccl": "2.32.3"},
}
_STEMS = {"cuda-runtime": "cudart", "cuda-nvrtc": "nvrtc", "cuda-cupti": "cupti"}
_STEMS |= {"nvjitlink": "nvJitLink"}
_OPENER = "void *dlopen(const char *, int); int opens(const char *n) { return !!dlopen(n, 2); }"
_PRELUDE = """import ctypes, glob, os
site = os.path.dirname(os.path.dirname(__file__))
def load(pattern):
    return [ctypes.CDLL(path) for path in glob.glob(f"{site}/{pattern}")][0]
def require(opener, *names):
    for name in names:
        assert opener.opens(name.encode()), name
"""


def kernels(*gpus):
    return kernel_code(" ".join(f"sm_{gpu}" for gpu in gpus))


def _is_merged(product, release):
    return release >= "13" and product not in ("cudnn", "nccl")


def wheel_name(product, release):
    return f"nvidia-{product}" + ("" if _is_merged(product, release) else f"-cu{release[:2]}")


def directory(product, release):
    return f"nvidia/{'cu13' if _is_merged(product, release) else product.replace('-', '_')}/lib"


def soname(product, release):
    return f"lib{_STEMS.get(product, product)}.so.{CUDA[release][product].partition('.')[0]}"


def _run_path(up, release, products=None):
    dirs = dict.fromkeys(directory(product, release) for product in products or CUDA[release])
    return ":".join(["$ORIGIN", *(f"$ORIGIN/{up}/{each}" for each in dirs)])


def nvidia(product, release):
    """One of NVIDIA's wheels."""
    major, minor = release.split(".")
    name, version = soname(product, release), CUDA[release][product]
    linker = [f"__nvJitLinkCreate_{major}_{n}@libnvJitLink.so.{major}" for n in range(9)]
    linker = linker[: int(minor) + 1]
    symbols = {"nvjitlink": linker, "nccl": ["ncclGetVersion"]}.get(product, [])
    part = {"cublas": f"libcublasLt.so.{major}"}.get(product)
    part = f"libnvrtc-builtins.so.{release}" if product == "cuda-nvrtc" else part
    needs = {"cusparse": {f"libnvJitLink.so.{major}": linker[-1:]}, "cublas": [part]}
    needed = {"cusparse": ["nvjitlink"], "cudnn": ["cublas"]}.get(product, [])
    code = f"int cuda(void) {{ return {major}; }}"
    code += f"int minor(void) {{ return {version.split('.')[1]}; }}"
    # Builds differ in size, as the real ones do, but for cuDNN's front library.
    bulk = f"const char size[{int(major) * 5000 + int(minor) * 64}] = {{1}};"
    code += "" if product == "cudnn" else bulk
    run_path = _run_path("../../..", release, [product, *needed])
    files = {
        name: library(name, symbols, needs=needs.get(product, []), runpath=run_path, code=code)
    }
    parts = [f"libcudnn_{each}.so.9" for each in CUDNN_PARTS] if product == "cudnn" else [part]
    files |= {each: library(each, code=bulk) for each in parts if each}
    files = {f"{directory(product, release)}/{file}": content for file, content in files.items()}
    if product == "cuda-runtime":
        include = directory(product, release).removesuffix("lib") + "include"
        files[f"{include}/cuda_runtime.h"] = files[f"{include}/vector_types.h"] = "\n"
    requires = [wheel_name(each, release) for each in needed]
    return fake.distribution(wheel_name(product, release), version, files, requires)


def _with_extras(installed, *extras):
    [path] = [path for path in installed if path.endswith("/METADATA")]
    return installed | {path: installed[path] + "".join(f"Provides-Extra: {e}\n" for e in extras)}


def _cudnn_check(release):
    minor = CUDA[release]["cudnn"].split(".")[1]
    cudnn = "ctypes.CDLL('libcudnn.so.9')"
    return f"assert {cudnn}.minor() >= {minor} and {cudnn}.cuda() == {release[:2]}\n"


def _torch_symbols(version):
    return ["_ZN3c105Error4whatEv", f"_ZN2at5emptyE{'l' if version >= '2.5' else 'i'}"]


def torch(version, release=None, gpus=(), recorded=None):
    """A CPU build without `release`. `recorded` is the release that it names, if that differs."""
    cuda = recorded or release
    files = {
        "torch/version.py": "from typing import Optional\n__all__ = ['cuda', 'hip']\n"
        f"cuda: Optional[str] = {cuda!r}\n",
        "torch/lib/libtorch_cpu.so": library("libtorch_cpu.so", _torch_symbols(version)),
        "torch/__init__.py": _PRELUDE + "load('torch/lib/libtorch_cpu.so')\n",
    }
    if not release:
        return fake.distribution("torch", version, files)
    needs = {soname(product, release): [] for product in CUDA[release] if product != "nvjitlink"}
    needs |= {"libtorch_cpu.so": [], "libnccl.so.2": ["ncclGetVersion"]}
    files["torch/lib/libtorch_cuda.so"] = library(
        "libtorch_cuda.so", needs=needs, rpath=_run_path("../..", release), code=kernels(*gpus)
    )
    files["torch/__init__.py"] += "load('torch/lib/libtorch_cuda.so')\n" + _cudnn_check(release)
    pins = [f"{wheel_name(name, release)}=={pin}" for name, pin in CUDA[release].items()]
    return fake.distribution("torch", version, files, [f"{p}; os_name == 'posix'" for p in pins])


def extension(name, version, torch_version, release, requires=(), gpus=(75, 80, 90)):
    """An extension that was built against that PyTorch."""
    needs = {"libtorch_cpu.so": _torch_symbols(torch_version), "libtorch_cuda.so": []}
    needs[soname("cuda-runtime", release)] = []
    files = {
        f"{name}/_C.so": library(None, needs=needs, code=kernels(*gpus)),
        f"{name}/__init__.py": f"import torch\n{_PRELUDE}load('{name}/_C.so')\n",
    }
    return fake.distribution(name, version, files, requires)


def _at_least(release, extra, products):
    bounds = {name: CUDA[release][name] for name in products}
    return [f"{wheel_name(n, release)}>={v}; extra == '{extra}'" for n, v in bounds.items()]


def tensorflow(version="2.22.1"):
    opened = ["cuda-runtime", "cublas", "cufft", "cusolver", "cusparse", "cudnn"]
    names = ", ".join(repr(soname(product, "12.8")) for product in opened)
    framework = "libtensorflow_framework.so.2"
    files = {
        f"tensorflow/{framework}": library(
            framework, runpath=_run_path("..", "12.8"), code=_OPENER + kernels(60, 70, 80, 90)
        ),
        "tensorflow/python/platform/build_info.py": "info = [('cuda_version', '12.5.1')]\n",
        "tensorflow/__init__.py": _PRELUDE
        + f"require(load('tensorflow/{framework}'), {names})\n{_cudnn_check('12.8')}",
    }
    requires = _at_least("12.8", "and-cuda", CUDA["12.8"])
    return _with_extras(fake.distribution("tensorflow", version, files, requires), "and-cuda")


def jax(version="0.10.2"):
    requires = [f"jax-cuda{n}-plugin[with-cuda]=={version}; extra == 'cuda{n}'" for n in (12, 13)]
    code = _PRELUDE + "exec(open(glob.glob(f'{site}/jax_plugins/*/__init__.py')[0]).read())\n"
    files = {"jax/__init__.py": code}
    installed = fake.distribution("jax", version, files, [f"jaxlib=={version}", *requires])
    return _with_extras(installed, "cuda12", "cuda13")


def jax_plugin(release, version="0.10.2"):
    opened = ["cuda-runtime", "cublas", "cuda-cupti", "cusparse", "cufft", "cudnn"]
    code = "".join(
        f"load('{directory(name, release)}/{soname(name, release)}')\n" for name in opened
    )
    folder = f"jax_plugins/xla_cuda{release[:2]}"
    files = {
        f"{folder}/xla_cuda_plugin.so": library(None, rpath=_run_path("../..", release)),
        f"{folder}/__init__.py": code + _cudnn_check(release),
    }
    requires = _at_least(release, "with-cuda", opened)
    plugin = fake.distribution(f"jax-cuda{release[:2]}-plugin", version, files, requires)
    return _with_extras(plugin, "with-cuda")


def onnxruntime(version, release=None):
    """The CPU build without `release`."""
    capi, name = "onnxruntime/capi", "onnxruntime-gpu" if release else "onnxruntime"
    provider = f"{capi}/libonnxruntime_providers_cuda.so"
    files = {
        f"{capi}/state.so": library(
            None, code=f"const char size[{9000 if release else 1}] = {{1}};"
        ),
        f"{capi}/build_and_package_info.py": f"cuda_version = '{release}'\n" if release else "\n",
        "onnxruntime/__init__.py": _PRELUDE
        + (f"require(load('{provider}'), 'libcudnn.so.9')\n" if release else "assert False\n"),
    }
    if not release:
        return fake.distribution(name, version, files)
    needs = [soname(product, release) for product in ["cublas", "curand", "cuda-runtime"]]
    files[provider] = library(None, needs=needs, code=_OPENER + kernels(75, 80, 90))
    requires = [f"{wheel_name(p, release)}; extra == 'cuda'" for p in ["cuda-runtime", "curand"]]
    requires.append(f"{wheel_name('cudnn', release)}~=9.0; extra == 'cudnn'")
    return _with_extras(fake.distribution(name, version, files, requires), "cuda", "cudnn")


def ctranslate2(version):
    """Up to 4.4 it carries the front of cuDNN 8, and imports PyTorch."""
    is_old, front = version < "4.5", "libcudnn-463fd6d5.so.8.9.7"
    opened = ["libcublas.so.12", *(["libcudnn_ops_infer.so.8"] if is_old else [])]
    code = _OPENER + kernels(70, 80, 90) + opens("libcublas.so.12", "libnccl.so.2")
    rpath = "$ORIGIN/../ctranslate2.libs"
    files = {
        "ctranslate2/_ext.abi3.so": library(None, needs=[front] * is_old, rpath=rpath, code=code),
        "ctranslate2/__init__.py": ("from . import converters\n" if is_old else "")
        + f"{_PRELUDE}require(load('ctranslate2/_ext.abi3.so'), *{opened})\n",
        "ctranslate2/converters.py": "import torch\n",
    }
    if is_old:
        files[f"ctranslate2.libs/{front}"] = library(front, code=opens(opened[1]))
    return fake.distribution("ctranslate2", version, files)


def cupy():
    headers = (
        "glob.glob(f'{site}/nvidia/cuda_runtime/include') + glob.glob('/usr/local/cuda/include')"
    )
    files = {
        "cupy/.data/_wheel.json": '{"cuda": "12.x", "packaging": "pip"}',
        "cupy_backends/cuda/api/runtime.abi3.so": library(None),
        "cupy/__init__.py": f"{_PRELUDE}ctypes.CDLL('libnvrtc.so.12')\nassert {headers}\n",
    }
    return fake.distribution("cupy-cuda12x", "13.6.0", files)


@functools.cache
def pypi():
    """What the stand-in for PyPI has."""
    modern = (75, 80, 86, 90, 100, 120)
    return [
        *(nvidia(product, release) for release in CUDA for product in CUDA[release]),
        torch("2.5.1", "12.4", (50, 60, 70, 75, 80, 86, 90)),
        torch("2.8.0", "12.8", (70, *modern)),
        torch("2.16.0", "13.2", modern),
        extension("torchvision", "0.20.1", "2.5.1", "12.4", ["torch==2.5.1"]),
        extension("torchvision", "0.29.2", "2.16.0", "13.2", ["torch>=2.14.0"]),
        extension("vllm", "0.36.0", "2.16.0", "13.2", ["torch==2.16.0", "torchvision==0.29.2"]),
        tensorflow(),
        jax(),
        fake.distribution("jaxlib", "0.10.2"),
        jax_plugin("12.8"),
        jax_plugin("13.2"),
        onnxruntime("1.32.0"),
        onnxruntime("1.32.0", "13.2"),
        onnxruntime("1.26.0", "12.8"),
        ctranslate2("4.4.0"),
        ctranslate2("4.9.5"),
        fake.distribution("faster-whisper", "1.2.1", requires=["ctranslate2", "onnxruntime"]),
        cupy(),
        *fake.wheels("12.9", "cudart"),
        *(fake.distribution(name, "1") for name in ["numpy", "pillow", "setuptools"]),
    ]


@functools.cache
def pytorch_index():
    """What the stand-in for PyTorch's own index has, by the tag of a build."""
    legacy = (50, 60, 70, 75, 80, 86, 90)
    return {
        "cu126": [torch(f"{v}+cu126", "12.8", legacy, "12.6") for v in ["2.8.0", "2.14.1"]],
        "cu128": [torch("2.11.0+cu128", "12.8", (75, 80, 86, 90, 100, 120))],
    }


def cuda(release, *products):
    """NVIDIA's wheels of a release: all that the stand-in for PyTorch pins, or these."""
    return [nvidia(product, release) for product in products or CUDA[release]]


def old_torch():
    """PyTorch 2.5.1 with its wheels."""
    return [torch("2.5.1", "12.4", (50, 60, 70, 75, 80, 86, 90)), *cuda("12.4")]


def new_torch():
    return [torch("2.16.0", "13.2", (75, 80, 86, 90, 100, 120)), *cuda("13.2")]
