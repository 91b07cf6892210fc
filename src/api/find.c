/* cupath_find(), cupath_load() and cupath_load_all(). */
#include "api/history.h"
#include "load/load.h"
#include "load/set.h"
#include "report/miss.h"

/* Loads the libraries of these names, and returns a hit for each. */
static cp_vector load_set(cupath_context *context, cp_resolver *resolver, cp_result *result,
                          const cp_vector *names) {
    cp_vector roots = cp_plan_set(resolver, names), steps = {0}, loaded = {0};
    CP_EACH(cp_step, root, &roots) {
        cp_list_steps(resolver->arena, root, &steps);
    }
    /* Before loading, or another thread could see the library arrive from nowhere. */
    if (!resolver->arena->fault)
        cp_cache_note_loads(context, resolver->arena, &steps);
    cp_map hits = {0}, handles = cp_load(resolver->arena, &roots);
    CP_EACH(const cp_step, root, &roots) {
        cp_push(&result->arena, &loaded, cp_hit_of_plan(resolver, result, root, &handles, &hits));
    }
    CP_EACH(const cp_step, step, &steps) {
        if (step->is_loaded)
            cp_cache_trace_source(context, step->library->path, cp_map_get(&hits, step->soname));
    }
    return loaded;
}

static cupath_hit *load_one(cupath_context *context, cp_resolver *resolver, cp_result *result,
                            const char *name) {
    cp_vector names = CP_LIST(resolver->arena, name);
    cp_vector loaded = load_set(context, resolver, result, &names);
    return cp_at(&loaded, 0);
}

static cupath_hit *search_anew(cupath_context *context, cp_history *history, cp_resolver *resolver,
                               const cp_question *question) {
    cp_search *search =
        cp_search_for_request(resolver, question->kind, question->name, question->arch);
    cp_candidate *choice = cp_choose_for_set(resolver, search);
    if (!choice && !resolver->arena->fault)
        cp_history_fail_with_miss(history, resolver, question, search);
    cp_result *result = choice ? cp_result_new(resolver) : NULL;
    if (!result)
        return NULL;
    cupath_hit *hit = question->is_load ? load_one(context, resolver, result, question->name)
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
    if (hit && context && question->name && cp_history_repeats_miss(context, question, error))
        return CUPATH_NOT_FOUND;
    cp_resolver resolver;
    bool is_begun = cp_call_begin(&resolver, context, hit);
    cp_history *history = is_begun ? cp_history_take(context, &resolver) : NULL;
    if (question->is_load)
        cp_require_own_machine(&resolver, "load a library");
    if (history && hit)
        *hit = search_anew(context, history, &resolver, question);
    bool is_doubtful =
        resolver.arena->fault == CUPATH_NOT_FOUND && cp_history_forget_bare_dirs(history);
    cupath_status status = cp_history_end(context, history, &resolver, is_doubtful ? NULL : error);
    return is_doubtful ? answer(context, question, hit, error) : status;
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

cupath_status cupath_load_all(cupath_context *context, const char *const *names, cupath_list **list,
                              char **error) {
    cp_resolver resolver;
    cp_call_begin(&resolver, context, list);
    cp_require_own_machine(&resolver, "load a library");
    cp_vector wanted = {0};
    for (; names && *names; names++)
        cp_push(resolver.arena, &wanted, *names);
    cupath_list *loaded = cp_call_result(&resolver, sizeof *loaded);
    if (loaded)
        loaded->hits = load_set(context, &resolver, loaded->owner, &wanted);
    return cp_call_end(&resolver, loaded, (void *)list, error);
}

cupath_status cupath_kind_of(const char *name, cupath_kind *kind, char **error) {
    cp_resolver resolver;
    cp_resolver_begin(&resolver, NULL);
    if (name && kind)
        *kind = cp_kind_meant(resolver.arena, name);
    else
        cp_fail(resolver.arena, CUPATH_BAD_ARGUMENT, "the name or the result pointer is NULL");
    return cp_resolver_end(&resolver, error);
}
