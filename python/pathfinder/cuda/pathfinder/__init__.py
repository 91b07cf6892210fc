"""The API of NVIDIA's cuda-pathfinder, answered by cupath. This is not NVIDIA's package.

Nearly every Python process that uses CUDA imports this. So it is one file, and it imports only
cupath and what Python has already loaded at start-up.
"""

import os
import sys

import cupath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    _Function = TypeVar("_Function", bound=Callable[..., object])

__version__ = "1.10.2+cupath"

_WINDOWS = os.name == "nt"

# These constants are NVIDIA's lists. The functions also take every other name in cupath.names().
SUPPORTED_NVIDIA_LIBNAMES: tuple[str, ...] = (
    "cudart", "nvfatbin", "nvJitLink", "nvrtc", "nvvm", "cublas", "cublasLt", "cufft", "cufftw",
    "curand", "cusolver", "cusolverMg", "cusparse", "nppc", "nppial", "nppicc", "nppidei", "nppif",
    "nppig", "nppim", "nppist", "nppisu", "nppitc", "npps", "nvblas", "nvjpeg", "cupti",
)  # fmt: skip
SUPPORTED_HEADERS_CTK: dict[str, str] = {
    "cccl": "cuda/std/version",
    "cublas": "cublas.h",
    "cudart": "cuda_runtime.h",
    "cufft": "cufft.h",
    "curand": "curand.h",
    "cusolver": "cusolverDn.h",
    "cusparse": "cusparse.h",
    "npp": "npp.h",
    "profiler": "cuda_profiler_api.h",
    "nvcc": "fatbinary_section.h",
    "nvfatbin": "nvFatbin.h",
    "nvjitlink": "nvJitLink.h",
    "nvjpeg": "nvjpeg.h",
    "nvrtc": "nvrtc.h",
    "nvvm": "nvvm.h",
}
SUPPORTED_BINARY_UTILITIES: tuple[str, ...] = (
    "nvcc", "ptxas", "nvdisasm", "cuobjdump", "nvprune", "fatbinary", "bin2c", "nvlink", "cuda-gdb",
    "cuda-gdbserver", "compute-sanitizer", "nvprof", "nsys", "nsight-sys", "ncu", "nsight-compute",
)  # fmt: skip
SUPPORTED_STATIC_LIBS: tuple[str, ...] = ("cudadevrt", "cudart_static")
SUPPORTED_BITCODE_LIBS: tuple[str, ...] = ("device",)
_LINUX_ONLY_LIBNAMES = (
    "cufile", "cublasmp", "cufftMp", "cusolverMp", "cutensorMp", "cudensitymat", "cupauliprop",
    "cutensornet", "custabilizer", "custatevec", "nccl", "nvpl_fftw", "nvshmem_host", "nvcudla",
)  # fmt: skip
if not _WINDOWS:
    SUPPORTED_NVIDIA_LIBNAMES += ("cudla", "cufile")
    SUPPORTED_HEADERS_CTK.update(cufile="cufile.h", cudla="cudla.h")
    SUPPORTED_STATIC_LIBS += ("cufft_static",)
    SUPPORTED_BITCODE_LIBS += ("nccl_device", "nvshmem_device")
elif "(ARM64)" in sys.version:
    SUPPORTED_NVIDIA_LIBNAMES += ("cudla",)


class DynamicLibNotFoundError(RuntimeError):
    """No copy of the library can be loaded."""


class DynamicLibNotAvailableError(DynamicLibNotFoundError):
    """NVIDIA makes no such library for this platform."""


class DynamicLibUnknownError(DynamicLibNotFoundError):
    """No library has this name."""


class StaticLibNotFoundError(RuntimeError):
    """No usable copy of the static library exists."""


class BitcodeLibNotFoundError(RuntimeError):
    """No usable copy of the bitcode library exists."""


class UnsupportedArchError(RuntimeError):
    """For callers that catch it. cupath reads each file's own processor, so never raises it."""

    def __init__(self, platform_tag: str) -> None:
        super().__init__(f"unsupported platform {platform_tag!r}")
        self.platform_tag = platform_tag


class UnsupportedBinaryError(Exception):
    """No tool has this name."""

    def __init__(self, utility: str) -> None:
        super().__init__(utility)
        self.utility = utility

    def __str__(self) -> str:
        return f"Binary {self.utility!r} is not supported. Known: {', '.join(cupath.names('tool'))}"


class _Result:
    """Compares and prints as a dataclass does."""

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(other) is type(self) else NotImplemented

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"


class LoadedDL(_Result):
    """A library in this process. `_handle_uint` is the loader's handle."""

    __match_args__ = ("abs_path", "was_already_loaded_from_elsewhere", "_handle_uint", "found_via")

    def __init__(
        self,
        abs_path: str | None,
        was_already_loaded_from_elsewhere: bool,
        _handle_uint: int,
        found_via: str,
    ) -> None:
        self.abs_path = abs_path
        self.was_already_loaded_from_elsewhere = was_already_loaded_from_elsewhere
        self._handle_uint = _handle_uint
        self.found_via = found_via


class LocatedHeaderDir(_Result):
    """A directory to include, and how it was found."""

    __match_args__ = ("abs_path", "found_via")

    def __init__(self, abs_path: str | None, found_via: str) -> None:
        self.abs_path = abs_path
        self.found_via = found_via


class _LocatedFile(_Result):
    """Frozen, and so hashable."""

    __match_args__ = ("name", "abs_path", "filename", "found_via")
    name: str
    abs_path: str
    filename: str
    found_via: str

    def __init__(self, name: str, abs_path: str, filename: str, found_via: str) -> None:
        vars(self).update(name=name, abs_path=abs_path, filename=filename, found_via=found_via)

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError(f"cannot change field {name!r}")

    __delattr__ = __setattr__

    def __hash__(self) -> int:
        return hash(self.abs_path)


class LocatedStaticLib(_LocatedFile):
    """A static library, and how it was found."""


class LocatedBitcodeLib(_LocatedFile):
    """A bitcode library, and how it was found."""


def _found_via(hit: cupath.Hit) -> str:
    source = hit.source
    is_library = hit.kind == "lib"
    if source == "wheel":
        return "site-packages"
    if source == "loaded":
        return "was-already-loaded-from-elsewhere"
    if source == "cuda-home":
        return "CUDA_PATH"
    if source in ("override", "product-home") and hit.variable:
        return hit.variable
    # CuPy takes "conda" to mean "under CONDA_PREFIX", and fails where that is not so.
    if source == "conda" and hit.variable:
        return "conda"
    if source == "standard":
        return "ProgramFiles" if _WINDOWS and is_library else "supported_install_dir"
    return "system-search" if is_library and source != "inferred" else "system-ctk-root"


# A loaded library stays, so that answer is final. Every other function asks cupath each time, which
# sees today's variables and files and keeps its own cache.
_libraries: dict[str, LoadedDL] = {}
_cuda_home: dict[tuple[str | None, str | None], str | None] = {}
_last_hits: dict[tuple[str, str, str | None], cupath.Hit] = {}

_WITHOUT_HOMES = "loaded,override,wheel,conda,library-path,system,inferred,standard"


def _find(kind: str, name: str, arch: str | None = None) -> cupath.Hit:
    """cupath's answer, or else the one that NVIDIA's package would still give."""
    key = kind, name, arch
    try:
        try:
            hit = cupath.find(kind, name, arch=arch)
        except OSError:
            hit = _without_homes().find(kind, name, arch=arch)
    except cupath.NotFoundError:
        # NVIDIA's package remembers a hit, so callers may undo the setting that led to it.
        if key in _last_hits and os.path.exists(_last_hits[key].path):
            return _last_hits[key]
        raise
    _last_hits[key] = hit
    return hit


def _without_homes() -> cupath.Context:
    """cupath fails where CUDA_HOME or its like cannot be reached. NVIDIA's package skips it."""
    if os.environ.get("CUPATH_SOURCES"):
        return cupath.Context()
    return cupath.Context(sources=_WITHOUT_HOMES)


def _load(name: str) -> cupath.Hit:
    try:
        return cupath.load(name)
    except OSError:
        return _without_homes().load(name)


def _cached_in(*caches: "dict[Any, Any]") -> "Callable[[_Function], _Function]":
    """Gives a function its cache_clear()."""

    def cache_clear() -> None:
        for cache in caches:
            cache.clear()
        cupath.clear()

    def decorate(function: "_Function") -> "_Function":
        vars(function)["cache_clear"] = cache_clear
        return function

    return decorate


@_cached_in(_libraries)
def load_nvidia_dynamic_lib(libname: str) -> LoadedDL:
    """Load a library for good, after its dependencies, or raise DynamicLibNotFoundError."""
    try:
        return _libraries[libname]
    except KeyError:
        pass
    try:
        hit = _load(libname)
    except cupath.UnknownNameError as error:
        raise DynamicLibUnknownError(f"Unknown library name: {libname!r}. {error}") from None
    except (cupath.NotFoundError, cupath.LoadError) as error:
        if _WINDOWS and libname in _LINUX_ONLY_LIBNAMES:
            raise DynamicLibNotAvailableError(f"{libname!r} is not available on Windows") from None
        raise DynamicLibNotFoundError(str(error)) from None
    loaded = LoadedDL(hit.path, hit.source == "loaded", hit.handle, _found_via(hit))
    return _libraries.setdefault(libname, loaded)


def _find_headers(libname: str) -> cupath.Hit | None:
    try:
        return _find("header", libname)
    except cupath.UnknownNameError as error:
        raise RuntimeError(f"UNKNOWN libname={libname!r}. {error}") from None
    except cupath.NotFoundError:
        return None


@_cached_in(_last_hits)
def locate_nvidia_header_directory(libname: str) -> LocatedHeaderDir | None:
    """The directory of a library's headers and how it was found, or None."""
    hit = _find_headers(libname)
    return LocatedHeaderDir(hit.path, _found_via(hit)) if hit else None


@_cached_in(_last_hits)
def find_nvidia_header_directory(libname: str) -> str | None:
    """The directory of a library's headers, or None."""
    hit = _find_headers(libname)
    return hit.path if hit else None


_find_nvidia_header_directory = find_nvidia_header_directory


@_cached_in(_last_hits)
def find_nvidia_binary_utility(utility_name: str) -> str | None:
    """The path of a tool such as nvcc, or None."""
    try:
        return _find("tool", utility_name).path
    except cupath.UnknownNameError:
        raise UnsupportedBinaryError(utility_name) from None
    except cupath.NotFoundError:
        return None


def _locate_file(
    kind: str, name: str, arch: str | None, miss: type[Exception]
) -> tuple[str, str, str, str]:
    try:
        hit = _find(kind, name, arch)
    except cupath.UnknownNameError as error:
        raise ValueError(f"Unknown {kind} library: {name!r}. {error}") from None
    except cupath.NotFoundError as error:
        raise miss(str(error)) from None
    return name, hit.path, os.path.basename(hit.path), _found_via(hit)


def locate_static_lib(name: str) -> LocatedStaticLib:
    """A static library and how it was found, or StaticLibNotFoundError."""
    return LocatedStaticLib(*_locate_file("static", name, None, StaticLibNotFoundError))


@_cached_in(_last_hits)
def find_static_lib(name: str) -> str:
    """The path of a static library, or StaticLibNotFoundError."""
    return locate_static_lib(name).abs_path


def locate_bitcode_lib(name: str, sm_arch: str | None = None) -> LocatedBitcodeLib:
    """A bitcode library and how it was found, or BitcodeLibNotFoundError.

    With `sm_arch`, such as "90", the file for that GPU comes before the generic one.
    """
    arch = None if sm_arch is None else str(sm_arch)
    return LocatedBitcodeLib(*_locate_file("bitcode", name, arch, BitcodeLibNotFoundError))


@_cached_in(_last_hits)
def find_bitcode_lib(name: str, sm_arch: str | None = None) -> str:
    """The path that locate_bitcode_lib() finds."""
    return locate_bitcode_lib(name, sm_arch).abs_path


@_cached_in(_cuda_home)
def get_cuda_path_or_home() -> str | None:
    """CUDA_PATH, else CUDA_HOME, exactly as set. Warns once if they name different places."""
    path, home = os.environ.get("CUDA_PATH"), os.environ.get("CUDA_HOME")
    if (path, home) in _cuda_home:
        return _cuda_home[path, home]
    if path and home and len({os.path.normcase(os.path.realpath(p)) for p in (path, home)}) > 1:
        import warnings

        message = f"CUDA_PATH={path} is used, and CUDA_HOME={home} is not"
        warnings.warn(
            f"Multiple CUDA environment variables are set but differ: {message}", stacklevel=2
        )
    return _cuda_home.setdefault((path, home), path or home or None)
