"""The drop-in's surface and behaviour, beside the peer's. Intended differences are at the end."""

import pytest

from pathfinder.sides import DROP_IN, both, evaluate, run
from support import SITE, Link, binaries, fake

pytestmark = pytest.mark.real

SURFACE = """
    import inspect
    from cuda.pathfinder._optional_cuda_import import _optional_cuda_import

    def parameters(function):
        found = inspect.signature(function).parameters.values()
        return [(p.name, p.kind.name, repr(p.default)) for p in found]

    def describe(value):
        if isinstance(value, type) and issubclass(value, Exception):
            return {"bases": [base.__name__ for base in value.__mro__]}
        if isinstance(value, type):
            hashable = value.__hash__ is not None
            return {"fields": parameters(value), "match": value.__match_args__, "hash": hashable}
        if callable(value):
            return {"parameters": parameters(value), "cached": hasattr(value, "cache_clear")}
        return {"type": type(value).__name__, "value": value}

    members = {n: v for n, v in vars(pathfinder).items() if not n.startswith("_")}
    members["_find_nvidia_header_directory"] = pathfinder._find_nvidia_header_directory
    members["_optional_cuda_import"] = _optional_cuda_import
    result = {n: describe(v) for n, v in members.items() if not inspect.ismodule(v)}
"""
NVRTC = f"{SITE}/nvidia/cuda_nvrtc/lib/libnvrtc.so.12"


def test_every_public_name_and_signature_of_the_peer(machine):
    theirs, ours = both(machine, SURFACE)
    for name in ("find_bitcode_lib", "locate_bitcode_lib"):
        assert ours[name]["parameters"].pop() == ["sm_arch", "POSITIONAL_OR_KEYWORD", "None"]
    for name in ("find_nvidia_header_directory", "_find_nvidia_header_directory"):
        theirs[name]["cached"] = True  # As in the peer's earlier releases.
    assert len(theirs) > 20
    assert {name: ours.get(name) for name in theirs} == theirs


def test_misses_and_unknown_names_end_as_with_the_peer(machine):
    theirs, ours = both(
        machine,
        """
        def outcome(function, name):
            try:
                return repr(function(name))
            except Exception as error:
                return [base.__name__ for base in type(error).__mro__]

        known = {"dynamic_lib": "nvrtc", "header_directory": "cudart", "binary_utility": "nvcc",
                 "static_lib": "cudadevrt", "bitcode_lib": "device"}
        result = {
            f"{function}({name!r})": outcome(getattr(pathfinder, function), name)
            for function in dir(pathfinder) if function.startswith(("find", "locate", "load"))
            for suffix, missing in known.items() if function.endswith(suffix)
            for name in (missing, "no_such_thing", "")
        }
        result["driver"] = outcome(pathfinder.load_nvidia_dynamic_lib, "cuda")
        """,
    )
    assert len(theirs) == 25
    assert ours == theirs


def test_results_behave_as_the_peers(machine):
    machine.add({SITE: fake.wheels("12.9", "nvrtc", "cudart")})
    theirs, ours = both(
        machine,
        """
        import copy, ctypes, pickle
        loaded = pathfinder.load_nvidia_dynamic_lib("nvrtc")
        headers = pathfinder.locate_nvidia_header_directory(libname="cudart")
        static = pathfinder.locate_static_lib("cudadevrt")
        result = [repr(headers), repr(static), loaded.abs_path, loaded.found_via]
        result.append(loaded._handle_uint == ctypes.CDLL(loaded.abs_path)._handle)
        result.append(loaded.was_already_loaded_from_elsewhere)
        result += [pickle.loads(pickle.dumps(r)) == copy.copy(r) == r for r in (loaded, static)]
        result.append(len({static, pathfinder.locate_static_lib("cudadevrt")}))
        loaded.found_via = "written"
        result.append(pathfinder.load_nvidia_dynamic_lib("nvrtc").found_via)
        try:
            static.found_via = "written"
        except AttributeError:
            result.append("frozen")
        """,
    )
    assert ours == theirs
    assert ours[2:] == [NVRTC, "site-packages", True, False, True, True, 1, "written", "frozen"]


def test_already_loaded_means_by_someone_else(machine):
    machine.add({SITE: fake.wheels("12.9"), "/other": fake.prefix("12.9", "nvrtc")})
    theirs, ours = both(
        machine,
        """
        import ctypes
        def load(name):
            loaded = pathfinder.load_nvidia_dynamic_lib(name)
            return loaded.abs_path, loaded.was_already_loaded_from_elsewhere, loaded.found_via
        ctypes.CDLL("/other/lib/libnvrtc.so.12")
        result = [load("nvrtc"), load("cublas"), load("cublasLt")]
        pathfinder.load_nvidia_dynamic_lib.cache_clear()
        result.append(load("cublas"))
        """,
    )
    assert ours == theirs
    assert [elsewhere for _, elsewhere, _ in ours] == [True, False, False, True]


@pytest.mark.parametrize(
    ("function", "name"),
    [
        ("find_nvidia_header_directory", "cudart"),
        ("find_nvidia_binary_utility", "nvcc"),
        ("find_static_lib", "cudadevrt"),
        ("find_bitcode_lib", "device"),
    ],
)
def test_difference_each_call_sees_todays_variables(machine, function, name):
    machine.add({"/first": fake.toolkit("12.9"), "/second": fake.toolkit("12.9")})
    machine.env["CUDA_HOME"] = "/first"
    code = f"""
        import os
        find = pathfinder.{function}
        result = [find({name!r})]
        os.environ["CUDA_HOME"] = "/second"
        result.append(find({name!r}))
        del os.environ["CUDA_HOME"]
        result.append(find({name!r}))
        find.cache_clear()
        try:
            assert find({name!r}) is None
        except (pathfinder.StaticLibNotFoundError, pathfinder.BitcodeLibNotFoundError):
            pass
    """
    roots = [path.split("/")[1] for path in evaluate(machine, DROP_IN, code)]
    assert roots == ["first", "second", "second"]


@pytest.mark.parametrize(
    ("path", "home"),
    [("", ""), ("", "/a"), ("/a", ""), ("/a", "/b"), ("/a/", "/a"), ("/a", "/link")],
)
def test_cuda_path_or_home(machine, path, home):
    machine.add({"/a": {}, "/b": {}, "/link": Link("a")})
    machine.env |= {"CUDA_PATH": path, "CUDA_HOME": home}
    theirs, ours = both(
        machine,
        """
        import warnings
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            values = [pathfinder.get_cuda_path_or_home() for _ in range(2)]
        result = values, [(w.category.__name__, w.filename) for w in caught]
        """,
    )
    assert ours == theirs


def test_optional_cuda_import(machine):
    machine.add({SITE: {"broken.py": "import absent_dependency"}})
    theirs, ours = both(
        machine,
        """
        from cuda.pathfinder._optional_cuda_import import _optional_cuda_import as optional
        def outcome(name, probe=None):
            try:
                module = optional(name, probe_function=probe)
                return module and module.__name__
            except Exception as error:
                return type(error).__name__
        result = [
            outcome("xml.dom"), outcome("absent"), outcome("broken"),
            outcome("os", lambda _: 1 / 0),
            outcome("os", lambda _: pathfinder.load_nvidia_dynamic_lib("nvvm")),
        ]
        """,
    )
    assert ours == theirs == ["xml.dom", None, "ModuleNotFoundError", "ZeroDivisionError", None]


def test_import_and_first_answers_bring_in_no_other_module(machine):
    machine.add({SITE: fake.wheels("12.9", "nvrtc", "cudart")})
    code = """import sys
before = set(sys.modules)
from cuda import pathfinder
assert pathfinder.find_nvidia_header_directory("cudart")
pathfinder.load_nvidia_dynamic_lib("nvrtc")
print(*sorted(set(sys.modules) - before))"""
    assert run(machine, DROP_IN, "-c", code, status=0).stdout == "cuda cuda.pathfinder cupath\n"


def test_difference_a_miss_is_not_cached(machine):
    machine.add({"/later": fake.wheels("12.9", "cudart")})
    code = f"""
        import os
        result = [pathfinder.find_nvidia_header_directory("cudart")]
        os.symlink("/later/nvidia", "{SITE}/nvidia")
        result.append(pathfinder.find_nvidia_header_directory("cudart"))
        os.remove("{SITE}/nvidia")
    """
    assert both(machine, code) == ([None, None], [None, f"{SITE}/nvidia/cuda_runtime/include"])


def test_difference_links_are_not_resolved(machine):
    machine.add({"/real": fake.toolkit("12.9"), "/cuda": Link("real")})
    machine.env["CUDA_HOME"] = "/cuda"
    code = 'result = pathfinder.find_nvidia_binary_utility("nvcc")'
    assert both(machine, code) == ("/real/bin/nvcc", "/cuda/bin/nvcc")


def test_difference_cuda_home_comes_before_the_loaders_cache(machine):
    machine.add({"/home/cuda": fake.toolkit("12.9"), "/cached": fake.toolkit("13.0")})
    machine.ldconfig("/cached/lib64")
    machine.env["CUDA_HOME"] = "/home/cuda"
    code = 'result = pathfinder.load_nvidia_dynamic_lib("nvrtc").found_via'
    assert both(machine, code) == ("system-search", "CUDA_PATH")


def test_difference_a_file_that_cannot_work_is_passed_over(machine):
    good = binaries.library("libcudart.so.12")
    machine.add({SITE: {"nvidia/cuda_runtime/lib/libcudart.so.12": binaries.for_processor(good)}})
    machine.add({"/cuda/lib64/libcudart.so.12": good})
    machine.env["CUDA_HOME"] = "/cuda"
    code = """
        try:
            result = pathfinder.load_nvidia_dynamic_lib("cudart").abs_path
        except RuntimeError:
            result = "failed"
    """
    assert both(machine, code) == ("failed", "/cuda/lib64/libcudart.so.12")


def test_difference_parts_that_fit_together_are_preferred(machine):
    machine.add({SITE: [fake.wheels("12.9", "nvrtc", "cudart"), fake.wheels("13.0", "cudart")]})
    code = """
        pathfinder.load_nvidia_dynamic_lib("nvrtc")
        result = pathfinder.find_nvidia_header_directory("cudart").split("/")[-2]
    """
    assert both(machine, code) == ("cu13", "cuda_runtime")


def test_difference_more_places_are_searched(machine):
    machine.add({"/usr/local/cuda-12.9": fake.toolkit("12.9")})
    code = """
        located = pathfinder.locate_nvidia_header_directory("cudart")
        result = located and located.found_via
    """
    assert both(machine, code) == (None, "supported_install_dir")


def test_difference_more_names_in_any_letter_case(machine):
    machine.add({SITE: fake.wheels("13.0", "nvvm")})
    code = """
        try:
            result = [pathfinder.find_nvidia_binary_utility(name) for name in ("cicc", "CICC")]
        except Exception as error:
            result = type(error).__name__
    """
    cicc = f"{SITE}/nvidia/cu13/nvvm/bin/cicc"
    assert both(machine, code) == ("UnsupportedBinaryError", [cicc, cicc])


def test_difference_bitcode_for_one_architecture(machine):
    files = {f"libnvshmem_device_sm_{arch}.bc": binaries.bitcode() for arch in (80, 90)}
    machine.add({f"{SITE}/nvidia/nvshmem/lib": files})
    code = """
        located = pathfinder.locate_bitcode_lib("nvshmem_device", sm_arch="90")
        paths = [pathfinder.find_bitcode_lib("nvshmem_device", sm_arch=a) for a in ("80", "sm_90")]
        result = [located.filename] + [path.rpartition("/")[2] for path in paths]
    """
    assert evaluate(machine, DROP_IN, code) == [
        f"libnvshmem_device_sm_{arch}.bc" for arch in (90, 80, 90)
    ]


def test_difference_an_unactivated_conda_environment_is_not_called_conda(machine):
    machine.add({"/conda": fake.conda("12.9", "nvrtc")})
    code = """
        import sys
        sys.prefix = "/conda"
        loaded = pathfinder.load_nvidia_dynamic_lib("nvrtc")
        result = loaded.abs_path.startswith("/conda/"), loaded.found_via
    """
    assert evaluate(machine, DROP_IN, code) == [True, "system-search"]


def test_difference_an_override_is_named_and_a_bad_one_is_no_miss(machine):
    machine.add({"/mine": fake.prefix("12.9", "cudart")})
    machine.env |= {"CUPATH_HEADER_CUDART": "/mine/include", "CUPATH_TOOL_NVCC": "/absent"}
    code = """
        result = [pathfinder.locate_nvidia_header_directory("cudart").found_via]
        try:
            pathfinder.find_nvidia_binary_utility("nvcc")
        except RuntimeError as error:
            result.append(type(error).__name__)
    """
    assert evaluate(machine, DROP_IN, code) == ["CUPATH_HEADER_CUDART", "OverrideError"]


def test_difference_results_are_not_dataclasses(machine):
    code = "import dataclasses; result = dataclasses.is_dataclass(pathfinder.LoadedDL)"
    assert both(machine, code) == (True, False)
