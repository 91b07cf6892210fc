/* What would go wrong with one file: in the loader, and then on the GPU. Nothing here is worded for
 * one command, or knows of Python packages. */
#ifndef CP_PROBLEMS_H
#define CP_PROBLEMS_H

#include "facts/gpu.h"
#include "loader/link_map.h"
#include "resolve/resolver.h"

/* Indexes cp_check_codes. */
typedef enum cp_problem_kind {
    /* With a request for a library. Those before CP_PROBLEM_NO_DRIVER keep it from working. */
    CP_PROBLEM_MISSING,
    CP_PROBLEM_REFUSED,
    CP_PROBLEM_STUB,
    CP_PROBLEM_SYMBOL,
    CP_PROBLEM_VERSION,
    CP_PROBLEM_WRONG_DRIVER,
    CP_PROBLEM_MIXED_MAJORS,
    CP_PROBLEM_NO_DRIVER,
    CP_PROBLEM_SUPPLIED,
    CP_PROBLEM_ALTERNATIVE,
    /* With the GPU or the driver. */
    CP_PROBLEM_CANNOT_RUN,
    CP_PROBLEM_NO_KERNELS,
    CP_PROBLEM_FEW_KERNELS,
    CP_PROBLEM_NEW_CODE,
    CP_PROBLEM_NO_PTX_COMPILER,
    CP_PROBLEM_DROPPED_GPU,
    CP_PROBLEM_SLOW_START,
    CP_PROBLEM_UNKNOWN_CODE,
    /* These are only findings. */
    CP_PROBLEM_BAD_FILE,
    CP_PROBLEM_NO_CUDA,
    CP_PROBLEM_RUN_PATH_IN_CACHE,
} cp_problem_kind;

typedef struct cp_problem {
    cp_problem_kind kind;
    cupath_severity severity;  /* For a process that uses the root of the map. */
    const cp_object *user;     /* The file that has it. */
    const cp_binding *binding; /* NULL for a problem with the GPU or the driver. */
    const char *detail;        /* The symbol, the version or the reason; else empty. */
    cp_vector other_names;     /* Missing with it: more parts, or the user's alternatives to it. */
    bool needs_all_names;      /* They are parts. */
    int gpu;                   /* As in sm_90, or 0. */
    int major;                 /* With CP_PROBLEM_CANNOT_RUN. */
    int needed_driver;  /* With CP_PROBLEM_NEW_CODE, the oldest branch that would do, or 0. */
    bool is_compressed; /* It is the compression that needs that, and not the PTX. */
    bool is_optional;   /* With CP_PROBLEM_DROPPED_GPU: programs that link it do without it. */

    /* What cupath run would make of it. Set by cp_try_run(). */
    const char *fixed_by;          /* The file that it would supply, or NULL. */
    const struct cp_problem *next; /* What would fail then, or NULL. */
} cp_problem;

/* ---- problems.c ---- */

/* Maps `file`, with what it and its libraries open by name, into a new map whose first four fields
 * are set. Returns a cp_problem for each request that goes wrong. */
cp_vector cp_link_problems(cp_resolver *resolver, cp_link_map *map, cp_inspection *file);

/* That of a library which is of no use. */
cupath_severity cp_severity_of(cp_certainty need);
/* Whether it is with a library that is then of no use. */
bool cp_is_fatal(const cp_problem *problem);

/* ---- opened.c ---- */

/* A request that stands for more names, which are all missing: a library's other parts, or the
 * user's alternatives to it. */
typedef struct cp_name_list {
    const cp_binding *binding;
    cp_vector others;
    bool needs_all;
} cp_name_list;

/* Maps what the map's files open at run time, and appends each cp_name_list in the map's order. */
void cp_map_opened_names(cp_resolver *resolver, cp_link_map *map, cp_vector *lists);

/* ---- hardware.c ---- */

/* The CUDA major that the root of a map is for, by the libraries that are linked or else by a
 * static runtime or the libraries that are opened. 0 if nothing shows one. */
int cp_major_of_root(const cp_link_map *map);

/* Of cp_gpu: one for each known architecture that a program would run on. None on a builder. */
cp_vector cp_gpus_to_judge(cp_resolver *resolver);
/* False on a builder, and where a GPU is stated for a machine that has no driver of its own. */
bool cp_expects_driver(cp_resolver *resolver);

/* A cp_problem for each file of the map that does not suit a GPU or the driver. `major` is that of
 * the root, or 0. */
cp_vector cp_gpu_problems(cp_resolver *resolver, const cp_link_map *map, int major);

#endif
