#include "doctor/rejected.h"

#include "catalog/system_libraries.h"

bool cp_is_from_home(const cp_candidate *file) {
    return file->source == CUPATH_SOURCE_CUDA_HOME || file->source == CUPATH_SOURCE_PRODUCT_HOME;
}

bool cp_awaits_repair(cp_doctor *doctor, const cp_component *component) {
    const char *wheel = cp_wheel_to_install(doctor->arena, component, doctor->major);
    if (wheel && cp_map_get(&doctor->repairs, wheel))
        return true;
    const cp_component *lead = cp_lead_of(component) ? cp_lead_of(component) : component;
    CP_EACH(cp_candidate, copy, &cp_doctor_search(doctor, lead->kind, lead->name)->candidates) {
        if (cp_is_packaged(copy) && copy->flaw && copy->flaw != CP_FLAW_HEADER_MAJOR &&
            cp_major_of(doctor->machine, copy) == doctor->major)
            return true;
    }
    return false;
}

/* The rejected copy of a dependency that `file` would otherwise use, or NULL. */
static cp_candidate *broken_dependency(cp_doctor *doctor, cp_candidate *file) {
    if (!file->lacking || !cp_is_listed(file->lacking))
        return NULL;
    const cp_search *search = cp_doctor_search(doctor, CUPATH_LIB, file->lacking->name);
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (!copy->flaw || copy->flaw == CP_FLAW_EXCLUDED)
            continue;
        if (copy->source == CUPATH_SOURCE_OVERRIDE ||
            (copy->flaw != CP_FLAW_STUB &&
             cp_contains(&cp_binary_of(doctor->machine, file)->needed, cp_basename(copy->path)) &&
             cp_majors_agree(doctor->machine, file, copy)))
            return copy;
    }
    return NULL;
}

cp_candidate *cp_faulty_part(cp_doctor *doctor, cp_candidate *file) {
    CP_EACH(cp_candidate, part, &file->parts) {
        if (file->flaw == CP_FLAW_PART && part->flaw && cp_is_required_part(doctor->machine, part))
            return part;
    }
    return file;
}

cp_candidate *cp_root_cause(cp_doctor *doctor, cp_candidate *file) {
    enum {
        LONGEST_CHAIN = 8
    };
    cp_candidate *next;
    file = cp_faulty_part(doctor, file);
    for (int step = 0; step < LONGEST_CHAIN && (next = broken_dependency(doctor, file)); step++)
        file = cp_faulty_part(doctor, next);
    return file;
}

static const cp_fix *supply_system_library(cp_doctor *doctor, const cp_candidate *file) {
    const cp_system_library *known =
        file->lacking_foreign ? cp_system_library_named(file->lacking_foreign) : NULL;
    return known ? cp_fix_system_package(doctor->machine, NULL, known->deb, known->rpm) : NULL;
}

static const cp_fix *supply_dependency(cp_doctor *doctor, cp_candidate *file) {
    if (!file->lacking)
        return supply_system_library(doctor, file);
    if (!cp_is_listed(file->lacking))
        return cp_fix_reinstall(doctor->machine, file);
    int major = cp_major_of(doctor->machine, file);
    major = major ? major : cp_major_to_install(doctor->resolver);
    /* An installer takes a recorded package for a whole one. */
    const char *wheel = cp_wheel_to_install(doctor->arena, file->lacking, major);
    const cp_fix *repair = wheel ? cp_map_get(&doctor->repairs, wheel) : NULL;
    if (!repair && file->lacking->product == file->component->product)
        repair = cp_fix_reinstall(doctor->machine, file);
    return repair ? repair
                  : cp_fix_install(doctor->machine, file->lacking, cp_any_release_of(major),
                                   file->whole ? file->whole : file);
}

static const cp_fix *change_mode(cp_doctor *doctor, const cp_candidate *file) {
    cp_vector command = CP_LIST(doctor->arena, "chmod",
                                file->component->kind == CUPATH_TOOL ? "a+rx" : "a+r", file->file);
    return cp_is_packaged(file) ? cp_fix_run(doctor->arena, command)
                                : cp_fix_as_root(doctor->machine, command);
}

const cp_fix *cp_fix_repair(cp_doctor *doctor, cp_candidate *file) {
    file = cp_root_cause(doctor, file);
    if (file->flaw == CP_FLAW_UNREADABLE || file->flaw == CP_FLAW_NOT_EXECUTABLE)
        return CP_IS_WINDOWS ? NULL : change_mode(doctor, file);
    if (file->flaw == CP_FLAW_DEPENDENCY)
        return supply_dependency(doctor, file);
    if (file->flaw == CP_FLAW_GLIBC || file->flaw == CP_FLAW_OLD_DRIVER ||
        (file->flaw == CP_FLAW_STUB && !cp_is_packaged(file)))
        return NULL;
    return cp_fix_reinstall(doctor->machine, file);
}

/* A link that an upgrade left on the old driver, or on an empty file, beside the new one. */
static const cp_fix *relink_driver(cp_doctor *doctor, const cp_candidate *file) {
    cp_arena *arena = doctor->arena;
    const char *kernel = cp_kernel_driver(doctor->machine);
    if (!kernel || !(file->component->product->flags & CP_DRIVER) ||
        !cp_ends_with(file->path, ".1"))
        return NULL;
    const char *right = cp_format(arena, "%.*s%s", (int)strlen(file->path) - 1, file->path, kernel);
    if (cp_inspect(doctor->machine, CUPATH_LIB, right)->flaw)
        return NULL;
    return cp_fix_as_root(doctor->machine,
                          CP_LIST(arena, "ln", "-sf", cp_basename(right), file->path));
}

/* A usable copy that the loader would take in place of `file`. */
static cp_candidate *stand_in(const cp_search *search, const cp_candidate *file) {
    const char *name = cp_basename(file->path);
    if (search->choice && cp_after(cp_basename(search->choice->path), name))
        return search->choice;
    CP_EACH(cp_candidate, copy, &search->candidates) {
        if (!copy->flaw && cp_equal(cp_basename(copy->path), name))
            return copy;
    }
    return NULL;
}

const cp_fix *cp_fix_rejected(cp_doctor *doctor, const cp_search *search, cp_candidate *file) {
    cp_resolver *resolver = doctor->resolver;
    const cp_fix *fix = relink_driver(doctor, file);
    fix = fix ? fix : cp_fix_repair(doctor, file);
    if (fix || cp_is_packaged(file))
        return fix;
    cp_candidate *good = stand_in(search, file);
    bool is_driver = file->component->product->flags & CP_DRIVER;
    if (cp_is_loaders_pick(doctor->machine, file) &&
        (good || is_driver || file->flaw == CP_FLAW_STUB))
        return cp_fix_loader(resolver->machine, file->path, good);
    if (search->choice)
        return cp_is_from_home(file)
                   ? cp_fix_home(resolver->machine, file->variable, search->choice)
                   : NULL;
    /* Another copy would lack the same library of the system's. */
    if (file->flaw == CP_FLAW_DEPENDENCY)
        return NULL;
    return cp_fix_install(resolver->machine, file->component,
                          cp_any_release_of(cp_major_to_install(resolver)),
                          cp_evidence_of(resolver)->sample);
}
