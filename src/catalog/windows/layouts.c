/* DLLs are in `bin` up to CUDA 12, and in a directory for the processor below it from 13 on. */
#include "catalog/layouts.h"

#define ARCH(dir) dir "/" CP_WINDOWS_ARCH

static const char *const toolkit[] = {
    [CUPATH_LIB] = ARCH("bin") " bin/@ bin lib",
    [CUPATH_HEADER] = "include",
    [CUPATH_TOOL] = "bin",
    [CUPATH_STATIC_LIB] = ARCH("lib") " lib",
    [CUPATH_BITCODE] = "bin lib",
};

/* A product's own installation may have a directory for each CUDA release. */
#define PRODUCT_LIBRARIES(processor)                                                               \
    ARCH("bin/#*") " " ARCH("bin") " bin/" processor " bin/#* bin lib/#* lib"
static const char *const product[] = {
    [CUPATH_LIB] = PRODUCT_LIBRARIES("@"),
    [CUPATH_HEADER] = "include/#* include",
    [CUPATH_TOOL] = "bin",
    [CUPATH_STATIC_LIB] = ARCH("lib/#*") " " ARCH("lib") " lib",
    [CUPATH_BITCODE] = "bin lib",
};

const char *cp_layout_dirs(cp_layout layout, cupath_kind kind) {
    return layout == CP_LAYOUT_PRODUCT   ? product[kind]
           : layout <= CP_LAYOUT_TOOLKIT ? toolkit[kind]
                                         : NULL;
}

const char *cp_inner_dirs(cupath_kind kind) {
    return kind == CUPATH_LIB ? PRODUCT_LIBRARIES("x86_64") : product[kind];
}

const char cp_conda_roots[] = "Library .";

/* Below Program Files. */
const char cp_standard_toolkits[] = "NVIDIA*GPU*Computing*Toolkit/CUDA/v#*";
const char cp_driver_dirs[] = "NVIDIA*Corporation/NVSMI";

/* These are not absolute on Windows, so nothing is ever found in them. */
const char cp_distribution_root[] = "/usr";
const char cp_local_root[] = "/usr/local";
const char cp_wsl_driver_dir[] = "/usr/lib/wsl/lib";
