/* cupath_find(), cupath_load() and cupath_load_all(). */
#include "api/context.h"
#include "load/load.h"
#include "load/set.h"
#include "report/miss.h"
#include "sources/python.h"

/* Loads the libraries of these names, and returns a hit for each. */
static cp_vector load_set(cupath_context *context, cp_resolver *resolver, cp_result *result,
                          const cp_vector *names) {
    cp_vector roots = cp_plan_set(resolver, names), steps = {0}, loaded = {0};
    CP_EACH(cp_step, root, &roots) {
        cp_list_steps(resolver->arena, root, &steps);
    }
    /* Before loading, or another thread could see the library arrive from nowhere. */
    if (!resolver->arena->fault)
        cp_cache_note_loads(&context->cache, resolver->arena, &steps);
    cp_map hits = {0}, handles = cp_load(resolver->arena, &roots);
    CP_EACH(const cp_step, root, &roots) {
        cp_push(&result->arena, &loaded, cp_hit_of_plan(resolver, result, root, &handles, &hits));
    }
    CP_EACH(const cp_step, step, &steps) {
        if (step->is_loaded)
            cp_cache_trace_source(&context->cache, step->library->path,
                                  cp_map_get(&hits, step->soname));
    }
    return loaded;
}

static cupath_hit *load_one(cupath_context *context, cp_resolver *resolver, cp_result *result,
                            const char *name) {
    cp_vector names = CP_LIST(resolver->arena, name);
    cp_vector loaded = load_set(context, resolver, result, &names);
    return cp_at(&loaded, 0);
}

/* Drops all that the search has worked out, but not its arena or what lasts. */
static void start_over(cp_resolver *resolver) {
    cp_machine old = *resolver->machine;
    cp_arena arena = *resolver->arena;
    cp_machine_end(resolver->machine);
    cp_resolver_begin(resolver, resolver->config);
    *resolver->arena = arena;
    resolver->machine->lasting = old.lasting;
    resolver->machine->start_ns = old.start_ns;
}

static cupath_hit *search_anew(cupath_context *context, cp_resolver *resolver,
                               const cp_question *question) {
    bool skips_dirs = cp_bare_dirs(resolver->machine)->count > 0;
    cp_search *search =
        cp_search_for_request(resolver, question->kind, question->name, question->arch);
    cp_candidate *choice = cp_choose_for_set(resolver, search);
    /* A wheel would come before this answer, so one may not be missed in a skipped directory. */
    if (skips_dirs && (!choice || choice->source > CUPATH_SOURCE_WHEEL)) {
        *cp_bare_dirs(resolver->machine) = (cp_map){0};
        start_over(resolver);
        return search_anew(context, resolver, question);
    }
    if (!choice && !resolver->arena->fault)
        cp_cache_put_miss(&context->cache, resolver, question, search);
    cp_result *result = choice ? cp_result_new(resolver) : NULL;
    if (!result)
        return NULL;
    cupath_hit *hit = question->is_load ? load_one(context, resolver, result, question->name)
                                        : cp_hit_new(result, choice);
    if (!cp_result_finish(resolver, result))
        return NULL;
    cp_cache_put_hit(&context->cache, resolver, question, choice, hit);
    return cp_result_finish(resolver, result) ? hit : NULL;
}

static cupath_status answer(cupath_context *context, const cp_question *question, cupath_hit **hit,
                            char **error) {
    if (hit && context && question->name &&
        cp_cache_get(&context->cache, &context->config, question, hit, error))
        return *hit ? CUPATH_OK : CUPATH_NOT_FOUND;
    if (hit)
        *hit = NULL;
    cp_resolver resolver;
    if (!cp_call_begin(&resolver, context, hit) || !hit)
        return cp_resolver_end(&resolver, error);
    cp_cache_begin(&context->cache, &resolver);
    if (question->is_load)
        cp_require_own_machine(&resolver, "load a library");
    *hit = search_anew(context, &resolver, question);
    return cp_cache_end(&context->cache, &resolver, error);
}

cupath_status cupath_find(cupath_context *context, cupath_kind kind, const char *name,
                          const char *arch, cupath_hit **hit, char **error) {
    return answer(context, &(cp_question){false, kind, name, arch}, hit, error);
}

cupath_status cupath_load(cupath_context *context, const char *name, cupath_hit **hit,
                          char **error) {
    return answer(context, &(cp_question){true, CUPATH_LIB, name, NULL}, hit, error);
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
