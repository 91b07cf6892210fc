/* Whether one nvcc can compile for this machine. Nothing is run. */
#ifndef CP_NVCC_H
#define CP_NVCC_H

#include "judge/problem.h"
#include "resolve/choice.h"

/* Start from the first four. */
typedef struct cp_nvcc_check {
    cp_resolver *resolver;
    cp_machine *machine;
    cp_arena *arena;
    cp_candidate *nvcc;

    cp_vector problems;
    const char *obstacle; /* The first thing that stops it, as a phrase; or NULL. */
    const char *host;     /* The host compiler, as in "gcc 12". */
} cp_nvcc_check;

static inline void cp_note_obstacle(cp_nvcc_check *check, const char *obstacle) {
    check->obstacle = check->obstacle ? check->obstacle : obstacle;
}

/* ---- nvcc.c ---- */

/* Its own headers and NVVM. `is_meant` is false where it is there only for its neighbours. */
void cp_check_nvcc_installation(cp_nvcc_check *check, bool is_meant);

/* The GPUs, the host compiler and glibc. */
void cp_check_nvcc_surroundings(cp_nvcc_check *check, cupath_severity severity);

/* ---- host_compiler.c ---- */

/* Holds the host compiler and its glibc against the headers in `include`, which may be NULL. */
void cp_check_host_compiler(cp_nvcc_check *check, const char *include, cupath_severity severity);

#endif
