/* A package that a requirement list names. Nothing of it is here, so its needs come from the
 * catalog and from the list's other pins. */
#ifndef CP_LISTED_H
#define CP_LISTED_H

#include "judge/subject.h"

#include <cupath/check.h>

typedef struct cp_list {
    const char *path;   /* Of the first file, or NULL for standard input. */
    cp_vector packages; /* Each cp_listed, in the list's order. */
    cp_map by_name;
    const char *python; /* As in "3.13t", or NULL if that is open. */
    unsigned platform;
    /* Where pip would look: in place of PyPI, and beside it. Never print these. */
    const char *index, *extra_index;
    bool has_links; /* It names other places too, whose files are unknown. */
} cp_list;

typedef struct cp_listed {
    const cp_list *list;
    cp_requirement requirement;        /* All its lines together. */
    const char *address, *conda_build; /* As in cp_list_line. */
    cp_vector askers;
    const cp_framework *row; /* NULL if the catalog has none. */

    /* What an installer would take. */
    const char *version; /* NULL where the tables cannot name it. */
    bool is_pinned;      /* The list gives that very version. */
    cp_version cuda;
    bool is_for_cpu;
    bool brings_wheels;        /* It requires NVIDIA's wheels itself, or by its extras. */
    cp_build_choice published; /* Zeroed as far as the tables lack it. */
    const cp_framework_series *series;
    cp_vector host_clauses;       /* The releases of its host that it takes. */
    const struct cp_listed *host; /* NULL if the list has none. */
    const cp_product *product;    /* Where it is one of NVIDIA's. */
    bool is_inferred;             /* Only a wheel of NVIDIA's that it asks for shows its CUDA. */
    bool is_foreign;              /* It may be anyone's build of that version. */
    bool is_disputed;             /* Its lines ask for different versions, so none is judged. */
    const char *doubt;            /* What leaves its build open, or NULL. */
} cp_listed;

/* The last word of an index of one build, as in cu126, cpu or rocm6.4. Else NULL, also for NULL. */
const char *cp_tag_of_index(const char *address);
/* An index of nightly builds, or of those for Jetsons, has the same tags and other files. */
bool cp_has_published_builds(const cp_framework *row, const char *address);

/* Whether it may be one of those releases. */
bool cp_allows_series(cp_arena *arena, const cp_listed *listed, const cp_framework_series *series);

/* Judges the list's packages that use CUDA, as the only ones on a copy of `judge`. Returns each
 * cp_subject, a host before its extensions. */
cp_vector cp_judge_listed(const cp_judge *judge, const cp_vector *packages);

/* The list's package that holds a library for this CUDA major, or NULL. */
const cp_listed *cp_listed_library(const cp_subject *package, const char *library, int major);

/* Another framework of the list that brings cuDNN, or NULL. An environment has only one. */
const cp_subject *cp_cudnn_neighbour(const cp_subject *package);

/* The version of cuDNN that a package's own build pins, or NULL. */
const char *cp_own_cudnn(const cp_listed *listed);

/* How a package suits a GPU, by its build and the problems that it has there. */
cupath_gpu_fit cp_fit_of_listed(const cp_subject *package, int gpu);

/* What its verdict rests on, as a phrase. */
const char *cp_basis_of(const cp_subject *package);

#endif
