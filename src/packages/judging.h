/* The steps of one package's verdict. Each adds to its cp_judged. */
#ifndef CP_JUDGING_H
#define CP_JUDGING_H

#include "machine/gpus.h"
#include "packages/packages.h"

static inline void cp_add_fault(cp_judged *package, cp_fault fault) {
    cp_push(package->arena, &package->faults, cp_duplicate(package->arena, &fault, sizeof fault));
}

static inline int cp_major_of_package(const cp_judged *package) {
    return package->release.number[0];
}

/* ---- binaries.c ---- */

/* A binary that Python loads, and not another of the package's. */
typedef struct cp_entry_point {
    cp_vector
        variants; /* Each cp_inspection. Their names differ only in numbers, and one is used. */
    uint64_t weight;
    bool is_module, uses_cuda;
    const cp_framework *host;
} cp_entry_point;

/* What a package's binaries show. */
typedef struct cp_package_contents {
    cp_vector entry_points; /* Those that lead to CUDA or to a framework, the main one first. */
    bool uses_cuda;
    bool has_cpu_code;        /* Some entry point is for its framework on the CPU. */
    bool are_listed;          /* The catalog names them, so a usual use loads every one. */
    const cp_framework *host; /* The framework that they link to, or NULL. */
} cp_package_contents;

cp_package_contents cp_package_contents_of(cp_machine *machine, cp_distribution *distribution);

/* Whether this is an extension module of Python's, by its suffix. */
bool cp_is_module_name(const char *path);

/* NVIDIA's library that goes by this name, also where a wheel renamed its copy. NULL for the
 * driver's. */
const cp_component *cp_nvidia_library_named(cp_arena *arena, const char *file_name);

/* The CUDA major that its main entry point links to, where it has only one build of that. */
cp_version cp_linked_major(cp_arena *arena, const cp_package_contents *contents);

/* ---- subjects.c ---- */

typedef struct cp_subject_package {
    cp_distribution *distribution;
    cp_package_contents contents;
} cp_subject_package;

/* Each framework of the catalog, in its order, and then each package whose binaries use CUDA or a
 * framework, by name. */
const cp_vector *cp_subject_packages(cp_machine *machine);

/* ---- search.c: where a package's own Python looks, besides the loader ---- */

/* The directory in which NVIDIA's wheel for this major has, or would have, the library. */
const char *cp_wheel_dir_of(const cp_judged *package, const cp_component *library, int major);

/* The copy that it loads by path in place of the loader's pick, or NULL. */
const char *cp_preloaded_copy(const cp_judged *package, const cp_component *library,
                              const char *soname, const cp_pick *pick);

/* A library that another binary of its own, or of a package that it requires, goes by. */
const char *cp_copy_among_packages(const cp_judged *package, const char *name);

/* Whether it would find that wheel's library with no help. */
bool cp_finds_wheel(const cp_judged *package, const cp_component *library, int major);

bool cp_uses_pathfinder(const cp_judged *package);

/* Each cp_demand that it, or a package that it requires, makes on a wheel of this library. */
cp_vector cp_demands_for_library(const cp_judged *package, const cp_component *library);

/* ---- loading.c ---- */

/* Loads its entry points as it would, in thought. */
void cp_judge_loading(cp_judged *package, const cp_package_contents *contents);

/* ---- copies.c ---- */

/* Usable, or ruled out only by an option of cupath's, which no package heeds. */
bool cp_is_sound(const cp_judged *package, cp_candidate *copy);

/* The resolver's own candidate for this file, with its verdict, or else a new one. */
cp_candidate *cp_copy_at(const cp_judged *package, const cp_component *library, const char *path);

/* Whether a copy of NVIDIA's library cannot meet `need`, which it then makes the fault. */
bool cp_is_wrong_copy(const cp_judged *package, cp_candidate *copy, cp_fault *need);

/* ---- extension.c ---- */

/* Why one of its binaries, which `map` has, does not fit its host; or NULL. */
const char *cp_mismatch_with_host(const cp_judged *package, cp_inspection *binary,
                                  const cp_link_map *map);
void cp_judge_versions(cp_judged *package);

/* ---- hardware.c, files.c, headers.c ---- */

/* Each cp_gpu that a verdict is for: all that are stated, else the one that CUDA numbers first. */
cp_vector cp_deciding_gpus(cp_resolver *resolver);
void cp_judge_hardware(cp_judged *package);
void cp_judge_files(cp_judged *package);
void cp_judge_headers(cp_judged *package);

/* The root that CuPy takes for CUDA's, or NULL. */
const char *cp_cupy_cuda_root(cp_machine *machine);

#endif
