/* A chosen library with everything that must be loaded for it. */
#ifndef CP_PLAN_H
#define CP_PLAN_H

#include "resolve/resolver.h"

typedef struct cp_step {
    cp_candidate *library;
    const char *soname;
    cp_vector before;   /* Steps for its dependencies and run-time parts. There are no cycles. */
    cp_vector preloads; /* Paths of other makers' libraries to load first. */
    const char *reason; /* Why loading it must not be tried, or NULL. */
    bool is_loaded;     /* It is in the process already. */
    bool is_optional;   /* Nothing fails for the lack of it. */
    bool is_open;       /* Its dependencies are still being planned. */
} cp_step;

/* Binds each soname to one file that serves all of its users. NULL only after a fault. */
cp_step *cp_plan(cp_resolver *resolver, cp_candidate *library);

/* The same for libraries that are loaded together: a step for each, and none after a fault. */
cp_vector cp_plan_all(cp_resolver *resolver, const cp_vector *libraries);

/* Appends `root` and every step before it, each once. */
void cp_list_steps(cp_arena *arena, cp_step *root, cp_vector *steps);

#endif
