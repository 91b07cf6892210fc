/* The rules by which one usable candidate fits the rest of the set better than another. */
#include "catalog/library_support.h"
#include "catalog/products.h"
#include "catalog/releases.h"
#include "catalog/targets.h"
#include "facts/gpu.h"
#include "machine/gpus.h"
#include "resolve/choice.h"

static void add_misfit(cp_resolver *resolver, cp_vector *misfits, cp_misfit_kind kind,
                       cp_candidate *other, const char *reason) {
    cp_push(resolver->arena, misfits, CP_MAKE(resolver->arena, cp_misfit, kind, reason, other));
}

/* That of the toolkit which a separate product was copied into. It is a hint, and never proof. */
static int presumed_major(cp_resolver *resolver, const cp_candidate *candidate) {
    const char *root = cp_root_of(resolver->machine, candidate);
    bool is_shared = !root || cp_equal(root, cp_distribution_root) || cp_equal(root, cp_local_root);
    if (is_shared || candidate->component->product->flags & (CP_TOOLKIT | CP_ANY_MAJOR) ||
        cp_site_of(resolver->machine, candidate))
        return 0;
    return cp_installation_release(resolver->machine, candidate).number[0];
}

static void fit_major(cp_resolver *resolver, cp_candidate *candidate, cp_vector *misfits) {
    int known = cp_major_of(resolver->machine, candidate),
        major = known ? known : presumed_major(resolver, candidate);
    int preferred = major ? cp_evidence_of(resolver)->major : 0;
    if (preferred && preferred != major)
        add_misfit(resolver, misfits, CP_MISFIT_MAJOR, NULL,
                   cp_phrase(resolver->arena,
                             "it is %s CUDA %d, and the other components are for CUDA %d",
                             known ? "for" : "inside", major, preferred));
}

static bool is_compiler(const cp_product *product) {
    return product == &cp_nvrtc || product == &cp_nvcc || product == &cp_nvvm ||
           product == &cp_nvjitlink;
}

static const char *gpu_misfit(cp_resolver *resolver, cp_candidate *candidate, const cp_gpu *gpu) {
    cp_machine *machine = resolver->machine;
    const cp_product *product = candidate->component->product;
    const char *label = cp_gpu_label(resolver->arena, gpu);
    if (is_compiler(product)) {
        cp_version first = cp_first_release_for_gpu(gpu->architecture);
        return cp_version_older(cp_release_of(machine, candidate), first)
                   ? cp_phrase(resolver->arena,
                               "it cannot compile for %s (sm_%d), which needs %s or newer", label,
                               gpu->architecture, cp_version_text(resolver->arena, first))
                   : NULL;
    }
    cp_version needed = cp_release_needed_for(machine, candidate, gpu->architecture);
    if (needed.count)
        return cp_phrase(resolver->arena, "%s (sm_%d) needs its release %s or later", label,
                         gpu->architecture, cp_version_text(resolver->arena, needed));
    int oldest = cp_oldest_gpu_above(machine, candidate, gpu->architecture);
    return oldest ? cp_phrase(resolver->arena, "it starts at sm_%d, and %s is sm_%d", oldest, label,
                              gpu->architecture)
                  : NULL;
}

/* Reading the GPUs costs more than a usual search, so it is done only where one might not fit. A
 * GPU that is newer than its driver runs nothing, whatever is chosen. */
static bool may_miss_a_gpu(cp_machine *machine, cp_candidate *candidate) {
    const cp_component *component = candidate->component;
    bool compiles = is_compiler(component->product);
    if (component->kind != CUPATH_LIB &&
        !(component->kind == CUPATH_TOOL && cp_equal(component->name, "nvcc")))
        return false;
    if (!compiles && !cp_support_that_drops(component->product, 0))
        return false;
    if (machine->config->states_gpus)
        return true;
    cp_version driven = cp_release_of_driver(cp_version_parse(cp_kernel_driver(machine)).number[0]);
    if (!driven.count)
        return cp_has_device_nodes(machine) || machine->config->driver;
    return !compiles || cp_brings_a_gpu(cp_release_of(machine, candidate), driven);
}

const char *cp_hardware_misfit(cp_resolver *resolver, cp_candidate *candidate) {
    if (candidate->component->product->flags & CP_DRIVER)
        return cp_driver_misfit(resolver, candidate);
    if (!may_miss_a_gpu(resolver->machine, candidate))
        return NULL;
    CP_EACH(const cp_gpu, gpu, &cp_visibility_of(resolver->machine)->gpus) {
        const char *reason = gpu->architecture ? gpu_misfit(resolver, candidate, gpu) : NULL;
        if (reason && !cp_is_builder(resolver))
            return reason;
    }
    return NULL;
}

static bool in_one_installation(cp_resolver *resolver, const cp_candidate *a,
                                const cp_candidate *b) {
    const char *places[][2] = {
        {cp_root_of(resolver->machine, a), cp_root_of(resolver->machine, b)},
        {cp_parent(resolver->arena, a->file), cp_parent(resolver->arena, b->file)},
    };
    for (size_t index = 0; index < CP_COUNT(places); index++) {
        const char *first = places[index][0], *second = places[index][1];
        if (cp_disk_is_same(resolver->machine, first, second))
            return true;
    }
    return false;
}

/* The components of one product come from one installation, where that installation has them. */
void cp_fit_lead(cp_resolver *resolver, cp_candidate *candidate, cp_candidate *library,
                 const char *arch, cp_vector *misfits) {
    if (in_one_installation(resolver, candidate, library))
        return;
    const cp_candidate *own = cp_own_copy(resolver, library, candidate->component, arch);
    if (own && !in_one_installation(resolver, candidate, own))
        add_misfit(resolver, misfits, CP_MISFIT_APART, library,
                   cp_phrase(resolver->arena, "the chosen %s has its own in %s",
                             library->component->name, own->path));
}

static void fit_parts(cp_resolver *resolver, cp_candidate *library, cp_vector *misfits) {
    CP_EACH(cp_candidate, part, cp_parts_of(resolver->machine, library)) {
        if (!cp_is_usable(resolver, part))
            add_misfit(resolver, misfits, CP_MISFIT_INCOMPLETE, part,
                       cp_phrase(resolver->arena, "its part %s cannot work: %s",
                                 cp_basename(part->path), part->reason));
    }
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_component *row = &cp_components[index];
        if (row->flags & CP_INSEPARABLE && cp_lead_of(row) == library->component &&
            !cp_own_copy(resolver, library, row, NULL))
            add_misfit(resolver, misfits, CP_MISFIT_INCOMPLETE, NULL,
                       cp_phrase(resolver->arena, "its installation has no usable %s", row->file));
    }
}

static void fit_process(cp_resolver *resolver, cp_candidate *library, cp_vector *misfits) {
    CP_EACH(const char, soname, &cp_binary_of(resolver->machine, library)->needed) {
        const cp_component *component = cp_dependency_named(resolver, library, soname);
        cp_candidate *loaded = component && !(component->product->flags & CP_DRIVER)
                                   ? cp_loaded_owner(resolver, component, soname)
                                   : NULL;
        const char *reason = loaded ? cp_cannot_serve(resolver, loaded, library, soname) : NULL;
        if (reason)
            add_misfit(resolver, misfits, CP_MISFIT_BLOCKED, loaded,
                       cp_phrase(resolver->arena, "%s is already loaded, and %s", soname, reason));
    }
}

bool cp_breaks_rule(cp_resolver *resolver, cp_rule rule, cp_candidate *subject,
                    cp_candidate *anchor) {
    if (rule == CP_SERVES) {
        const char *soname = cp_soname_of(resolver->machine, subject);
        return cp_contains(&cp_binary_of(resolver->machine, anchor)->needed, soname) &&
               cp_cannot_serve(resolver, subject, anchor, soname);
    }
    cp_version own = cp_release_of(resolver->machine, subject),
               other = cp_release_of(resolver->machine, anchor);
    return (rule != CP_NO_NEWER && cp_version_older(own, other)) ||
           (rule != CP_NO_OLDER && cp_version_older(other, own));
}

void cp_fit_anchor(cp_resolver *resolver, cp_rule rule, cp_candidate *subject, cp_candidate *anchor,
                   cp_vector *misfits) {
    static const char *const verbs[] = {[CP_NO_OLDER] = "is older than",
                                        [CP_NO_NEWER] = "are newer than",
                                        [CP_SERVES] = "lacks symbols for"};
    if (cp_breaks_rule(resolver, rule, subject, anchor))
        add_misfit(resolver, misfits, CP_MISFIT_RELATION, anchor,
                   cp_phrase(resolver->arena, "%s %s the chosen %s",
                             cp_label_of(resolver->machine, subject), verbs[rule],
                             cp_label_of(resolver->machine, anchor)));
}

/* True where some copy of the subject, of the anchor's major, could be chosen with it; and also
 * where there is no such copy at all, since then no other anchor would do better. */
static bool has_partner(cp_resolver *resolver, const cp_relation *relation, const cp_component *row,
                        cp_candidate *anchor) {
    cp_search *leads = cp_search_for(resolver, cp_lead_of(row)),
              *subjects = cp_search_for(resolver, row);
    bool has_lead = false, has_bare_lead = false, any = false;
    cp_candidate *lead, *subject;
    bool is_pinned = cp_pinned_at(resolver, subjects, 0) != NULL;
    for (size_t index = 0;
         !is_pinned && (lead = cp_next_eligible(resolver, leads, &index)) != NULL;) {
        if (!cp_majors_agree(resolver->machine, lead, anchor))
            continue;
        subject = cp_own_copy(resolver, lead, row, NULL);
        if (subject && !cp_breaks_rule(resolver, relation->rule, subject, anchor))
            return true;
        has_lead = true;
        has_bare_lead |= !subject;
    }
    /* Whichever library is chosen would bring its own copy, and none of those fits. */
    if (has_lead && !has_bare_lead)
        return false;
    for (size_t index = 0; (subject = cp_next_eligible(resolver, subjects, &index)) != NULL;) {
        if (!cp_majors_agree(resolver->machine, subject, anchor))
            continue;
        if (!cp_breaks_rule(resolver, relation->rule, subject, anchor))
            return true;
        any = true;
    }
    return !any;
}

static void fit_partners(cp_resolver *resolver, cp_candidate *library, cp_vector *misfits) {
    for (size_t index = 0; index < cp_relation_count; index++) {
        const cp_relation *relation = &cp_relations[index];
        /* Being usable already means that something serves it. */
        if (relation->rule > CP_NO_NEWER || !cp_equal(library->component->name, relation->anchor))
            continue;
        const cp_component *row = cp_subject_of(relation);
        if (!has_partner(resolver, relation, row, library))
            add_misfit(resolver, misfits, CP_MISFIT_NO_PARTNER, NULL,
                       cp_phrase(resolver->arena, "every copy of %s%s is too %s for it", row->name,
                                 row->kind == CUPATH_HEADER ? "'s headers" : "",
                                 relation->rule == CP_NO_OLDER ? "old" : "new"));
    }
}

void cp_fit_alone(cp_resolver *resolver, cp_candidate *candidate, cp_vector *misfits) {
    bool is_driver = candidate->component->product->flags & CP_DRIVER;
    if (!is_driver)
        fit_major(resolver, candidate, misfits);
    const char *reason = cp_hardware_misfit(resolver, candidate);
    if (reason)
        add_misfit(resolver, misfits, is_driver ? CP_MISFIT_DRIVER : CP_MISFIT_GPU, NULL, reason);
    if (resolver->config->node)
        cp_push(resolver->arena, &resolver->hardware_fits,
                CP_MAKE(resolver->arena, cp_hardware_fit, candidate, reason));
    if (is_driver || candidate->component->kind != CUPATH_LIB)
        return;
    fit_partners(resolver, candidate, misfits);
    if (candidate->source != CUPATH_SOURCE_LOADED) {
        fit_parts(resolver, candidate, misfits);
        fit_process(resolver, candidate, misfits);
    }
}
