/* Which of the usable candidates may be the answer. */
#include "resolve/verdict.h"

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
