/* Copies that do not fit the set: those that were chosen, and those that other programs take. */
#include "catalog/relations.h"
#include "doctor/rejected.h"
#include "fix/fix.h"

/* A library also carries its headers' misfits, which are reported for the headers. */
static bool is_subject(const cp_component *component) {
    for (size_t index = 0; index < cp_relation_count; index++) {
        if (cp_relations[index].rule < CP_SAME_RELEASE &&
            cp_subject_of(&cp_relations[index]) == component)
            return true;
    }
    return false;
}

/* What it clashes with, among the set's own major: the rest is reported as a mix of majors. */
static const cp_misfit *clash_of(cp_exam *exam, const cp_search *search, cp_candidate *copy) {
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(exam->survey, search, copy)) {
        if (misfit->kind == CP_MISFIT_RELATION &&
            cp_member_of_set(exam, CUPATH_LIB, misfit->other->component->name))
            return misfit;
    }
    return NULL;
}

/* Headers must be no newer than their user. A linker serves every older release of its major. */
static const char *install_to_fit(cp_exam *exam, cp_candidate *copy, cp_candidate *anchor) {
    cp_version release = cp_release_of(exam->machine, anchor);
    bool is_exact = copy->component->kind == CUPATH_HEADER || !cp_site_of(exam->machine, copy);
    if (!is_exact || !(anchor->component->product->flags & CP_RELEASED_AS_CUDA))
        release = cp_any_release_of(exam->major);
    return cp_fix_install(exam->machine, copy->component, release,
                          cp_is_packaged(copy) ? copy : anchor);
}

static const char *fix_for(cp_exam *exam, const cp_search *search, cp_candidate *copy,
                           cp_candidate *anchor) {
    if (copy->source == CUPATH_SOURCE_OVERRIDE)
        return cp_shell_set(exam->arena, copy->variable, NULL);
    const char *fix = NULL;
    if (copy != search->choice && !cp_is_packaged(copy))
        fix = copy->component->kind == CUPATH_LIB
                  ? cp_fix_loader(exam->machine, copy->path, search->choice)
                  : cp_fix_home(exam->machine, copy->variable, search->choice);
    return fix ? fix : install_to_fit(exam, copy, anchor);
}

/* Newer headers of one major mostly compile. A library that only stands in beside the user's
 * packages may never be used, least of all one of another major. */
static cupath_severity severity_of(cp_exam *exam, cp_candidate *choice, cp_candidate *anchor) {
    bool share_major = cp_majors_agree(exam->machine, choice, anchor);
    if (choice->component->kind == CUPATH_HEADER)
        return share_major ? CUPATH_WARNING : CUPATH_ERROR;
    if (choice->source > CUPATH_SOURCE_CONDA && cp_is_packaged(anchor))
        return share_major ? CUPATH_WARNING : CUPATH_NOTE;
    return CUPATH_ERROR;
}

static void flag_clash(cp_exam *exam, const cp_search *search, cp_candidate *copy,
                       cp_candidate *anchor, const char *reason) {
    cp_arena *arena = exam->arena;
    bool is_chosen = copy == search->choice;

    const char *sequel = is_chosen ? ""
                                   : cp_format(arena, " Other programs use it; cupath uses %s.",
                                               search->choice->path);
    CP_FLAG(exam, CP_VERSION_MISFIT, is_chosen ? severity_of(exam, copy, anchor) : CUPATH_WARNING,
            cp_format(arena, "%s does not fit %s: %s.%s", copy->path, anchor->path, reason, sequel),
            {copy->path, anchor->path}, fix_for(exam, search, copy, anchor));
}

/* Whether a program that takes the first file that it meets would use `copy` with `anchor`. */
static bool is_taken_with(cp_exam *exam, const cp_search *search, cp_candidate *copy,
                          cp_candidate *anchor) {
    if (copy->component->kind == CUPATH_HEADER)
        return copy == cp_at(&search->candidates, 0) && copy->source == CUPATH_SOURCE_CUDA_HOME;
    if (!cp_majors_agree(exam->machine, copy, anchor))
        return false;
    /* LD_LIBRARY_PATH outranks the run paths by which a wheel finds its neighbours. */
    return cp_is_packaged(copy)
               ? copy->source == anchor->source
               : copy->source == CUPATH_SOURCE_LIBRARY_PATH && cp_is_loaders_pick(exam, copy);
}

static void check_relations(cp_exam *exam, const cp_search *search) {
    CP_EACH(cp_candidate, copy, &search->candidates) {
        const cp_misfit *clash =
            !copy->flaw || copy->flaw == CP_FLAW_HEADER_MAJOR ? clash_of(exam, search, copy) : NULL;
        if (clash && (copy == search->choice || is_taken_with(exam, search, copy, clash->other)))
            flag_clash(exam, search, copy, clash->other, clash->reason);
    }
}

/* Headers whose every copy is of another major than their library. */
static void check_headers_remain(cp_exam *exam) {
    cp_arena *arena = exam->arena;
    cp_vector lacking = {0}, names = {0};
    const cp_candidate *first = NULL, *beside = NULL;
    CP_EACH(const cp_search, search, &exam->searches) {
        const cp_candidate *headers = search->choice ? NULL : cp_at(&search->candidates, 0);
        if (!headers || headers->flaw != CP_FLAW_HEADER_MAJOR ||
            headers->source == CUPATH_SOURCE_OVERRIDE)
            continue;
        const cp_candidate *library =
            cp_member_of_set(exam, CUPATH_LIB, cp_lead_of(headers->component)->name);
        if (!library)
            continue;
        first = first ? first : headers;
        beside = beside ? beside : library;
        cp_push(arena, &lacking, headers->component);
        cp_push(arena, &names, headers->component->name);
    }
    if (first)
        CP_FLAG(exam, CP_VERSION_MISFIT, cp_is_packaged(first) ? CUPATH_WARNING : CUPATH_NOTE,
                cp_format(arena,
                          "There are no usable headers of %s. Those in %s cannot be used: %s.",
                          cp_join_all(arena, &names, ", "), first->path, first->reason),
                {first->path, beside->path},
                cp_fix_install_all(exam->machine, &lacking,
                                   cp_any_release_of(cp_major_to_install(exam->survey)), beside));
}

static void check_incomplete(cp_exam *exam, cp_candidate *library, const cp_misfit *misfit) {
    cp_candidate *broken = misfit->other ? misfit->other : library;
    const cp_package *wheel = cp_wheel_of(exam->machine, library);
    if (wheel && cp_map_get(&exam->repairs, wheel->name))
        return;
    CP_FLAG(exam, CP_MISSING_PART, CUPATH_WARNING,
            cp_format(exam->arena, "%s is incomplete: %s.", cp_named_with_path(exam, library),
                      misfit->reason),
            {broken->path, library->path},
            misfit->other ? cp_fix_repair(exam, broken) : cp_fix_reinstall(exam->machine, library));
}

static void check_apart(cp_exam *exam, cp_candidate *part, const cp_misfit *misfit) {
    cp_survey *survey = exam->survey;
    if (part->source == CUPATH_SOURCE_OVERRIDE &&
        cp_version_differs(cp_release_of(survey->machine, part),
                           cp_release_of(survey->machine, misfit->other)))
        CP_FLAG(exam, CP_VERSION_MISFIT, CUPATH_WARNING,
                cp_format(exam->arena, "%s names %s, but %s.", part->variable,
                          cp_named_with_path(exam, part), misfit->reason),
                {part->path, misfit->other->path}, cp_shell_set(exam->arena, part->variable, NULL));
}

/* A compiler that the user installed, and that lost to another for want of a linker or headers. */
static void check_partnerless(cp_exam *exam, const cp_search *search, cp_candidate *compiler,
                              const cp_misfit *misfit) {
    if (!search->choice || compiler == search->choice || cp_is_packaged(search->choice) ||
        cp_major_of(exam->machine, compiler) != exam->major)
        return;
    cp_vector partners = {0};
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        if (cp_equal(relation->anchor, compiler->component->name))
            cp_push(exam->arena, &partners, cp_subject_of(relation));
    }
    CP_FLAG(exam, CP_VERSION_MISFIT, CUPATH_WARNING,
            cp_format(exam->arena, "Other programs use %s, but %s. cupath uses %s.",
                      cp_named_with_path(exam, compiler), misfit->reason,
                      cp_named_with_path(exam, search->choice)),
            {compiler->path, search->choice->path},
            cp_fix_install_all(exam->machine, &partners, cp_release_of(exam->machine, compiler),
                               compiler));
}

static void check_misfits(cp_exam *exam, const cp_search *search, cp_candidate *copy) {
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(exam->survey, search, copy)) {
        if (misfit->kind == CP_MISFIT_INCOMPLETE)
            check_incomplete(exam, copy, misfit);
        else if (misfit->kind == CP_MISFIT_NO_PARTNER)
            check_partnerless(exam, search, copy, misfit);
        else if (misfit->kind == CP_MISFIT_APART)
            check_apart(exam, copy, misfit);
        else if (misfit->kind == CP_MISFIT_BLOCKED && copy == search->choice)
            CP_FLAG(exam, CP_LOADED_CONFLICT, CUPATH_ERROR,
                    cp_format(exam->arena, "%s cannot enter this process: %s.",
                              cp_named_with_path(exam, copy), misfit->reason),
                    {copy->path, misfit->other->path}, NULL);
    }
}

void cp_check_fit(cp_exam *exam) {
    check_headers_remain(exam);
    CP_EACH(const cp_search, search, &exam->searches) {
        if (search->choice && is_subject(search->component) &&
            !cp_awaits_repair(exam, search->component))
            check_relations(exam, search);
        if (search->choice)
            check_misfits(exam, search, search->choice);
        /* A packaged copy that was passed over is still what its environment's programs load. */
        CP_EACH(cp_candidate, copy, &search->candidates) {
            if (copy != search->choice && !copy->flaw && cp_is_packaged(copy) &&
                search->component->kind == CUPATH_LIB)
                check_misfits(exam, search, copy);
        }
    }
}
