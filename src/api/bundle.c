/* The calls of <cupath/bundle.h>. */
#include "bundle/bundle.h"
#include "api/context.h"
#include "view/places.h"

struct cupath_bundle {
    cp_result *owner;
    const char *path;
    uint64_t size;
    cp_vector libraries, removed, notes;
};

static cupath_bundle *describe(cp_resolver *call, const cp_bundle *bundle) {
    cupath_bundle *result = cp_call_result(call, sizeof *result);
    if (!result)
        return NULL;
    cp_arena *keep = &result->owner->arena;
    result->path = cp_native_path(keep, cp_copy(keep, bundle->dir));
    CP_EACH(const cp_bundled, file, &bundle->files) {
        if (!file->is_link)
            cp_push(keep, &result->libraries,
                    CP_MAKE(keep, cp_bundled, .name = cp_copy(keep, file->name),
                            .source = cp_native_path(keep, cp_copy(keep, file->source)),
                            .size = file->size));
        result->size += file->size;
    }
    CP_EACH(const char, name, &bundle->removed) {
        cp_push(keep, &result->removed, cp_copy(keep, name));
    }
    CP_EACH(const char, note, &bundle->notes) {
        cp_push(keep, &result->notes, cp_copy(keep, note));
    }
    return result;
}

cupath_status cupath_bundle_make(cupath_context *context, const char *directory,
                                 const char *const *paths, cupath_progress progress, void *data,
                                 cupath_bundle **bundle, char **error) {
    cp_resolver call;
    cp_bundle made = {0};
    cp_call_begin(&call, context, (const void *)bundle);
    cp_require_own_machine(&call, "make a bundle");
    if (!directory || !*directory || !paths || !*paths) {
        cp_fail(call.arena, CUPATH_BAD_ARGUMENT,
                "a bundle needs a directory and a program or a component");
    } else if (!call.arena->fault) {
        cp_config config = cp_config_outside_views(call.arena, call.config);
        cp_resolver *resolver = cp_resolver_within(&call, &config);
        if (resolver) {
            made.dir = cp_given_path(resolver->machine, directory);
            cp_bundle_select(resolver, &made, paths);
            if (!call.arena->fault)
                cp_bundle_write(resolver->machine, &made, progress, data);
            cp_bundle_advise(resolver, &made);
            cp_machine_end(resolver->machine);
        }
    }
    return cp_call_end(&call, describe(&call, &made), (void *)bundle, error);
}

void cupath_bundle_free(cupath_bundle *bundle) {
    if (bundle)
        cp_result_release(bundle->owner);
}

const char *cupath_bundle_path(const cupath_bundle *bundle) {
    return bundle->path;
}

uint64_t cupath_bundle_size(const cupath_bundle *bundle) {
    return bundle->size;
}

const char *cupath_bundle_library(const cupath_bundle *bundle, size_t index, const char **source,
                                  uint64_t *size) {
    const cp_bundled *file = cp_at(&bundle->libraries, index);
    if (source)
        *source = file ? file->source : NULL;
    if (size)
        *size = file ? file->size : 0;
    return file ? file->name : NULL;
}

const char *cupath_bundle_removed(const cupath_bundle *bundle, size_t index) {
    return cp_at(&bundle->removed, index);
}

const char *cupath_bundle_note(const cupath_bundle *bundle, size_t index) {
    return cp_at(&bundle->notes, index);
}
