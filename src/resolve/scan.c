/* Finds the files of one component in one place of the search order. Judges nothing. */
#include "loader/loader.h"
#include "resolve/resolver.h"

static void add(cp_machine *machine, const cp_query *query, const char *path, cp_vector *copies) {
    CP_EACH(const cp_candidate, earlier, copies) {
        if (cp_equal(earlier->path, path))
            return;
    }
    cp_candidate *copy = cp_candidate_new(machine, query->component, path, CUPATH_SOURCE_SYSTEM);
    if (copy)
        cp_push_copy(machine->arena, copies, copy);
}

static void scan_process(cp_machine *machine, const cp_query *query, cp_vector *copies) {
    CP_EACH(const cp_module, module, cp_modules(machine)) {
        if (cp_query_accepts(query, module->soname))
            add(machine, query, cp_module_path(machine, module), copies);
    }
}

static void scan_loader_cache(cp_machine *machine, const cp_query *query, cp_vector *copies) {
    const char *file = query->component->file;
    const char *stem =
        cp_copy_n(machine->arena, file, strlen(file) - cp_is_digit(file[strlen(file) - 1]));
    cp_vector entries = cp_cached_libraries(machine, stem);
    CP_EACH(const cp_ldcache_entry, entry, &entries) {
        /* The bare name is for the linker, and counts only where nothing else is listed. */
        bool is_spare = copies->count && !cp_file_name_version(entry->name).count;
        if (cp_query_accepts(query, entry->name) && !is_spare)
            add(machine, query, cp_disk_tidy(machine, entry->path), copies);
    }
}

/* Always gives a candidate, so that a bad value is judged and never skipped. */
static void scan_override(cp_machine *machine, const cp_query *query, const char *variable,
                          cp_vector *copies) {
    const cp_component *component = query->component;
    const char *value = cp_getenv(machine, variable);
    if (!value || (query->file_name && cp_is_listed(component) &&
                   cp_version_differs(cp_file_name_version(cp_basename(value)),
                                      cp_file_name_version(query->file_name))))
        return;
    if (!cp_is_absolute(value) || cp_disk_info(machine, value).type == CP_FILE_ABSENT)
        value = cp_unwrap_value(machine, value);
    if (cp_is_absolute(value)) {
        value = cp_disk_tidy(machine, value);
        const char *dir = cp_strip_elements(machine->arena, value, component->file);
        if (component->kind == CUPATH_HEADER && dir)
            value = dir;
        if (cp_disk_is_dir(machine, value))
            *copies = cp_copies_in(machine, *query, CP_LAYOUT_LIBRARIES, value);
    }
    if (copies->count)
        copies->count = 1;
    else
        add(machine, query, value, copies);
}

cp_vector cp_scan(cp_machine *machine, cp_query query, const cp_place *place) {
    cp_vector copies = {0};
    const char *variable = place->variable;
    if (!cp_place_can_hold(place, query.component))
        return copies;
    if (place->layout == CP_LAYOUT_LOADER_CACHE)
        scan_loader_cache(machine, &query, &copies);
    else if (place->layout == CP_LAYOUT_PROCESS)
        scan_process(machine, &query, &copies);
    else if (place->layout == CP_LAYOUT_VARIABLES)
        scan_override(machine, &query,
                      variable = cp_override_variable(machine->arena, query.component), &copies);
    else
        copies = cp_copies_in(machine, query, place->layout, place->root);
    CP_EACH(cp_candidate, copy, &copies) {
        copy->source = place->source;
        copy->variable = variable;
    }
    return copies;
}

bool cp_place_can_hold(const cp_place *place, const cp_component *component) {
    bool is_for_loader = place->layout >= CP_LAYOUT_LIBRARIES && place->layout <= CP_LAYOUT_PROCESS;
    return component->file && (!place->product || place->product == component->product) &&
           (!is_for_loader || component->kind == CUPATH_LIB);
}
