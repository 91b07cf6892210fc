"""For each real package, Python that goes as far toward the GPU as it can without one, and raises
where the package could not use it."""

_CUDNN_IS_ITS_OWN = """
import ctypes
cudnn = ctypes.CDLL("libcudnn.so.9")
assert cudnn.cudnnGetCudartVersion() // 1000 == int(torch.version.cuda.split(".")[0])
"""

PROBES = {
    "torch": "import torch\ntorch.backends.cudnn.version()" + _CUDNN_IS_ITS_OWN,
    "torchvision": """
import torch, torchvision
torchvision.ops.nms(torch.zeros(1, 4), torch.zeros(1), 0.5)
""",
    "vllm": "import torch, vllm._C_stable_libtorch",
    "jax": """
import jax, jax_plugins, pkgutil, importlib
[name] = [module.name for module in pkgutil.iter_modules(jax_plugins.__path__)]
plugin = importlib.import_module(f"jax_plugins.{name}")
plugin._load_nvidia_libraries()
plugin._import_extensions()
versions = plugin.cuda_versions
assert versions.cudnn_get_version() // 100 >= versions.cudnn_build_version() // 100
versions.cufft_get_version(), versions.cusparse_get_version()
""",
    # TensorFlow's own test before it registers a GPU returns an absl::Status, where 1 is success.
    "tensorflow": """
import ctypes, importlib.util
folder = importlib.util.find_spec("tensorflow").submodule_search_locations[0]
framework = ctypes.CDLL(f"{folder}/libtensorflow_framework.so.2")
status = ctypes.c_size_t()
framework._ZN3tsl8internal9DsoLoader22TryDlopenCUDALibrariesEv(ctypes.byref(status))
assert status.value == 1
assert framework.cudnnGetVersion() >= 91000
assert ctypes.CDLL("libcudnn.so.9").cudnnGetCudartVersion() // 1000 == 12
import tensorflow
""",
    "onnxruntime-gpu": """
import onnxruntime, onnxruntime.datasets
model = onnxruntime.datasets.get_example("sigmoid.onnx")
try:
    onnxruntime.InferenceSession(model, providers=["CUDAExecutionProvider"])
except Exception:
    pass
assert "libonnxruntime_providers_cuda.so" in open("/proc/self/maps").read()
""",
    "ctranslate2": """
import ctypes, ctranslate2
ctypes.CDLL("libcublas.so.12")
if ".so.8.9" in open("/proc/self/maps").read():
    ctypes.CDLL("libcudnn_ops_infer.so.8")
""",
    "cupy-cuda12x": """
import cupy.cuda.compiler as compiler, cupy._core.core as core
options = core.assemble_cupy_compiler_options(()) + compiler._get_extra_include_dir_opts()
compiler._NVRTCProgram("#include <cuda_fp16.h>", method="ptx").compile(options)
""",
}
