/* Tries a change of the library path on a copy of the machine, and asks the judge again. */
#include "judge/judge.h"
#include "machine/nodes.h"
#include "packages/remedies.h"

typedef struct outcome {
    bool has_problem, lacks_library;
} outcome;

/* The outcome of each package, by name. Only that much of a trial is kept in memory. */
static const cp_map *outcomes_with(cp_machine *machine, const char *library_path) {
    cp_arena *arena = machine->arena;
    const char *key = cp_key_on_node(machine, library_path);
    cp_map *outcomes = cp_map_get(cp_memory(machine, "library paths tried"), key);
    if (outcomes || !(outcomes = CP_NEW(arena, cp_map)))
        return outcomes;
    cp_map_add(arena, cp_memory(machine, "library paths tried"), key, outcomes);
    cp_config config = cp_config_with(arena, machine->config, CP_LIBRARY_PATH, library_path);
    /* The fix is for new processes, which have loaded nothing. */
    config.sources &= ~(1U << CUPATH_SOURCE_LOADED);
    cp_resolver trial;
    cp_resolver_begin(&trial, &config);
    cp_judge *judge = cp_judge_new(&trial);
    cp_vector packages = judge ? *cp_judge_packages(judge) : (cp_vector){0};
    CP_EACH(const cp_subject, package, &packages) {
        const cp_problem *first = cp_first_problem(package);
        cp_map_add(arena, outcomes, cp_copy(arena, package->distribution->name),
                   CP_MAKE(arena, outcome, first != NULL, first && first->soname));
    }
    cp_machine_end(trial.machine);
    cp_arena_end_scratch(trial.arena, arena);
    return outcomes;
}

const cp_subject *cp_who_would_suffer(const cp_subject *package, const char *library_path,
                                      bool must_fix) {
    const cp_map *outcomes = outcomes_with(package->machine, library_path);
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        const outcome *after = outcomes ? cp_map_get(outcomes, other->distribution->name) : NULL;
        if (after && (other == package ? must_fix && after->lacks_library
                                       : after->has_problem && !other->problems.count))
            return other;
    }
    return NULL;
}
