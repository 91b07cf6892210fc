#include "lock/snapshot.h"

#include "machine/gpus.h"
#include "report/miss.h"

/* Versions and names come from files that anyone may have written, and the lock must read back. */
static void add_entry(cp_resolver *resolver, cp_lock_entry draft, cp_vector *entries) {
    cp_lock_entry *entry =
        cp_is_lock_word(draft.name) ? CP_NEW(resolver->arena, cp_lock_entry) : NULL;
    if (!entry)
        return;
    *entry = draft;
    if (draft.version && !(cp_is_lock_word(draft.version) && cp_is_digit(*draft.version)))
        entry->version = NULL;
    cp_push(resolver->arena, entries, entry);
}

static void add_driver(cp_resolver *resolver, cp_vector *entries) {
    const cp_candidate *library = cp_choose(resolver, cp_driver_search(resolver));
    const char *kernel = cp_kernel_driver(resolver->machine);
    if (library)
        add_entry(resolver,
                  (cp_lock_entry){.kind = "driver",
                                  .name = "cuda",
                                  .version = cp_driver_version(resolver),
                                  .build = cp_build_identity(resolver, library),
                                  .path = library->path},
                  entries);
    if (kernel)
        add_entry(resolver,
                  (cp_lock_entry){.kind = "driver", .name = "kernel-module", .version = kernel},
                  entries);
}

static void add_choice(cp_resolver *resolver, cp_candidate *choice, cp_vector *entries) {
    int major = cp_major_of(resolver->machine, choice);
    add_entry(resolver,
              (cp_lock_entry){.kind = cupath_kind_name(choice->component->kind),
                              .name = choice->component->name,
                              .version = cp_version_of(resolver->machine, choice),
                              .cuda = major > 0 ? cp_format(resolver->arena, "%d", major) : NULL,
                              .build = cp_build_identity(resolver, choice),
                              .path = choice->path},
              entries);
    CP_EACH(cp_candidate, part, cp_parts_of(resolver->machine, choice)) {
        if (!cp_inspect(resolver->machine, CUPATH_LIB, part->file)->flaw)
            add_entry(resolver,
                      (cp_lock_entry){.kind = "part",
                                      .name = cp_basename(part->path),
                                      .build = cp_build_identity(resolver, part),
                                      .path = part->path},
                      entries);
    }
}

void cp_snapshot(cp_resolver *resolver, cp_vector *entries) {
    const cp_search *driver = cp_driver_search(resolver);
    add_driver(resolver, entries);
    for (size_t index = 0; driver && index < cp_component_count; index++) {
        cp_candidate *choice =
            cp_choose_for_set(resolver, cp_search_for(resolver, &cp_components[index]));
        if (choice && choice->component != driver->component)
            add_choice(resolver, choice, entries);
    }
}
