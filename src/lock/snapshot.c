#include "lock/snapshot.h"

#include "report/miss.h"

static void add_choice(cp_resolver *resolver, cp_candidate *choice, cp_vector *entries) {
    int major = cp_major_of(resolver->machine, choice);
    cp_add_lock_entry(
        resolver->arena,
        (cp_lock_entry){.kind = cupath_kind_name(choice->component->kind),
                        .name = choice->component->name,
                        .version = cp_version_of(resolver->machine, choice),
                        .cuda = major > 0 ? cp_format(resolver->arena, "%d", major) : NULL,
                        .build = cp_build_identity(resolver, choice),
                        .path = choice->path},
        entries);
    CP_EACH(cp_candidate, part, cp_parts_of(resolver->machine, choice)) {
        if (!cp_inspect(resolver->machine, CUPATH_LIB, part->file)->flaw)
            cp_add_lock_entry(resolver->arena,
                              (cp_lock_entry){.kind = "part",
                                              .name = cp_basename(part->path),
                                              .build = cp_build_identity(resolver, part),
                                              .path = part->path},
                              entries);
    }
}

void cp_snapshot(cp_resolver *resolver, cp_vector *entries) {
    const cp_search *driver = cp_driver_search(resolver);
    cp_snapshot_hardware(resolver, entries);
    cp_snapshot_packages(resolver, entries);
    for (size_t index = 0; driver && index < cp_component_count; index++) {
        cp_candidate *choice =
            cp_choose_for_set(resolver, cp_search_for(resolver, &cp_components[index]));
        if (choice && choice->component != driver->component)
            add_choice(resolver, choice, entries);
    }
}
