#include "resolve/choice.h"

#include "machine/nodes.h"

/* The chosen library that the search's component follows, or NULL. */
static cp_candidate *chosen_lead(cp_resolver *resolver, const cp_search *search) {
    return cp_choose(resolver, cp_search_for(resolver, cp_lead_of(search->component)));
}

/* A library answers for the subject that would come with it, as the runtime does for its headers.
 */
static void fit_relations(cp_resolver *resolver, cp_candidate *candidate, cp_vector *misfits) {
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        const cp_component *row = relation->rule < CP_SAME_RELEASE ? cp_subject_of(relation) : NULL;
        if (!row || row->product != candidate->component->product)
            continue;
        cp_candidate *subject = candidate->component == row ? candidate
                                : candidate->component == cp_lead_of(row)
                                    ? cp_own_copy(resolver, candidate, row, NULL)
                                    : NULL;
        cp_candidate *anchor =
            subject ? cp_choose_named(resolver, CUPATH_LIB, relation->anchor) : NULL;
        if (anchor)
            cp_fit_anchor(resolver, relation->rule, subject, anchor, misfits);
    }
}

/* This recursion ends: a lead follows no other, and an anchor is the subject of no relation. */
const cp_vector *cp_misfits_of(cp_resolver *resolver, const cp_search *search,
                               cp_candidate *candidate) {
    static const cp_vector none = {0};
    if (!candidate->misfits) {
        cp_vector misfits = {0};
        cp_fit_alone(resolver, candidate, &misfits);
        cp_candidate *library =
            cp_is_listed(candidate->component) ? chosen_lead(resolver, search) : NULL;
        if (library)
            cp_fit_lead(resolver, candidate, library, search->arch, &misfits);
        fit_relations(resolver, candidate, &misfits);
        candidate->misfits = cp_duplicate(resolver->arena, &misfits, sizeof misfits);
    }
    return candidate->misfits ? candidate->misfits : &none;
}

/* The one rejection that depends on another choice. */
static bool suits_library(cp_resolver *resolver, const cp_search *search, cp_candidate *candidate) {
    cp_candidate *library = search->component->kind == CUPATH_HEADER && !candidate->flaw
                                ? chosen_lead(resolver, search)
                                : NULL;
    const char *mismatch =
        library ? cp_header_mismatch(resolver->machine, candidate, library) : NULL;
    if (mismatch)
        cp_reject(resolver, candidate, CP_FLAW_HEADER_MAJOR, mismatch);
    return !candidate->flaw;
}

/* Orders candidates by their worst misfit, then by how many they have of each kind. */
static uint64_t cost_of(cp_resolver *resolver, const cp_search *search, cp_candidate *candidate) {
    uint64_t cost = 0;
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(resolver, search, candidate)) {
        cost += (uint64_t)1 << (8 * misfit->kind);
    }
    return cost;
}

/* A library from a plain directory or an override can have headers where no source looks. */
static bool add_own_copy(cp_resolver *resolver, cp_search *search) {
    if (!(search->sources & 1U << CUPATH_SOURCE_INFERRED) ||
        (search->file_name && search->component->kind == CUPATH_LIB) ||
        cp_pinned_at(resolver, search, 0))
        return false;
    cp_candidate *library = chosen_lead(resolver, search);
    cp_candidate *own =
        library ? cp_own_copy(resolver, library, search->component, search->arch) : NULL;
    if (own && search->file_name &&
        !cp_disk_is_file(resolver->machine, cp_join(resolver->arena, own->path, search->file_name)))
        return false;
    CP_EACH(const cp_candidate, found, &search->candidates) {
        if (own && cp_disk_is_same(resolver->machine, found->file, own->file) && !found->flaw)
            return false;
    }
    cp_push(resolver->arena, &search->candidates, own);
    return own != NULL;
}

static cp_candidate *best_fit(cp_resolver *resolver, cp_search *search) {
    cp_candidate *best = NULL;
    uint64_t lowest = UINT64_MAX;
    for (size_t index = 0; lowest && !resolver->arena->fault;) {
        cp_candidate *candidate = cp_next_eligible(resolver, search, &index);
        if (!candidate && add_own_copy(resolver, search))
            candidate = cp_next_eligible(resolver, search, &index);
        if (!candidate)
            break;
        uint64_t cost = suits_library(resolver, search, candidate)
                            ? cost_of(resolver, search, candidate)
                            : UINT64_MAX;
        if (cost < lowest) {
            lowest = cost;
            best = candidate;
        }
    }
    return best;
}

cp_candidate *cp_choose(cp_resolver *resolver, cp_search *search) {
    if (!search)
        return NULL;
    /* A search may serve several nodes, each of which has its own driver. */
    bool is_driver = search->component->product->flags & CP_DRIVER;
    if (search->has_choice && !(is_driver && cp_is_fleet(resolver->config)))
        return search->choice;
    search->choice = is_driver ? cp_choose_driver(resolver, search) : best_fit(resolver, search);
    search->has_choice = true;
    if (resolver->config->debug)
        cp_os_write_debug(
            cp_phrase(resolver->arena, "%s %s: %s", cupath_kind_name(search->component->kind),
                      search->component->name, search->choice ? search->choice->path : "none"));
    return search->choice;
}

cp_candidate *cp_choose_named(cp_resolver *resolver, cupath_kind kind, const char *name) {
    return cp_choose(resolver, cp_search_for(resolver, cp_component_named(kind, name)));
}

const char *cp_hidden_choice(cp_resolver *resolver, const cp_search *search) {
    const cp_place *place = search ? search->unreachable : NULL;
    for (size_t index = 0; place && index < search->found_before_unreachable; index++) {
        if (search->candidates.items[index] == search->choice)
            return NULL;
    }
    const cp_unreachable *cause =
        place ? cp_disk_unreachable(resolver->machine, place->root) : NULL;
    return cause ? cp_phrase(resolver->arena, "cannot reach %s, which %s names: %s", place->root,
                             place->variable, cause->reason)
                 : NULL;
}

void cp_judge_all(cp_resolver *resolver, cp_search *search) {
    cp_choose(resolver, search);
    CP_EACH_CANDIDATE(resolver, candidate, search) {
        if (cp_is_usable(resolver, candidate))
            suits_library(resolver, search, candidate);
    }
}

static const cp_misfit *worst_misfit(cp_resolver *resolver, const cp_search *search,
                                     cp_candidate *candidate) {
    const cp_misfit *worst = NULL;
    CP_EACH(const cp_misfit, misfit, cp_misfits_of(resolver, search, candidate)) {
        if (!worst || misfit->kind > worst->kind)
            worst = misfit;
    }
    return worst;
}

const char *cp_reason_for(cp_resolver *resolver, const cp_search *search, cp_candidate *candidate) {
    cp_candidate *choice = search->choice;
    if (candidate->flaw)
        return candidate->reason;
    if (!choice)
        return "the override is bad, and cupath does not fall back to another copy";
    if (choice->source == CUPATH_SOURCE_LOADED)
        return candidate == choice ? "it is already loaded" : "another copy is already loaded";
    if (choice->source == CUPATH_SOURCE_OVERRIDE)
        return cp_phrase(resolver->arena, "%s names %s", choice->variable,
                         candidate == choice ? "it" : "another");
    const cp_misfit *worst = worst_misfit(resolver, search, candidate);
    if (candidate == choice)
        return worst ? cp_phrase(resolver->arena, "nothing fits better, although %s", worst->reason)
                     : "it is the first that works and fits";
    if (cost_of(resolver, search, candidate) > cost_of(resolver, search, choice))
        return worst->reason;
    return cp_disk_is_same(resolver->machine, candidate->file, choice->file)
               ? "it is the chosen file under another name"
               : "the chosen one comes earlier in the search order";
}
