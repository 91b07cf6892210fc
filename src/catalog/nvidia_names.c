#include "catalog/nvidia_names.h"

#include "base/path.h"
#include "catalog/lookup.h"
#include "catalog/products.h"
#include "catalog/renamed.h"

/* Of cuDNN 9, and then of 8. */
const char *const cp_cudnn_parts[] = {"cudnn_adv",
                                      "cudnn_cnn",
                                      "cudnn_engines_precompiled",
                                      "cudnn_engines_runtime_compiled",
                                      "cudnn_engines_tensor_ir",
                                      "cudnn_ext",
                                      "cudnn_graph",
                                      "cudnn_heuristic",
                                      "cudnn_ops",
                                      "cudnn_adv_infer",
                                      "cudnn_adv_train",
                                      "cudnn_cnn_infer",
                                      "cudnn_cnn_train",
                                      "cudnn_ops_infer",
                                      "cudnn_ops_train",
                                      NULL};

/* Other libraries that have no row of their own, without "lib" and from the version on. */
static const char *const stems[] = {
    "accinj64",       "cufile_rdma",
    "cuinj64",        "nppicom",
    "nvcaffe_parser", "nvgraph",
    "nvimgcodec",     "nvinfer_builder_resource",
    "nvjpeg2k",       "nvparsers",
    "nvperf_host",    "nvperf_target",
    "nvrtc-builtins", "nvrtc-builtins.alt",
    "nvrtc.alt",      "nvtiff",
};

static bool has_stem(const char *file_name, const char *stem) {
    const char *rest = cp_after(file_name, CP_PER_OS("lib", ""));
    if (!rest || !(rest = cp_after(rest, stem)))
        return false;
    return CP_PER_OS(cp_is_versioned_name(".so", rest), cp_match(".dll", rest) ||
                                                            cp_match("_#.dll", rest) ||
                                                            cp_match("64_#.dll", rest));
}

bool cp_is_nvidia_name(const char *name) {
    char original[CP_LONGEST_FILE_NAME + 1];
    name = cp_basename(name);
    if (!cp_looks_like_nvidia(name) && !strstr(name, "mathdx") && !strstr(name, "accinj"))
        return false;
    name = cp_strip_hashes(name, original) ? original : name;
    for (size_t index = 0; index < CP_COUNT(stems); index++) {
        if (has_stem(name, stems[index]))
            return true;
    }
    for (const char *const *part = cp_cudnn_parts; *part; part++) {
        if (has_stem(name, *part))
            return true;
    }
    return cp_library_of_file(name) || cp_is_driver_file_name(name);
}

bool cp_is_optional_name(const char *name) {
    /* For several GPUs, for profiling, or for one kind of storage or sparsity. */
    static const cp_product *const products[] = {&cp_nccl,        &cp_nvshmem, &cp_cupti,
                                                 &cp_nvtx_legacy, &cp_cufile,  &cp_nvtx_interop,
                                                 &cp_cusparselt};
    name = cp_basename(name);
    const cp_component *library = cp_library_of_file(name);
    for (size_t index = 0; library && index < CP_COUNT(products); index++) {
        if (library->product == products[index])
            return true;
    }
    /* Of the driver's libraries, only CUDA's is more than one feature. */
    if (cp_is_driver_file_name(name))
        return !has_stem(name, CP_PER_OS("cuda", "nvcuda"));
    return has_stem(name, "nvperf_host") || has_stem(name, "nvperf_target") ||
           has_stem(name, "cufile_rdma");
}

const char *cp_driver_feature_named(const char *name) {
    static const struct {
        const char *names[2], *file;
    } features[] = {
        {{"nvcuvid", "libnvcuvid.so"}, CP_PER_OS("libnvcuvid.so.1", "nvcuvid.dll")},
        {{"nvidia-encode", "libnvidia-encode.so"},
         CP_PER_OS("libnvidia-encode.so.1", "nvEncodeAPI64.dll")},
        {{"nvidia-opticalflow", "libnvidia-opticalflow.so"},
         CP_PER_OS("libnvidia-opticalflow.so.1", "nvofapi64.dll")},
        {{"nvoptix", "libnvoptix.so"}, CP_PER_OS("libnvoptix.so.1", "nvoptix.dll")},
    };
    for (size_t index = 0; index < CP_COUNT(features); index++) {
        if (cp_equal_any_case(name, features[index].names[0]) ||
            cp_equal(name, features[index].names[1]))
            return features[index].file;
    }
    return NULL;
}
