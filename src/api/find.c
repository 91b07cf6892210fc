/* cupath_find() and cupath_load(). */
#include "api/cache.h"
#include "load/load.h"
#include "report/miss.h"

static cp_candidate *choose_or_fail(cp_resolver *resolver, const cp_question *question) {
    cp_search *search =
        cp_search_for_request(resolver, question->kind, question->name, question->arch);
    cp_candidate *choice = cp_choose_for_set(resolver, search);
    if (search && !choice)
        cp_fail_with_miss(resolver, search);
    return choice;
}

static cupath_hit *load_choice(cupath_context *context, cp_resolver *resolver, cp_result *result,
                               cp_candidate *choice) {
    cp_step *root = cp_plan(resolver, choice);
    if (!root)
        return NULL;
    cp_vector steps = {0};
    cp_list_steps(resolver->arena, root, &steps);
    /* Before loading, or another thread could see the library arrive from nowhere. */
    if (!root->problem && !resolver->arena->fault)
        cp_cache_note_loads(context, resolver->arena, &steps);
    cp_map hits = {0}, handles = cp_load(resolver->arena, root);
    cupath_hit *hit = cp_hit_of_plan(resolver, result, root, &handles, &hits);
    CP_EACH(const cp_step, step, &steps) {
        if (step->is_loaded)
            cp_cache_trace_source(context, step->library->path, cp_map_get(&hits, step->soname));
    }
    return hit;
}

static cupath_hit *search_anew(cupath_context *context, cp_resolver *resolver,
                               const cp_question *question) {
    cp_candidate *choice = choose_or_fail(resolver, question);
    cp_result *result = choice ? cp_result_new(resolver) : NULL;
    if (!result)
        return NULL;
    cupath_hit *hit = question->is_load ? load_choice(context, resolver, result, choice)
                                        : cp_hit_new(result, choice);
    if (!cp_result_finish(resolver, result))
        return NULL;
    cp_cache_put(context, resolver, question, choice, hit);
    if (!resolver->arena->fault)
        return hit;
    cupath_hit_free(hit);
    return NULL;
}

static cupath_status answer(cupath_context *context, const cp_question *question, cupath_hit **hit,
                            char **error) {
    if (hit)
        *hit = context && question->name ? cp_cache_get(context, question) : NULL;
    if (hit && *hit) {
        if (error)
            *error = NULL;
        return CUPATH_OK;
    }
    cp_resolver resolver;
    bool is_begun = cp_call_begin(&resolver, context, hit);
    if (question->is_load)
        cp_require_own_machine(&resolver, "load a library");
    if (is_begun && hit)
        *hit = search_anew(context, &resolver, question);
    return cp_resolver_end(&resolver, error);
}

cupath_status cupath_find(cupath_context *context, cupath_kind kind, const char *name,
                          const char *arch, cupath_hit **hit, char **error) {
    return answer(context, &(cp_question){false, kind, name, arch, cp_os_loader_generation()}, hit,
                  error);
}

cupath_status cupath_load(cupath_context *context, const char *name, cupath_hit **hit,
                          char **error) {
    return answer(context, &(cp_question){.is_load = true, .kind = CUPATH_LIB, .name = name}, hit,
                  error);
}
