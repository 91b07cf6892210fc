/* The driver and the GPUs in a lock. */
#include "lock/snapshot.h"
#include "machine/gpus.h"
#include "resolve/choice.h"

enum {
    FIRST_FORMAT_WITH_GPUS = 2
};

/* Only the driver's own name for a model can be compared. Any other GPU goes by its architecture.
 */
static bool has_name(const cp_gpu *gpu) {
    return gpu->model && !gpu->is_typed;
}

static const char *capability_of(cp_arena *arena, const cp_gpu *gpu) {
    return gpu->architecture
               ? cp_format(arena, "%d.%d", gpu->architecture / 10, gpu->architecture % 10)
               : NULL;
}

void cp_snapshot_hardware(cp_resolver *resolver, cp_vector *entries) {
    cp_arena *arena = resolver->arena;
    const char *stated = resolver->config->driver, *kernel = cp_kernel_driver(resolver->machine);
    const cp_candidate *library = stated ? NULL : cp_choose(resolver, cp_driver_search(resolver));
    if (library || stated)
        cp_add_lock_entry(
            arena,
            (cp_lock_entry){.kind = "driver",
                            .name = "cuda",
                            .version = cp_driver_version(resolver),
                            .build = library ? cp_build_identity(resolver, library) : NULL,
                            .path = library ? library->path : NULL},
            entries);
    if (kernel)
        cp_add_lock_entry(
            arena, (cp_lock_entry){.kind = "driver", .name = "kernel-module", .version = kernel},
            entries);
    cp_map seen = {0};
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(resolver->machine)) {
        /* A field has no spaces. */
        const char *name = has_name(gpu) ? cp_replace_char(arena, gpu->model, ' ', '_') : "";
        if (!cp_is_lock_word(name))
            name = cp_format(arena, "sm_%d", gpu->architecture);
        if (cp_map_add(arena, &seen, name, name))
            cp_add_lock_entry(
                arena,
                (cp_lock_entry){.kind = "gpu", .name = name, .version = capability_of(arena, gpu)},
                entries);
    }
}

const char *cp_locked_driver(const cp_lock *lock) {
    const char *library = NULL, *kernel = NULL;
    CP_EACH(const cp_lock_entry, entry, &lock->entries) {
        if (cp_equal(entry->kind, "driver") && cp_equal(entry->name, "cuda"))
            library = entry->version;
        else if (cp_equal(entry->kind, "driver"))
            kernel = entry->version;
    }
    return library ? library : kernel;
}

cp_vector cp_locked_gpus(cp_arena *arena, const cp_lock *lock, const char *bus) {
    cp_vector gpus = {0};
    CP_EACH(const cp_lock_entry, entry, &lock->entries) {
        cp_version capability = cp_version_parse(entry->version);
        if (cp_equal(entry->kind, "gpu"))
            cp_push(arena, &gpus,
                    CP_MAKE(arena, cp_gpu, .bus = bus,
                            .model = cp_match("sm_#", entry->name)
                                         ? NULL
                                         : cp_replace_char(arena, entry->name, '_', ' '),
                            .architecture =
                                capability.number[0] % 1000 * 10 + capability.number[1] % 10));
    }
    return gpus;
}

static bool are_alike(cp_arena *arena, const cp_gpu *a, const cp_gpu *b) {
    if (has_name(a) && has_name(b))
        return cp_equal(cp_replace_char(arena, a->model, '_', ' '),
                        cp_replace_char(arena, b->model, '_', ' '));
    return a->architecture == b->architecture;
}

static bool are_all_among(cp_arena *arena, const cp_vector *some, const cp_vector *others) {
    CP_EACH(const cp_gpu, gpu, some) {
        bool is_found = false;
        for (size_t index = 0; index < others->count && !is_found; index++)
            is_found = are_alike(arena, gpu, others->items[index]);
        if (!is_found)
            return false;
    }
    return true;
}

static const char *names_of(cp_arena *arena, const cp_vector *gpus) {
    enum {
        MOST_SHOWN = 16
    };
    cp_vector names = {0};
    for (size_t index = 0; index < gpus->count && names.count < MOST_SHOWN; index++) {
        const cp_gpu *gpu = gpus->items[index];
        const char *model = gpu->model ? gpu->model : "a GPU";
        cp_push_unique(arena, &names,
                       gpu->architecture ? cp_format(arena, "%s (sm_%d)", model, gpu->architecture)
                                         : model);
    }
    return names.count ? cp_list_in_words(arena, &names, "and") : "no GPU";
}

void cp_compare_gpus(cp_machine *machine, const cp_lock *lock, cupath_report *report) {
    cp_arena *arena = machine->arena;
    const cp_vector *here = cp_gpus_of(machine), locked = cp_locked_gpus(arena, lock, "");
    if (lock->format < FIRST_FORMAT_WITH_GPUS ||
        (are_all_among(arena, here, &locked) && are_all_among(arena, &locked, here)))
        return;
    cp_report_add(report, &cp_lock_codes[locked.count ? CP_LOCK_OTHER_GPU : CP_LOCK_EXTRA],
                  locked.count ? CUPATH_ERROR : CUPATH_WARNING,
                  "This machine has %s, and the lock has %s.", names_of(arena, here),
                  names_of(arena, &locked));
}
