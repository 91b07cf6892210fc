#include "sources/installed.h"

#include "facts/facts.h"
#include "sources/python.h"

static int by_name(const void *a, const void *b) {
    return strcmp((*(const cp_distribution *const *)a)->name,
                  (*(const cp_distribution *const *)b)->name);
}

/* How well a record fits the files. It decides between those that an upgrade left side by side. */
static int fitness(cp_machine *machine, cp_distribution *distribution) {
    if (cp_is_leftover(machine, distribution->info))
        return 0;
    if (!cp_disk_is_file(machine, cp_join(machine->arena, distribution->info, "RECORD")))
        return 1;
    return cp_has_recorded_sizes(machine, distribution) ? 3 : 2;
}

/* What is recorded in an entry of sys.path, the newest of each name first. */
static cp_vector recorded_in(cp_machine *machine, const char *dir, const char *site) {
    cp_arena *arena = machine->arena;
    cp_vector entries = {0}, found = {0};
    if (cp_ends_with(dir, ".egg") && cp_disk_has_entry(machine, dir)) {
        cp_push(arena, &found,
                cp_distribution_at(machine, cp_parent(arena, dir), cp_basename(dir)));
        return found;
    }
    CP_EACH(const char, entry, cp_disk_list(machine, dir)) {
        if (cp_ends_with(entry, "-info"))
            cp_push(arena, &entries, entry);
    }
    cp_sort_highest_first(&entries);
    CP_EACH(const char, entry, &entries) {
        cp_distribution *distribution = cp_distribution_at(machine, dir, entry);
        /* `setup.py develop` leaves the record in the source tree, and only a link in the site. */
        if (distribution && site && !cp_match("*-#*", entry))
            distribution->site = site;
        cp_push(arena, &found, distribution);
    }
    return found;
}

static const char *first_site(const cp_vector *path) {
    CP_EACH(const char, dir, path) {
        if (cp_is_site_dir(dir))
            return dir;
    }
    return NULL;
}

static void list_distributions(cp_machine *machine, cp_vector *all) {
    cp_arena *arena = machine->arena;
    const cp_vector *path = &cp_python_of(machine)->path;
    const char *site = first_site(path);
    CP_EACH(const char, dir, path) {
        /* The entries that a site's .pth files add come after it. */
        site = cp_is_site_dir(dir) ? dir : site;
        cp_vector recorded = recorded_in(machine, dir, site);
        CP_EACH(cp_distribution, found, &recorded) {
            cp_distribution *rival = cp_map_get(cp_memory(machine, "by name"), found->name);
            /* Asking this of every record would cost a search one file call for each. */
            bool is_cuda = found->framework || cp_product_of_wheel(machine, found->name);
            if (is_cuda && cp_is_leftover(machine, found->info))
                continue;
            if (cp_map_add(arena, cp_memory(machine, "by name"), found->name, found))
                cp_push(arena, all, found);
            else if (rival && (cp_is_leftover(machine, rival->info) ||
                               (cp_equal(cp_parent(arena, rival->info), dir) &&
                                fitness(machine, found) > fitness(machine, rival))))
                *rival = *found;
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

static void index_binaries(cp_machine *machine, cp_map *owners) {
    CP_EACH(cp_distribution, distribution, cp_distributions(machine)) {
        CP_EACH(const cp_record_row, file, cp_binaries_of(machine, distribution)) {
            cp_map_append(machine->arena, owners, cp_basename(file->path), distribution);
        }
    }
}

cp_vector cp_owners_of_binary(cp_machine *machine, const char *file_name) {
    return cp_map_list(cp_remembered_map(machine, "owners of binaries", index_binaries), file_name);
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
