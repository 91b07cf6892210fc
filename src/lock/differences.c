#include "formats/pep440.h"
#include "lock/snapshot.h"
#include "resolve/choice.h"

const cp_code cp_lock_codes[] = {
#define CP_CODE(constant, code, ...) {code},
#include "lock/codes.h"
};

/* As in "12.9.86 for CUDA 12". */
static const char *release_of(cp_arena *arena, const cp_lock_entry *entry) {
    return cp_concat(arena, entry->version ? entry->version : "an unknown version",
                     entry->cuda ? " for CUDA " : "", entry->cuda ? entry->cuda : "");
}

static const char *place_of(cp_arena *arena, const cp_lock_entry *entry) {
    return entry->path ? cp_concat(arena, " (", entry->path, ")") : "";
}

/* One file shows more digits in a wheel, which has a record, than in a toolkit. Without a build
 * identity, though, the version is all that there is to go by. */
static bool releases_differ(const cp_lock_entry *locked, const cp_lock_entry *here) {
    if (locked->cuda && here->cuda && !cp_equal(locked->cuda, here->cuda))
        return true;
    /* A package's version is whole, and its end may be all that tells two builds apart. */
    cp_pep440 before, now;
    if (cp_equal(locked->kind, "package") && locked->version && here->version &&
        cp_pep440_parse(locked->version, &before) && cp_pep440_parse(here->version, &now) &&
        before.count >= now.count)
        return cp_pep440_compare(&before, &now) != 0;
    if (locked->version && !here->version)
        return !locked->build;
    return cp_version_differs(cp_version_parse(locked->version), cp_version_parse(here->version));
}

static void compare(cp_arena *arena, const cp_lock_entry *locked, const cp_lock_entry *here,
                    cupath_report *report) {
    const char *key = cp_lock_key(arena, locked);
    cupath_finding *finding = NULL;
    if (releases_differ(locked, here))
        finding = cp_report_add(report, &cp_lock_codes[CP_LOCK_OTHER_VERSION], CUPATH_ERROR,
                                "%s is %s%s, and the lock has %s.", key, release_of(arena, here),
                                place_of(arena, here), release_of(arena, locked));
    else if (locked->build && (!here->build || !cp_equal(locked->build, here->build)))
        finding = cp_report_add(report, &cp_lock_codes[CP_LOCK_OTHER_BUILD], CUPATH_ERROR,
                                "%s is the build %s%s, and the lock has %s%s%s.", key,
                                here->build ? here->build : "of no identity", place_of(arena, here),
                                locked->build, locked->version ? " of " : "",
                                locked->version ? locked->version : "");
    cp_finding_add_path(finding, here->path);
}

/* A stated driver has a version and no files. */
static void compare_stated_driver(cp_resolver *resolver, const cp_lock_entry *locked,
                                  cupath_report *report) {
    cp_lock_entry version_only = *locked;
    version_only.build = NULL;
    compare(resolver->arena, &version_only, &(cp_lock_entry){.version = resolver->config->driver},
            report);
}

/* NULL for a run-time part, the kernel module and a name that the catalog lacks. */
static const cp_component *component_of(const cp_lock_entry *entry) {
    cupath_kind kind = 0;
    while (cupath_kind_name(kind) && !cp_equal(cupath_kind_name(kind), entry->kind))
        kind++;
    return cp_component_named(cp_equal(entry->kind, "driver") ? CUPATH_LIB : kind, entry->name);
}

static void report_missing(cp_resolver *resolver, const cp_lock_entry *locked,
                           cupath_report *report) {
    cp_arena *arena = resolver->arena;
    const char *key = cp_lock_key(arena, locked);
    const cp_component *component = cp_equal(locked->kind, "package") ? NULL : component_of(locked);
    bool is_known = component ? cp_equal(component->name, locked->name)
                              : cp_is_among(locked->kind, "part package") ||
                                    cp_equal(key, "driver kernel-module");
    if (!is_known) {
        cp_report_add(report, &cp_lock_codes[CP_LOCK_UNKNOWN], CUPATH_ERROR,
                      "%s, on line %zu of the lock, is unknown to cupath %s.", key, locked->line,
                      cupath_version());
        return;
    }
    const cp_search *search = cp_search_for(resolver, component);
    const cp_candidate *rejected = search && !search->choice ? cp_at(&search->candidates, 0) : NULL;
    cupath_finding *finding = cp_report_add(
        report, &cp_lock_codes[CP_LOCK_MISSING], CUPATH_ERROR,
        "%s is missing, and the lock has %s.%s", key,
        locked->version ? release_of(arena, locked) : "it",
        rejected ? cp_format(arena, " %s is rejected: %s.", rejected->path, rejected->reason) : "");
    cp_finding_add_path(finding, rejected ? rejected->path : NULL);
}

/* One finding for them all: a lock that was pruned to a few lines leaves hundreds. */
static void report_extras(cp_arena *arena, const cp_vector *here, const cp_map *locked, int format,
                          cupath_report *report) {
    enum {
        FIRST_FORMAT_WITH_PACKAGES = 2
    };
    cp_vector names = {0}, paths = {0};
    CP_EACH(const cp_lock_entry, entry, here) {
        const char *key = cp_lock_key(arena, entry);
        if (cp_map_get(locked, key) || cp_equal(entry->kind, "gpu") ||
            (cp_equal(entry->kind, "package") && format < FIRST_FORMAT_WITH_PACKAGES))
            continue;
        cp_push(arena, &names, entry->version ? cp_concat(arena, key, " ", entry->version) : key);
        cp_push(arena, &paths, entry->path);
    }
    if (!names.count)
        return;
    cupath_finding *finding =
        cp_report_add(report, &cp_lock_codes[CP_LOCK_EXTRA], CUPATH_WARNING,
                      "Here but not in the lock: %s.", cp_join_all(arena, &names, ", "));
    CP_EACH(const char, path, &paths) {
        cp_finding_add_path(finding, path);
    }
}

static cp_map by_key(cp_arena *arena, const cp_vector *entries) {
    cp_map map = {0};
    CP_EACH(const cp_lock_entry, entry, entries) {
        cp_map_add(arena, &map, cp_lock_key(arena, entry), entry);
    }
    return map;
}

void cp_report_differences(cp_resolver *resolver, const cp_lock *lock, cupath_report *report) {
    cp_arena *arena = resolver->arena;
    const cp_vector *locked = &lock->entries;
    cp_vector here = {0};
    cp_snapshot(resolver, &here);
    cp_map here_by_key = by_key(arena, &here), locked_by_key = by_key(arena, locked);
    CP_EACH(const cp_lock_entry, entry, locked) {
        const cp_lock_entry *found = cp_map_get(&here_by_key, cp_lock_key(arena, entry));
        if (cp_equal(entry->kind, "gpu"))
            continue;
        if (resolver->config->driver && cp_equal(entry->kind, "driver"))
            compare_stated_driver(resolver, entry, report);
        else if (found)
            compare(arena, entry, found, report);
        else if (!arena->fault)
            report_missing(resolver, entry, report);
    }
    cp_compare_gpus(resolver->machine, lock, report);
    report_extras(arena, &here, &locked_by_key, lock->format, report);
}
