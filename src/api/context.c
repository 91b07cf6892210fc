#include "api/context.h"

#include "machine/archive.h"
#include "machine/nodes.h"

#include <stdlib.h>

static const cp_config no_config = {0};

bool cp_fleet_call_begin(cp_resolver *resolver, const cupath_context *context, const void *result) {
    cp_resolver_begin(resolver, context ? &context->config : &no_config);
    if (!context || !result)
        cp_fail(resolver->arena, CUPATH_BAD_ARGUMENT,
                context ? "the result pointer is NULL" : "the context is NULL");
    return context && result;
}

bool cp_call_begin(cp_resolver *resolver, const cupath_context *context, const void *result) {
    bool is_begun = cp_fleet_call_begin(resolver, context, result);
    if (cp_is_fleet(resolver->config))
        cp_fail(resolver->arena, CUPATH_BAD_ARGUMENT,
                "only doctor and check judge several nodes; give --node once");
    return is_begun && !cp_is_fleet(resolver->config);
}

void *cp_call_result(cp_resolver *resolver, size_t size) {
    cp_result *result = cp_result_new(resolver);
    cp_result **made = result ? (cp_result **)cp_alloc(&result->arena, size) : NULL;
    if (made)
        *made = result;
    else
        cp_result_finish(resolver, result);
    return (void *)made;
}

cupath_status cp_call_end(cp_resolver *resolver, void *made, void *out, char **error) {
    if (made && !cp_result_finish(resolver, *(cp_result **)made))
        made = NULL;
    if (out)
        memcpy(out, (const void *)&made, sizeof made);
    return cp_resolver_end(resolver, error);
}

cupath_status cupath_context_new(const cupath_options *options, cupath_context **context,
                                 char **error) {
    cupath_context *fresh = calloc(1, sizeof *fresh);
    cp_resolver resolver;
    cp_resolver_begin(&resolver, fresh ? &fresh->config : &no_config);
    if (!context)
        cp_fail(resolver.arena, CUPATH_BAD_ARGUMENT, "the result pointer is NULL");
    else if (!fresh)
        cp_fail(resolver.arena, CUPATH_NO_MEMORY, "out of memory");
    else
        cp_configure(resolver.machine, fresh, options);
    if (fresh && fresh->arena.fault)
        cp_fail(resolver.arena, fresh->arena.fault, fresh->arena.fault_message);
    cupath_status status = cp_resolver_end(&resolver, error);
    if (context)
        *context = status ? NULL : fresh;
    if (status || !context)
        cupath_context_free(fresh);
    return status;
}

bool cupath_context_is_current(const cupath_context *context) {
    if (!context || !context->follows_process)
        return context != NULL;
    cp_arena arena = {0};
    const char *const *entries = cp_os_environment(&arena);
    const cp_vector *copy = &context->config.environment;
    size_t index = context->stated_variables;
    while (*entries && index < copy->count && strcmp(*entries, copy->items[index]) == 0)
        entries++, index++;
    bool is_current = !*entries && index == copy->count;
    cp_arena_free(&arena);
    return is_current;
}

void cupath_context_clear(cupath_context *context) {
    if (context)
        cp_cache_clear(&context->cache);
}

void cupath_context_free(cupath_context *context) {
    if (!context)
        return;
    cupath_context_clear(context);
    cp_archive_release(context->config.image);
    cp_arena_free(&context->arena);
    free(context);
}
