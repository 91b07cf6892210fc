#include "sources/installed.h"

#include "sources/python.h"

static int by_name(const void *a, const void *b) {
    return strcmp((*(const cp_distribution *const *)a)->name,
                  (*(const cp_distribution *const *)b)->name);
}

static void list_distributions(cp_machine *machine, cp_vector *all) {
    cp_arena *arena = machine->arena;
    CP_EACH(const char, site, &cp_python_of(machine)->path) {
        /* Where an upgrade left the old record behind, the newest is the one on disk. */
        cp_vector records = {0};
        CP_EACH(const char, entry, cp_disk_list(machine, site)) {
            cp_push(arena, &records, cp_ends_with(entry, "-info") ? entry : NULL);
        }
        cp_sort_highest_first(&records);
        CP_EACH(const char, entry, &records) {
            cp_distribution *found = cp_distribution_at(machine, site, entry);
            if (found && cp_map_add(arena, cp_memory(machine, "by name"), found->name, found))
                cp_push(arena, all, found);
        }
    }
    cp_sort(all, by_name);
}

const cp_vector *cp_distributions(cp_machine *machine) {
    return cp_remembered_list(machine, "distributions", list_distributions);
}

cp_distribution *cp_distribution_named(cp_machine *machine, const char *name) {
    return cp_distributions(machine)->count ? cp_map_get(cp_memory(machine, "by name"), name)
                                            : NULL;
}

cp_vector cp_distributions_like(cp_machine *machine, const char *patterns) {
    cp_vector matches = {0};
    CP_EACH_WORD(machine->arena, pattern, patterns) {
        CP_EACH(const cp_distribution, distribution, cp_distributions(machine)) {
            if (cp_match(pattern, distribution->name))
                cp_push(machine->arena, &matches, distribution);
        }
    }
    return matches;
}

cp_distribution *cp_framework_of_module(cp_machine *machine, const char *module) {
    for (size_t index = 0; module && index < cp_framework_count; index++) {
        if (cp_equal(cp_frameworks[index].module, module)) {
            cp_vector installed = cp_distributions_like(machine, cp_frameworks[index].names);
            return cp_at(&installed, 0);
        }
    }
    return NULL;
}

cp_version cp_stated_release(cp_machine *machine, const cp_distribution *distribution) {
    const char *other = distribution->framework ? distribution->framework->major_from : NULL;
    const cp_distribution *source = other ? cp_distribution_named(machine, other) : NULL;
    return source ? cp_version_cut(cp_version_parse(source->version), 1)
                  : cp_recorded_release(machine, distribution);
}

static void list_cuda_frameworks(cp_machine *machine, cp_vector *frameworks) {
    for (size_t index = 0; index < cp_framework_count; index++) {
        const cp_framework *row = &cp_frameworks[index];
        const cp_distribution *found =
            row->host ? NULL : cp_framework_of_module(machine, row->module);
        if (found && cp_stated_release(machine, found).count)
            cp_push(machine->arena, frameworks, found);
    }
}

const cp_vector *cp_cuda_frameworks(cp_machine *machine) {
    return cp_remembered_list(machine, "frameworks", list_cuda_frameworks);
}
