/* Follows requirements through their markers and extras. */
#include "sources/installed.h"

cp_marker_values cp_marker_values_of(cp_machine *machine, cp_version python, bool is_pypy) {
    const char *processor = cp_processor_of(machine)->name;
    return (cp_marker_values){
        .python_version = python.count == 2 ? cp_version_text(machine->arena, python) : NULL,
        .os_name = CP_PER_OS("posix", "nt"),
        .sys_platform = CP_PER_OS("linux", "win32"),
        .platform_system = CP_PER_OS("Linux", "Windows"),
        .platform_machine = CP_PER_OS(processor, cp_equal(processor, "x86_64") ? "AMD64" : "ARM64"),
        .implementation_name = is_pypy ? "pypy" : "cpython",
        .platform_python_implementation = is_pypy ? "PyPy" : "CPython",
    };
}

static const cp_marker_values *values_for(cp_machine *machine,
                                          const cp_distribution *distribution) {
    cp_arena *arena = machine->arena;
    cp_map *by_site = cp_memory(machine, "marker values");
    const cp_marker_values *known = cp_map_get(by_site, distribution->site);
    if (known)
        return known;
    cp_marker_values values =
        cp_marker_values_of(machine, cp_python_of_site(arena, distribution->site),
                            strstr(distribution->site, "/lib/pypy") != NULL);
    known = cp_duplicate(arena, &values, sizeof values);
    cp_map_add(arena, by_site, distribution->site, known);
    return known;
}

bool cp_is_met(cp_machine *machine, const cp_requirement *requirement) {
    const cp_distribution *installed = cp_distribution_named(machine, requirement->name);
    return installed &&
           cp_specifier_allows(machine->arena, &requirement->clauses, installed->version);
}

/* Where the files do not settle a marker, the installer did: what it asks for is there. */
static bool applies(cp_machine *machine, const cp_requirement *requirement,
                    const cp_marker_values *values, const char *extra) {
    cp_arena scratch = {0};
    cp_truth truth = requirement->marker
                         ? cp_marker_holds(&scratch, requirement->marker, values, extra)
                         : CP_TRUE;
    cp_arena_end_scratch(&scratch, machine->arena);
    return truth == CP_TRUE || (truth == CP_UNSURE && cp_is_met(machine, requirement));
}

static const cp_map *index_by_extra(cp_machine *machine, cp_distribution *distribution) {
    cp_map *index = &distribution->naming_extra;
    if (index->count)
        return index;
    cp_map_append(machine->arena, index, "", NULL);
    CP_EACH(const cp_requirement, one, &cp_metadata_of(machine, distribution)->requirements) {
        cp_vector extras = cp_extras_in_marker(machine->arena, one->marker);
        CP_EACH(const char, name, &extras) {
            cp_map_append(machine->arena, index, name, one);
        }
    }
    return index;
}

/* The requirements that an extra brings, or for "" the distribution itself. An extra costs only the
 * markers that name it, and only once it is asked for. */
static cp_vector brought_by(cp_machine *machine, cp_distribution *distribution, const char *extra) {
    cp_arena *arena = machine->arena;
    const cp_marker_values *values = values_for(machine, distribution);
    if (!values || cp_map_get(&distribution->requirements, extra))
        return cp_map_list(&distribution->requirements, extra);
    cp_vector named = cp_metadata_of(machine, distribution)->requirements;
    if (*extra)
        named = cp_map_list(index_by_extra(machine, distribution), extra);
    cp_map_append(arena, &distribution->requirements, extra, NULL);
    CP_EACH(const cp_requirement, one, &named) {
        if (applies(machine, one, values, extra))
            cp_map_append(arena, &distribution->requirements, extra, one);
    }
    return cp_map_list(&distribution->requirements, extra);
}

/* An extra that a walk is to follow. */
typedef struct asked_extra {
    cp_distribution *of, *by, *asker;
    const char *name;
    bool is_optional;
} asked_extra;

typedef struct walk {
    cp_machine *machine;
    cp_arena scratch; /* Holds the next two. */
    cp_vector extras; /* Of asked_extra. */
    cp_map seen;
    cp_vector demands;
} walk;

/* Says whose demands the requirements in the extra of `target` become, or NULL to leave them out.
 */
typedef cp_distribution *extra_rule(const cp_demand *demand, cp_distribution *target);

static void ask_for(walk *state, asked_extra extra) {
    cp_arena *scratch = &state->scratch;
    const char *key = cp_format(scratch, "%s[%s]%d", extra.of->name, extra.name, extra.is_optional);
    if (cp_map_add(scratch, &state->seen, key, key))
        cp_push(scratch, &state->extras, cp_duplicate(scratch, &extra, sizeof extra));
}

static void ask_for_own(walk *state, cp_distribution *own, const char *extra) {
    ask_for(state, (asked_extra){own, own, own, extra, *extra != '\0'});
}

static void ask_for_extras_of(walk *state, const cp_demand *demand, extra_rule *rule) {
    if (!demand->requirement->extras.count)
        return;
    cp_distribution *target = cp_distribution_named(state->machine, demand->requirement->name);
    cp_distribution *by = target ? rule(demand, target) : NULL;
    if (!by)
        return;
    CP_EACH(const char, name, &demand->requirement->extras) {
        ask_for(state, (asked_extra){target, by, demand->asker, name, demand->is_optional});
    }
}

/* Follows what was asked for, each extra once, and ends the walk. Returns its demands. */
static cp_vector follow(walk *state, extra_rule *rule) {
    cp_arena *arena = state->machine->arena;
    CP_EACH(const asked_extra, extra, &state->extras) {
        cp_vector requirements = brought_by(state->machine, extra->of, extra->name);
        CP_EACH(const cp_requirement, requirement, &requirements) {
            cp_demand demand = {extra->by, extra->asker, requirement, extra->is_optional};
            cp_push(arena, &state->demands, cp_duplicate(arena, &demand, sizeof demand));
            ask_for_extras_of(state, &demand, rule);
        }
    }
    cp_arena_end_scratch(&state->scratch, arena);
    return state->demands;
}

static cp_distribution *through_lists(const cp_demand *demand, cp_distribution *target) {
    return cp_is_list_of_wheels(target->name) ? demand->by : NULL;
}

/* Only the few frameworks follow every extra. If all did, a chain would be copied for each link. */
static cp_distribution *as_own(const cp_demand *demand, cp_distribution *target) {
    bool is_own = target == demand->by || target->framework || demand->by->framework;
    return is_own ? demand->by : through_lists(demand, target);
}

/* The extras that as_own() leaves out are demands of the distribution that has them. */
static cp_distribution *as_targets(const cp_demand *demand, cp_distribution *target) {
    return cp_is_list_of_wheels(target->name) ? demand->by : target;
}

static cp_distribution *if_left_out(const cp_demand *demand, cp_distribution *target) {
    return as_own(demand, target) ? NULL : target;
}

cp_vector cp_demands_with(cp_machine *machine, cp_distribution *distribution, const char *extras) {
    walk state = {.machine = machine};
    ask_for_own(&state, distribution, "");
    CP_EACH_WORD(machine->arena, extra, extras) {
        ask_for_own(&state, distribution, extra);
    }
    return follow(&state, as_own);
}

const char *cp_cuda_extras(cp_machine *machine, cp_distribution *distribution, int major) {
    cp_arena *arena = machine->arena;
    cp_vector extras = {0};
    if (!distribution->framework)
        return "";
    CP_EACH_WORD(arena, pattern, distribution->framework->extras) {
        const char *extra = cp_fill_number(arena, pattern, major);
        if (cp_contains(&cp_metadata_of(machine, distribution)->extras, extra))
            cp_push(arena, &extras, extra);
    }
    return cp_join_all(arena, &extras, " ");
}

/* Whether an extra asks for NVIDIA's wheels or for packages for the GPU, and all that it asks for
 * is there. */
static bool brings_cuda(cp_machine *machine, cp_distribution *distribution, const char *extra) {
    walk state = {.machine = machine};
    ask_for_own(&state, distribution, extra);
    cp_vector demands = follow(&state, through_lists);
    bool has_wheel = false;
    CP_EACH(const cp_demand, demand, &demands) {
        if (!cp_is_met(machine, demand->requirement))
            return false;
        has_wheel |= cp_product_of_wheel(machine, demand->requirement->name) ||
                     cp_matches_any("*-cu# *-cuda-#", demand->requirement->name);
    }
    return has_wheel;
}

/* No installer records which extras the user asked for. The list of those that seem to be. */
static const char *extras_in_use(cp_machine *machine, cp_distribution *distribution) {
    if (distribution->framework)
        return cp_cuda_extras(machine, distribution,
                              cp_stated_release(machine, distribution).number[0]);
    const cp_metadata *metadata = cp_metadata_of(machine, distribution);
    bool names_cuda = false;
    CP_EACH(const cp_requirement, requirement, &metadata->requirements) {
        names_cuda |= cp_is_named_for_gpu(requirement->name);
    }
    if (!names_cuda || cp_is_list_of_wheels(distribution->name))
        return "";
    cp_vector extras = {0};
    CP_EACH(const char, extra, &metadata->extras) {
        if (brings_cuda(machine, distribution, extra))
            cp_push(machine->arena, &extras, extra);
    }
    return cp_join_all(machine->arena, &extras, " ");
}

const cp_vector *cp_demands_of(cp_machine *machine, cp_distribution *distribution) {
    static const cp_vector none = {0};
    if (!distribution->demands) {
        cp_vector demands =
            cp_demands_with(machine, distribution, extras_in_use(machine, distribution));
        distribution->demands = cp_duplicate(machine->arena, &demands, sizeof demands);
    }
    return distribution->demands ? distribution->demands : &none;
}

static void add_to_index(cp_arena *arena, cp_map *index, const cp_vector *demands) {
    CP_EACH(const cp_demand, demand, demands) {
        if (!cp_equal(demand->requirement->name, demand->by->name))
            cp_map_append(arena, index, demand->requirement->name, demand);
    }
}

static void index_frameworks(cp_machine *machine, cp_map *index) {
    CP_EACH(cp_distribution, by, cp_distributions(machine)) {
        if (by->framework)
            add_to_index(machine->arena, index, cp_demands_of(machine, by));
    }
}

static void list_all(cp_machine *machine, cp_vector *demands) {
    walk left_out = {.machine = machine};
    CP_EACH(cp_distribution, by, cp_distributions(machine)) {
        CP_EACH(const cp_demand, demand, cp_demands_of(machine, by)) {
            cp_push(machine->arena, demands, demand);
            ask_for_extras_of(&left_out, demand, if_left_out);
        }
    }
    cp_extend(machine->arena, demands, follow(&left_out, as_targets));
}

static const cp_vector *all_demands(cp_machine *machine) {
    return cp_remembered_list(machine, "all demands", list_all);
}

static void index_all(cp_machine *machine, cp_map *index) {
    add_to_index(machine->arena, index, all_demands(machine));
}

static void index_by_requirer(cp_machine *machine, cp_map *index) {
    CP_EACH(const cp_demand, demand, all_demands(machine)) {
        if (!cp_equal(demand->requirement->name, demand->by->name))
            cp_map_append(machine->arena, index, demand->by->name, demand->requirement->name);
    }
}

cp_vector cp_demands_on(cp_machine *machine, const char *name, bool only_frameworks) {
    return cp_map_list(only_frameworks
                           ? cp_remembered_map(machine, "frameworks' demands", index_frameworks)
                           : cp_remembered_map(machine, "demands", index_all),
                       name);
}

/* Walks from `name` to those that require it, and on, so that one walk answers for all of them.
 * Gives the nearest demand on `name` by the name of each distribution that was reached. */
static cp_map walk_to_requirers(cp_machine *machine, const char *name) {
    cp_arena *arena = machine->arena;
    cp_map nearest = {0};
    cp_vector reached = CP_LIST(arena, name);
    CP_EACH(const char, required, &reached) {
        const cp_demand *onward = cp_map_get(&nearest, required);
        cp_vector demands = cp_demands_on(machine, required, false);
        CP_EACH(const cp_demand, demand, &demands) {
            if (cp_map_add(arena, &nearest, demand->by->name, onward ? onward : demand))
                cp_push(arena, &reached, demand->by->name);
        }
    }
    return nearest;
}

/* The opposite walk. Gives the set of all that `name` requires, at any depth. */
static cp_map walk_to_required(cp_machine *machine, const char *name) {
    const cp_map *index = cp_remembered_map(machine, "names required", index_by_requirer);
    cp_map all = {0};
    cp_vector reached = CP_LIST(machine->arena, name);
    CP_EACH(const char, requirer, &reached) {
        cp_vector names = cp_map_list(index, requirer);
        CP_EACH(const char, required, &names) {
            if (cp_map_add(machine->arena, &all, required, required))
                cp_push(machine->arena, &reached, required);
        }
    }
    return all;
}

/* What the walk from `start`, which is made once, gives for `end`. */
static const void *found_by(cp_machine *machine, const char *topic,
                            cp_map (*walk_from)(cp_machine *, const char *), const char *start,
                            const char *end) {
    const cp_map *found = cp_map_get(cp_memory(machine, topic), start);
    if (!found) {
        cp_map walked = walk_from(machine, start);
        found = cp_duplicate(machine->arena, &walked, sizeof walked);
        cp_map_add(machine->arena, cp_memory(machine, topic), start, found);
    }
    return found ? cp_map_get(found, end) : NULL;
}

static const cp_demand *own_demand(cp_machine *machine, cp_distribution *distribution,
                                   const char *name) {
    CP_EACH(const cp_demand, demand, cp_demands_of(machine, distribution)) {
        if (cp_equal(demand->requirement->name, name))
            return demand;
    }
    return NULL;
}

const cp_demand *cp_nearest_demand(cp_machine *machine, cp_distribution *distribution,
                                   const char *name) {
    const cp_demand *own = own_demand(machine, distribution, name);
    return own ? own : found_by(machine, "requirers", walk_to_requirers, name, distribution->name);
}

bool cp_framework_requires(cp_machine *machine, cp_distribution *framework, const char *name) {
    return own_demand(machine, framework, name) ||
           found_by(machine, "required", walk_to_required, framework->name, name);
}
