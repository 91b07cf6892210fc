#include "load/set.h"

#include "load/load.h"
#include "report/miss.h"
#include "resolve/choice.h"

static cp_search *search_for(cp_resolver *resolver, const char *name) {
    return cp_search_for_request(resolver, CUPATH_LIB, name, NULL);
}

/* Why these steps cannot be loaded, or NULL. */
static const char *why_not_loadable(cp_arena *arena, const cp_vector *roots) {
    CP_EACH(const cp_step, root, roots) {
        if (root->reason)
            return cp_load_failure(arena, root, root->reason);
    }
    return NULL;
}

static bool is_of_one_major(cp_resolver *resolver, const cp_vector *libraries) {
    CP_EACH(cp_candidate, library, libraries) {
        CP_EACH(cp_candidate, other, libraries) {
            if (other != library && !cp_majors_agree(resolver->machine, library, other))
                return false;
        }
    }
    return true;
}

/* Returns why this major does not serve, or NULL. */
static const char *plan_for_major(cp_resolver *outer, int major, const cp_vector *names,
                                  cp_vector *roots) {
    cp_arena *arena = outer->arena;
    cp_config *config = cp_duplicate(arena, outer->config, sizeof *config);
    cp_resolver *resolver = config ? cp_resolver_within(outer, config) : NULL;
    if (!resolver)
        return NULL;
    config->cuda = major;
    config->cuda_origin = "the set";
    cp_vector libraries = {0}, missing = {0};
    CP_EACH(const char, name, names) {
        cp_candidate *choice = cp_choose(resolver, search_for(resolver, name));
        cp_push(arena, choice ? &libraries : &missing, choice ? (const void *)choice : name);
    }
    if (!missing.count)
        *roots = cp_plan_all(resolver, &libraries);
    cp_machine_end(resolver->machine);
    return missing.count
               ? cp_phrase(arena, "there is no usable %s", cp_list_in_words(arena, &missing, "or"))
               : why_not_loadable(arena, roots);
}

/* How far down the order of preference a major is. */
static int rank_of(cp_resolver *resolver, int major) {
    return major == cp_evidence_of(resolver)->major ? 0 : cp_may_not_run(resolver, major) ? 2 : 1;
}

static uint64_t majors_on_offer(cp_resolver *resolver, const cp_vector *names) {
    uint64_t majors = 0;
    CP_EACH(const char, name, names) {
        cp_search *search = search_for(resolver, name);
        CP_EACH_CANDIDATE(resolver, copy, search) {
            int major = cp_is_usable(resolver, copy) ? cp_major_of(resolver->machine, copy) : 0;
            majors |= major && major < CP_MAJOR_LIMIT ? (uint64_t)1 << major : 0;
        }
    }
    return majors;
}

cp_vector cp_plan_set(cp_resolver *resolver, const cp_vector *names) {
    cp_arena *arena = resolver->arena;
    cp_vector libraries = {0}, roots = {0}, reasons = {0};
    CP_EACH(const char, name, names) {
        cp_push(arena, &libraries, cp_choose_or_fail(resolver, search_for(resolver, name)));
    }
    if (arena->fault)
        return roots;
    const char *reason = NULL;
    if (is_of_one_major(resolver, &libraries)) {
        roots = cp_plan_all(resolver, &libraries);
        if ((reason = why_not_loadable(arena, &roots)) == NULL)
            return roots;
    }
    uint64_t majors = names->count > 1 ? majors_on_offer(resolver, names) : 0;
    for (int rank = 0; rank <= 2; rank++) {
        for (int major = CP_MAJOR_LIMIT - 1; major; major--) {
            if (!(majors >> major & 1) || rank_of(resolver, major) != rank)
                continue;
            const char *why_not = plan_for_major(resolver, major, names, &roots);
            if (!why_not)
                return roots;
            cp_push(arena, &reasons, cp_format(arena, "\n  For CUDA %d, %s", major, why_not));
        }
    }
    if (reason)
        cp_fail(arena, CUPATH_LOAD_FAILED, reason);
    else
        cp_fail(arena, CUPATH_NOT_FOUND,
                cp_concat(arena,
                          cp_phrase(arena, "no CUDA major has all of %s, so none was loaded.",
                                    cp_join_all(arena, names, ", ")),
                          cp_join_all(arena, &reasons, ""),
                          cp_format(arena, "\nTo see what to install, add --cuda %d.",
                                    cp_major_to_install(resolver))));
    return (cp_vector){0};
}
