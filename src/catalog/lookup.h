/* Questions that the catalog's rows answer. */
#ifndef CP_LOOKUP_H
#define CP_LOOKUP_H

#include "catalog/catalog.h"

/* The rows at the start of cp_components that nearly every installation has. */
enum {
    CP_BASIC_COUNT = 2
};

const cp_component *cp_component_named(cupath_kind kind, const char *name);

/* The nearest name of that kind, if any is near. */
const cp_component *cp_component_nearest(cupath_kind kind, const char *name);

/* The library that goes by this file name, or NULL. */
const cp_component *cp_library_of_file(const char *file_name);

/* A row for a library that the catalog does not list. */
const cp_component *cp_unlisted_library(cp_arena *arena, const char *file_name);
/* The row for a library's name or path, listed or not. NULL only after a fault. */
const cp_component *cp_row_for(cp_arena *arena, const char *name);

/* A quick test that NVIDIA's libraries pass, and some others too. It may spare a search or widen
 * one, but proves nothing: see nvidia_names.h. */
bool cp_looks_like_nvidia(const char *file_name);

bool cp_is_library_file_name(const char *name);
bool cp_is_driver_file_name(const char *file_name);

/* What every version of an unlisted library goes by, or NULL if its name has no such form. */
const char *cp_library_stem(cp_arena *arena, const char *file_name);

/* For messages: the name of a run-time part, of whose version only the start may be known. */
const char *cp_part_file_name(cp_arena *arena, const char *prefix, cp_version version,
                              bool is_whole);

/* Whether `file_name` is `stem` and then nothing but version numbers. */
bool cp_is_versioned_name(const char *stem, const char *file_name);

/* Whether `file_name` is one of this library's. */
bool cp_library_goes_by(const cp_component *library, const char *file_name);

/* The numbers in a library's file name. */
cp_version cp_file_name_version(const char *file_name);

/* The library that this component follows, or NULL if it is that library or there is none. */
const cp_component *cp_lead_of(const cp_component *component);

/* The only CUDA major that a product's version, or its first numbers, can belong to; else 0. */
int cp_major_of_version(cp_arena *arena, const cp_product *product, cp_version version);

/* Whether some toolkit product has the directory of this name in its wheels' `nvidia`. */
bool cp_is_toolkit_wheel_dir(cp_arena *arena, const char *name);

/* As in CUPATH_LIB_NVRTC. */
const char *cp_override_variable(cp_arena *arena, const cp_component *component);

enum {
    /* The first major that conda-forge splits into a package for each product, nvcc among them. */
    CP_FIRST_SPLIT_CONDA = 12,
    /* The first whose toolkit wheels share nvidia/cuNN, have no -cuNN suffix, and include nvcc. */
    CP_FIRST_MERGED_WHEELS = 13
};

/* The directory of `site` that the product's wheel for that major fills, or NULL. */
const char *cp_wheel_root_in(cp_arena *arena, const char *site, const cp_product *product,
                             int major);

/* What to give pip or conda for that CUDA major (0 for the newest), or NULL if there is nothing. */
const char *cp_wheel_to_install(cp_arena *arena, const cp_component *component, int major);
const char *cp_conda_package_to_install(cp_arena *arena, const cp_component *component, int major);

#endif
