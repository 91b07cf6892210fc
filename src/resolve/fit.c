/* The rules by which one usable candidate fits the rest of the set better than another. */
#include "catalog/relations.h"
#include "resolve/choice.h"
#include "resolve/facts.h"
#include "resolve/verdict.h"

void cp_add_misfit(cp_survey *survey, cp_candidate *candidate, cp_misfit_kind kind,
                   cp_candidate *other, const char *reason) {
    cp_misfit *misfit = CP_NEW(survey->arena, cp_misfit);
    if (misfit)
        *misfit = (cp_misfit){kind, reason, other};
    cp_push(survey->arena, &candidate->misfits, misfit);
}

cp_candidate *cp_own_part(cp_survey *survey, cp_candidate *library, const cp_component *part,
                          const char *arch) {
    cp_search search = {.component = part, .arch = arch};
    cp_scan_around(survey, library, &search);
    CP_EACH(cp_candidate, candidate, &search.candidates) {
        if (cp_is_usable(survey, candidate) && cp_majors_agree(survey, candidate, library) &&
            (part->kind != CUPATH_HEADER || !cp_header_mismatch(survey, candidate, library)))
            return candidate;
    }
    return NULL;
}

/* That of the toolkit which a separate product was copied into. It is a hint, and never proof. */
static int presumed_major(cp_survey *survey, const cp_candidate *candidate) {
    const char *root = cp_root_of(survey, candidate);
    bool is_shared = !root || cp_equal(root, cp_distribution_root) || cp_equal(root, cp_local_root);
    if (is_shared || candidate->component->product->flags & (CP_TOOLKIT | CP_ANY_MAJOR) ||
        cp_site_of(survey, candidate))
        return 0;
    return cp_installation_release(survey, candidate).part[0];
}

static void fit_major(cp_survey *survey, cp_candidate *candidate) {
    int known = cp_major_of(survey, candidate),
        major = known ? known : presumed_major(survey, candidate);
    int preferred = major ? cp_evidence_of(survey)->major : 0;
    if (preferred && preferred != major)
        cp_add_misfit(survey, candidate, CP_MISFIT_MAJOR, NULL,
                      cp_phrase(survey->arena, "it is %s CUDA %d, and the set is for CUDA %d",
                                known ? "for" : "inside", major, preferred));
}

static bool in_one_installation(cp_survey *survey, const cp_candidate *a, const cp_candidate *b) {
    const char *places[][2] = {
        {cp_root_of(survey, a), cp_root_of(survey, b)},
        {cp_parent(survey->arena, a->file), cp_parent(survey->arena, b->file)},
    };
    for (size_t index = 0; index < CP_COUNT(places); index++) {
        const char *first = places[index][0], *second = places[index][1];
        if (first && second &&
            (cp_equal(first, second) || cp_disk_is_same(survey->machine, first, second)))
            return true;
    }
    return false;
}

/* Parts of one product come from one installation, where that installation has them. */
static void fit_lead(cp_survey *survey, const cp_search *search, cp_candidate *part) {
    cp_candidate *library = cp_chosen_lead(survey, search);
    if (!library || in_one_installation(survey, part, library))
        return;
    const cp_candidate *own = cp_own_part(survey, library, part->component, search->arch);
    if (own && !in_one_installation(survey, part, own))
        cp_add_misfit(survey, part, CP_MISFIT_APART, library,
                      cp_phrase(survey->arena, "the chosen %s has its own in %s",
                                library->component->name, own->path));
}

static void fit_parts(cp_survey *survey, cp_candidate *library) {
    CP_EACH(cp_candidate, part, cp_parts_of(survey, library)) {
        if (!cp_is_usable(survey, part))
            cp_add_misfit(survey, library, CP_MISFIT_INCOMPLETE, part,
                          cp_phrase(survey->arena, "its part %s cannot work: %s",
                                    cp_basename(part->path), part->reason));
    }
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *part = &cp_components[index];
        if (part->flags & CP_INSEPARABLE && cp_lead_of(part) == library->component &&
            !cp_own_part(survey, library, part, NULL))
            cp_add_misfit(
                survey, library, CP_MISFIT_INCOMPLETE, NULL,
                cp_phrase(survey->arena, "its installation has no usable %s", part->file));
    }
}

static void fit_process(cp_survey *survey, cp_candidate *library) {
    CP_EACH(const char, soname, &cp_binary_of(survey, library)->needed) {
        const cp_component *component = cp_dependency_named(survey, library, soname);
        cp_candidate *loaded = component && !(component->product->flags & CP_DRIVER)
                                   ? cp_loaded_owner(survey, component, soname)
                                   : NULL;
        const char *problem = loaded ? cp_cannot_serve(survey, loaded, library, soname) : NULL;
        if (problem)
            cp_add_misfit(
                survey, library, CP_MISFIT_BLOCKED, loaded,
                cp_phrase(survey->arena, "%s is already loaded, and %s", soname, problem));
    }
}

static bool breaks(cp_survey *survey, cp_rule rule, cp_candidate *subject, cp_candidate *anchor) {
    if (rule == CP_SERVES) {
        const char *soname = cp_soname_of(survey, subject);
        return cp_contains(&cp_binary_of(survey, anchor)->needed, soname) &&
               cp_cannot_serve(survey, subject, anchor, soname);
    }
    int order = cp_version_compare(cp_release_of(survey, subject), cp_release_of(survey, anchor));
    return rule == CP_NO_OLDER ? order < 0 : order > 0;
}

/* `candidate` is the subject itself, or the library whose own subject would come with it. */
static void fit_anchor(cp_survey *survey, const cp_relation *relation, const cp_component *row,
                       cp_candidate *candidate) {
    cp_candidate *subject =
        candidate->component == row ? candidate : cp_own_part(survey, candidate, row, NULL);
    cp_candidate *anchor = subject ? cp_choose_named(survey, CUPATH_LIB, relation->anchor) : NULL;
    if (!anchor || !breaks(survey, relation->rule, subject, anchor))
        return;
    static const char *const verbs[] = {[CP_NO_OLDER] = "is older than",
                                        [CP_NO_NEWER] = "are newer than",
                                        [CP_SERVES] = "lacks symbols for"};
    cp_add_misfit(survey, candidate, CP_MISFIT_RELATION, anchor,
                  cp_phrase(survey->arena, "%s %s the chosen %s", cp_label_of(survey, subject),
                            verbs[relation->rule], cp_label_of(survey, anchor)));
}

/* True where some copy of the subject, of the anchor's major, could be chosen with it; and also
 * where there is no such copy at all, since then no other anchor would do better. */
static bool has_partner(cp_survey *survey, const cp_relation *relation, const cp_component *row,
                        cp_candidate *anchor) {
    cp_search *leads = cp_search_for(survey, cp_lead_of(row)),
              *subjects = cp_search_for(survey, row);
    bool has_lead = false, has_bare_lead = false, any = false;
    cp_candidate *lead, *subject;
    bool is_pinned = cp_pinned_at(survey, subjects, 0) != NULL;
    for (size_t index = 0;
         !is_pinned && (lead = cp_next_eligible(survey, leads, &index)) != NULL;) {
        if (!cp_majors_agree(survey, lead, anchor))
            continue;
        subject = cp_own_part(survey, lead, row, NULL);
        if (subject && !breaks(survey, relation->rule, subject, anchor))
            return true;
        has_lead = true;
        has_bare_lead |= !subject;
    }
    /* Whichever library is chosen would bring its own copy, and none of those fits. */
    if (has_lead && !has_bare_lead)
        return false;
    for (size_t index = 0; (subject = cp_next_eligible(survey, subjects, &index)) != NULL;) {
        if (!cp_majors_agree(survey, subject, anchor))
            continue;
        if (!breaks(survey, relation->rule, subject, anchor))
            return true;
        any = true;
    }
    return !any;
}

static void fit_relations(cp_survey *survey, cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        bool is_anchor =
            component->kind == CUPATH_LIB && cp_equal(component->name, relation->anchor);
        const cp_component *row = cp_component_named(relation->subject_kind, relation->subject);
        if (component == row ||
            (component->product == row->product && component == cp_lead_of(row)))
            fit_anchor(survey, relation, row, candidate);
        /* Being usable already means that something serves it. */
        else if (is_anchor && relation->rule != CP_SERVES &&
                 !has_partner(survey, relation, row, candidate))
            cp_add_misfit(survey, candidate, CP_MISFIT_NO_PARTNER, NULL,
                          cp_phrase(survey->arena, "every copy of %s%s is too %s for it", row->name,
                                    row->kind == CUPATH_HEADER ? "'s headers" : "",
                                    relation->rule == CP_NO_OLDER ? "old" : "new"));
    }
}

const cp_vector *cp_misfits_of(cp_survey *survey, const cp_search *search,
                               cp_candidate *candidate) {
    if (candidate->has_misfits)
        return &candidate->misfits;
    candidate->has_misfits = true;
    if (candidate->component->product->flags & CP_DRIVER) {
        cp_fit_driver(survey, candidate);
        return &candidate->misfits;
    }
    fit_major(survey, candidate);
    if (cp_is_listed(candidate->component)) {
        fit_lead(survey, search, candidate);
        fit_relations(survey, candidate);
    }
    if (candidate->component->kind == CUPATH_LIB && candidate->source != CUPATH_SOURCE_LOADED) {
        fit_parts(survey, candidate);
        fit_process(survey, candidate);
    }
    return &candidate->misfits;
}
