#include "judge/opened.h"

#include "catalog/nvidia_names.h"
#include "catalog/products.h"
#include "catalog/renamed.h"
#include "facts/gpu.h"
#include "resolve/choice.h"

bool cp_expects_driver(cp_resolver *resolver) {
    const cp_config *config = resolver->config;
    if (config->states_gpus && !config->driver)
        return cp_choose_driver(resolver, cp_driver_search(resolver)) != NULL;
    return !cp_is_builder(resolver);
}

/* ---- The CUDA major, which says which of several names a file tries first ---- */

int cp_major_of_object(cp_machine *machine, const cp_object *object) {
    cp_candidate *library = cp_as_nvidia_library(machine, object->file);
    if (library)
        return cp_major_of(machine, library);
    return cp_is_glibc_library(cp_basename(object->file->path))
               ? 0
               : cp_static_runtime_of(machine, object->file);
}

/* The one major that all the names which the root opens can belong to. */
static int major_of_opened(cp_machine *machine, const cp_object *root) {
    int major = 0;
    CP_EACH(const char, name, cp_opened_names_of(machine, root->file)) {
        int own = cp_major_of_name(machine->arena, cp_basename(name));
        if (own && major && own != major)
            return 0;
        major = own ? own : major;
    }
    return major;
}

int cp_major_of_root(const cp_link_map *map) {
    cp_machine *machine = map->loader.machine;
    int major = cp_major_of_link_map(map);
    CP_EACH(const cp_object, object, &map->objects) {
        if (!major && !object->is_loaded && cp_certainty_of(object) == CP_NEED_CERTAIN &&
            (object == map->root || !cp_as_nvidia_library(machine, object->file)))
            major = cp_major_of_object(machine, object);
    }
    return major || !map->root || cp_as_nvidia_library(machine, map->root->file)
               ? major
               : major_of_opened(machine, map->root);
}

/* ---- Parts ---- */

/* The name by which it opens the part that it cannot do without, or NULL if that is unknown. */
static const char *required_part_of(cp_machine *machine, cp_candidate *library) {
    enum {
        FIRST_CUDNN_WITH_PARTS = 8,
        FIRST_WITH_TODAYS_PARTS = 9
    };
    CP_EACH(const cp_candidate, part, cp_parts_of(machine, library)) {
        if (cp_is_required_part(machine, part))
            return cp_basename(part->path);
    }
    bool is_named_by_release = library->component->product->flags & CP_RELEASED_AS_CUDA;
    cp_version version =
        is_named_by_release
            ? cp_release_of(machine, library)
            : cp_version_cut(cp_file_name_version(cp_soname_of(machine, library)), 1);
    const char *prefixes = library->component->required_parts;
    const char *prefix = cp_next_field(machine->arena, &prefixes, " ");
    if (!is_named_by_release && version.number[0] == FIRST_CUDNN_WITH_PARTS)
        prefix = cp_next_field(machine->arena, &prefixes, " ");
    else if (version.count != (is_named_by_release ? 2 : 1) ||
             version.number[0] < FIRST_WITH_TODAYS_PARTS)
        return NULL;
    return prefix ? cp_part_file_name(machine->arena, prefix, version, true) : NULL;
}

/* The other parts that cuDNN's front library names. Since cuDNN 9 it adds their version itself. */
static cp_vector named_parts_of(cp_machine *machine, cp_object *front, const char *required) {
    cp_vector names = {0};
    int major = cp_file_name_version(required).number[0];
    CP_EACH(const char, name, cp_opened_names_of(machine, front->file)) {
        const char *whole = cp_file_name_version(name).count || CP_IS_WINDOWS
                                ? name
                                : cp_format(machine->arena, "%s.%d", name, major);
        if (cp_after(name, CP_PER_OS("libcudnn_", "cudnn_")) && !cp_equal(whole, required))
            cp_push_unique(machine->arena, &names, whole);
    }
    return names;
}

static bool is_there(cp_link_map *map, cp_object *user, const char *name) {
    return cp_map_get(&map->by_name, name) || cp_would_open(map, user, name);
}

/* One request for a missing library and those that are missing with it. */
static void miss(cp_link_map *map, cp_object *user, cp_vector names, bool needs_all,
                 cp_certainty need, cp_vector *lists) {
    cp_arena *arena = map->loader.machine->arena;
    const cp_binding *binding = cp_map_opened(map, user, names.items[0], need);
    cp_vector others = {names.items + 1, names.count - 1, names.count - 1};
    if (binding && others.count)
        cp_push(arena, lists, CP_MAKE(arena, cp_name_list, binding, others, needs_all));
}

/* NVRTC and cuDNN start without their parts, and fail when first used. */
static void map_parts(cp_link_map *map, cp_object *user, cp_candidate *library, cp_vector *lists) {
    cp_machine *machine = map->loader.machine;
    const char *required = required_part_of(machine, library);
    if (!required)
        return;
    bool has_required = is_there(map, user, required);
    cp_vector missing = CP_LIST(machine->arena, has_required ? NULL : required), others = {0};
    if (has_required)
        cp_map_opened(map, user, required, CP_NEED_CERTAIN);
    if (library->component->product == &cp_cudnn)
        others = named_parts_of(machine, user, required);
    CP_EACH(const char, name, &others) {
        if (is_there(map, user, name))
            cp_map_opened(map, user, name, CP_NEED_LIKELY);
        else
            cp_push(machine->arena, &missing, name);
    }
    /* NVIDIA's "JIT" build is the graph library alone. */
    const cp_package *wheel = has_required && missing.count ? cp_wheel_of(machine, library) : NULL;
    cp_certainty need = !has_required                         ? CP_NEED_CERTAIN
                        : wheel && strstr(wheel->name, "jit") ? CP_NEED_OPTIONAL
                                                              : CP_NEED_LIKELY;
    if (missing.count)
        miss(map, user, missing, true, need, lists);
}

/* ---- Names among the strings ---- */

static const char *library_of(cp_arena *arena, const char *name) {
    name = cp_original_name(arena, cp_basename(name));
    const cp_component *row = cp_library_of_file(name);
    const char *stem =
        row && !(row->product->flags & CP_DRIVER) ? row->name : cp_library_stem(arena, name);
    return stem ? stem : name;
}

/* A soname of the file's own major, then any other, then a bare name, then a path. */
static int rank_of(cp_arena *arena, const char *name, int major) {
    if (cp_basename(name) != name)
        return 3;
    if (!cp_file_name_version(name).count)
        return 2;
    return major && cp_major_of_name(arena, name) == major ? 0 : 1;
}

static cp_vector best_first(cp_arena *arena, const cp_vector *names, int major) {
    cp_vector sorted = {0};
    for (int rank = 0; rank <= 3; rank++) {
        CP_EACH(const char, name, names) {
            if (rank_of(arena, name, major) == rank)
                cp_push(arena, &sorted, name);
        }
    }
    return sorted;
}

static const char *first_there(cp_link_map *map, cp_object *user, const cp_vector *names) {
    CP_EACH(const char, name, names) {
        if (cp_map_get(&map->by_name, name))
            return name;
    }
    CP_EACH(const char, name, names) {
        if (cp_would_open(map, user, name))
            return name;
    }
    return NULL;
}

/* "libcublas.so" may be only the start of the name that is opened. */
static bool is_stem_of_installed(cp_resolver *resolver, const char *name) {
    const cp_component *row = cp_library_of_file(name);
    return !cp_file_name_version(name).count && row && !(row->product->flags & CP_DRIVER) &&
           cp_choose(resolver, cp_search_for(resolver, row));
}

/* `names` are all of one library. A program tries them in turn, so any one will do. */
static void map_alternatives(cp_resolver *resolver, cp_link_map *map, cp_object *user,
                             const cp_vector *names, cp_vector *lists) {
    cp_arena *arena = resolver->arena;
    cp_vector sorted = best_first(arena, names, names->count > 1 ? cp_major_of_root(map) : 0);
    const char *best = cp_at(&sorted, 0), *found = first_there(map, user, &sorted);
    if (!best)
        return;
    cp_certainty need = cp_is_optional_name(best) ? CP_NEED_OPTIONAL : CP_NEED_LIKELY;
    /* A runtime can do nothing without the driver. */
    if (need == CP_NEED_LIKELY && cp_is_driver_file_name(cp_basename(best)) &&
        (user == map->root || cp_as_nvidia_library(resolver->machine, user->file)) &&
        cp_static_runtime_of(resolver->machine, user->file))
        need = CP_NEED_CERTAIN;
    if (!found) {
        /* A driver that is only opened at run time does not matter on a builder. */
        if (!cp_is_driver_file_name(cp_basename(best)) || cp_expects_driver(resolver))
            miss(map, user, sorted, false,
                 is_stem_of_installed(resolver, best) ? CP_NEED_OPTIONAL : need, lists);
        return;
    }
    const cp_binding *binding = cp_map_opened(map, user, found, need);
    cp_vector others = {0};
    CP_EACH(const char, name, &sorted) {
        if (rank_of(arena, name, 0) == 1 && !is_there(map, user, name))
            cp_push(arena, &others, name);
    }
    if (binding && others.count)
        cp_push(arena, lists, CP_MAKE(arena, cp_name_list, binding, others, false));
}

static bool links(cp_arena *arena, const cp_object *user, const char *library) {
    CP_EACH(const char, name, &user->file->binary.needed) {
        if (cp_is_nvidia_name(name) && cp_equal(library_of(arena, name), library))
            return true;
    }
    return false;
}

static void map_strings(cp_resolver *resolver, cp_link_map *map, cp_object *user,
                        cp_vector *lists) {
    cp_arena *arena = resolver->arena;
    cp_map by_library = {0};
    cp_vector libraries = {0};
    CP_EACH(const char, name, cp_opened_names_of(resolver->machine, user->file)) {
        const char *library = library_of(arena, name);
        cp_vector *names = cp_map_get(&by_library, library);
        if (!names && (names = CP_NEW(arena, cp_vector)) != NULL) {
            cp_map_add(arena, &by_library, library, names);
            cp_push(arena, &libraries, library);
        }
        /* The linker may have stored the bare name as the end of a path. */
        if (names) {
            cp_push_unique(arena, names, cp_basename(name));
            cp_push_unique(arena, names, name);
        }
    }
    CP_EACH(const char, library, &libraries) {
        const cp_vector *names = cp_map_get(&by_library, library);
        if (names && !links(arena, user, library))
            map_alternatives(resolver, map, user, names, lists);
    }
}

static void map_all(cp_resolver *resolver, cp_link_map *map, bool reads_strings, cp_vector *lists) {
    CP_EACH(cp_object, object, &map->objects) {
        const cp_inspection *file = object->file;
        if (object->is_loaded || (object != map->root && cp_refusal(file)))
            continue;
        cp_candidate *library = cp_as_nvidia_library(resolver->machine, file);
        if (library && library->component->required_parts && !file->flaw)
            map_parts(map, object, library, lists);
        CP_EACH(const char, name, &file->binary.delayed) {
            if (cp_is_nvidia_name(name))
                cp_map_opened(map, object, name, CP_NEED_CERTAIN);
        }
        /* NVIDIA's other libraries name much that they do without, among a great many strings. */
        if (reads_strings && (library ? library->component->product == &cp_cudart
                                      : !cp_is_glibc_library(cp_basename(file->path))))
            map_strings(resolver, map, object, lists);
    }
}

void cp_map_parts(cp_resolver *resolver, cp_link_map *map, cp_vector *lists) {
    map_all(resolver, map, false, lists);
}

void cp_map_opened_names(cp_resolver *resolver, cp_link_map *map, cp_vector *lists) {
    map_all(resolver, map, true, lists);
}
