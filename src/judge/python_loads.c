/* Maps the libraries that a package's Python opens. */
#include "catalog/nvidia_names.h"
#include "judge/needs.h"
#include "judge/opened.h"
#include "judge/python.h"
#include "judge/signs.h"

/* What it gives the loader. For a bare "curand" it has a search of its own, which is taken to find
 * what cupath's does. */
static const char *name_for(const cp_attempt *attempt, const cp_python_load *load) {
    cp_resolver *resolver = attempt->subject->resolver;
    const cp_component *library = cp_library_loaded_by(load);
    if (!library || load->asks_loader || cp_is_nvidia_name(load->name))
        return load->name;
    if (library->product->flags & CP_DRIVER)
        return library->file;
    cp_candidate *copy = cp_choose(resolver, cp_search_for(resolver, library));
    int major = copy ? cp_major_of(resolver->machine, copy) : 0;
    if (copy && (!major || !attempt->major || major == attempt->major))
        return copy->path;
    if (!CP_IS_WINDOWS && !(library->product->flags & CP_TOOLKIT))
        return library->file;
    return cp_soname_for(resolver->arena, library,
                         attempt->major ? attempt->major : cp_major_to_install(resolver), 0);
}

static bool is_imported(const cp_subject *package, const cp_python_load *load) {
    return !load->source || cp_when_imported(package->machine, package->distribution,
                                             load->source) == CP_RUNS_ALWAYS;
}

void cp_map_python_loads(cp_attempt *attempt) {
    const cp_subject *package = attempt->subject;
    cp_link_map *map = &attempt->map;
    cp_vector missing = {0};
    bool has_any = false;
    CP_EACH(const cp_python_load, load, &attempt->need.entry->loads) {
        const char *name = name_for(attempt, load);
        if (!name || cp_map_get(&map->by_name, name) ||
            (cp_is_driver_file_name(cp_basename(name)) && !cp_expects_driver(package->resolver)))
            continue;
        bool is_there = cp_would_open(map, map->root, name);
        has_any |= is_there;
        if (is_there || (load->when == CP_RUNS_ALWAYS && is_imported(package, load)))
            cp_map_opened(map, map->root, name, CP_NEED_CERTAIN);
        else
            cp_push_unique(package->arena, &missing, name);
    }
    /* Any one of those in functions may be the one that it uses, but it cannot do without all. */
    CP_EACH(const char, name, &missing) {
        if (!has_any && !package->contents.seeks)
            cp_map_opened(map, map->root, name, CP_NEED_CERTAIN);
    }
    cp_map_parts(package->resolver, map, &attempt->name_lists);
}
