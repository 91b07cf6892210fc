/* Results: copies of what a resolver found, which outlive it. */
#ifndef CP_HIT_H
#define CP_HIT_H

#include "resolve/plan.h"

#include <cupath/explain.h>

/* The memory of one result, freed when its last holder lets go. */
typedef struct cp_result {
    cp_arena arena;
    size_t holders;   /* Under cp_os_lock(). */
    cp_config config; /* As much as it takes to read a version later from the same machine. */
} cp_result;

enum {
    CP_VERSION_SIZE = 48
};

struct cupath_hit {
    cp_result *owner;
    const cp_component *listed; /* NULL for a library that the catalog does not list. */
    cupath_kind kind;
    cupath_source source;
    cupath_verdict verdict;
    const char *name, *path, *root, *variable, *reason;
    const cupath_hit *whole; /* For a run-time part, the library whose version it shares. */
    void *handle;
    cp_vector dependencies;
    /* Written once, under cp_os_lock(). */
    bool is_described;
    int cuda;
    char version[CP_VERSION_SIZE];
};

struct cupath_list {
    cp_result *owner;
    cp_vector hits;
};

/* NULL after recording a fault in the resolver. */
cp_result *cp_result_new(cp_resolver *resolver);

/* Passes a fault of the result's arena on to the resolver. If either has one, frees the result and
 * returns false. Accepts NULL. */
bool cp_result_finish(cp_resolver *resolver, cp_result *result);

void cp_result_release(cp_result *result);

/* Its version is read on first use. These return NULL only after a fault. */
cupath_hit *cp_hit_new(cp_result *result, const cp_candidate *candidate);

/* Reads the version now, while the resolver still remembers the disk. */
void cp_hit_describe(cp_resolver *resolver, cupath_hit *hit, cp_candidate *candidate);

/* The hit for a step, with those of the steps before it as its dependencies. Each goes into `hits`
 * by its soname. With `handles` from cp_load(), only the steps that were loaded count. */
cupath_hit *cp_hit_of_plan(cp_resolver *resolver, cp_result *result, const cp_step *step,
                           const cp_map *handles, cp_map *hits);

#endif
