/* The driver that works here, and the CUDA majors that it and the GPUs can run. */
#include "catalog/hardware.h"
#include "facts/compat.h"
#include "loader/loader.h"
#include "machine/gpus.h"
#include "resolve/choice.h"

static const cp_component *driver_row(void) {
    return cp_component_named(CUPATH_LIB, "cuda");
}

cp_search *cp_driver_search(cp_resolver *resolver) {
    return cp_search_everywhere(resolver, driver_row());
}

/* ---- Which copy works ---- */

/* Inside WSL only Windows' own driver reaches the GPU. */
static const char *wsl_misfit(cp_resolver *resolver, cp_candidate *library) {
    cp_machine *machine = resolver->machine;
    const char *path = cp_join(resolver->arena, cp_wsl_driver_dir, library->component->file);
    if (!cp_disk_has_entry(machine, path) || cp_disk_is_same(machine, path, library->file))
        return NULL;
    cp_candidate *own =
        cp_candidate_new(resolver->machine, library->component, path, CUPATH_SOURCE_STANDARD);
    return own && cp_is_usable(resolver, own)
               ? cp_phrase(resolver->arena, "under WSL only %s reaches the GPU", path)
               : NULL;
}

/* Why a libcuda cannot run on the older kernel module `host`, or NULL. */
static const char *compat_cannot_run(cp_machine *machine, cp_candidate *driver, const char *host) {
    cp_arena *arena = machine->arena;
    int branch = cp_version_parse(cp_version_of(machine, driver)).number[0];
    CP_EACH(const cp_gpu, gpu, &cp_visibility_of(machine)->gpus) {
        int last = cp_branches_for_gpu(gpu->architecture).last;
        if (gpu->model && cp_refuses_compat_driver(gpu->model))
            return cp_concat(arena, cp_gpu_label(arena, gpu), " cannot use a compat driver", "");
        if (last && last < branch)
            return cp_format(arena, "%d is the last branch that runs %s", last,
                             cp_gpu_label(arena, gpu));
    }
    cp_vector served = cp_served_branches(machine, driver);
    if (!served.count ||
        cp_contains(&served, cp_format(arena, "%d", cp_version_parse(host).number[0])))
        return NULL;
    return cp_concat(arena, "it runs only on the branches ", cp_join_all(arena, &served, ", "), "");
}

const char *cp_misfit_on_module(cp_machine *machine, cp_candidate *library, const char *host) {
    const char *version = cp_version_of(machine, library), *reason = NULL;
    if (!cp_version_differs(cp_version_parse(version), cp_version_parse(host)))
        return NULL;
    /* Only libcuda has builds that run on an older kernel module, and none runs on a newer one. */
    if (library->component == driver_row() &&
        cp_version_older(cp_version_parse(host), cp_version_parse(version)) &&
        !(reason = compat_cannot_run(machine, library, host)))
        return NULL;
    return cp_phrase(machine->arena, "it belongs to driver %s, %sthe kernel module is %s%s%s",
                     version, reason ? "" : "and ", host, reason ? ", and " : "",
                     reason ? reason : "");
}

const char *cp_driver_misfit(cp_resolver *resolver, cp_candidate *library) {
    const char *under_wsl = wsl_misfit(resolver, library);
    const char *kernel = under_wsl ? NULL : cp_kernel_driver(resolver->machine);
    return kernel ? cp_misfit_on_module(resolver->machine, library, kernel) : under_wsl;
}

cp_candidate *cp_choose_driver(cp_resolver *resolver, cp_search *search) {
    cp_candidate *first = NULL, *library;
    for (size_t index = 0; (library = cp_next_eligible(resolver, search, &index)) != NULL;) {
        if (!cp_driver_misfit(resolver, library))
            return library;
        first = first ? first : library;
    }
    return first;
}

static void list_compat(cp_machine *machine, cp_vector *found) {
    const cp_inspection *pick = cp_loader_gives(machine, driver_row()->file);
    cp_candidate *driver = pick && !pick->flaw ? cp_candidate_new(machine, driver_row(), pick->path,
                                                                  CUPATH_SOURCE_SYSTEM)
                                               : NULL;
    cp_push(machine->arena, found, driver && cp_is_in_compat_dir(machine, driver) ? driver : NULL);
}

cp_candidate *cp_compat_over_stated(cp_resolver *resolver) {
    return cp_at(cp_remembered_list(resolver->machine, "compat driver", list_compat), 0);
}

/* ---- What the machine has ---- */

/* An image brings stubs and compat drivers, and may keep the empty files that a runtime once
 * mounted the driver on. None of them shows that this process was given a GPU. */
static bool shows_a_gpu(cp_resolver *resolver, cp_candidate *driver) {
    if (cp_is_usable(resolver, driver) && !cp_driver_misfit(resolver, driver))
        return true;
    return driver->flaw != CP_FLAW_STUB && driver->flaw != CP_FLAW_EMPTY &&
           driver->flaw != CP_FLAW_MISSING && !cp_is_in_compat_dir(resolver->machine, driver);
}

bool cp_is_builder(cp_resolver *resolver) {
    if (resolver->config->driver || resolver->config->states_gpus)
        return false;
    CP_EACH_CANDIDATE(resolver, driver, cp_driver_search(resolver)) {
        if (shows_a_gpu(resolver, driver))
            return false;
    }
    return !cp_has_device_nodes(resolver->machine);
}

const cp_vector *cp_visible_gpus(cp_resolver *resolver) {
    static const cp_vector none = {0};
    return cp_is_builder(resolver) ? &none : &cp_visibility_of(resolver->machine)->gpus;
}

/* The libcuda that programs get, or NULL where that is the stated one. */
static cp_candidate *driver_in_use(cp_resolver *resolver) {
    const char *stated = resolver->config->driver;
    if (!stated)
        return cp_choose_driver(resolver, cp_driver_search(resolver));
    cp_candidate *compat = cp_compat_over_stated(resolver);
    return compat && !cp_misfit_on_module(resolver->machine, compat, stated) ? compat : NULL;
}

const char *cp_driver_version(cp_resolver *resolver) {
    const char *stated = resolver->config->driver;
    if (cp_is_builder(resolver))
        return NULL;
    cp_candidate *driver = driver_in_use(resolver);
    const char *version = driver ? cp_version_of(resolver->machine, driver) : NULL;
    return version ? version : stated ? stated : cp_kernel_driver(resolver->machine);
}

int cp_driver_branch(cp_resolver *resolver) {
    return cp_version_parse(cp_driver_version(resolver)).number[0];
}

cp_version cp_driver_release(cp_resolver *resolver) {
    int branch = cp_driver_branch(resolver);
    if (!cp_is_past_drivers(branch))
        return cp_release_of_driver(branch);
    cp_candidate *driver = driver_in_use(resolver);
    return driver ? cp_noted_release(resolver->machine, driver) : (cp_version){0};
}

/* ---- What it can run ---- */

/* No major has taken back a GPU that the one before dropped. */
static const char *too_old(cp_arena *arena, int major, const cp_gpu *gpu) {
    bool is_known = major <= cp_newest_major();
    cp_requirements needed = cp_requirements_of(is_known ? major : cp_newest_major());
    if (!gpu->architecture || gpu->architecture >= needed.oldest_gpu)
        return NULL;
    return cp_phrase(arena, "CUDA %d %s a GPU of sm_%d or newer, and %s is sm_%d", needed.major,
                     is_known ? "needs" : "and later need", needed.oldest_gpu,
                     gpu->model ? cp_gpu_label(arena, gpu) : "the one here", gpu->architecture);
}

const char *cp_driver_cannot_run(cp_resolver *resolver, int major) {
    const char *driver = cp_driver_version(resolver);
    int branch = cp_version_parse(driver).number[0];
    int oldest = cp_requirements_of(major).oldest_driver;
    if (driver && branch < oldest)
        return cp_phrase(resolver->arena, "CUDA %d needs driver %d or newer, and this one is %s",
                         major, oldest, driver);
    if (!driver || major <= cp_newest_major())
        return NULL;
    /* No driver runs a major that came after it. */
    cp_version release = cp_driver_release(resolver);
    bool is_older = release.count ? release.number[0] < major : !cp_is_past_drivers(branch);
    return is_older
               ? cp_phrase(
                     resolver->arena, "CUDA %d needs a newer driver than %s, which is for CUDA %s",
                     major, driver,
                     release.count ? cp_version_text(resolver->arena, release) : "10 or older")
               : NULL;
}

const char *cp_cannot_run(cp_resolver *resolver, int major) {
    if (cp_is_builder(resolver))
        return NULL;
    const char *reason = cp_driver_cannot_run(resolver, major);
    if (reason)
        return reason;
    /* Hiding every GPU for one command does not change which CUDA suits the machine. */
    const cp_visibility *visibility = cp_visibility_of(resolver->machine);
    const cp_gpu *best = NULL;
    const cp_vector *gpus =
        visibility->hides_all ? cp_gpus_of(resolver->machine) : &visibility->gpus;
    CP_EACH(const cp_gpu, gpu, gpus) {
        if (!gpu->architecture)
            return NULL;
        if (!best || gpu->architecture > best->architecture)
            best = gpu;
    }
    return best ? too_old(resolver->arena, major, best) : NULL;
}

int cp_newest_runnable_major(cp_resolver *resolver, int newest) {
    for (; newest > cp_newest_major() || cp_requirements_of(newest).major; newest--) {
        if (!cp_cannot_run(resolver, newest))
            return newest;
    }
    return 0;
}

const char *cp_may_not_run(cp_resolver *resolver, int major) {
    const char *reason = cp_cannot_run(resolver, major);
    CP_EACH(const cp_gpu, gpu, cp_visible_gpus(resolver)) {
        if (!reason && cp_visibility_of(resolver->machine)->is_order_unknown)
            reason = too_old(resolver->arena, major, gpu);
    }
    return reason;
}

/* Only a module that runs a GPU reports its model, and that outweighs the table. A stated GPU is
 * in another machine, which may have another driver. */
static bool needs_table_of_branches(cp_resolver *resolver, const cp_gpu *gpu) {
    bool is_spared = !resolver->config->driver && (gpu->model || resolver->config->states_gpus);
    return !is_spared && !cp_is_jetson(gpu->architecture);
}

const char *cp_driver_cannot_drive(cp_resolver *resolver, const cp_gpu *gpu) {
    cp_arena *arena = resolver->arena;
    const char *driver = cp_driver_version(resolver);
    if (!driver || !needs_table_of_branches(resolver, gpu))
        return NULL;
    cp_branches branches = cp_branches_for_gpu(gpu->architecture);
    int branch = cp_version_parse(driver).number[0];
    const char *name = cp_format(arena, "%s (sm_%d)", cp_gpu_label(arena, gpu), gpu->architecture);
    if (branches.last && branch > branches.last)
        return cp_format(arena, "driver %s has dropped %s, and %d is the last branch that runs it",
                         driver, name, branches.last);
    if (branch < branches.first)
        return cp_format(arena, "driver %s is older than %s, which needs branch %d or a newer one",
                         driver, name, branches.first);
    return NULL;
}

/* ---- What the tables cannot tell ---- */

static const char *branch_past_tables(cp_resolver *resolver, const cp_gpu *gpu) {
    enum {
        LEAST_MAJORS = 3 /* Every GPU so far has outlived so many. */
    };
    cp_arena *arena = resolver->arena;
    int branch = cp_driver_branch(resolver);
    cp_architecture row = cp_architecture_of(gpu->architecture);
    if (!branch || !gpu->architecture || !needs_table_of_branches(resolver, gpu))
        return NULL;
    if (!cp_is_past_drivers(branch))
        return row.sm ? NULL
                      : cp_format(arena, "%s, and driver %d may not run it",
                                  cp_unlisted_gpu_text(arena, gpu->architecture), branch);
    return row.sm && row.first_major <= cp_newest_major() - LEAST_MAJORS
               ? cp_format(arena, "driver %d is newer than this cupath, and may have dropped sm_%d",
                           branch, gpu->architecture)
               : NULL;
}

const char *cp_past_tables(cp_resolver *resolver, int major, const cp_gpu *gpu) {
    if (major > cp_newest_major())
        return cp_format(resolver->arena, "CUDA %d is newer than this cupath", major);
    return gpu ? branch_past_tables(resolver, gpu) : NULL;
}
