/* How one sound binary uses CUDA, beyond the libraries that it links. Each fact is read once. */
#ifndef CP_FACTS_GPU_H
#define CP_FACTS_GPU_H

#include "catalog/compatibility.h"
#include "facts/facts.h"

#include <cupath/check.h>

/* ---- gpu.c ---- */

/* An object, static library, cubin, fatbin or PTX file, as a binary that has that GPU code and
 * needs no library. NULL for any other file. */
cp_inspection *cp_as_gpu_file(cp_machine *machine, const cp_inspection *file);
bool cp_is_gpu_file(const cp_inspection *file);

/* The file as one of NVIDIA's libraries, also under a wheel's name for it. NULL for any other. */
cp_candidate *cp_as_nvidia_library(cp_machine *machine, const cp_inspection *file);

/* What the runtime would register. It has no sets if there is none. */
const cp_gpu_code *cp_gpu_code_of(cp_machine *machine, const cp_inspection *file);
/* What lies among its other data. This searches all of that. */
const cp_gpu_code *cp_stray_gpu_code_of(cp_machine *machine, const cp_inspection *file);
/* Whether it imports one of the functions that load GPU code from memory or from a file. */
bool cp_loads_modules(cp_machine *machine, const cp_inspection *file);
/* The first of those two; or the second, if it has none of the first and hands code to the driver.
 */
const cp_gpu_code *cp_kernels_of(cp_machine *machine, const cp_inspection *file);

/* The CUDA major of the runtime that is linked into it, or 0. */
int cp_static_runtime_of(cp_machine *machine, const cp_inspection *file);
/* The X.Y that a program such as ptxas would print for --version, or unknown. */
cp_version cp_release_in_tool(cp_machine *machine, const char *path);

/* Whether its strings name the driver's function that starts a kernel. */
bool cp_names_kernel_launch(cp_machine *machine, const cp_inspection *file);

/* Whether it links libcupath, statically or not, and so may load what none of its strings name. */
bool cp_links_cupath(cp_machine *machine, const cp_inspection *file);
/* The names and paths of NVIDIA's libraries that it may open at run time. */
const cp_vector *cp_opened_names_of(cp_machine *machine, cp_inspection *file);

/* ---- gpu_verdict.c ---- */

typedef struct cp_gpu_verdict {
    cupath_gpu_fit fit;
    const char *reason; /* From CUPATH_GPU_JIT on, as in "it has sm_90; this GPU is sm_75". */
    bool needs_newer_driver;
    int needed_driver;  /* The oldest branch that would do then, or 0 if that is unknown. */
    bool is_compressed; /* It is the compression that needs that, and not the PTX. */
    bool is_optional;   /* It is NVIDIA's, and programs that link it run without it. */
} cp_gpu_verdict;

/* `gpu` is as in sm_90, and `driver` is a branch, or 0 to leave the driver out of it. The runtime's
 * own need for a driver is no part of this. */
cp_gpu_verdict cp_judge_on_gpu(cp_machine *machine, const cp_inspection *file, int gpu, int driver);

/* The oldest GPU of a library's release, where that is newer than `gpu` and programs cannot do
 * without the library; else 0. */
int cp_oldest_gpu_above(cp_machine *machine, cp_candidate *library, int gpu);

/* The first release of a library that accepts `gpu`, where this copy is older. Else unknown. */
cp_version cp_release_needed_for(cp_machine *machine, cp_candidate *library, int gpu);

/* The first CUDA release that compiles for every cp_gpu of a list. Unknown for an empty one. */
cp_version cp_first_release_for_gpus(const cp_vector *gpus);

/* The targets that hold kernels, as nvcc spells them. */
cp_vector cp_target_names(cp_arena *arena, const cp_gpu_code *code);

#endif
