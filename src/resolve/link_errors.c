/* Why the loader would refuse a library that cupath loads. */
#include "resolve/verdict.h"

/* Outside NVIDIA's libraries, a symbol version is a promise of its symbols. So only a dependency
 * without versions is worth the reading of symbol tables. */
static bool is_unversioned(const cp_binding *binding) {
    CP_EACH(const cp_version_need, need, &binding->user->file->binary.version_needs) {
        if (cp_equal(need->file, binding->name) && !CP_IS_WINDOWS)
            return false;
    }
    return !cp_is_glibc_library(binding->name);
}

const char *cp_why_not_bound(const cp_link_map *map, const cp_binding *binding) {
    cp_arena *arena = map->loader.machine->arena;
    const char *detail;
    cp_link_error error = cp_link_error_of(map, binding, is_unversioned(binding), &detail);
    const cp_object *provider = binding->provider;
    if (provider && !provider->is_loaded && provider->file->flaw == CP_FLAW_GLIBC) {
        error = CP_LINK_REFUSED;
        detail = provider->file->reason;
    }
    if (!error || binding->is_doubtful)
        return NULL;
    if (!binding->provider)
        return cp_why_not_found(binding->name);
    return cp_phrase(arena,
                     error == CP_LINK_REFUSED ? "the loader would take %s: %s" : "%s lacks %s",
                     binding->provider->file->path, detail);
}

static bool has_unversioned_binding(const cp_object *user) {
    CP_EACH(const cp_binding, binding, &user->bindings) {
        if (is_unversioned(binding))
            return true;
    }
    return false;
}

const char *cp_why_not_linked(const cp_link_map *map, const cp_object *user) {
    cp_machine *machine = map->loader.machine;
    if (CP_IS_WINDOWS || user->is_supplied || !has_unversioned_binding(user))
        return NULL;
    cp_vector unversioned = {0};
    CP_EACH(const cp_import, import, cp_imports_of(machine, user->file)) {
        if (!import->need)
            cp_push(machine->arena, &unversioned, import);
    }
    const char *symbol = cp_undefined_among(map, &unversioned);
    return symbol ? cp_phrase(machine->arena, "%s takes the symbol %s, which no library defines",
                              user == map->root ? "it" : user->file->path, symbol)
                  : NULL;
}
