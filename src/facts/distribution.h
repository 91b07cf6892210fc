/* One installed Python distribution, as its installer recorded it. */
#ifndef CP_DISTRIBUTION_H
#define CP_DISTRIBUTION_H

#include "catalog/frameworks.h"
#include "facts/inspect.h"
#include "formats/conda_record.h"
#include "formats/metadata.h"
#include "formats/records.h"
#include "machine/disk.h"

/* What the paths in a RECORD show at a glance. */
typedef struct cp_record_signs {
    size_t kernel_sources; /* Its .cu files. */
    bool names_nvrtc;
} cp_record_signs;

typedef struct cp_distribution {
    const char *name; /* Canonical. */
    const char *version;
    const char *site; /* Where its installer put it. cp_import_dir() tells where its files are. */
    const char *info; /* Its dist-info or egg-info. */
    const cp_framework *framework; /* NULL if the catalog has no row for it. */
    /* It is conda's package of programs, and none of Python's. It then has conda's name, its
     * environment as `site`, and its record as `info`. */
    bool is_native;

    /* Each is read on first use. */
    const cp_metadata *metadata;
    const cp_vector *binaries, *demands;
    cp_record_signs signs; /* Read with `binaries`. */
    cp_map requirements;   /* Those that apply, by the extra that brings them, or by "". */
    cp_map naming_extra;   /* All of them, by each extra that their markers name. */
} cp_distribution;

/* ---- distribution.c ---- */

/* The distribution that a dist-info, egg-info or egg in `dir` stands for, else NULL. */
cp_distribution *cp_distribution_at(cp_machine *machine, const char *dir, const char *entry);

/* Whether a dist-info or egg-info has lost its metadata, as in an interrupted upgrade. */
bool cp_is_leftover(cp_machine *machine, const char *info);

const cp_metadata *cp_metadata_of(cp_machine *machine, cp_distribution *distribution);

/* Its row, whether it is a framework or not. It is empty where the catalog has none. */
static inline const cp_framework *cp_row_of(const cp_distribution *distribution) {
    return distribution->framework ? cp_framework_at(distribution->framework, distribution->version)
                                   : cp_other_row(distribution->name, distribution->version);
}

/* The version of Python, X.Y, where the path of a site directory shows it. */
cp_version cp_python_of_site(cp_arena *arena, const char *site);

/* As in "torch 2.5.1". */
const char *cp_distribution_label(cp_arena *arena, const cp_distribution *distribution);

/* The product that NVIDIA's wheel of this name holds, or NULL for any other name. */
const cp_product *cp_product_of_wheel(cp_machine *machine, const char *name);

/* The framework whose libraries a binary links to, or NULL. */
const cp_framework *cp_framework_linked_by(const cp_inspection *file);

/* The CUDA release that its name, as in cupy-cuda12x, or its version, as in 2.8.0+cu126, gives. */
cp_version cp_named_release(const char *name, const char *version);

/* The release that a number in such a name stands for: 12 is a major, and 126 is 12.6. */
cp_version cp_release_of_number(const char *digits);

/* ---- files.c ---- */

/* A cp_record_row, with an absolute path, for each of its files whose name has `text`. `is_wanted`
 * may be NULL; else it gets each such path as the record lists it. */
cp_vector cp_files_named(cp_machine *machine, const cp_distribution *distribution, const char *text,
                         bool (*is_wanted)(const char *listed_path));

/* The same for its shared libraries and extension modules, also those of cp_conda_library_of(). */
const cp_vector *cp_binaries_of(cp_machine *machine, cp_distribution *distribution);

cp_record_signs cp_record_signs_of(cp_machine *machine, cp_distribution *distribution);

/* Whether those of them that are there have the sizes that its RECORD gives. */
bool cp_has_recorded_sizes(cp_machine *machine, cp_distribution *distribution);

/* The directory that holds its top-level module: its site, its egg or its source tree. */
const char *cp_import_dir(cp_machine *machine, const cp_distribution *distribution);

/* ---- unlisted_files.c ---- */

/* The paths of the modules that a .pth file of an editable install leads to. */
cp_vector cp_modules_behind(cp_machine *machine, const cp_distribution *distribution,
                            const char *pth);

/* The paths of its modules in the directory that holds its dist-info or egg-info. */
cp_vector cp_modules_beside(cp_machine *machine, const cp_distribution *distribution);

/* The path of each file that is one of these modules, or lies in one. */
cp_vector cp_files_of_modules(cp_machine *machine, const cp_distribution *distribution,
                              cp_vector modules);

/* ---- signs.c ---- */

/* Whether the sign, FILE or FILE:TEXT, is there below cp_import_dir(). NULL always is. */
bool cp_has_sign(cp_machine *machine, const cp_distribution *distribution, const char *sign);

/* Whether a framework's release loads this library from its wheel ahead of the loader's copy. */
bool cp_preloads_first(cp_machine *machine, const cp_distribution *distribution,
                       const cp_component *library);

/* The CUDA release that a framework's own files state. No binary is read. */
cp_version cp_recorded_release(cp_machine *machine, const cp_distribution *distribution);

/* The release that a tag such as +cu130 gives in one of its files, which may be NULL. */
cp_version cp_tagged_release(cp_machine *machine, const cp_distribution *distribution,
                             const char *file);

/* ---- conda.c ---- */

/* The first fields of the record of a package in a conda environment, or NULL. */
const cp_conda_record *cp_conda_package(cp_machine *machine, const char *prefix, const char *name);

/* All of that record, which is read anew. */
const cp_conda_record *cp_whole_conda_package(cp_machine *machine, const char *prefix,
                                              const char *name);

/* The conda environment that this is, or whose site directory it is; or NULL. */
const char *cp_conda_prefix_of_site(cp_machine *machine, const char *site);

/* The record of the conda package that brought it, or NULL where pip or uv did. */
const cp_conda_record *cp_conda_package_of(cp_machine *machine, const cp_distribution *distribution,
                                           bool with_files);

/* Conda often splits a package in two, as faiss and libfaiss. This gives the whole record of such a
 * second one that is built for CUDA, or NULL. */
const cp_conda_record *cp_conda_library_of(cp_machine *machine,
                                           const cp_distribution *distribution);

#endif
