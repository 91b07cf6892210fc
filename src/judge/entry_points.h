/* Which installed packages have to do with CUDA, and which of their binaries Python loads. None of
 * this depends on the driver or the GPUs. */
#ifndef CP_ENTRY_POINTS_H
#define CP_ENTRY_POINTS_H

#include "facts/distribution.h"

/* A binary that Python loads, and not another of the package's. */
typedef struct cp_entry_point {
    cp_vector variants; /* Each cp_inspection: builds for other releases or GPUs. One is used. */
    uint64_t weight;
    bool is_module, uses_cuda, has_kernels;
    bool is_aside; /* It lies in another top-level package than the distribution's own. */
    bool
        varies_by_library; /* Its variants are for releases of a library, and not of a framework. */
    const cp_framework *host;
    /* Each cp_python_load, where this is its Python. Its one variant then only stands for that. */
    cp_vector loads;
} cp_entry_point;

/* What a package's binaries show. */
typedef struct cp_package_contents {
    cp_vector entry_points; /* Those that lead to CUDA or to a framework, the main one first. */
    cp_entry_point *plain_module; /* The largest of its other modules, or NULL. */
    bool uses_cuda;
    bool has_cpu_code;    /* Some entry point is for its framework on the CPU. */
    bool has_own_module;  /* Some module needs no framework. */
    bool can_stay_on_cpu; /* It has binaries that need no CUDA, and its name promises none. */
    /* It only opens the driver or NVRTC by name, as packages with several back ends do. */
    bool has_gpu_as_back_end;
    bool are_listed;          /* The catalog names them, so a usual use loads every one. */
    const cp_framework *host; /* The framework that they link to, or NULL. */
    const cp_sought *seeks;   /* How it seeks nvcc, where its sources show that it compiles. */
} cp_package_contents;

/* ---- entry_points.c ---- */

cp_package_contents cp_package_contents_of(cp_machine *machine, cp_distribution *distribution);

/* Whether this is an extension module of Python's, by its suffix. */
bool cp_is_module_name(const char *path);

/* NVIDIA's library that goes by this name, also where a wheel renamed its copy. NULL for the
 * driver's. */
const cp_component *cp_nvidia_library_named(cp_arena *arena, const char *file_name);

/* ---- inventory.c ---- */

typedef struct cp_cuda_package {
    cp_distribution *distribution;
    cp_package_contents contents;
    cp_version release; /* As it states that, or else as its main entry point links it. */
} cp_cuda_package;

/* Each framework of the catalog, in its order, and then each package whose binaries use CUDA or a
 * framework, by name. */
const cp_vector *cp_cuda_packages(cp_machine *machine);

/* The binary that tells its builds apart, or NULL. */
const cp_inspection *cp_main_binary_of(cp_machine *machine, const cp_cuda_package *package);

#endif
