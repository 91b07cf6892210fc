/* Whether one copy of NVIDIA's library can serve a package. */
#include "catalog/renamed.h"
#include "facts/gpu.h"
#include "packages/judging.h"

/* The oldest X.Y that the package's own requirement on the library's wheel allows. */
static cp_version least_version(const cp_judged *package, const cp_component *library) {
    cp_version least = {0};
    cp_vector demands = cp_is_among(library->name, package->row->checks)
                            ? cp_demands_for_library(package, library)
                            : (cp_vector){0};
    CP_EACH(const cp_demand, demand, &demands) {
        CP_EACH(const cp_clause, clause, &demand->requirement->clauses) {
            if (demand->by == package->distribution && cp_is_among(clause->relation, "== >= ~="))
                least = cp_version_cut(cp_version_parse(clause->version), 2);
        }
    }
    return least;
}

/* Its makers tested the package with the wheel that it pins, and a framework's table of symbols
 * takes longer to read than all the rest. */
static bool is_pinned_copy(const cp_judged *package, cp_candidate *copy) {
    const cp_package *wheel = cp_wheel_of(package->machine, copy);
    CP_EACH(const cp_demand, demand,
            wheel ? cp_demands_of(package->machine, package->distribution) : NULL) {
        const cp_clause *clause = cp_at(&demand->requirement->clauses, 0);
        if (clause && cp_equal(clause->relation, "==") &&
            cp_equal(demand->requirement->name, wheel->name) &&
            cp_version_parse(clause->version).count > 2 &&
            cp_is_met(package->machine, demand->requirement))
            return true;
    }
    return false;
}

static const char *lacking_symbol(const cp_judged *package, cp_candidate *copy,
                                  const cp_fault *need) {
    cp_machine *machine = package->machine;
    cp_inspection *user = need->user, *file = cp_inspect(machine, CUPATH_LIB, copy->path);
    if (!user || !cp_contains(&user->binary.needed, need->soname))
        return NULL;
    const char *version = cp_missing_version(machine, &user->binary, need->soname, file);
    const cp_component *own = cp_nvidia_library_named(package->arena, cp_basename(user->path));
    bool came_together = own ? own->product == copy->component->product &&
                                   cp_disk_is_same(machine, cp_parent(package->arena, user->path),
                                                   cp_parent(package->arena, copy->path))
                             : is_pinned_copy(package, copy);
    if (version || came_together)
        return version;
    /* An unversioned symbol may come from any library. It is this one's by its name. */
    const cp_import *import = cp_at(cp_imports_lacking(machine, user, need->soname, file), 0);
    return import && (import->need || !cp_after(import->name, "cu")) ? import->name : NULL;
}

static cp_distribution *owner_of(const cp_judged *package, const cp_candidate *copy) {
    const cp_package *wheel = cp_wheel_of(package->machine, copy);
    return wheel ? cp_distribution_named(package->machine, wheel->name) : NULL;
}

static bool is_of_other_major(const cp_judged *package, cp_candidate *copy, cp_fault *need) {
    cp_arena *arena = package->arena;
    int wanted = cp_major_of_package(package);
    bool is_named_by_major = copy->component->product->flags & CP_NUMBERED_AS_CUDA;
    int major = wanted && !is_named_by_major ? cp_major_of(package->machine, copy) : 0;
    if (!major || major == wanted || !cp_equal(cp_original_name(arena, need->soname), need->soname))
        return false;
    /* PyTorch and JAX preload CUDA 12's wheel where an upgrade has left it beside their own. It has
     * its runtime within it, so only a symbol that it lacks is proof of harm. */
    const char *own_dir = cp_wheel_dir_of(package, copy->component, wanted);
    if (own_dir && copy->component->product->flags & CP_TOOLKIT &&
        copy->source == CUPATH_SOURCE_WHEEL &&
        cp_is_among(copy->component->name,
                    (package->host ? package->host : package)->row->preloads) &&
        cp_disk_is_file(package->machine, cp_join(arena, own_dir, need->soname)))
        return false;
    const char *own = cp_wheel_to_install(arena, copy->component, wanted);
    cp_distribution *owner = owner_of(package, copy);
    cp_vector twins = owner && own ? cp_twins_of(package->machine, own) : (cp_vector){0};
    need->victim = twins.count ? cp_distribution_named(package->machine, own) : NULL;
    if (need->victim && owner) {
        need->kind = CP_FAULT_OVERWRITTEN;
        need->culprit = owner;
        need->reason = cp_format(arena, "%s overwrote its %s with a build for CUDA %d",
                                 cp_distribution_label(arena, owner), need->soname, major);
    } else {
        need->reason = cp_format(arena, "it gets %s, which is for CUDA %d", copy->path, major);
    }
    return true;
}

static const char *dropped_gpu(const cp_judged *package, cp_candidate *copy) {
    cp_vector gpus = cp_deciding_gpus(package->resolver);
    CP_EACH(const cp_gpu, gpu, &gpus) {
        int oldest = cp_oldest_gpu_above(package->machine, copy, gpu->architecture);
        if (oldest)
            return cp_format(package->arena,
                             "it gets %s, which runs on sm_%d and later, not on sm_%d",
                             cp_label_of(package->machine, copy), oldest, gpu->architecture);
    }
    return NULL;
}

bool cp_is_sound(const cp_judged *package, cp_candidate *copy) {
    return cp_is_usable(package->resolver, copy) || copy->flaw == CP_FLAW_EXCLUDED;
}

cp_candidate *cp_copy_at(const cp_judged *package, const cp_component *library, const char *path) {
    CP_EACH_CANDIDATE(package->resolver, copy, cp_search_everywhere(package->resolver, library)) {
        if (cp_equal(copy->path, path)) {
            cp_is_usable(package->resolver, copy);
            return copy;
        }
    }
    return cp_candidate_new(package->machine, library, path, CUPATH_SOURCE_SYSTEM);
}

bool cp_is_wrong_copy(const cp_judged *package, cp_candidate *copy, cp_fault *need) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const cp_inspection *file = cp_inspect(machine, CUPATH_LIB, copy->path);
    need->kind = CP_FAULT_WRONG_LIBRARY;
    need->path = copy->path;
    need->least = least_version(package, copy->component);
    if (file->flaw) {
        need->stops_import &= file->flaw != CP_FLAW_STUB;
        need->reason = cp_format(arena, "it gets %s, but %s", copy->path, file->reason);
        return true;
    }
    bool stops_import = need->stops_import;
    need->stops_import = false;
    if (is_of_other_major(package, copy, need))
        return true;
    if (copy->flaw == CP_FLAW_PART) {
        need->reason = cp_format(arena, "it gets %s, but %s", copy->path, copy->reason);
        return true;
    }
    const char *symbol = lacking_symbol(package, copy, need);
    const char *version = need->least.count ? cp_version_of(machine, copy) : NULL;
    if (symbol) {
        need->stops_import = stops_import;
        need->reason = cp_format(arena, "it gets %s, which lacks %s that %s needs", copy->path,
                                 symbol, cp_basename(need->user->path));
    } else if (cp_version_older(cp_version_parse(version), need->least)) {
        need->reason = cp_format(arena, "it needs %s %s or later, and gets %s from %s",
                                 cp_library_title(copy->component),
                                 cp_version_text(arena, need->least), version, copy->path);
    } else {
        need->reason = dropped_gpu(package, copy);
    }
    return need->reason != NULL;
}
