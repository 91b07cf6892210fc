/* The symbol rule: the loader takes a symbol from any object that defines it, whichever was meant.
 */
#include "loader/link_map.h"

const char *cp_missing_version(cp_machine *machine, const cp_binary *user, const char *soname,
                               cp_inspection *provider) {
    CP_EACH(const cp_version_need, need, &user->version_needs) {
        if (need->weak || !provider->binary.elf || !cp_equal(need->file, soname))
            continue;
        /* The loader only warns about a library that has no versions at all. */
        const cp_vector *versions = cp_versions_defined_by(machine, provider);
        if (versions->count && !cp_contains(versions, need->name))
            return need->name;
    }
    return NULL;
}

/* How a library starts the names of its own symbols, as ncclSend does. */
typedef struct symbol_prefix {
    const char *text;
    size_t length;      /* 0 if its name shows none. */
    bool needs_capital; /* A capital letter follows, since other libraries share the prefix. */
} symbol_prefix;

static symbol_prefix prefix_of(const char *soname) {
    if (cp_after(soname, "libcuda.so"))
        return (symbol_prefix){"cu", 2, true};
    if (cp_after(soname, "libcudart.so"))
        return (symbol_prefix){"cuda", 4, true};
    const char *name = cp_after(soname, "libnvidia-ml.so") ? "nvml" : cp_after(soname, "lib");
    return (symbol_prefix){name, name ? strcspn(name, "._-") : 0, false};
}

static bool has_prefix(const char *symbol, symbol_prefix prefix) {
    while (*symbol == '_')
        symbol++;
    for (size_t at = 0; at < prefix.length; at++) {
        if (prefix.needs_capital ? symbol[at] != prefix.text[at]
                                 : cp_lower(symbol[at]) != cp_lower(prefix.text[at]))
            return false;
    }
    char next = symbol[prefix.length];
    return prefix.length && (!prefix.needs_capital || (next >= 'A' && next <= 'Z'));
}

const cp_vector *cp_imports_lacking(cp_machine *machine, cp_inspection *user, const char *soname,
                                    cp_inspection *provider) {
    static const cp_vector none = {0};
    const char *key = cp_concat(machine->arena, user->path, "//", provider->path);
    cp_vector *lacking = cp_map_get(cp_memory(machine, "imports lacking"), key);
    if (lacking || !(lacking = CP_NEW(machine->arena, cp_vector)))
        return lacking ? lacking : &none;
    symbol_prefix prefix = prefix_of(cp_basename(soname));
    cp_vector meant = {0};
    CP_EACH(const cp_import, import, cp_imports_of(machine, user)) {
        if (import->need ? cp_equal(import->need->file, soname) : has_prefix(import->name, prefix))
            cp_push(machine->arena, &meant, import);
    }
    cp_vector rest = cp_not_defined_by(machine, provider, &meant);
    /* Tables that cannot be read prove nothing. */
    if (rest.count && cp_exports_of(machine, provider)->count)
        *lacking = rest;
    cp_map_add(machine->arena, cp_memory(machine, "imports lacking"), key, lacking);
    return lacking;
}

/* Smallest file first: any definition will do, and a large library's tables are slow to read. */
static int by_size(const void *a, const void *b) {
    uint64_t left = (*(const cp_inspection *const *)a)->info.size,
             right = (*(const cp_inspection *const *)b)->info.size;
    return (left > right) - (left < right);
}

/* Whether a library that is missing or broken might have defined an unversioned symbol. The driver
 * and the interpreter define only their own. */
static bool has_gap_for(const cp_link_map *map, const char *symbol) {
    CP_EACH(const cp_binding, binding, &map->bindings) {
        const char *name = binding->name;
        bool is_gap = !binding->provider ||
                      (binding->provider != map->root && cp_refusal(binding->provider->file));
        if (!is_gap || binding->is_at_run_time)
            continue;
        if (cp_after(name, "libpython")    ? strstr(symbol, "Py") != NULL
            : cp_is_driver_file_name(name) ? has_prefix(symbol, prefix_of(name))
                                           : true)
            return true;
    }
    return false;
}

const char *cp_undefined_among(const cp_link_map *map, const cp_vector *imports) {
    /* On Windows an import is bound to its one library. */
    if (!imports->count || CP_IS_WINDOWS)
        return imports->count ? ((const cp_import *)imports->items[0])->name : NULL;
    cp_machine *machine = map->loader.machine;
    cp_vector files = {0};
    /* One that was taken on trust is read now. */
    CP_EACH(const cp_object, object, &map->objects) {
        cp_push(machine->arena, &files, cp_inspect(machine, CUPATH_LIB, object->file->path));
    }
    cp_sort(&files, by_size);
    cp_vector rest = {0};
    CP_EACH(const cp_import, import, imports) {
        if (import->need || !has_gap_for(map, import->name))
            cp_push(machine->arena, &rest, import);
    }
    CP_EACH(cp_inspection, file, &files) {
        rest = cp_not_defined_by(machine, file, &rest);
    }
    const cp_module *module;
    for (size_t index = 0; rest.count && map->loader.is_running &&
                           (module = cp_at(cp_modules(machine), index)) != NULL;
         index++)
        rest = cp_not_defined_by(
            machine, cp_inspect(machine, CUPATH_LIB, cp_module_path(machine, module)), &rest);
    return rest.count ? ((const cp_import *)rest.items[0])->name : NULL;
}

cp_link_error cp_link_error_of(const cp_link_map *map, const cp_binding *binding, bool with_symbols,
                               const char **detail) {
    cp_machine *machine = map->loader.machine;
    const cp_object *provider = binding->provider;
    cp_inspection *user = binding->user->file;
    *detail = "";
    if (!provider)
        return binding->is_left_out ? CP_LINK_FINE : CP_LINK_NOT_FOUND;
    if (provider != map->root && !provider->is_loaded &&
        (*detail = cp_refusal(provider->file)) != NULL)
        return CP_LINK_REFUSED;
    if ((*detail = cp_missing_version(machine, &user->binary, binding->name, provider->file)) !=
        NULL)
        return CP_LINK_NO_VERSION;
    if (with_symbols)
        *detail = cp_undefined_among(
            map, cp_imports_lacking(machine, user, binding->name, provider->file));
    return *detail ? CP_LINK_NO_SYMBOL : CP_LINK_FINE;
}
