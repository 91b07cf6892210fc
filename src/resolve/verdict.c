#include "resolve/verdict.h"

void cp_reject(cp_survey *survey, cp_candidate *candidate, cp_flaw flaw, const char *reason) {
    candidate->flaw = flaw;
    candidate->reason = reason;
    if (survey->config->debug)
        cp_os_write_debug(cp_phrase(survey->arena, "rejected %s: %s", candidate->path, reason));
}

/* What is wrong with its required parts, or NULL. */
static const char *missing_part(cp_survey *survey, cp_candidate *library) {
    const char *problem = NULL;
    CP_EACH(cp_candidate, part, cp_parts_of(survey->machine, library)) {
        if (!cp_is_required_part(survey->machine, part))
            continue;
        if (cp_is_usable(survey, part))
            return NULL;
        library->lacking_foreign = part->lacking_foreign;
        problem = cp_phrase(survey->arena, "its part %s cannot work: %s", cp_basename(part->path),
                            part->reason);
    }
    return problem ? problem
                   : cp_phrase(survey->arena, "its part %s is not beside it",
                               cp_required_part_name(survey->machine, library));
}

static void judge(cp_survey *survey, cp_candidate *candidate) {
    const char *reason;
    cp_flaw flaw = cp_own_flaw(survey->machine, candidate, &reason);
    if (flaw)
        cp_reject(survey, candidate, flaw, reason);
    else if (candidate->component->kind != CUPATH_LIB || cp_is_loaded(candidate))
        return;
    else if (candidate->component->required_parts && (reason = missing_part(survey, candidate)))
        cp_reject(survey, candidate, CP_FLAW_PART, reason);
    else if ((reason = cp_unmet_dependency(survey, candidate)) != NULL)
        cp_reject(survey, candidate, CP_FLAW_DEPENDENCY, reason);
}

bool cp_is_usable(cp_survey *survey, cp_candidate *candidate) {
    /* In a cycle of dependencies, each member may assume that the others are usable. */
    if (candidate->progress == CP_BEING_JUDGED)
        candidate->progress = CP_ASSUMED_USABLE;
    if (candidate->progress != CP_UNJUDGED)
        return !candidate->flaw;
    candidate->progress = CP_BEING_JUDGED;
    cp_vector *passed = &survey->passed;
    size_t earlier = passed->count;
    if (++survey->depth > CP_DEEPEST)
        cp_reject(survey, candidate, CP_FLAW_DEPENDENCY, "dependencies are nested over 32 deep");
    else
        judge(survey, candidate);
    /* Candidates that assumed this one was usable lose their cached verdict. */
    while (candidate->flaw && candidate->progress == CP_ASSUMED_USABLE && passed->count > earlier)
        ((cp_candidate *)passed->items[--passed->count])->progress = CP_UNJUDGED;
    candidate->progress = CP_JUDGED;
    if (--survey->depth == 0)
        passed->count = 0;
    else if (!candidate->flaw)
        cp_push(survey->arena, passed, candidate);
    return !candidate->flaw;
}

cp_candidate *cp_override_of(cp_survey *survey, cp_search *search) {
    cp_candidate *candidate;
    for (size_t index = 0; (candidate = cp_pinned_at(survey, search, index)) != NULL; index++) {
        if (candidate->source == CUPATH_SOURCE_OVERRIDE)
            break;
    }
    return candidate;
}

/* The last source whose candidates count. */
static cupath_source last_eligible_source(cp_survey *survey, cp_search *search) {
    cp_candidate *override = cp_override_of(survey, search), *loaded;
    if (override && !cp_is_usable(survey, override))
        return CUPATH_SOURCE_OVERRIDE;
    bool has_loaded = false;
    for (size_t index = 0; (loaded = cp_pinned_at(survey, search, index)) != override; index++) {
        if (cp_is_usable(survey, loaded) && override &&
            !cp_majors_agree(survey->machine, loaded, override))
            cp_reject(survey, loaded, CP_FLAW_EXCLUDED,
                      cp_phrase(survey->arena, "it is for CUDA %d, and %s names one for %d",
                                loaded->major, override->variable, override->major));
        has_loaded |= !loaded->flaw;
    }
    return has_loaded ? CUPATH_SOURCE_LOADED
           : override ? CUPATH_SOURCE_OVERRIDE
                      : CUPATH_SOURCE_STANDARD;
}

cp_candidate *cp_next_eligible(cp_survey *survey, cp_search *search, size_t *index) {
    cupath_source last = last_eligible_source(survey, search);
    const cp_candidate *override = cp_override_of(survey, search);
    while (!override || !override->flaw) {
        cp_candidate *candidate = last <= CUPATH_SOURCE_OVERRIDE
                                      ? cp_pinned_at(survey, search, *index)
                                      : cp_candidate_at(survey, search, *index);
        if (!candidate || candidate->source > last)
            break;
        ++*index;
        if (cp_is_usable(survey, candidate))
            return candidate;
    }
    return NULL;
}

cp_candidate *cp_own_copy(cp_survey *survey, cp_candidate *library, const cp_component *component,
                          const char *arch) {
    cp_vector copies = cp_copies_around(survey->machine, library,
                                        (cp_query){.component = component, .arch = arch});
    CP_EACH(cp_candidate, copy, &copies) {
        if (cp_is_usable(survey, copy) && cp_majors_agree(survey->machine, copy, library) &&
            (component->kind != CUPATH_HEADER ||
             !cp_header_mismatch(survey->machine, copy, library)))
            return copy;
    }
    return NULL;
}
