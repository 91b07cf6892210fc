/* cupath_explain(). */
#include "api/context.h"
#include "report/miss.h"

struct cupath_explanation {
    cp_result *owner;
    cp_vector candidates, places, unreachable;
    int cuda;
    const char *evidence, *failure, *advice;
};

static cupath_hit *hit_with_dependencies(cp_resolver *resolver, cp_result *result,
                                         cp_candidate *library, const char **reason) {
    cp_step *root = cp_plan(resolver, library);
    cp_map hits = {0};
    cupath_hit *hit = root ? cp_hit_of_plan(resolver, result, root, NULL, &hits) : NULL;
    cp_vector steps = {0};
    cp_list_steps(resolver->arena, root, &steps);
    CP_EACH(cp_step, step, &steps) {
        cp_hit_describe(resolver, cp_map_get(&hits, step->soname), step->library);
    }
    *reason = root ? root->reason : NULL;
    return hit;
}

static void add_candidate(cp_resolver *resolver, cupath_explanation *record,
                          const cp_search *search, cp_candidate *candidate) {
    cp_arena *arena = &record->owner->arena;
    bool is_chosen = candidate == search->choice;
    const char *unloadable = NULL, *reason = cp_reason_for(resolver, search, candidate);
    cupath_hit *hit = is_chosen && search->component->kind == CUPATH_LIB
                          ? hit_with_dependencies(resolver, record->owner, candidate, &unloadable)
                          : cp_hit_new(record->owner, candidate);
    if (!hit)
        return;
    cp_hit_describe(resolver, hit, candidate);
    hit->verdict = is_chosen ? CUPATH_CHOSEN : candidate->flaw ? CUPATH_REJECTED : CUPATH_SHADOWED;
    hit->reason = cp_concat(arena, reason, unloadable ? "; but it cannot be loaded: " : "",
                            unloadable ? unloadable : "");
    cp_push(arena, &record->candidates, hit);
}

static void record_search(cp_resolver *resolver, cupath_explanation *record, cp_search *search) {
    cp_arena *arena = &record->owner->arena;
    cp_judge_all(resolver, search);
    CP_EACH(cp_candidate, candidate, &search->candidates) {
        add_candidate(resolver, record, search, candidate);
    }
    CP_EACH(const cp_place, place, &search->places) {
        cp_push(arena, &record->places,
                CP_MAKE(arena, cp_place, .source = place->source,
                        .root = cp_native_path(arena, cp_copy(arena, place->root))));
    }
    record->cuda = cp_evidence_of(resolver)->major;
    record->evidence = cp_copy(arena, cp_evidence_text(resolver));
    CP_EACH(const cp_unreachable, place, &resolver->machine->unreachable) {
        cp_push(arena, &record->unreachable,
                CP_MAKE(arena, cp_unreachable, cp_native_path(arena, cp_copy(arena, place->path)),
                        cp_copy(arena, place->reason)));
    }
    record->failure = record->advice = cp_copy(arena, cp_hidden_choice(resolver, search));
    if (!search->choice && !record->failure && !resolver->arena->fault) {
        cp_describe_miss(resolver, search, false, &record->failure);
        record->failure = cp_copy(arena, record->failure);
        cp_describe_miss(resolver, search, true, &record->advice);
        record->advice = cp_copy(arena, record->advice);
    }
}

cupath_status cupath_explain(cupath_context *context, cupath_kind kind, const char *name,
                             const char *arch, cupath_explanation **explanation, char **error) {
    cp_resolver resolver;
    cp_search *search = cp_call_begin(&resolver, context, explanation)
                            ? cp_search_for_request(&resolver, kind, name, arch)
                            : NULL;
    cupath_explanation *record = cp_call_result(&resolver, sizeof *record);
    if (record && search)
        record_search(&resolver, record, search);
    return cp_call_end(&resolver, record, (void *)explanation, error);
}

void cupath_explanation_free(cupath_explanation *explanation) {
    if (explanation)
        cp_result_release(explanation->owner);
}

const cupath_hit *cupath_explanation_candidate(const cupath_explanation *explanation,
                                               size_t index) {
    return cp_at(&explanation->candidates, index);
}

const char *cupath_explanation_place(const cupath_explanation *explanation, size_t index,
                                     cupath_source *source) {
    const cp_place *place = cp_at(&explanation->places, index);
    if (place && source)
        *source = place->source;
    return place ? place->root : NULL;
}

const char *cupath_explanation_unreachable(const cupath_explanation *explanation, size_t index,
                                           const char **reason) {
    const cp_unreachable *place = cp_at(&explanation->unreachable, index);
    if (place && reason)
        *reason = place->reason;
    return place ? place->path : NULL;
}

int cupath_explanation_cuda(const cupath_explanation *explanation) {
    return explanation->cuda;
}

const char *cupath_explanation_evidence(const cupath_explanation *explanation) {
    return explanation->evidence;
}

const char *cupath_explanation_failure(const cupath_explanation *explanation) {
    return explanation->failure;
}

const char *cupath_explanation_advice(const cupath_explanation *explanation) {
    return explanation->advice;
}
