/* Follows requirements through their markers and extras. */
#include "formats/marker.h"
#include "sources/installed.h"

static const cp_marker_values *values_for(cp_machine *machine,
                                          const cp_distribution *distribution) {
    cp_arena *arena = machine->arena;
    cp_map *by_site = cp_memory(machine, "marker values");
    const cp_marker_values *known = cp_map_get(by_site, distribution->site);
    if (known)
        return known;
    const char *lib = cp_basename(cp_parent(arena, distribution->site));
    cp_version python = cp_version_cut(cp_version_parse(cp_after(lib, "python")), 2);
    const char *processor = cp_processor_of(machine)->name;
    bool is_pypy = cp_after(lib, "pypy") != NULL;
    cp_marker_values values = {
        .python_version = python.count == 2 ? cp_version_text(arena, python) : NULL,
        .os_name = CP_PER_OS("posix", "nt"),
        .sys_platform = CP_PER_OS("linux", "win32"),
        .platform_system = CP_PER_OS("Linux", "Windows"),
        .platform_machine = CP_PER_OS(processor, cp_equal(processor, "x86_64") ? "AMD64" : "ARM64"),
        .implementation_name = is_pypy ? "pypy" : "cpython",
        .platform_python_implementation = is_pypy ? "PyPy" : "CPython",
    };
    known = cp_duplicate(arena, &values, sizeof values);
    cp_map_add(arena, by_site, distribution->site, known);
    return known;
}

typedef struct walk {
    cp_machine *machine;
    cp_distribution *by;
    cp_vector demands;
    cp_map seen; /* Each NAME[EXTRA]. */
} walk;

/* Whether this extra, or for "" the distribution itself, is what brings a requirement. Where the
 * files do not settle a marker, the installer did: what it asks for is there. */
static bool applies(cp_machine *machine, const cp_requirement *requirement,
                    const cp_marker_values *values, const char *extra) {
    const char *marker = requirement->marker;
    if (!marker || (*extra && !strstr(marker, "extra")))
        return !*extra;
    /* Most markers name some other extra, which the first word of this one's name shows. */
    const char *word = cp_copy_n(machine->arena, extra, strcspn(extra, "-"));
    bool may_name_it = !*extra;
    for (const char *at = marker; !may_name_it && (at = strpbrk(at, "'\"")) != NULL;)
        may_name_it = cp_after_any_case(++at, word) != NULL;
    cp_truth truth =
        may_name_it ? cp_marker_holds(machine->arena, marker, values, extra) : CP_FALSE;
    return truth == CP_TRUE || (truth == CP_UNSURE && cp_is_met(machine, requirement));
}

/* NOLINTNEXTLINE(misc-no-recursion): each extra is followed once, and only so many. */
static void follow(walk *state, cp_distribution *from, const char *extra, bool is_optional) {
    enum {
        MOST_EXTRAS = 500
    };
    cp_machine *machine = state->machine;
    cp_arena *arena = machine->arena;
    if (!from || state->seen.count == MOST_EXTRAS ||
        !cp_map_add(arena, &state->seen, cp_concat(arena, from->name, "[", extra), from))
        return;
    const cp_marker_values *values = values_for(machine, from);
    CP_EACH(const cp_requirement, requirement, &cp_metadata_of(machine, from)->requirements) {
        if (!values || !applies(machine, requirement, values, extra))
            continue;
        cp_push(arena, &state->demands,
                CP_MAKE(arena, cp_demand, state->by, requirement, is_optional));
        CP_EACH(const char, further, &requirement->extras) {
            follow(state, cp_distribution_named(machine, requirement->name), further, is_optional);
        }
    }
}

cp_vector cp_demands_with(cp_machine *machine, cp_distribution *distribution, const char *extras) {
    walk state = {.machine = machine, .by = distribution};
    follow(&state, distribution, "", false);
    CP_EACH_WORD(machine->arena, extra, extras) {
        follow(&state, distribution, extra, true);
    }
    return state.demands;
}

const char *cp_cuda_extras(cp_machine *machine, cp_distribution *distribution, int major) {
    cp_arena *arena = machine->arena;
    cp_vector extras = {0};
    CP_EACH_WORD(arena, pattern, distribution->framework ? distribution->framework->extras : NULL) {
        const char *extra = cp_fill_number(arena, pattern, major);
        if (cp_contains(&cp_metadata_of(machine, distribution)->extras, extra))
            cp_push(arena, &extras, extra);
    }
    return cp_join_all(arena, &extras, " ");
}

bool cp_is_met(cp_machine *machine, const cp_requirement *requirement) {
    const cp_distribution *installed = cp_distribution_named(machine, requirement->name);
    return installed &&
           cp_specifier_allows(machine->arena, &requirement->clauses, installed->version);
}

/* Of a package that the catalog does not list, an extra counts if it asks for NVIDIA's wheels and
 * all that it asks for is there. The extras of cuda-toolkit and of a framework's pieces count for
 * whoever asks for them. */
static const char *extras_in_use(cp_machine *machine, cp_distribution *distribution) {
    const cp_metadata *metadata = cp_metadata_of(machine, distribution);
    bool names_cuda = false;
    CP_EACH(const cp_requirement, requirement, &metadata->requirements) {
        names_cuda |= cp_after(requirement->name, "nvidia-") || strstr(requirement->name, "cuda");
    }
    cp_vector extras = {0};
    bool is_list =
        cp_equal(distribution->name, "cuda-toolkit") || cp_is_framework_piece(distribution->name);
    CP_EACH(const char, extra, names_cuda && !is_list ? &metadata->extras : NULL) {
        walk state = {.machine = machine, .by = distribution};
        bool is_all_there = true, has_wheel = false;
        follow(&state, distribution, extra, true);
        CP_EACH(const cp_demand, demand, &state.demands) {
            is_all_there = is_all_there && cp_is_met(machine, demand->requirement);
            has_wheel = has_wheel || cp_product_of_wheel(machine, demand->requirement->name);
        }
        cp_push(machine->arena, &extras, is_all_there && has_wheel ? extra : NULL);
    }
    return cp_join_all(machine->arena, &extras, " ");
}

const cp_vector *cp_demands_of(cp_machine *machine, cp_distribution *distribution) {
    static const cp_vector none = {0};
    if (!distribution->demands) {
        int major =
            distribution->framework ? cp_stated_release(machine, distribution).number[0] : 0;
        cp_vector demands =
            cp_demands_with(machine, distribution,
                            distribution->framework ? cp_cuda_extras(machine, distribution, major)
                                                    : extras_in_use(machine, distribution));
        distribution->demands = cp_duplicate(machine->arena, &demands, sizeof demands);
    }
    return distribution->demands ? distribution->demands : &none;
}

cp_vector cp_demands_on(cp_machine *machine, const char *name, bool only_frameworks) {
    cp_vector demands = {0};
    CP_EACH(cp_distribution, by, cp_distributions(machine)) {
        CP_EACH(const cp_demand, demand,
                by->framework || !only_frameworks ? cp_demands_of(machine, by) : NULL) {
            if (cp_equal(demand->requirement->name, name) && !cp_equal(by->name, name))
                cp_push(machine->arena, &demands, demand);
        }
    }
    return demands;
}

cp_vector cp_closure_of(cp_machine *machine, cp_distribution *distribution) {
    cp_arena *arena = machine->arena;
    cp_vector closure = {0};
    cp_map seen = {0};
    cp_push(arena, &closure, distribution);
    cp_map_add(arena, &seen, distribution->name, distribution);
    CP_EACH(cp_distribution, member, &closure) {
        CP_EACH(const cp_demand, demand, cp_demands_of(machine, member)) {
            const cp_distribution *found =
                cp_distribution_named(machine, demand->requirement->name);
            if (found && cp_map_add(arena, &seen, found->name, found))
                cp_push(arena, &closure, found);
        }
    }
    return closure;
}
