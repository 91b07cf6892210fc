#include "catalog/frameworks.h"

#include "base/text.h"
#include "catalog/releases.h"

#include "../../generated/packages.h"

const size_t cp_framework_count = CP_COUNT(cp_frameworks);

const cp_own_channel cp_framework_channel = {"pytorch", "pytorch-cuda", "cpuonly", "-c nvidia"};

const char cp_pathfinder[] = "cuda-pathfinder", cp_pathfinder_users[] = "cuda-pathfinder cuda-core";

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

const char *cp_title_of_sought(cp_arena *arena, const cp_sought *sought) {
    return sought->kind == CUPATH_HEADER    ? "CUDA headers"
           : sought->kind == CUPATH_BITCODE ? "libdevice"
           : sought->kind == CUPATH_LIB
               ? cp_concat(arena, "lib", sought->name, CP_PER_OS(".so", ""))
               : sought->name;
}

const cp_framework *cp_framework_at(const cp_framework *row, const char *version) {
    while (row->earlier &&
           cp_version_older(cp_version_parse(version), cp_version_parse(row->since)))
        row = row->earlier;
    return row;
}

const cp_framework *cp_other_row(const char *name, const char *version) {
    static const cp_framework unlisted = {0};
    for (size_t index = 0; index < CP_COUNT(other_packages); index++) {
        if (cp_matches_any(other_packages[index].other_names, name))
            return cp_framework_at(&other_packages[index], version);
    }
    return &unlisted;
}

bool cp_is_named_for_gpu(const char *name) {
    return strstr(name, "cuda") || cp_matches_any("nvidia-* *-gpu *-gpu-* *-cu# *-cu#-*", name);
}

bool cp_is_framework_piece(const char *name) {
    for (size_t index = 0; index < cp_framework_count; index++) {
        if (cp_matches_any(cp_frameworks[index].pieces, name))
            return true;
    }
    return false;
}

bool cp_is_list_of_wheels(const char *name) {
    return cp_equal(name, "cuda-toolkit") || cp_is_framework_piece(name);
}

/* Each library whose number is not always the CUDA major has a row for every major. */
struct soname {
    char library[16];
    unsigned char major;
    char number[8];
};

#include "../../generated/sonames.h"

static const char *number_for(cp_arena *arena, const cp_component *library, int major) {
    bool is_listed = false;
    for (const struct soname *row = sonames; row < sonames + CP_COUNT(sonames); row++) {
        if (cp_equal(row->library, library->name) && row->major == major)
            return row->number;
        is_listed |= cp_equal(row->library, library->name);
    }
    bool is_number_known =
        major <= cp_newest_major() || library->product->flags & CP_NUMBERED_AS_CUDA;
    return is_listed || !is_number_known ? NULL : cp_format(arena, "%d", major);
}

const char *cp_soname_for(cp_arena *arena, const cp_component *library, int major, int own_major) {
    const char *number =
        own_major ? cp_format(arena, "%d", own_major) : number_for(arena, library, major);
    if (!number || !library->file)
        return NULL;
    if (!CP_IS_WINDOWS)
        return cp_concat(arena, library->file, ".", number);
    const char *space = strrchr(library->file, ' '), *pattern = space ? space + 1 : library->file;
    return cp_fill_number(arena, pattern, cp_version_parse(number).number[0]);
}
