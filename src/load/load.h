/* Carries out a plan. */
#ifndef CP_LOAD_H
#define CP_LOAD_H

#include "resolve/plan.h"

/* Loads each step after those before it, and returns the loader's handles by soname. A failure is
 * the arena's fault. */
cp_map cp_load(cp_arena *arena, const cp_vector *roots);

/* The message for a root that cannot be loaded for this reason. */
const char *cp_load_failure(cp_arena *arena, const cp_step *root, const char *reason);

#endif
