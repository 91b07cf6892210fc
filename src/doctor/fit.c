/* Copies that do not fit the set: those that were chosen, and those that other programs take. */
#include "doctor/rejected.h"

/* A library also carries its headers' misfits, which are reported for the headers. */
static bool is_subject(const cp_component *component) {
    for (size_t index = 0; index < cp_relation_count; index++) {
        if (cp_relations[index].rule < CP_SAME_RELEASE &&
            cp_subject_of(&cp_relations[index]) == component)
            return true;
    }
    return false;
}

/* Headers must be no newer than their user. A linker serves every older release of its major. */
static const cp_fix *install_to_fit(cp_doctor *doctor, cp_candidate *copy, cp_candidate *anchor) {
    cp_version release = cp_release_of(doctor->machine, anchor);
    bool is_exact = copy->component->kind == CUPATH_HEADER || !cp_site_of(doctor->machine, copy);
    if (!is_exact || !(anchor->component->product->flags & CP_RELEASED_AS_CUDA))
        release = cp_any_release_of(doctor->major);
    return cp_fix_install(doctor->machine, copy->component, release,
                          cp_is_packaged(copy) ? copy : anchor);
}

static const cp_fix *fix_for(cp_doctor *doctor, const cp_search *search, cp_candidate *copy,
                             cp_candidate *anchor) {
    if (copy->source == CUPATH_SOURCE_OVERRIDE)
        return cp_fix_set(doctor->arena, copy->variable, NULL);
    const cp_fix *fix = NULL;
    if (copy != search->choice && !cp_is_packaged(copy))
        fix = copy->component->kind == CUPATH_LIB
                  ? cp_fix_loader(doctor->machine, copy->path, search->choice)
                  : cp_fix_home(doctor->machine, copy->variable, search->choice);
    return fix ? fix : install_to_fit(doctor, copy, anchor);
}

/* Newer headers of one major mostly compile. A library that only stands in beside the user's
 * packages may never be used, least of all one of another major. */
static cupath_severity severity_of(cp_doctor *doctor, cp_candidate *choice, cp_candidate *anchor) {
    bool share_major = cp_majors_agree(doctor->machine, choice, anchor);
    if (choice->component->kind == CUPATH_HEADER)
        return share_major ? CUPATH_WARNING : CUPATH_ERROR;
    if (choice->source > CUPATH_SOURCE_CONDA && cp_is_packaged(anchor))
        return share_major ? CUPATH_WARNING : CUPATH_NOTE;
    return CUPATH_ERROR;
}

/* Whether the packages that load this library all have their way to another copy. */
static bool is_passed_over(cp_doctor *doctor, cp_candidate *copy) {
    const char *name =
        copy->component->kind == CUPATH_LIB ? cp_soname_of(doctor->machine, copy) : "";
    bool is_loaded = false;
    CP_EACH(const cp_subject, package, &doctor->packages) {
        const cp_inspection *file = cp_map_get(&package->loaded, name);
        if (file && cp_disk_is_same(doctor->machine, file->path, copy->path))
            return false;
        is_loaded |= file != NULL;
    }
    return is_loaded;
}

static void flag_clash(cp_doctor *doctor, const cp_search *search, cp_candidate *copy,
                       cp_candidate *anchor, const char *reason) {
    cp_arena *arena = doctor->arena;
    bool is_chosen = copy == search->choice;

    /* Each package that brought one of the two has a verdict, and need not use them together. */
    bool are_packages = doctor->packages.count && cp_is_for_packages(doctor, copy) &&
                        cp_is_for_packages(doctor, anchor);
    CP_FLAG(doctor, CP_VERSION_MISFIT,
            are_packages || (!is_chosen && is_passed_over(doctor, copy)) ? CUPATH_NOTE
            : is_chosen ? severity_of(doctor, copy, anchor)
                        : CUPATH_WARNING,
            cp_format(arena, "%s does not fit %s: %s.", copy->path, anchor->path, reason),
            {copy->path, anchor->path}, fix_for(doctor, search, copy, anchor),
            .note = cp_better_copy_note(doctor, search, copy));
}

/* Whether a program that takes the first file that it meets would use `copy` with `anchor`. */
static bool is_taken_with(cp_doctor *doctor, const cp_search *search, cp_candidate *copy,
                          cp_candidate *anchor) {
    if (copy->component->kind == CUPATH_HEADER)
        return copy == cp_at(&search->candidates, 0) && copy->source == CUPATH_SOURCE_CUDA_HOME;
    if (!cp_majors_agree(doctor->machine, copy, anchor))
        return false;
    /* LD_LIBRARY_PATH outranks the run paths by which a wheel finds its neighbours. */
    return cp_is_packaged(copy) ? copy->source == anchor->source
                                : copy->source == CUPATH_SOURCE_LIBRARY_PATH &&
                                      cp_is_loaders_pick(doctor->machine, copy);
}

/* The first clash that some program would meet, among the set's own major: the rest is reported as
 * a mix of majors. */
static const cp_misfit *clash_of(cp_doctor *doctor, const cp_search *search, cp_candidate *copy) {
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(doctor->resolver, search, copy)) {
        if (misfit->kind == CP_MISFIT_RELATION &&
            cp_member_of_set(doctor, CUPATH_LIB, misfit->other->component->name) &&
            (copy == search->choice || is_taken_with(doctor, search, copy, misfit->other)))
            return misfit;
    }
    return NULL;
}

static void check_relations(cp_doctor *doctor, const cp_search *search) {
    CP_EACH(cp_candidate, copy, &search->candidates) {
        const cp_misfit *clash = !copy->flaw || copy->flaw == CP_FLAW_HEADER_MAJOR
                                     ? clash_of(doctor, search, copy)
                                     : NULL;
        if (clash)
            flag_clash(doctor, search, copy, clash->other, clash->reason);
    }
}

/* Headers whose every copy is of another major than their library. */
static void check_headers_remain(cp_doctor *doctor) {
    cp_arena *arena = doctor->arena;
    cp_vector lacking = {0}, names = {0};
    const cp_candidate *first = NULL, *beside = NULL;
    CP_EACH(const cp_search, search, &doctor->searches) {
        const cp_candidate *headers = search->choice ? NULL : cp_at(&search->candidates, 0);
        if (!headers || headers->flaw != CP_FLAW_HEADER_MAJOR ||
            headers->source == CUPATH_SOURCE_OVERRIDE)
            continue;
        const cp_candidate *library =
            cp_member_of_set(doctor, CUPATH_LIB, cp_lead_of(headers->component)->name);
        if (!library)
            continue;
        first = first ? first : headers;
        beside = beside ? beside : library;
        cp_push(arena, &lacking, headers->component);
        cp_push(arena, &names, headers->component->name);
    }
    if (first)
        CP_FLAG(
            doctor, CP_VERSION_MISFIT, cp_is_packaged(first) ? CUPATH_WARNING : CUPATH_NOTE,
            cp_format(arena, "There are no usable headers of %s.",
                      cp_join_all(arena, &names, ", ")),
            {first->path, beside->path},
            cp_fix_install_all(doctor->machine, &lacking,
                               cp_any_release_of(cp_major_to_install(doctor->resolver)), beside),
            .note =
                cp_format(arena, "Those in %s cannot be used: %s.", first->path, first->reason));
}

static void check_incomplete(cp_doctor *doctor, cp_candidate *library, const cp_misfit *misfit) {
    cp_candidate *broken = misfit->other ? misfit->other : library;
    const cp_package *wheel = cp_wheel_of(doctor->machine, library);
    if (wheel && cp_map_get(&doctor->repairs, wheel->name))
        return;
    CP_FLAG(doctor, CP_MISSING_PART, CUPATH_WARNING,
            cp_format(doctor->arena, "%s is incomplete: %s.",
                      cp_named_with_path(doctor->machine, library), misfit->reason),
            {broken->path, library->path},
            misfit->other ? cp_fix_repair(doctor, broken)
                          : cp_fix_reinstall(doctor->machine, library));
}

static void check_apart(cp_doctor *doctor, cp_candidate *part, const cp_misfit *misfit) {
    cp_resolver *resolver = doctor->resolver;
    if (part->source == CUPATH_SOURCE_OVERRIDE &&
        cp_version_differs(cp_release_of(resolver->machine, part),
                           cp_release_of(resolver->machine, misfit->other)))
        CP_FLAG(doctor, CP_VERSION_MISFIT, CUPATH_WARNING,
                cp_format(doctor->arena, "%s names %s, but %s.", part->variable,
                          cp_named_with_path(doctor->machine, part), misfit->reason),
                {part->path, misfit->other->path}, cp_fix_set(doctor->arena, part->variable, NULL));
}

/* A compiler that the user installed, and that lost to another for want of a linker or headers. */
static void check_partnerless(cp_doctor *doctor, const cp_search *search, cp_candidate *compiler,
                              const cp_misfit *misfit) {
    if (!search->choice || compiler == search->choice || cp_is_packaged(search->choice) ||
        cp_major_of(doctor->machine, compiler) != doctor->major)
        return;
    cp_vector partners = {0};
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        if (cp_equal(relation->anchor, compiler->component->name))
            cp_push(doctor->arena, &partners, cp_subject_of(relation));
    }
    CP_FLAG(doctor, CP_VERSION_MISFIT, CUPATH_WARNING,
            cp_format(doctor->arena, "Programs that do not use cupath will find %s, but %s.",
                      cp_named_with_path(doctor->machine, compiler), misfit->reason),
            {compiler->path, search->choice->path},
            cp_fix_install_all(doctor->machine, &partners, cp_release_of(doctor->machine, compiler),
                               compiler),
            .note = cp_format(doctor->arena, "cupath chooses %s in its place.",
                              cp_named_with_path(doctor->machine, search->choice)));
}

static void check_misfits(cp_doctor *doctor, const cp_search *search, cp_candidate *copy) {
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(doctor->resolver, search, copy)) {
        if (misfit->kind == CP_MISFIT_INCOMPLETE)
            check_incomplete(doctor, copy, misfit);
        else if (misfit->kind == CP_MISFIT_NO_PARTNER)
            check_partnerless(doctor, search, copy, misfit);
        else if (misfit->kind == CP_MISFIT_APART)
            check_apart(doctor, copy, misfit);
        else if (misfit->kind == CP_MISFIT_BLOCKED && copy == search->choice)
            CP_FLAG(doctor, CP_LOADED_CONFLICT, CUPATH_ERROR,
                    cp_format(doctor->arena, "%s cannot be loaded into this process: %s.",
                              cp_named_with_path(doctor->machine, copy), misfit->reason),
                    {copy->path, misfit->other->path}, NULL);
    }
}

void cp_check_fit(cp_doctor *doctor) {
    check_headers_remain(doctor);
    CP_EACH(const cp_search, search, &doctor->searches) {
        if (search->choice && is_subject(search->component) &&
            !cp_awaits_repair(doctor, search->component))
            check_relations(doctor, search);
        if (search->choice)
            check_misfits(doctor, search, search->choice);
        /* A packaged copy that was passed over is still what its environment's programs load. */
        CP_EACH(cp_candidate, copy, &search->candidates) {
            if (copy != search->choice && !copy->flaw && cp_is_packaged(copy) &&
                search->component->kind == CUPATH_LIB)
                check_misfits(doctor, search, copy);
        }
    }
}
