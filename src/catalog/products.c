/* NVIDIA's products: how each is packaged and versioned. scripts/check-catalog compares these rows
 * with the real packages. */
#include "catalog/products.h"

#include "../../generated/first_versions.h"
#include "catalog/layouts.h"

/* A toolkit wheel has its own directory and a -cuNN name up to CUDA 12. From 13 on, all of them
 * share one directory and the name is plain. */
#define TOOLKIT_WHEEL(directory, name)                                                             \
    .wheel_roots = "nvidia/cu# nvidia/" directory, .wheels = "nvidia-" name " nvidia-" name "-cu#"
#define BESIDE_NVCC .wheel_roots = "nvidia/cu# nvidia/cuda_nvcc"
#define CONDA(name) name " " name "-dev"
#define CONDA_WITH_STATIC(name) CONDA(name) " " name "-static"
#define VERSION_IN(headers, prefix)                                                                \
    .version_headers = (headers), .version_macros = prefix "MAJOR " prefix "MINOR " prefix "PATCH"
/* Debs and rpms that can be installed for several CUDA majors at once. */
#define SIDE_BY_SIDE(directory)                                                                    \
    CP_PER_OS("/usr/include/" directory "/# /usr/lib/@-linux-gnu/" directory                       \
              "/# /usr/lib64/" directory "/#",                                                     \
              NULL)
#define CUQUANTUM(name, prefix)                                                                    \
    .wheel_roots = "cuquantum", .wheels = name "-cu#", .conda = (name),                            \
    .home_variables = "CUQUANTUM_ROOT", .system_dirs = SIDE_BY_SIDE("libcuquantum"),               \
    VERSION_IN(name ".h", prefix)
/* cuDNN 9's installer has a directory for each CUDA release; 8 was unpacked by hand. */
#define CUDNN_DIRS(kind)                                                                           \
    "NVIDIA/CUDNN/v#*/" kind "/#.#/" CP_WINDOWS_ARCH " NVIDIA/CUDNN/v#*/" kind                     \
    "/#.# NVIDIA/CUDNN/v#*/" kind
#define TENSORRT_HOMES "TENSORRT_ROOT TENSORRT_HOME"

enum {
    NUMBERED = CP_TOOLKIT | CP_NUMBERED_AS_CUDA,
    RELEASED = NUMBERED | CP_RELEASED_AS_CUDA,
};

/* The toolkit: runtime and compilers. */

const cp_product cp_cudart = {
    .flags = RELEASED,
    TOOLKIT_WHEEL("cuda_runtime", "cuda-runtime"),
    .conda = CONDA_WITH_STATIC("cuda-cudart"),
    .version_headers = "cuda_runtime_api.h",
    .version_macros = "CUDART_VERSION/1000/10",
};
const cp_product cp_nvrtc = {
    .flags = RELEASED,
    TOOLKIT_WHEEL("cuda_nvrtc", "cuda-nvrtc"),
    .conda = CONDA_WITH_STATIC("cuda-nvrtc"),
};
const cp_product cp_nvjitlink = {
    .flags = RELEASED,
    TOOLKIT_WHEEL("nvjitlink", "nvjitlink"),
    .first_wheel_cuda = 12,
    .conda = CONDA_WITH_STATIC("libnvjitlink"),
    .release_symbol = "__nvJitLinkCreate_",
};
const cp_product cp_nvfatbin = {
    .flags = RELEASED,
    TOOLKIT_WHEEL("nvfatbin", "nvfatbin"),
    .first_wheel_cuda = 12,
    .conda = CONDA_WITH_STATIC("libnvfatbin"),
};
const cp_product cp_nvcc = {
    .flags = RELEASED,
    TOOLKIT_WHEEL("cuda_nvcc", "cuda-nvcc"),
    .conda = "cuda-nvcc cuda-nvcc cuda-nvcc-tools cuda-nvcc-impl",
};
const cp_product cp_nvvm = {
    .flags = RELEASED | CP_SONAME_IS_NOT_VERSION,
    BESIDE_NVCC,
    .wheels = "nvidia-nvvm nvidia-cuda-nvcc-cu#",
    .conda = "cuda-nvcc-impl cuda-nvcc-impl cuda-nvvm-impl cuda-nvvm-tools",
};
const cp_product cp_crt = {
    .flags = RELEASED,
    BESIDE_NVCC,
    .wheels = "nvidia-cuda-crt nvidia-cuda-nvcc-cu#",
    .conda = "cuda-crt cuda-crt cuda-crt-tools",
};
const cp_product cp_nvptxcompiler = {
    .flags = RELEASED,
    BESIDE_NVCC,
    .wheels = "nvidia-nvptxcompiler nvidia-cuda-nvcc-cu#",
    .conda = "libnvptxcompiler-dev",
};
const cp_product cp_tileiras = {
    .flags = RELEASED,
    .wheel_roots = "nvidia/cu#",
    .wheels = "nvidia-cuda-tileiras",
    .conda = "cuda-tileiras",
};
/* Its packages are numbered by CUDA; CCCL_VERSION counts another way and is not read. */
const cp_product cp_cccl = {
    .flags = NUMBERED,
    TOOLKIT_WHEEL("cuda_cccl", "cuda-cccl"),
    .conda = "cuda-cccl",
};
const cp_product cp_culibos = {
    .flags = RELEASED,
    .wheel_roots = "nvidia/cu# nvidia/cuda_runtime",
    .wheels = "nvidia-cuda-culibos nvidia-cuda-runtime-cu#",
    .first_wheel_cuda = 12,
    .conda = "cuda-culibos-static",
};

/* The toolkit: libraries. */

const cp_product cp_cublas = {
    .flags = NUMBERED,
    TOOLKIT_WHEEL("cublas", "cublas"),
    .conda = CONDA_WITH_STATIC("libcublas"),
    VERSION_IN("cublas_api.h", "CUBLAS_VER_"),
};
const cp_product cp_cufft = {
    .flags = CP_TOOLKIT,
    TOOLKIT_WHEEL("cufft", "cufft"),
    .conda = CONDA_WITH_STATIC("libcufft"),
    VERSION_IN("cufft.h", "CUFFT_VER_"),
    .first_versions = FIRST_VERSIONS_CUFFT,
};
const cp_product cp_curand = {
    .flags = CP_TOOLKIT,
    TOOLKIT_WHEEL("curand", "curand"),
    .conda = CONDA_WITH_STATIC("libcurand"),
    VERSION_IN("curand.h", "CURAND_VER_"),
    .first_versions = FIRST_VERSIONS_CURAND,
};
const cp_product cp_cusolver = {
    .flags = CP_TOOLKIT,
    TOOLKIT_WHEEL("cusolver", "cusolver"),
    .conda = CONDA_WITH_STATIC("libcusolver"),
    VERSION_IN("cusolver_common.h", "CUSOLVER_VER_"),
    .first_versions = FIRST_VERSIONS_CUSOLVER,
};
const cp_product cp_cusparse = {
    .flags = CP_TOOLKIT,
    TOOLKIT_WHEEL("cusparse", "cusparse"),
    .conda = CONDA_WITH_STATIC("libcusparse"),
    VERSION_IN("cusparse.h", "CUSPARSE_VER_"),
    .first_versions = FIRST_VERSIONS_CUSPARSE,
};
const cp_product cp_npp = {
    .flags = NUMBERED,
    TOOLKIT_WHEEL("npp", "npp"),
    .conda = CONDA_WITH_STATIC("libnpp"),
    VERSION_IN("npp.h", "NPP_VER_"),
};
const cp_product cp_nvjpeg = {
    .flags = NUMBERED,
    TOOLKIT_WHEEL("nvjpeg", "nvjpeg"),
    .conda = CONDA_WITH_STATIC("libnvjpeg"),
    VERSION_IN("nvjpeg.h", "NVJPEG_VER_"),
};
const cp_product cp_cufile = {
    .flags = CP_TOOLKIT | CP_SONAME_IS_NOT_VERSION,
    TOOLKIT_WHEEL("cufile", "cufile"),
    .first_wheel_cuda = 12,
    .conda = CONDA_WITH_STATIC("libcufile"),
    .first_versions = FIRST_VERSIONS_CUFILE,
};
const cp_product cp_cudla = {
    .flags = RELEASED | CP_SONAME_IS_NOT_VERSION,
    .wheel_roots = "nvidia/cu#",
    .wheels = "nvidia-cudla",
    .first_wheel_cuda = 13,
    .conda = CONDA("libcudla"),
};

/* The toolkit: profiling, debugging and inspection. */

const cp_product cp_cupti = {
    .flags = RELEASED,
    TOOLKIT_WHEEL("cuda_cupti", "cuda-cupti"),
    .conda = CONDA_WITH_STATIC("cuda-cupti"),
};
/* NVTX 3 is headers alone, so they follow neither of its libraries. */
const cp_product cp_nvtx_headers = {
    .flags = RELEASED,
    TOOLKIT_WHEEL("nvtx", "nvtx"),
    .conda = CONDA("cuda-nvtx"),
};
const cp_product cp_nvtx_interop = {
    .flags = RELEASED | CP_SONAME_IS_NOT_VERSION,
    TOOLKIT_WHEEL("nvtx", "nvtx"),
    .first_wheel_cuda = 12,
    .conda = "cuda-nvtx",
};
/* NVTX 2's library, which CUDA 12.9 dropped. It links to nothing of CUDA's. */
const cp_product cp_nvtx_legacy = {
    .flags = CP_ANY_MAJOR | CP_SONAME_IS_NOT_VERSION,
    .wheel_roots = "nvidia/nvtx",
    .wheels = "nvidia-nvtx-cu11 nvidia-nvtx-cu12",
};
const cp_product cp_profiler_api = {
    .flags = RELEASED,
    TOOLKIT_WHEEL("cuda_profiler_api", "cuda-profiler-api"),
    .conda = "cuda-profiler-api",
};
const cp_product cp_nvml_headers = {
    .flags = RELEASED,
    TOOLKIT_WHEEL("nvml_dev", "nvml-dev"),
    .conda = "cuda-nvml-dev",
};
const cp_product cp_sanitizer = {
    .flags = RELEASED,
    .wheel_roots = "nvidia/cu# nvidia/cuda_sanitizer_api nvidia/cuda_nvcc",
    .wheels = "nvidia-cuda-sanitizer-api nvidia-cuda-sanitizer-api-cu#",
    .conda = "cuda-sanitizer-api",
};
const cp_product cp_gdb = {.flags = RELEASED, BESIDE_NVCC, .conda = "cuda-gdb"};
const cp_product cp_nvprof = {.flags = RELEASED, BESIDE_NVCC, .conda = "cuda-nvprof"};
const cp_product cp_nvprune = {
    .flags = RELEASED | CP_ANY_MAJOR,
    BESIDE_NVCC,
    .conda = "cuda-nvprune",
};
const cp_product cp_nvdisasm = {
    .flags = RELEASED | CP_ANY_MAJOR,
    BESIDE_NVCC,
    .wheels = "nvidia-cuda-nvdisasm",
    .conda = "cuda-nvdisasm",
};
const cp_product cp_cuobjdump = {
    .flags = RELEASED | CP_ANY_MAJOR,
    BESIDE_NVCC,
    .wheels = "nvidia-cuda-cuobjdump",
    .conda = "cuda-cuobjdump",
};
const cp_product cp_cuxxfilt = {
    .flags = RELEASED | CP_ANY_MAJOR,
    TOOLKIT_WHEEL("cuda_cuxxfilt", "cuda-cuxxfilt"),
    .conda = "cuda-cuxxfilt",
};
const cp_product cp_nsight_systems = {
    .flags = CP_ANY_MAJOR,
    .wheel_roots = "nvidia/nsight_systems",
    .system_dirs =
        CP_PER_OS("/opt/nvidia/nsight-systems/*/bin /opt/nvidia/nsight-systems-cli/*/bin",
                  "NVIDIA*Corporation/Nsight*Systems*/target-windows-* "
                  "NVIDIA*Corporation/Nsight*Systems*/host-windows-*"),
};
const cp_product cp_nsight_compute = {
    .flags = CP_ANY_MAJOR,
    .wheel_roots = "nvidia/nsight_compute",
    .conda = "nsight-compute",
    .system_dirs = CP_PER_OS("/opt/nvidia/nsight-compute/*",
                             "NVIDIA*Corporation/Nsight*Compute*/target/windows-* "
                             "NVIDIA*Corporation/Nsight*Compute*/host/windows-*"),
};
/* No package has a program of this name, so none is suggested. */
const cp_product cp_nsight_compute_alias = {
    .flags = CP_ANY_MAJOR,
    .wheel_roots = "nvidia/nsight_compute",
};

/* The driver. Each library stands alone: NVML follows the kernel module, libcuda may be newer. */

const cp_product cp_cuda_driver = {.flags = CP_DRIVER | CP_SONAME_IS_NOT_VERSION};
const cp_product cp_nvml = {.flags = CP_DRIVER | CP_SONAME_IS_NOT_VERSION};
const cp_product cp_nvcudla = {.flags = CP_DRIVER | CP_SONAME_IS_NOT_VERSION};

/* Products released apart from the toolkit. */

const cp_product cp_cudnn = {
    .wheel_roots = "nvidia/cudnn",
    .wheels = "nvidia-cudnn-cu# nvidia-cudnn-jit-cu#",
    .conda = "cudnn cudnn libcudnn libcudnn-dev",
    .home_variables = "CUDNN_PATH CUDNN_HOME CUDNN_ROOT",
    .system_dirs = CP_PER_OS(NULL, CUDNN_DIRS("bin") " " CUDNN_DIRS("include")),
    .version_headers = "cudnn_version.h",
    .version_macros = "CUDNN_MAJOR CUDNN_MINOR CUDNN_PATCHLEVEL",
};
const cp_product cp_nccl = {
    .wheel_roots = "nvidia/nccl",
    .wheels = "nvidia-nccl-cu#",
    .conda = "nccl",
    .home_variables = "NCCL_HOME NCCL_ROOT",
    VERSION_IN("nccl.h", "NCCL_"),
};
const cp_product cp_nvshmem = {
    .wheel_roots = "nvidia/nvshmem",
    .wheels = "nvidia-nvshmem-cu#",
    .conda = "libnvshmem3 libnvshmem-dev libnvshmem-static",
    .home_variables = "NVSHMEM_HOME NVSHMEM_PREFIX",
    .system_dirs = "/usr/include/nvshmem_# /usr/lib/@-linux-gnu/nvshmem/# /usr/lib64/nvshmem/#",
    .version_headers = "c_api/nvshmem_version.h non_abi/nvshmem_version.h nvshmem_version.h",
    .version_macros =
        "NVSHMEM_VENDOR_MAJOR_VERSION NVSHMEM_VENDOR_MINOR_VERSION NVSHMEM_VENDOR_PATCH_VERSION",
};
const cp_product cp_tensorrt = {
    .wheel_roots = "tensorrt_libs",
    .wheels = "tensorrt-cu#-libs",
    .home_variables = TENSORRT_HOMES,
    VERSION_IN("NvInferVersion.h", "NV_TENSORRT_"),
};
const cp_product cp_tensorrt_lean = {
    .wheel_roots = "tensorrt_lean_libs",
    .wheels = "tensorrt-lean-cu#-libs",
    .home_variables = TENSORRT_HOMES,
};
const cp_product cp_tensorrt_dispatch = {
    .wheel_roots = "tensorrt_dispatch_libs",
    .wheels = "tensorrt-dispatch-cu#-libs",
    .home_variables = TENSORRT_HOMES,
};
const cp_product cp_nvcomp = {
    .wheel_roots = "nvidia/libnvcomp nvidia/nvcomp",
    .wheels = "nvidia-libnvcomp-cu# nvidia-nvcomp-cu#",
    .first_wheel_cuda = 12,
    .conda = CONDA_WITH_STATIC("libnvcomp"),
    VERSION_IN("nvcomp/version.h nvcomp.h", "NVCOMP_VER_"),
};
const cp_product cp_cublasmp = {
    .wheel_roots = "nvidia/cublasmp/cu#",
    .wheels = "nvidia-cublasmp-cu#",
    .first_wheel_cuda = 12,
    .conda = CONDA("libcublasmp"),
    VERSION_IN("cublasmp.h", "CUBLASMP_VER_"),
};
const cp_product cp_cufftmp = {
    .wheel_roots = "nvidia/cufftmp/cu# nvidia/cufftmp",
    .wheels = "nvidia-cufftmp-cu#",
    .first_wheel_cuda = 12,
    .conda = CONDA("libcufftmp"),
};
const cp_product cp_cusolvermp = {
    .wheel_roots = "nvidia/cu#",
    .wheels = "nvidia-cusolvermp-cu#",
    .first_wheel_cuda = 12,
    .conda = CONDA("libcusolvermp"),
    VERSION_IN("cusolverMp.h", "CUSOLVERMP_VER_"),
};
const cp_product cp_mathdx = {
    .wheel_roots = "nvidia/cu#",
    .wheels = "nvidia-libmathdx-cu#",
    .first_wheel_cuda = 12,
    .conda = "libmathdx0 libmathdx-dev",
    VERSION_IN("libmathdx.h", "LIBMATHDX_VER_"),
};
const cp_product cp_cudss = {
    .wheel_roots = "nvidia/cu#",
    .wheels = "nvidia-cudss-cu#",
    .first_wheel_cuda = 12,
    .conda = CONDA("libcudss"),
    .system_dirs = SIDE_BY_SIDE("libcudss"),
    VERSION_IN("cudss.h", "CUDSS_VERSION_"),
};
const cp_product cp_cusparselt = {
    .wheel_roots = "nvidia/cu# nvidia/cusparselt cusparselt",
    .wheels = "nvidia-cusparselt-cu#",
    .first_wheel_cuda = 12,
    .conda = CONDA("cusparselt"),
    .system_dirs = SIDE_BY_SIDE("libcusparseLt"),
    VERSION_IN("cusparseLt.h", "CUSPARSELT_VER_"),
};
const cp_product cp_cutensor = {
    .wheel_roots = "cutensor",
    .wheels = "cutensor-cu#",
    .conda = "cutensor",
    .home_variables = "CUTENSOR_ROOT",
    .system_dirs = SIDE_BY_SIDE("libcutensor"),
    VERSION_IN("cutensor.h", "CUTENSOR_"),
};
const cp_product cp_cudensitymat = {CUQUANTUM("cudensitymat", "CUDENSITYMAT_")};
const cp_product cp_cupauliprop = {CUQUANTUM("cupauliprop", "CUPAULIPROP_"),
                                   .first_wheel_cuda = 12};
const cp_product cp_custabilizer = {CUQUANTUM("custabilizer", "CUSTABILIZER_"),
                                    .first_wheel_cuda = 12};
const cp_product cp_custatevec = {CUQUANTUM("custatevec", "CUSTATEVEC_VER_")};
const cp_product cp_cutensornet = {CUQUANTUM("cutensornet", "CUTENSORNET_")};
const cp_product cp_cutlass = {
    .flags = CP_ANY_MAJOR,
    .wheel_roots = "cutlass_library/source",
    .wheels = "nvidia-cutlass",
    .conda = "cutlass",
    .home_variables = "CUTLASS_PATH",
    VERSION_IN("cutlass/version.h", "CUTLASS_"),
};
const cp_product cp_nvpl_fft = {
    .flags = CP_ANY_MAJOR,
    .wheel_roots = "nvpl",
    .wheels = "nvpl-fft",
    .conda = "libnvpl-fft-dev",
    VERSION_IN("nvpl_fft_version.h", "NVPL_FFT_VER_"),
};

const char cp_wheel_top_dirs[] =
    "nvidia cutensor cuquantum nvpl cusparselt cutlass_library tensorrt_libs"
    " tensorrt_lean_libs tensorrt_dispatch_libs";
const char cp_toolkit_wheels_dir[] = "nvidia";
