/* The calls of <cupath/view.h>. */
#include "api/context.h"
#include "view/variables.h"

#include <cupath/view.h>

struct cupath_view {
    cp_result *owner;
    cp_view made;
    cp_vector variables;
};

/* Ends the resolver. */
static cupath_status hand_over(cp_resolver *resolver, const cp_view *made, const cp_config *config,
                               bool is_cached, cupath_view **view, char **error) {
    cupath_view *copy = cp_call_result(resolver, sizeof *copy);
    if (copy) {
        cp_arena *arena = &copy->owner->arena;
        copy->made = (cp_view){.path = cp_native_path(arena, cp_copy(arena, made->path)),
                               .major = made->major};
        CP_EACH(const char, note, &made->notes) {
            cp_push(arena, &copy->made.notes, cp_copy(arena, note));
        }
        CP_EACH(const char, warning, &made->warnings) {
            cp_push(arena, &copy->made.warnings, cp_copy(arena, warning));
        }
        if (is_cached)
            cp_view_variables(arena, config, made, &copy->variables);
        else
            cp_gpu_variables(arena, config, &copy->variables);
    }
    return cp_call_end(resolver, copy, (void *)view, error);
}

typedef void placer(cp_resolver *resolver, const char *const *words, cp_view *view);

static void in_directory(cp_resolver *resolver, const char *const *words, cp_view *view) {
    cp_view_in_directory(resolver, words[0], view);
}

static cupath_status place(cupath_context *context, placer *put, const char *const *words,
                           cupath_view **view, char **error) {
    cp_resolver call, *resolver = NULL;
    cp_view made = {0};
    cp_config config = {0};
    cp_call_begin(&call, context, (const void *)view);
    /* GPUs alone describe no other machine. They are what a build here compiles for. */
    const char *stated_by = call.config->stated_by;
    if (stated_by && (!cp_equal(stated_by, "--gpu") || call.config->driver))
        cp_require_own_machine(&call, "make a view or run a command");
    if (!call.arena->fault) {
        config = cp_config_outside_views(call.arena, call.config);
        resolver = cp_resolver_within(&call, &config);
    }
    if (resolver) {
        put(resolver, words, &made);
        cp_machine_end(resolver->machine);
    }
    return hand_over(&call, &made, &config, put == cp_view_in_cache, view, error);
}

cupath_status cupath_view_make(cupath_context *context, const char *directory, cupath_view **view,
                               char **error) {
    return place(context, in_directory, &directory, view, error);
}

cupath_status cupath_view_cached(cupath_context *context, const char *command, cupath_view **view,
                                 char **error) {
    return place(context, cp_view_in_cache, (const char *[]){command, NULL}, view, error);
}

cupath_status cupath_view_for_command(cupath_context *context, const char *const *command,
                                      cupath_view **view, char **error) {
    return place(context, cp_view_in_cache, command, view, error);
}

void cupath_view_free(cupath_view *view) {
    if (view)
        cp_result_release(view->owner);
}

const char *cupath_view_path(const cupath_view *view) {
    return view->made.path;
}

int cupath_view_cuda(const cupath_view *view) {
    return view->made.major;
}

const char *cupath_view_note(const cupath_view *view, size_t index) {
    return cp_at(&view->made.notes, index);
}

const char *cupath_view_warning(const cupath_view *view, size_t index) {
    return cp_at(&view->made.warnings, index);
}

const char *cupath_view_variable(const cupath_view *view, size_t index, const char **value) {
    const cp_variable *variable = cp_at(&view->variables, index);
    if (value)
        *value = variable ? variable->value : NULL;
    return variable ? variable->name : NULL;
}

cupath_status cupath_view_script(const cupath_view *view, const char *shell, char **script,
                                 char **error) {
    cp_resolver call;
    cp_resolver_begin(&call, NULL);
    const char *text = view ? cp_script_for(call.arena, shell, &view->variables) : "";
    if (!view || !script)
        cp_fail(call.arena, CUPATH_BAD_ARGUMENT, "the view or the result pointer is NULL");
    if (script && !(*script = call.arena->fault ? NULL : cp_export_string(text)))
        cp_fail(call.arena, CUPATH_NO_MEMORY, "out of memory");
    return cp_resolver_end(&call, error);
}
