/* Picks the installed packages that have to do with CUDA. */
#include "packages/judging.h"

static void add(cp_machine *machine, cp_distribution *distribution, cp_vector *subjects) {
    cp_package_contents contents = cp_package_contents_of(machine, distribution);
    if (distribution->framework || contents.entry_points.count)
        cp_push(machine->arena, subjects,
                CP_MAKE(machine->arena, cp_subject_package, distribution, contents));
}

static void list_subjects(cp_machine *machine, cp_vector *subjects) {
    if (!(machine->config->sources & (1U << CUPATH_SOURCE_WHEEL | 1U << CUPATH_SOURCE_CONDA)))
        return;
    for (size_t index = 0; index < cp_framework_count; index++) {
        cp_vector builds = cp_distributions_like(machine, cp_frameworks[index].names);
        /* The builds of one framework share their files, so a CPU build beside the other is no
         * package of its own. */
        CP_EACH(cp_distribution, build, &builds) {
            if (!build_index || cp_named_release(build->name, "").count)
                add(machine, build, subjects);
        }
    }
    CP_EACH(cp_distribution, distribution, cp_distributions(machine)) {
        const char *name = distribution->name;
        /* cupath's own module holds every string that it looks for in others. */
        if (!distribution->framework && !cp_equal(name, "cupath") && !cp_is_framework_piece(name) &&
            !cp_product_of_wheel(machine, name))
            add(machine, distribution, subjects);
    }
}

const cp_vector *cp_subject_packages(cp_machine *machine) {
    return cp_remembered_list(machine, "subject packages", list_subjects);
}

static const cp_inspection *main_binary_of(cp_machine *machine, const cp_subject_package *subject) {
    const cp_entry_point *entry = cp_at(&subject->contents.entry_points, 0);
    if (entry)
        return cp_at(&entry->variants, 0);
    const cp_record_row *largest = NULL;
    CP_EACH(const cp_record_row, file, cp_binaries_of(machine, subject->distribution)) {
        largest = !largest || file->size > largest->size ? file : largest;
    }
    return largest ? cp_inspect(machine, CUPATH_LIB, largest->path) : NULL;
}

cp_vector cp_cuda_packages(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    cp_vector packages = {0};
    CP_EACH(const cp_subject_package, subject, cp_subject_packages(machine)) {
        cp_version release = cp_stated_release(machine, subject->distribution);
        if (subject->distribution->framework || subject->contents.uses_cuda)
            cp_push(arena, &packages,
                    CP_MAKE(arena, cp_cuda_package, subject->distribution,
                            release.count ? release : cp_linked_major(arena, &subject->contents),
                            main_binary_of(machine, subject)));
    }
    return packages;
}
