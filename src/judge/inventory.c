/* Picks the installed packages that have to do with CUDA. */
#include "fix/fix.h"
#include "judge/helpers.h"
#include "judge/signs.h"

/* The CUDA major that its main entry point links to, where it has only one build of that. */
static cp_version linked_major(cp_arena *arena, const cp_package_contents *contents) {
    const cp_entry_point *entry = cp_at(&contents->entry_points, 0);
    if (!entry || entry->variants.count != 1)
        return (cp_version){0};
    const cp_inspection *file = entry->variants.items[0];
    CP_EACH(const char, name, &file->binary.needed) {
        if (cp_major_of_name(arena, name))
            return cp_any_release_of(cp_major_of_name(arena, name));
    }
    return (cp_version){0};
}

static void add(cp_machine *machine, cp_distribution *distribution, cp_vector *packages) {
    cp_arena *arena = machine->arena;
    const cp_framework *row = cp_row_of(distribution);
    if (row->flags & CP_ONLY_IF_REQUESTED &&
        (cp_distributions_like(machine, row->replaced_by).count ||
         !cp_is_requested(machine, distribution)))
        return;
    cp_package_contents contents = cp_package_contents_of(machine, distribution);
    if (!distribution->framework)
        cp_add_signs(machine, distribution, &contents);
    if (!distribution->framework && !contents.entry_points.count && !contents.uses_cuda)
        return;
    cp_version release = cp_stated_release(machine, distribution);
    cp_push(arena, packages,
            CP_MAKE(arena, cp_cuda_package, distribution, contents,
                    release.count ? release : linked_major(arena, &contents)));
}

/* A wheel that once held a library may now hold its bindings, and require another for the rest. */
static bool is_only_nvidias_files(cp_machine *machine, cp_distribution *distribution) {
    const cp_product *product = cp_product_of_wheel(machine, distribution->name);
    if (!product)
        return false;
    CP_EACH(const cp_demand, demand, cp_demands_of(machine, distribution)) {
        if (cp_product_of_wheel(machine, demand->requirement->name) == product)
            return false;
    }
    return true;
}

static void list_packages(cp_machine *machine, cp_vector *packages) {
    if (!(machine->config->sources & (1U << CUPATH_SOURCE_WHEEL | 1U << CUPATH_SOURCE_CONDA)))
        return;
    for (size_t index = 0; index < cp_framework_count; index++) {
        cp_vector builds = cp_distributions_like(machine, cp_frameworks[index].names);
        /* The builds of one framework share their files, so a CPU build beside the other is no
         * package of its own. */
        CP_EACH(cp_distribution, build, &builds) {
            if (!build_index || cp_named_release(build->name, "").count)
                add(machine, build, packages);
        }
    }
    CP_EACH(cp_distribution, distribution, cp_distributions(machine)) {
        const char *name = distribution->name;
        /* cupath's own module holds every string that it looks for in others. */
        if (!distribution->framework && !cp_equal(name, "cupath") && !cp_is_framework_piece(name) &&
            !is_only_nvidias_files(machine, distribution))
            add(machine, distribution, packages);
    }
}

const cp_vector *cp_cuda_packages(cp_machine *machine) {
    return cp_remembered_list(machine, "CUDA packages", list_packages);
}

const cp_inspection *cp_main_binary_of(cp_machine *machine, const cp_cuda_package *package) {
    const cp_entry_point *entry = cp_at(&package->contents.entry_points, 0);
    if (entry && !entry->loads.count)
        return cp_at(&entry->variants, 0);
    const cp_record_row *largest = NULL;
    CP_EACH(const cp_record_row, file, cp_binaries_of(machine, package->distribution)) {
        largest = !largest || file->size > largest->size ? file : largest;
    }
    return largest ? cp_inspect(machine, CUPATH_LIB, largest->path) : NULL;
}
