/* Turns the name and architecture that a user typed into a search. */
#include "base/nearest.h"
#include "catalog/architecture.h"
#include "catalog/nvidia_names.h"
#include "catalog/spellings.h"
#include "resolve/resolver.h"

static const char *unknown_name_message(cp_arena *arena, cupath_kind kind, const char *name) {
    const char *message = cp_phrase(arena, "no %s is named '%s'", cupath_kind_name(kind), name);
    const cp_component *nearest = cp_component_nearest(kind, name);
    cp_vector kinds = {0};
    for (cupath_kind other = 0; cupath_kind_name(other); other++) {
        if (cp_component_spelt(arena, other, name))
            cp_push(arena, &kinds, cupath_kind_name(other));
    }
    if (kinds.count) {
        message = cp_format(arena, "%s, but there is a %s of that name", message,
                            cp_join_all(arena, &kinds, " and a "));
        /* A real name is no slip of the finger, but it may be short for one, as nvshmem is. */
        if (!nearest || !cp_after_any_case(nearest->name, name))
            return message;
    }
    if (nearest)
        return cp_format(arena, "%s; did you mean '%s'?", message, nearest->name);
    if (kind == CUPATH_LIB && strchr(name, '/'))
        return cp_format(arena, "%s; give a path in a variable such as CUPATH_LIB_NVRTC", message);
    cp_vector names = {0};
    for (size_t index = 0; cupath_component_name(kind, index); index++)
        cp_push(arena, &names, cupath_component_name(kind, index));
    return cp_format(arena, "%s; the names are %s", message, cp_join_all(arena, &names, ", "));
}

/* Each is made once, as a whole search is. */
static cp_search *narrowed(cp_resolver *resolver, const cp_component *component,
                           const char *file_name, const char *arch) {
    if (!component)
        return NULL;
    const char *key = cp_format(resolver->arena, "%d/%s/%s/%s", component->kind, component->name,
                                file_name ? file_name : "", arch ? arch : "");
    cp_search *search = cp_map_get(&resolver->searches, key);
    if (!search && (search = CP_MAKE(resolver->arena, cp_search, .component = component,
                                     .file_name = file_name, .arch = arch,
                                     .sources = resolver->config->sources)) != NULL)
        cp_map_add(resolver->arena, &resolver->searches, key, search);
    return search;
}

static cp_search *search_for_file(cp_resolver *resolver, const char *name) {
    const cp_component *component = cp_library_of_file(name);
    /* libcuda.so is how the linker spells libcuda.so.1. */
    if (!component && cp_ends_with(name, ".so"))
        component = cp_library_of_file(cp_concat(resolver->arena, name, ".1", ""));
    if (component && (component->flags & CP_EXACT_FILE || cp_equal(component->file, name)))
        return cp_search_for(resolver, component);
    return narrowed(resolver, component ? component : cp_unlisted_library(resolver->arena, name),
                    name, NULL);
}

cp_search *cp_search_for_request(cp_resolver *resolver, cupath_kind kind, const char *name,
                                 const char *arch) {
    cp_arena *arena = resolver->arena;
    if (!name || !cupath_kind_name(kind)) {
        cp_fail(arena, CUPATH_BAD_ARGUMENT, name ? "there is no such kind" : "the name is NULL");
        return NULL;
    }
    name = cp_trim(arena, name);
    const char *number = arch ? cp_parse_architecture(arena, cp_trim(arena, arch)) : NULL;
    if (arch && (kind != CUPATH_BITCODE || !number)) {
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                number ? "only bitcode is chosen by GPU architecture"
                       : cp_phrase(arena, "'%s' is not a GPU architecture such as sm_90", arch));
        return NULL;
    }
    const cp_component *component = cp_component_spelt(arena, kind, name);
    if (component && number && component->flags & CP_PER_ARCH)
        return narrowed(resolver, component, NULL, number);
    if (component)
        return cp_search_for(resolver, component);
    const char *feature = kind == CUPATH_LIB ? cp_driver_feature_named(name) : NULL;
    name = feature ? feature : name;
    if (kind == CUPATH_LIB && cp_is_library_file_name(name))
        return search_for_file(resolver, name);
    if (kind == CUPATH_HEADER && (component = cp_headers_with_file(arena, name)) != NULL)
        return narrowed(resolver, component, name, NULL);

    cp_fail(arena, CUPATH_UNKNOWN_NAME, unknown_name_message(arena, kind, name));
    return NULL;
}

static bool is_known(cp_arena *arena, cupath_kind kind, const char *name) {
    return cp_component_spelt(arena, kind, name) ||
           (kind == CUPATH_LIB &&
            (cp_is_library_file_name(name) || cp_driver_feature_named(name))) ||
           (kind == CUPATH_HEADER && cp_headers_with_file(arena, name));
}

cupath_kind cp_kind_meant(cp_arena *arena, const char *name) {
    name = cp_trim(arena, name);
    /* Headers come with a library or a tool, and go by its name. */
    if (is_known(arena, CUPATH_LIB, name) || is_known(arena, CUPATH_TOOL, name))
        return is_known(arena, CUPATH_LIB, name) ? CUPATH_LIB : CUPATH_TOOL;
    cupath_kind meant = CUPATH_LIB;
    cp_vector choices = {0};
    cp_nearest nearest = {.word = name, .most_edits = 2};
    for (cupath_kind kind = 0; cupath_kind_name(kind); kind++) {
        const cp_component *near = cp_component_nearest(kind, name);
        if (cp_spells_kind(name, kind))
            cp_fail(arena, CUPATH_BAD_ARGUMENT,
                    cp_phrase(arena, "a name must follow the kind '%s', as in '%s %s'", name, name,
                              cupath_component_name(kind, 0)));
        if (near)
            cp_nearest_offer(&nearest, near->name);
        if (is_known(arena, kind, name)) {
            cp_push(arena, &choices, cp_phrase(arena, "'%s %s'", cupath_kind_name(kind), name));
            meant = kind;
        }
    }
    if (choices.count > 1)
        cp_fail(
            arena, CUPATH_BAD_ARGUMENT,
            cp_format(arena, "say which you mean: %s", cp_list_in_words(arena, &choices, "or")));
    else if (!choices.count)
        cp_fail(arena, CUPATH_UNKNOWN_NAME,
                nearest.best ? cp_phrase(arena, "nothing is named '%s'; did you mean '%s'?", name,
                                         nearest.best)
                             : unknown_name_message(arena, CUPATH_LIB, name));
    return meant;
}
