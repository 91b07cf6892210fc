/* The rules by which one usable candidate fits the rest of the set better than another. */
#include "resolve/choice.h"

static void add_misfit(cp_survey *survey, cp_vector *misfits, cp_misfit_kind kind,
                       cp_candidate *other, const char *reason) {
    cp_push(survey->arena, misfits, CP_MAKE(survey->arena, cp_misfit, kind, reason, other));
}

/* That of the toolkit which a separate product was copied into. It is a hint, and never proof. */
static int presumed_major(cp_survey *survey, const cp_candidate *candidate) {
    const char *root = cp_root_of(survey->machine, candidate);
    bool is_shared = !root || cp_equal(root, cp_distribution_root) || cp_equal(root, cp_local_root);
    if (is_shared || candidate->component->product->flags & (CP_TOOLKIT | CP_ANY_MAJOR) ||
        cp_site_of(survey->machine, candidate))
        return 0;
    return cp_installation_release(survey->machine, candidate).part[0];
}

static void fit_major(cp_survey *survey, cp_candidate *candidate, cp_vector *misfits) {
    int known = cp_major_of(survey->machine, candidate),
        major = known ? known : presumed_major(survey, candidate);
    int preferred = major ? cp_evidence_of(survey)->major : 0;
    if (preferred && preferred != major)
        add_misfit(survey, misfits, CP_MISFIT_MAJOR, NULL,
                   cp_phrase(survey->arena, "it is %s CUDA %d, and the set is for CUDA %d",
                             known ? "for" : "inside", major, preferred));
}

static bool in_one_installation(cp_survey *survey, const cp_candidate *a, const cp_candidate *b) {
    const char *places[][2] = {
        {cp_root_of(survey->machine, a), cp_root_of(survey->machine, b)},
        {cp_parent(survey->arena, a->file), cp_parent(survey->arena, b->file)},
    };
    for (size_t index = 0; index < CP_COUNT(places); index++) {
        const char *first = places[index][0], *second = places[index][1];
        if (cp_disk_is_same(survey->machine, first, second))
            return true;
    }
    return false;
}

/* The components of one product come from one installation, where that installation has them. */
void cp_fit_lead(cp_survey *survey, cp_candidate *candidate, cp_candidate *library,
                 const char *arch, cp_vector *misfits) {
    if (in_one_installation(survey, candidate, library))
        return;
    const cp_candidate *own = cp_own_copy(survey, library, candidate->component, arch);
    if (own && !in_one_installation(survey, candidate, own))
        add_misfit(survey, misfits, CP_MISFIT_APART, library,
                   cp_phrase(survey->arena, "the chosen %s has its own in %s",
                             library->component->name, own->path));
}

static void fit_parts(cp_survey *survey, cp_candidate *library, cp_vector *misfits) {
    CP_EACH(cp_candidate, part, cp_parts_of(survey->machine, library)) {
        if (!cp_is_usable(survey, part))
            add_misfit(survey, misfits, CP_MISFIT_INCOMPLETE, part,
                       cp_phrase(survey->arena, "its part %s cannot work: %s",
                                 cp_basename(part->path), part->reason));
    }
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *part = &cp_components[index];
        if (part->flags & CP_INSEPARABLE && cp_lead_of(part) == library->component &&
            !cp_own_copy(survey, library, part, NULL))
            add_misfit(survey, misfits, CP_MISFIT_INCOMPLETE, NULL,
                       cp_phrase(survey->arena, "its installation has no usable %s", part->file));
    }
}

static void fit_process(cp_survey *survey, cp_candidate *library, cp_vector *misfits) {
    CP_EACH(const char, soname, &cp_binary_of(survey->machine, library)->needed) {
        const cp_component *component = cp_dependency_named(survey, library, soname);
        cp_candidate *loaded = component && !(component->product->flags & CP_DRIVER)
                                   ? cp_loaded_owner(survey, component, soname)
                                   : NULL;
        const char *problem = loaded ? cp_cannot_serve(survey, loaded, library, soname) : NULL;
        if (problem)
            add_misfit(survey, misfits, CP_MISFIT_BLOCKED, loaded,
                       cp_phrase(survey->arena, "%s is already loaded, and %s", soname, problem));
    }
}

bool cp_breaks_rule(cp_survey *survey, cp_rule rule, cp_candidate *subject, cp_candidate *anchor) {
    if (rule == CP_SERVES) {
        const char *soname = cp_soname_of(survey->machine, subject);
        return cp_contains(&cp_binary_of(survey->machine, anchor)->needed, soname) &&
               cp_cannot_serve(survey, subject, anchor, soname);
    }
    cp_version own = cp_release_of(survey->machine, subject),
               other = cp_release_of(survey->machine, anchor);
    return (rule != CP_NO_NEWER && cp_version_older(own, other)) ||
           (rule != CP_NO_OLDER && cp_version_older(other, own));
}

void cp_fit_anchor(cp_survey *survey, cp_rule rule, cp_candidate *subject, cp_candidate *anchor,
                   cp_vector *misfits) {
    static const char *const verbs[] = {[CP_NO_OLDER] = "is older than",
                                        [CP_NO_NEWER] = "are newer than",
                                        [CP_SERVES] = "lacks symbols for"};
    if (cp_breaks_rule(survey, rule, subject, anchor))
        add_misfit(survey, misfits, CP_MISFIT_RELATION, anchor,
                   cp_phrase(survey->arena, "%s %s the chosen %s",
                             cp_label_of(survey->machine, subject), verbs[rule],
                             cp_label_of(survey->machine, anchor)));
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
        if (!cp_majors_agree(survey->machine, lead, anchor))
            continue;
        subject = cp_own_copy(survey, lead, row, NULL);
        if (subject && !cp_breaks_rule(survey, relation->rule, subject, anchor))
            return true;
        has_lead = true;
        has_bare_lead |= !subject;
    }
    /* Whichever library is chosen would bring its own copy, and none of those fits. */
    if (has_lead && !has_bare_lead)
        return false;
    for (size_t index = 0; (subject = cp_next_eligible(survey, subjects, &index)) != NULL;) {
        if (!cp_majors_agree(survey->machine, subject, anchor))
            continue;
        if (!cp_breaks_rule(survey, relation->rule, subject, anchor))
            return true;
        any = true;
    }
    return !any;
}

static void fit_partners(cp_survey *survey, cp_candidate *library, cp_vector *misfits) {
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        /* Being usable already means that something serves it. */
        if (relation->rule > CP_NO_NEWER || !cp_equal(library->component->name, relation->anchor))
            continue;
        const cp_component *row = cp_subject_of(relation);
        if (!has_partner(survey, relation, row, library))
            add_misfit(survey, misfits, CP_MISFIT_NO_PARTNER, NULL,
                       cp_phrase(survey->arena, "every copy of %s%s is too %s for it", row->name,
                                 row->kind == CUPATH_HEADER ? "'s headers" : "",
                                 relation->rule == CP_NO_OLDER ? "old" : "new"));
    }
}

void cp_fit_alone(cp_survey *survey, cp_candidate *candidate, cp_vector *misfits) {
    if (candidate->component->product->flags & CP_DRIVER) {
        const char *reason = cp_driver_misfit(survey, candidate);
        if (reason)
            add_misfit(survey, misfits, CP_MISFIT_DRIVER, NULL, reason);
        return;
    }
    fit_major(survey, candidate, misfits);
    if (candidate->component->kind != CUPATH_LIB)
        return;
    fit_partners(survey, candidate, misfits);
    if (candidate->source != CUPATH_SOURCE_LOADED) {
        fit_parts(survey, candidate, misfits);
        fit_process(survey, candidate, misfits);
    }
}
