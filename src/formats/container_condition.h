/* A condition in NVIDIA_REQUIRE_CUDA, by the rules of libnvidia-container's cli/dsl.c: spaces
 * separate alternatives, and commas the comparisons that one of those needs. */
#ifndef CP_CONTAINER_CONDITION_H
#define CP_CONTAINER_CONDITION_H

#include "base/arena.h"

/* What it can ask about. A comparison with one that is NULL holds. */
typedef struct cp_container_host {
    const char *cuda, *driver, *arch, *brand;
} cp_container_host;

typedef enum cp_condition_result {
    CP_CONDITION_HOLDS,
    CP_CONDITION_FAILS,
    CP_CONDITION_INVALID,
} cp_condition_result;

cp_condition_result cp_test_condition(cp_arena *arena, const char *condition,
                                      const cp_container_host *host);

#endif
