#include "resolve/choice.h"

#include "resolve/facts.h"
#include "resolve/verdict.h"

cp_candidate *cp_chosen_lead(cp_survey *survey, const cp_search *search) {
    return cp_choose(survey, cp_search_for(survey, cp_lead_of(search->component)));
}

/* The one rejection that depends on another choice. */
static bool suits_library(cp_survey *survey, const cp_search *search, cp_candidate *candidate) {
    cp_candidate *library = search->component->kind == CUPATH_HEADER && !candidate->flaw
                                ? cp_chosen_lead(survey, search)
                                : NULL;
    const char *mismatch = library ? cp_header_mismatch(survey, candidate, library) : NULL;
    if (mismatch)
        cp_reject(survey, candidate, CP_FLAW_HEADER_MAJOR, mismatch);
    return !candidate->flaw;
}

/* Orders candidates by their worst misfit, then by how many they have of each kind. */
static uint64_t cost_of(cp_survey *survey, const cp_search *search, cp_candidate *candidate) {
    uint64_t cost = 0;
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(survey, search, candidate)) {
        cost += (uint64_t)1 << (8 * misfit->kind);
    }
    return cost;
}

/* A library from a plain directory or an override can have its own parts where no source looks. */
static bool add_own_part(cp_survey *survey, cp_search *search) {
    if (!(search->sources & 1U << CUPATH_SOURCE_INFERRED) || search->file_name ||
        cp_pinned_at(survey, search, 0))
        return false;
    cp_candidate *library = cp_chosen_lead(survey, search);
    cp_candidate *own =
        library ? cp_own_part(survey, library, search->component, search->arch) : NULL;
    CP_EACH(const cp_candidate, found, &search->candidates) {
        if (own && cp_disk_is_same(survey->machine, found->file, own->file) && !found->flaw)
            return false;
    }
    cp_push(survey->arena, &search->candidates, own);
    return own != NULL;
}

/* Fitting a candidate means choosing the parts that it relates to. Once the search is down to the
 * last sources it costs less to see whether there is any other copy to prefer. A driver relates to
 * nothing. */
static bool is_unrivalled(cp_survey *survey, cp_search *search, const cp_candidate *candidate,
                          size_t next) {
    return candidate->source >= CUPATH_SOURCE_SYSTEM && !search->choice &&
           !(search->component->product->flags & CP_DRIVER) &&
           !cp_next_eligible(survey, search, &next) && !add_own_part(survey, search);
}

cp_candidate *cp_choose(cp_survey *survey, cp_search *search) {
    if (!search || search->has_choice)
        return search ? search->choice : NULL;
    search->has_choice = true;
    uint64_t lowest = UINT64_MAX;
    for (size_t index = 0; lowest && !survey->arena->fault;) {
        cp_candidate *candidate = cp_next_eligible(survey, search, &index);
        if (!candidate && add_own_part(survey, search))
            candidate = cp_next_eligible(survey, search, &index);
        if (!candidate)
            break;
        if (!suits_library(survey, search, candidate))
            continue;
        uint64_t cost = is_unrivalled(survey, search, candidate, index)
                            ? 0
                            : cost_of(survey, search, candidate);
        if (cost < lowest) {
            lowest = cost;
            search->choice = candidate;
        }
    }
    if (survey->config->debug)
        cp_os_write_debug(
            cp_phrase(survey->arena, "%s %s: %s", cupath_kind_name(search->component->kind),
                      search->component->name, search->choice ? search->choice->path : "none"));
    return search->choice;
}

cp_candidate *cp_choose_named(cp_survey *survey, cupath_kind kind, const char *name) {
    return cp_choose(survey, cp_search_for(survey, cp_component_named(kind, name)));
}

cp_candidate *cp_choose_for_set(cp_survey *survey, cp_search *search) {
    cp_candidate *choice = cp_choose(survey, search);
    if (!choice && cp_override_of(survey, search))
        cp_fail_with_miss(survey, search);
    return choice;
}

void cp_judge_all(cp_survey *survey, cp_search *search) {
    cp_choose(survey, search);
    CP_EACH_CANDIDATE(survey, candidate, search) {
        if (cp_is_usable(survey, candidate))
            suits_library(survey, search, candidate);
    }
}

static const cp_misfit *worst_misfit(cp_survey *survey, const cp_search *search,
                                     cp_candidate *candidate) {
    const cp_misfit *worst = NULL;
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(survey, search, candidate)) {
        if (!worst || misfit->kind > worst->kind)
            worst = misfit;
    }
    return worst;
}

const char *cp_reason_for(cp_survey *survey, const cp_search *search, cp_candidate *candidate) {
    cp_candidate *choice = search->choice;
    if (candidate->flaw)
        return candidate->reason;
    if (!choice)
        return "a bad override is never skipped";
    if (choice->source == CUPATH_SOURCE_LOADED)
        return candidate == choice ? "it is already loaded" : "another copy is already loaded";
    if (choice->source == CUPATH_SOURCE_OVERRIDE)
        return cp_phrase(survey->arena, "%s names %s", choice->variable,
                         candidate == choice ? "it" : "another");
    const cp_misfit *worst = worst_misfit(survey, search, candidate);
    if (candidate == choice)
        return worst ? cp_phrase(survey->arena, "nothing fits better, although %s", worst->reason)
                     : "it is the first that works and fits";
    if (cost_of(survey, search, candidate) > cost_of(survey, search, choice))
        return worst->reason;
    return cp_disk_is_same(survey->machine, candidate->file, choice->file)
               ? "it is the chosen file under another name"
               : "the chosen one comes earlier";
}
