/* Each row follows the framework's installed source. `make test-frameworks` compares the rows with
 * the real packages. */
#include "catalog/frameworks.h"

#include "base/text.h"

/* From PyTorch's pages of install commands and its support matrix, and the wheels on PyPI. */
static const cp_framework_build torch_builds[] = {
    {"2.0", "2.8", "11.8", .oldest_gpu = 37, .newest_gpu = 90},
    {"2.1", "2.5", "12.1", .oldest_gpu = 50, .newest_gpu = 90, .is_on_pypi = true},
    {"2.5", "2.7", "12.4", .oldest_gpu = 50, .newest_gpu = 90, .is_on_pypi = true},
    {"2.6", "2.15", "12.6", .oldest_gpu = 50, .newest_gpu = 90},
    {"2.7", "2.8", "12.6", .oldest_gpu = 50, .newest_gpu = 90, .is_on_pypi = true},
    {"2.7", "2.12", "12.8", .oldest_gpu = 75, .newest_gpu = 120},
    {"2.8", "2.11", "12.8", .oldest_gpu = 70, .newest_gpu = 120, .cudnn = "9.10.2",
     .is_on_pypi = true},
    {"2.9", "2.15", "13.0", .oldest_gpu = 75, .newest_gpu = 120},
    {"2.11", "2.15", "13.0", .oldest_gpu = 75, .newest_gpu = 120, .cudnn = "9.24",
     .is_on_pypi = true},
    {"2.15", "2.17", "13.2", .oldest_gpu = 75, .newest_gpu = 120, .cudnn = "9.28",
     .is_on_pypi = true},
    {0},
};

/* 1.27 is for CUDA 13 too, but its extras name wheels that do not exist. */
static const cp_framework_build onnxruntime_builds[] = {
    {"1.19", "1.27", "12", .cudnn = "9"},
    {"1.28", "1.33", "13", .cudnn = "9"},
    {0},
};

static const cp_framework_build ctranslate2_builds[] = {
    {"4.0", "4.5", "12", .cudnn = "8"},
    {"4.5", "5", "12", .cudnn = "9"},
    {"4.9", "5", "12", .needs_no_cudnn = true},
    {0},
};

#define EXTENSION(name) CP_PER_OS(name "*.so", name "*.pyd")
#define LIBRARY(dir, name) CP_PER_OS(dir "/lib" name ".so", dir "/" name ".dll")

const cp_framework cp_frameworks[] = {
    {
        .names = "torch",
        .module = "torch",
        .conda = "pytorch",
        .records = "torch/version.py:cuda",
        .binaries = LIBRARY("torch/lib", "torch_cuda") " " LIBRARY(
            "torch/lib", "torch_python") " torch/lib/libtorch_cuda_linalg.so",
        .preloads = "cublasLt cublas cudnn nvrtc cudart cupti cufft curand nvJitLink cusparse "
                    "cusparseLt cusolver nccl nvshmem_host cufile nvToolsExt",
        .preload_sign = "torch/__init__.py:/proc/self/maps",
        .checks = "cudnn",
        .libraries =
            CP_PER_OS("libtorch.so libtorch_cpu.so libtorch_cuda*.so libtorch_python.so "
                      "libc10.so libc10_cuda.so",
                      "torch_cpu.dll torch_cuda.dll torch_python.dll c10.dll c10_cuda.dll"),
        .symbols = "_Z*3c10* _ZN2at* _ZNK2at* _Z*5torch* _Z*6caffe2* aoti_torch_* torch_* THP*",
        .builds = torch_builds,
        .index = "https://download.pytorch.org/whl/",
    },
    {
        .names = "torchvision",
        .module = "torchvision",
        .conda = "torchvision",
        .flags = CP_BUILT_WITH_HOST,
        .host = "torch",
        .binaries = EXTENSION("torchvision/_C"),
    },
    {
        .names = "torchaudio",
        .module = "torchaudio",
        .conda = "torchaudio",
        .flags = CP_BUILT_WITH_HOST,
        .host = "torch",
        .numbered_as_host_until = "2.12",
    },
    {
        .names = "triton pytorch-triton triton-windows",
        .module = "triton",
        .conda = "triton",
        .flags = CP_OWN_COMPILER,
        .host = "torch",
    },
    {
        .names = "bitsandbytes",
        .module = "bitsandbytes",
        .conda = "bitsandbytes",
        .flags = CP_ONE_PER_RELEASE,
        .host = "torch",
        .binaries = "bitsandbytes/libbitsandbytes_cuda#" CP_PER_OS(".so", ".dll"),
    },
    {
        .names = "vllm",
        .module = "vllm",
        .conda = "vllm",
        .host = "torch",
        .binaries = EXTENSION("vllm/_C") " " EXTENSION("vllm/_moe_C"),
    },
    {
        .names = "jax",
        .module = "jax",
        .conda = "jaxlib",
        .flags = CP_FALLS_BACK | CP_ONLY_LINUX,
        .pieces = "jaxlib jax-cuda#-plugin jax-cuda#-pjrt",
        .in_step = "jaxlib jax-cuda#-plugin jax-cuda#-pjrt",
        .binaries = "jax_plugins/xla_cuda#/xla_cuda_plugin.so jaxlib/cuda/_versions.so",
        .opens = "cudart cudnn cufft cupti cublas cusparse",
        .preloads = "cudart nvrtc cublas cublasLt nccl cupti cusparse cusolver cufft nvshmem_host "
                    "cudnn",
        .checks = "cudnn",
        .extras = "cuda#",
    },
    {
        .names = "tensorflow tensorflow-cpu tensorflow-gpu tf-nightly tf-nightly-cpu",
        .module = "tensorflow",
        .conda = "tensorflow",
        .flags = CP_FALLS_BACK | CP_ONLY_LINUX,
        .records = "tensorflow/python/platform/build_info.py:cuda_version "
                   "tensorflow/include/third_party/gpus/cuda/cuda_config.h:TF_CUDA_VERSION",
        .binaries = "tensorflow/libtensorflow_framework.so.2 tensorflow/libtensorflow_cc.so.2",
        .opens = "cudart cublas cublasLt cufft cusolver cusparse cudnn",
        .checks = "cudnn",
        .libraries = "libtensorflow_framework.so.2 libtensorflow_cc.so.2",
        .symbols = "_ZN10tensorflow* _ZNK10tensorflow* _ZN3tsl* _ZNK3tsl*",
        .extras = "and-cuda",
    },
    {
        .names = "onnxruntime-gpu onnxruntime",
        .module = "onnxruntime",
        .conda = "onnxruntime",
        .flags = CP_FALLS_BACK,
        .records = "onnxruntime/capi/build_and_package_info.py:cuda_version",
        .binaries = LIBRARY("onnxruntime/capi", "onnxruntime_providers_cuda"),
        .opens = "cudnn",
        .uses = "cudart cublas cufft curand nvrtc cudnn",
        .extras = "cuda cudnn",
        .builds = onnxruntime_builds,
        .preload_advice = "call onnxruntime.preload_dlls() first",
    },
    {
        .names = "cupy-cuda#x cupy cupy-core",
        .module = "cupy",
        .conda = "cupy",
        .flags = CP_NEEDS_HEADERS | CP_ONLY_CUDA,
        .records = "cupy/.data/_wheel.json:cuda",
        .binaries = EXTENSION("cupy_backends/cuda/api/runtime."),
        .opens = "nvrtc cublas",
        .extras = "ctk",
    },
    {
        .names = "ctranslate2",
        .module = "ctranslate2",
        .conda = "ctranslate2",
        .host = "torch",
        .host_sign = "ctranslate2/__init__.py:import converters",
        .opens = "cublas",
        .uses = "cublas cudnn",
        .builds = ctranslate2_builds,
    },
    {
        .names = "numba-cuda",
        .module = "numba_cuda",
        .conda = "numba-cuda",
        .flags = CP_ONLY_CUDA,
        .major_from = "cuda-bindings",
        .binaries = EXTENSION("numba_cuda/numba/cuda/cext/_dispatcher."),
        .opens = "nvvm nvrtc",
        .extras = "cu#",
    },
};
const size_t cp_framework_count = CP_COUNT(cp_frameworks);

#define CUPY_MODULES "cupy cupyx cupy_backends"
const char cp_cupy_modules[] = CUPY_MODULES;
const char cp_searching_modules[] = CUPY_MODULES " nvmath";
const char cp_preloading_modules[] = CUPY_MODULES " nvmath torch bitsandbytes";

const char cp_basic_libraries[] =
    "cudart nvrtc nvJitLink cublas cublasLt cudnn cufft curand cusolver cusparse";

const char *cp_library_title(const cp_component *library) {
    static const char titles[][12] = {"cuDNN", "cuBLAS", "NCCL", "NVRTC", "cuFFT", "cuTENSOR"};
    for (size_t index = 0; index < CP_COUNT(titles); index++) {
        if (cp_equal_any_case(titles[index], library->name))
            return titles[index];
    }
    return library->name;
}

const cp_framework *cp_framework_named(const char *name) {
    for (size_t index = 0; index < cp_framework_count; index++) {
        if (cp_matches_any(cp_frameworks[index].names, name))
            return &cp_frameworks[index];
    }
    return NULL;
}

bool cp_is_framework_piece(const char *name) {
    for (size_t index = 0; index < cp_framework_count; index++) {
        if (cp_matches_any(cp_frameworks[index].pieces, name))
            return true;
    }
    return false;
}

/* The libraries of `opens` whose number is not the CUDA major. cuDNN's is its own. */
static const struct {
    const char *name;
    const char *numbers[3]; /* For CUDA 11, 12 and 13. */
} other_numbers[] = {
    {"cudart", {CP_PER_OS("11.0", "110"), "12", "13"}},
    {"nvrtc", {CP_PER_OS("11.2", "112"), CP_PER_OS("12", "120"), CP_PER_OS("13", "130")}},
    {"cupti", {"11.8", "12", "13"}},
    {"cufft", {"10", "11", "12"}},
    {"cusolver", {"11", "11", "12"}},
    {"cusparse", {"11", "12", "12"}},
    {"nvvm", {CP_PER_OS("4", "40"), CP_PER_OS("4", "40"), CP_PER_OS("4", "40")}},
    {"cudnn", {"8", "9", "9"}},
};

const char *cp_soname_for(cp_arena *arena, const cp_component *library, int major, int own_major) {
    const char *number = cp_format(arena, "%d", own_major ? own_major : major);
    for (size_t index = 0; !own_major && index < CP_COUNT(other_numbers); index++) {
        if (!cp_equal(other_numbers[index].name, library->name))
            continue;
        if (major < 11 || major > 13)
            return NULL;
        number = other_numbers[index].numbers[major - 11];
    }
    if (!library->file)
        return NULL;
    if (!CP_IS_WINDOWS)
        return cp_concat(arena, library->file, ".", number);
    const char *space = strrchr(library->file, ' '), *pattern = space ? space + 1 : library->file;
    return cp_fill_number(arena, pattern, cp_version_parse(number).number[0]);
}
