#include "catalog/companions.h"

#include "base/text.h"

typedef struct row {
    const char *name, *patterns;
} row;

/* Without a row, a component owns the names that start with its own. */
static const row headers_of[] = {
    {"cudart", "cuda* cuComplex.h builtin_types.h channel_descriptor.h common_functions.h "
               "cooperative_groups* device_atomic_* device_double_* device_functions.h "
               "device_launch_parameters.h device_types.h driver_functions.h driver_types.h "
               "host_config.h host_defines.h library_types.h math_constants.h math_functions.h "
               "mma.h sm_#_* surface_*functions.h surface_types.h texture_*functions.h "
               "texture_types.h vector_functions.h* vector_types.h"},
    {"crt", "crt"},
    {"cccl", "cccl cub cuda nv thrust"},
    {"nvjitlink", "nvJitLink*"},
    {"nvfatbin", "nvFatbin*"},
    {"nvcc", "fatbinary_section.h"},
    {"nvptxcompiler", "nvPTXCompiler*"},
    {"cublas", "cublas* nvblas.h"},
    {"cufft", "cufft* cudalibxt.h"},
    {"cupti", "cupti* nvperf_* generated_cuda* generated_nvtx* cuda_stdint.h Openacc Openmp"},
    {"nvtx", "nvtx3 nvToolsExt*"},
    {"profiler", "cuda_profiler_api.h cudaProfiler.h"},
    {"nvshmem", "nvshmem* bootstrap_device_host c_api cpp_api device device_host "
                "device_host_transport gpunetio host non_abi"},
    {"tensorrt", "NvInfer* NvOnnx*"},
    {"cufftMp", "cufftMp* cufftmp"},
    {"mathdx", "libmathdx* libcommondx.h libcu*dx.h"},
    {"cute", "cute"},
};

/* Every library also has those whose names add to its own after a dash, dot or underscore. */
static const row companions_of[] = {
    {"cupti", CP_PER_OS("libnvperf_* libcheckpoint.so libpcsamplingutil.so",
                        "nvperf_*.dll checkpoint.dll pcsamplingutil.dll")},
    {"cusolver", "libmetis_static.a"},
    {"nvshmem_host", "libnvshmem* nvshmem_*.so*"},
    /* The driver opens its JIT compilers by name, and they must be of its own version. */
    {"cuda", "libnvidia-*.so.* libcudadebugger.so.*"},
};

static const char *patterns_in(const row *rows, size_t count, const cp_component *component) {
    for (size_t index = 0; index < count; index++) {
        if (cp_equal(rows[index].name, component->name))
            return rows[index].patterns;
    }
    return NULL;
}

typedef struct claim {
    const char *pattern;
    const cp_component *headers;
} claim;

cp_vector cp_header_claims(cp_arena *arena) {
    cp_vector claims = {0};
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *headers = &cp_components[index];
        if (headers->kind != CUPATH_HEADER)
            continue;
        const char *patterns = patterns_in(headers_of, CP_COUNT(headers_of), headers);
        patterns = patterns ? patterns : cp_concat(arena, headers->name, "*", "");
        CP_EACH_WORD(arena, pattern, patterns) {
            cp_push(arena, &claims, CP_MAKE(arena, claim, pattern, headers));
        }
    }
    return claims;
}

/* The longest pattern wins, and an exact name outranks a pattern with as many fixed letters. */
static size_t weight(const char *pattern) {
    return strlen(pattern) * 2 - (strchr(pattern, '*') ? 3 : 0);
}

const cp_component *cp_owner_of_header(const cp_vector *claims, const char *entry) {
    const claim *best = NULL;
    CP_EACH(const claim, other, claims) {
        if (cp_match(other->pattern, entry) &&
            (!best || weight(other->pattern) > weight(best->pattern)))
            best = other;
    }
    return best ? best->headers : NULL;
}

const char *cp_companion_patterns(cp_arena *arena, const cp_component *library) {
    const char *more = patterns_in(companions_of, CP_COUNT(companions_of), library);
    const char *name = library->name;
    return cp_format(
        arena, CP_PER_OS("lib%s-* lib%s_* lib%s.alt.* %s", "%s-*.dll %s_*.dll %s*.alt.dll %s"),
        name, name, name, more ? more : "");
}

const char cp_compiler_neighbours[] = "nvcc.profile crt __nvcc_device_query" CP_PER_OS("", ".exe");
const char cp_cccl_packages[] = "cccl cub libcudacxx thrust";
const char cp_cccl_package_dirs[] = "lib/cmake lib64/cmake cccl/lib/cmake";
