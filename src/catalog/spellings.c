#include "catalog/spellings.h"

#include "base/path.h"
#include "catalog/companions.h"
#include "catalog/lookup.h"

bool cp_spells_kind(const char *word, cupath_kind kind) {
    static const char *const words[][8] = {
        [CUPATH_LIB] = {"lib", "libs", "library", "libraries", "shared", "so", "dll"},
        [CUPATH_HEADER] = {"header", "headers", "include", "includes"},
        [CUPATH_TOOL] = {"tool", "tools", "bin", "binary", "program", "executable", "exe"},
        [CUPATH_STATIC_LIB] = {"static", "static-lib", "static_lib", "staticlib", "archive"},
        [CUPATH_BITCODE] = {"bitcode", "bc"},
    };
    for (const char *const *known = words[kind]; *known; known++) {
        if (cp_equal_any_case(word, *known))
            return true;
    }
    return false;
}

static const char *without_prefix(const char *name) {
    const char *bare = cp_after_any_case(name, "lib");
    bare = bare ? bare : cp_after(name, "-l");
    return bare ? bare : name;
}

const cp_component *cp_component_spelt(cp_arena *arena, cupath_kind kind, const char *name) {
    const cp_component *named = cp_component_named(kind, name);
    named = named ? named : cp_component_named(kind, without_prefix(name));
    for (size_t index = 0; !named && index < cp_component_count; index++) {
        const cp_component *row = &cp_components[index];
        if (row->kind != kind || !row->file)
            continue;
        const char *stem = cp_copy_n(arena, row->file, strcspn(row->file, "."));
        if (kind == CUPATH_LIB ? cp_equal_any_case(without_prefix(name), without_prefix(stem))
                               : cp_equal_any_case(name, row->file))
            named = row;
    }
    return named;
}

const cp_component *cp_headers_with_file(cp_arena *arena, const char *file) {
    const char *suffix = strrchr(cp_basename(file), '.');
    bool is_header =
        suffix ? cp_equal(suffix, ".h") || cp_equal(suffix, ".hpp") || cp_equal(suffix, ".cuh")
               : cp_basename(file) != file;
    if (!is_header || strstr(file, ".."))
        return NULL;
    cp_vector claims = cp_header_claims(arena);
    return cp_owner_of_header(&claims, cp_copy_n(arena, file, strcspn(file, "/")));
}
