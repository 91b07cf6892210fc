#include "resolve/verdict.h"

void cp_reject(cp_resolver *resolver, cp_candidate *candidate, cp_flaw flaw, const char *reason) {
    candidate->flaw = flaw;
    candidate->reason = reason;
    if (resolver->config->debug)
        cp_os_write_debug(cp_phrase(resolver->arena, "rejected %s: %s", candidate->path, reason));
}

/* What is wrong with its required parts, or NULL. */
static const char *missing_part(cp_resolver *resolver, cp_candidate *library) {
    const char *problem = NULL;
    CP_EACH(cp_candidate, part, cp_parts_of(resolver->machine, library)) {
        if (!cp_is_required_part(resolver->machine, part))
            continue;
        if (cp_is_usable(resolver, part))
            return NULL;
        library->lacking_foreign = part->lacking_foreign;
        problem = cp_phrase(resolver->arena, "its part %s cannot work: %s", cp_basename(part->path),
                            part->reason);
    }
    return problem ? problem
                   : cp_phrase(resolver->arena, "its part %s is not beside it",
                               cp_required_part_name(resolver->machine, library));
}

static void judge(cp_resolver *resolver, cp_candidate *candidate) {
    const char *reason;
    cp_flaw flaw = cp_own_flaw(resolver->machine, candidate, &reason);
    if (flaw)
        cp_reject(resolver, candidate, flaw, reason);
    else if (candidate->component->kind != CUPATH_LIB || cp_is_loaded(candidate))
        return;
    else if (candidate->component->required_parts && (reason = missing_part(resolver, candidate)))
        cp_reject(resolver, candidate, CP_FLAW_PART, reason);
    else if ((reason = cp_unmet_dependency(resolver, candidate)) != NULL)
        cp_reject(resolver, candidate, CP_FLAW_DEPENDENCY, reason);
}

bool cp_is_usable(cp_resolver *resolver, cp_candidate *candidate) {
    /* In a cycle of dependencies, each member may assume that the others are usable. */
    if (candidate->progress == CP_BEING_JUDGED)
        candidate->progress = CP_ASSUMED_USABLE;
    if (candidate->progress != CP_UNJUDGED)
        return !candidate->flaw;
    candidate->progress = CP_BEING_JUDGED;
    cp_vector *passed = &resolver->passed;
    size_t earlier = passed->count;
    if (++resolver->depth > CP_DEEPEST)
        cp_reject(resolver, candidate, CP_FLAW_DEPENDENCY, "dependencies are nested over 32 deep");
    else
        judge(resolver, candidate);
    /* Candidates that assumed this one was usable lose their cached verdict. */
    while (candidate->flaw && candidate->progress == CP_ASSUMED_USABLE && passed->count > earlier)
        ((cp_candidate *)passed->items[--passed->count])->progress = CP_UNJUDGED;
    candidate->progress = CP_JUDGED;
    if (--resolver->depth == 0)
        passed->count = 0;
    else if (!candidate->flaw)
        cp_push(resolver->arena, passed, candidate);
    return !candidate->flaw;
}

cp_candidate *cp_override_of(cp_resolver *resolver, cp_search *search) {
    cp_candidate *candidate;
    for (size_t index = 0; (candidate = cp_pinned_at(resolver, search, index)) != NULL; index++) {
        if (candidate->source == CUPATH_SOURCE_OVERRIDE)
            break;
    }
    return candidate;
}

/* The last source whose candidates count. */
static cupath_source last_eligible_source(cp_resolver *resolver, cp_search *search) {
    cp_candidate *override = cp_override_of(resolver, search), *loaded;
    if (override && !cp_is_usable(resolver, override))
        return CUPATH_SOURCE_OVERRIDE;
    bool has_loaded = false;
    for (size_t index = 0; (loaded = cp_pinned_at(resolver, search, index)) != override; index++) {
        if (cp_is_usable(resolver, loaded) && override &&
            !cp_majors_agree(resolver->machine, loaded, override))
            cp_reject(resolver, loaded, CP_FLAW_EXCLUDED,
                      cp_phrase(resolver->arena, "it is for CUDA %d, and %s names one for %d",
                                loaded->major, override->variable, override->major));
        has_loaded |= !loaded->flaw;
    }
    return has_loaded ? CUPATH_SOURCE_LOADED
           : override ? CUPATH_SOURCE_OVERRIDE
                      : CUPATH_SOURCE_DIRECTORY;
}

cp_candidate *cp_next_eligible(cp_resolver *resolver, cp_search *search, size_t *index) {
    cupath_source last = last_eligible_source(resolver, search);
    const cp_candidate *override = cp_override_of(resolver, search);
    while (!override || !override->flaw) {
        cp_candidate *candidate = last <= CUPATH_SOURCE_OVERRIDE
                                      ? cp_pinned_at(resolver, search, *index)
                                      : cp_candidate_at(resolver, search, *index);
        if (!candidate || candidate->source > last)
            break;
        ++*index;
        if (cp_is_usable(resolver, candidate))
            return candidate;
    }
    return NULL;
}

cp_candidate *cp_own_copy(cp_resolver *resolver, cp_candidate *library,
                          const cp_component *component, const char *arch) {
    cp_vector copies = cp_copies_around(resolver->machine, library,
                                        (cp_query){.component = component, .arch = arch});
    CP_EACH(cp_candidate, copy, &copies) {
        if (cp_is_usable(resolver, copy) && cp_majors_agree(resolver->machine, copy, library) &&
            (component->kind != CUPATH_HEADER ||
             !cp_header_mismatch(resolver->machine, copy, library)))
            return copy;
    }
    return NULL;
}
