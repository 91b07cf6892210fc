#include "resolve/move.h"

#include "catalog/hardware.h"
#include "resolve/choice.h"

/* What a resolver has worked out. The hardware bears on that in three ways only: whether a driver
 * is stated, which CUDA majors can run, and the fits. So it holds wherever those are the same. */
typedef struct choices {
    bool has_driver;
    unsigned majors;
    cp_vector hardware_fits;
    cp_map searches, neighbours, by_choices;
    const cp_evidence *evidence;
} choices;

/* A bit for each that the tables have, and one for those after. */
static unsigned majors_that_run(cp_resolver *resolver) {
    unsigned majors = 0;
    int later = cp_newest_major() + 1;
    for (int major = later; major == later || cp_requirements_of(major).major; major--)
        majors = majors * 2 + !cp_may_not_run(resolver, major);
    return majors;
}

static bool has_same_fits(cp_resolver *resolver, const choices *earlier) {
    CP_EACH(const cp_hardware_fit, fit, &earlier->hardware_fits) {
        const char *reason = cp_hardware_misfit(resolver, fit->candidate);
        if (reason && fit->reason ? !cp_equal(reason, fit->reason) : reason != fit->reason)
            return false;
    }
    return true;
}

void cp_move_resolver(cp_resolver *resolver, const cp_stated_node *node) {
    if (node == resolver->config->node)
        return;
    cp_arena *arena = resolver->arena;
    cp_config *config = cp_duplicate(arena, resolver->config, sizeof *config);
    if (!config)
        return;
    unsigned majors = majors_that_run(resolver);
    cp_push(arena, &resolver->earlier,
            CP_MAKE(arena, choices, config->driver != NULL, majors, resolver->hardware_fits,
                    resolver->searches, resolver->neighbours, resolver->by_choices,
                    resolver->evidence));
    cp_take_node(config, node);
    resolver->config = resolver->machine->config = config;
    resolver->searches = resolver->neighbours = (cp_map){0};

    majors = majors_that_run(resolver);
    choices taken = {0};
    for (size_t index = 0; index < resolver->earlier.count; index++) {
        const choices *each = resolver->earlier.items[index];
        if (each->has_driver == (config->driver != NULL) && each->majors == majors &&
            has_same_fits(resolver, each)) {
            taken = *each;
            resolver->earlier.items[index] = resolver->earlier.items[--resolver->earlier.count];
            break;
        }
    }
    resolver->hardware_fits = taken.hardware_fits;
    resolver->searches = taken.searches;
    resolver->neighbours = taken.neighbours;
    resolver->by_choices = taken.by_choices;
    resolver->evidence = taken.evidence;
}
