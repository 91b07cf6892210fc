/* cuDNN opens its parts by name, so the loader can mix them with those of another version. */
#include "doctor/doctor.h"

static cp_candidate *as_copy_of(cp_doctor *doctor, const cp_candidate *library, const char *path) {
    return cp_candidate_new(doctor->machine, library->component, path, CUPATH_SOURCE_SYSTEM);
}

/* The version of `other` where that is known to differ from the library's, else NULL. */
static const char *odd_version(cp_doctor *doctor, cp_candidate *library, cp_candidate *other) {
    const char *version = other ? cp_version_of(doctor->machine, other) : NULL;
    cp_version own = cp_version_parse(cp_version_of(doctor->machine, library));
    return cp_version_differs(cp_version_cut(cp_version_parse(version), 3), own) ? version : NULL;
}

/* The names of every part of this major that the loader can reach. */
static cp_vector reachable_parts(cp_doctor *doctor, const cp_candidate *library) {
    const char *prefix = library->component->parts;
    const char *suffix = strstr(cp_soname_of(doctor->machine, library), CP_PER_OS(".so.", "64_"));
    cp_vector names = {0};
    if (!suffix)
        return names;
    const char *pattern = cp_concat(doctor->arena, prefix, "*", suffix);
    cp_vector entries = cp_cached_libraries(doctor->machine, prefix);
    CP_EACH(const cp_ldcache_entry, entry, &entries) {
        if (cp_match(pattern, entry->name))
            cp_push_unique(doctor->arena, &names, entry->name);
    }
    const cp_vector *lists[] = {cp_library_path(doctor->machine), cp_default_dirs(doctor->machine)};
    for (size_t index = 0; index < CP_COUNT(lists); index++) {
        CP_EACH(const char, dir, lists[index]) {

            CP_EACH(const char, name, cp_disk_list(doctor->machine, dir)) {
                if (cp_match(pattern, name))
                    cp_push_unique(doctor->arena, &names, name);
            }
        }
    }
    return names;
}

/* The same version throughout: the library's wheel in the other copy's version, which NVIDIA
 * publishes for each release, unless that copy can simply leave the loader's path. */
static const cp_fix *fix_for_other_copy(cp_doctor *doctor, cp_candidate *library,
                                        cp_candidate *other) {
    cp_arena *arena = doctor->arena;
    const cp_package *wheel = cp_wheel_of(doctor->machine, library);
    const cp_fix *fix = cp_fix_loader(doctor->machine, other->path, NULL);
    if (fix || !wheel)
        return fix;
    const char *version =
        cp_version_text(arena, cp_version_cut(cp_version_parse(other->version), 3));
    return cp_fix_pip(doctor->machine, cp_parent(arena, wheel->record), CP_INSTALL, NULL,
                      CP_LIST(arena, cp_format(arena, "%s==%s.*", wheel->name, version)));
}

static void check_lacking_parts(cp_doctor *doctor, cp_candidate *library) {
    cp_arena *arena = doctor->arena;
    const char *dir = cp_parent(arena, library->file);
    cp_vector names = reachable_parts(doctor, library);
    cp_problem *finding = NULL;
    CP_EACH(const char, name, &names) {
        const cp_inspection *pick = cp_disk_has_entry(doctor->machine, cp_join(arena, dir, name))
                                        ? NULL
                                        : cp_loader_gives(doctor->machine, name);
        cp_candidate *other = pick ? as_copy_of(doctor, library, pick->path) : NULL;
        const char *version = odd_version(doctor, library, other);
        if (version && !finding)
            finding = CP_FLAG(
                doctor, CP_MIXED_PARTS, CUPATH_WARNING,
                cp_format(arena, "%s has no %s, so the loader would give it %s, of version %s.",
                          cp_named_with_path(doctor->machine, library), name, pick->path, version),
                {pick->path, library->path}, fix_for_other_copy(doctor, library, other));
        else if (version)
            cp_add_path(doctor->arena, finding, pick->path);
    }
}

static void check_own_parts(cp_doctor *doctor, cp_candidate *library) {
    CP_EACH(const cp_candidate, part, cp_parts_of(doctor->machine, library)) {
        cp_candidate *copy = part->flaw ? NULL : as_copy_of(doctor, library, part->path);
        const char *version = copy && cp_named_version(doctor->machine, copy)
                                  ? odd_version(doctor, library, copy)
                                  : NULL;
        if (!version)
            continue;
        CP_FLAG(doctor, CP_MIXED_PARTS, CUPATH_ERROR,
                cp_format(doctor->arena, "%s has a part of version %s beside it: %s.",
                          cp_named_with_path(doctor->machine, library), version, part->path),
                {part->path, library->path}, cp_fix_reinstall(doctor->machine, library));
        return;
    }
}

/* LD_LIBRARY_PATH outranks the run paths by which a package finds its own copy and parts. */
static void check_shadow(cp_doctor *doctor, const cp_search *search, cp_candidate *library) {
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (copy->source == CUPATH_SOURCE_LIBRARY_PATH && !copy->flaw &&
            cp_equal(cp_basename(copy->path), cp_basename(library->path)) &&
            odd_version(doctor, library, copy) && cp_is_loaders_pick(doctor->machine, copy))
            CP_FLAG(
                doctor, CP_SHADOWED_LIBRARY, CUPATH_WARNING,
                cp_format(doctor->arena, CP_LIBRARY_PATH " makes programs load %s in place of %s.",
                          cp_named_with_path(doctor->machine, copy),
                          cp_named_with_path(doctor->machine, library)),
                {copy->path, library->path}, cp_fix_loader(doctor->machine, copy->path, library));
    }
}

void cp_check_parts(cp_doctor *doctor) {
    CP_EACH(const cp_search, search, &doctor->searches) {
        cp_candidate *library = search->choice;
        /* The toolkit's parts carry their release in their names, and cannot be mixed. */
        if (!library || !library->component->parts ||
            library->component->product->flags & CP_TOOLKIT)
            continue;
        check_lacking_parts(doctor, library);
        check_own_parts(doctor, library);
        if (cp_is_packaged(library))
            check_shadow(doctor, search, library);
    }
}
