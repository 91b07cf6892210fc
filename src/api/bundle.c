/* The calls of <cupath/bundle.h>. */
#include "bundle/bundle.h"
#include "api/context.h"
#include "view/places.h"

struct cupath_bundle {
    cp_result *owner;
    const char *path;
    uint64_t size;
    cp_vector libraries, notes;
};

static const char *file_named(cp_machine *machine, const char *typed) {
    const char *path = cp_given_path(machine, typed);
    const char *command = cp_basename(typed) == typed && !cp_disk_has_entry(machine, path)
                              ? cp_which(machine, typed)
                              : NULL;
    return command ? command : path;
}

static void make(cp_resolver *resolver, cp_bundle *bundle, const char *const *paths,
                 cupath_progress progress, void *data) {
    cp_arena *arena = resolver->arena;
    cp_vector earlier = cp_bundle_read(arena, bundle->dir);
    const char *real = cp_disk_real_path(resolver->machine, bundle->dir);
    cp_map made = {0};
    CP_EACH(const cp_bundle_line, line, &earlier) {
        cp_map_add(arena, &made, cp_join(arena, real, line->name), line);
    }
    for (; *paths && !arena->fault; paths++)
        cp_bundle_add(resolver, bundle, file_named(resolver->machine, *paths), &made);
    if (!arena->fault)
        cp_bundle_write(resolver->machine, bundle, progress, data);
    cp_bundle_advise(resolver, bundle);
}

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
        cp_fail(call.arena, CUPATH_BAD_ARGUMENT, "a bundle needs a directory and a program");
    } else if (!call.arena->fault) {
        cp_config config = cp_config_outside_views(call.arena, call.config);
        cp_resolver *resolver = cp_resolver_within(&call, &config);
        if (resolver) {
            made.dir = cp_given_path(resolver->machine, directory);
            make(resolver, &made, paths, progress, data);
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

const char *cupath_bundle_note(const cupath_bundle *bundle, size_t index) {
    return cp_at(&bundle->notes, index);
}
