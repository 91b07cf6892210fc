#include "judge/preloads.h"

#include "catalog/hardware.h"
#include "catalog/nvidia_names.h"
#include "judge/python.h"
#include "sources/python.h"

static const char *const wheel_lib = CP_PER_OS("lib", "bin");

const char *cp_wheel_dir_of(const cp_subject *package, const cp_component *library, int major) {
    cp_arena *arena = package->arena;
    const char *root =
        cp_wheel_root_in(arena, package->distribution->site, library->product, major);
    return root ? cp_join(arena, root, wheel_lib) : NULL;
}

/* PyTorch and JAX try the directory of CUDA 12's wheel first, whatever they were built for. */
static const char *copy_in_wheels(const cp_subject *package, const cp_component *library,
                                  const char *soname, bool minds_major) {
    cp_machine *machine = package->machine;
    int major = cp_major_of_package(package);
    const char *best = NULL;
    CP_EACH(const char, site, &cp_python_of(machine)->path) {
        cp_query query = {.component = library, .file_name = soname};
        cp_vector copies = cp_copies_in(machine, query, CP_LAYOUT_WHEEL, site);
        CP_EACH(cp_candidate, copy, &copies) {
            bool is_merged = cp_strip_elements(machine->arena, copy->path, "cu#/*/*") != NULL;
            const char *path =
                cp_join(machine->arena, cp_parent(machine->arena, copy->path), soname);
            if (cp_disk_is_file(machine, path) &&
                (!best || (minds_major ? cp_major_of(machine, copy) == major : !is_merged)))
                best = path;
        }
        if (best)
            break;
    }
    return best;
}

bool cp_uses_pathfinder(const cp_subject *package) {
    const char *users = package->row->names ? cp_pathfinder : cp_pathfinder_users;
    CP_EACH(const cp_demand, demand, cp_demands_of(package->machine, package->distribution)) {
        if (cp_is_among(demand->requirement->name, users))
            return true;
    }
    return false;
}

bool cp_is_sound(cp_resolver *resolver, cp_candidate *copy) {
    return cp_is_usable(resolver, copy) || copy->flaw == CP_FLAW_EXCLUDED;
}

cp_candidate *cp_copy_at(cp_resolver *resolver, const cp_component *library, const char *path) {
    CP_EACH_CANDIDATE(resolver, copy, cp_search_everywhere(resolver, library)) {
        if (cp_equal(copy->path, path)) {
            cp_is_usable(resolver, copy);
            return copy;
        }
    }
    return cp_candidate_new(resolver->machine, library, path, CUPATH_SOURCE_SYSTEM);
}

/* cuda-pathfinder looks in wheels, conda, the loader's places and CUDA_HOME, as cupath does. */
static const char *copy_by_pathfinder(const cp_subject *package, const cp_component *library,
                                      const char *soname) {
    const char *other = NULL;
    CP_EACH_CANDIDATE(package->resolver, copy, cp_search_everywhere(package->resolver, library)) {
        int major = cp_major_of(package->machine, copy);
        if (copy->source <= CUPATH_SOURCE_OVERRIDE || !cp_is_sound(package->resolver, copy) ||
            !cp_equal(cp_soname_of(package->machine, copy), soname))
            continue;
        if (!major || major == cp_major_of_package(package))
            return copy->path;
        other = other ? other : copy->path;
    }
    return other;
}

typedef struct source_test {
    const char *topic;
    bool (*holds)(const char *text);
} source_test;

static bool any_source(const cp_subject *package, source_test test) {
    enum {
        DEEPEST = 3,
        MOST_SOURCES = 300
    };
    cp_machine *machine = package->machine;
    cp_distribution *distribution = package->distribution;
    const char *dir = cp_import_dir(machine, distribution);
    cp_map *known = cp_memory(machine, test.topic);
    const char *answer = cp_map_get(known, distribution->name);
    cp_vector sources =
        answer ? (cp_vector){0} : cp_files_named(machine, distribution, ".py", NULL);
    size_t count = 0;
    CP_EACH(const cp_record_row, source, &sources) {
        int depth = 0;
        for (const char *at = cp_after(source->path, dir); at && *at; at++)
            depth += *at == '/';
        if (answer || depth > DEEPEST || !cp_ends_with(source->path, ".py") ||
            count++ >= MOST_SOURCES)
            continue;
        cp_arena scratch = {0};
        const char *text = cp_source_text(machine, &scratch, source->path);
        answer = text && test.holds(text) ? "yes" : NULL;
        cp_arena_end_scratch(&scratch, machine->arena);
    }
    cp_map_add(machine->arena, known, distribution->name, answer ? answer : "");
    return answer && *answer;
}

static bool loads_by_path(const char *text) {
    return strstr(text, "CDLL") || strstr(text, "LoadLibrary") || strstr(text, "load_library") ||
           strstr(text, "add_dll_directory") || strstr(text, "load_nvidia_dynamic_lib");
}

static bool loads_nvidias_by_path(const char *text) {
    return loads_by_path(text) && strstr(text, "nvidia");
}

/* Whether the Python of an unlisted package loads libraries by path, and these are likely among
 * them: it requires their wheel, or that source names NVIDIA's directory. */
static bool loads_wheels(const cp_subject *package, const cp_component *library) {
    const cp_demand *demand = cp_demand_for_library(package, library);
    if (demand && !demand->by->framework &&
        !cp_product_of_wheel(package->machine, demand->by->name))
        return any_source(package, (source_test){"loads declared wheels", loads_by_path});
    return any_source(package, (source_test){"loads wheels", loads_nvidias_by_path});
}

static bool adds_cuda_directory(const char *text) {
    return strstr(text, "add_dll_directory") && (strstr(text, "CUDA") || strstr(text, "cuda"));
}

bool cp_may_add_dll_directory(const cp_subject *package) {
    return CP_PER_OS(false, true) && !package->row->names &&
           any_source(package, (source_test){"adds a directory of DLLs", adds_cuda_directory});
}

const char *cp_preloaded_copy(const cp_subject *package, const cp_component *library,
                              const char *soname, const cp_pick *pick) {
    const cp_framework *row = package->row;
    if (cp_is_among(library->name, row->preloads) &&
        (!pick->file || cp_preloads_first(package->machine, package->distribution, library)))
        return copy_in_wheels(package, library, soname, false);
    if (package->host && cp_has_sign(package->machine, package->host->distribution,
                                     package->host->row->preload_sign)) {
        const char *path = cp_preloaded_copy(package->host, library, soname, pick);
        if (path)
            return path;
    }
    if (cp_uses_pathfinder(package))
        return copy_by_pathfinder(package, library, soname);
    const char *path = (!pick->file || pick->is_systems) && !row->names
                           ? copy_in_wheels(package, library, soname, true)
                           : NULL;
    /* NVIDIA's own wheels are loaded, dependencies first, by whichever package uses them. */
    bool is_nvidias = cp_is_among(package->distribution->name, cp_wheel_top_dirs) ||
                      cp_product_of_wheel(package->machine, package->distribution->name);
    return path && (is_nvidias || loads_wheels(package, library)) ? path : NULL;
}

static const char *binary_named(cp_machine *machine, cp_distribution *owner, const char *name) {
    CP_EACH(const cp_record_row, file, cp_binaries_of(machine, owner)) {
        if (cp_equal(cp_basename(file->path), name) && cp_disk_is_file(machine, file->path))
            return file->path;
    }
    return NULL;
}

/* Whether the other has it as an extra. */
static bool is_plugin_of(const cp_subject *package, cp_distribution *other) {
    CP_EACH(const cp_demand, demand, cp_demands_of(package->machine, other)) {
        if (demand->is_optional && cp_equal(demand->requirement->name, package->distribution->name))
            return true;
    }
    return false;
}

const char *cp_copy_among_packages(const cp_subject *package, const char *name) {
    cp_machine *machine = package->machine;
    const char *path = binary_named(machine, package->distribution, name);
    if (path || cp_is_nvidia_name(name))
        return path;
    cp_vector owners = cp_owners_of_binary(machine, name);
    CP_EACH(cp_distribution, owner, &owners) {
        bool is_imported = (package->host && owner == package->host->distribution) ||
                           cp_nearest_demand(machine, package->distribution, owner->name) ||
                           is_plugin_of(package, owner);
        if (is_imported && !cp_product_of_wheel(machine, owner->name) &&
            (path = binary_named(machine, owner, name)) != NULL)
            return path;
    }
    return NULL;
}

bool cp_finds_wheel(const cp_subject *package, const cp_component *library, int major) {
    cp_machine *machine = package->machine;
    const char *dir = cp_wheel_dir_of(package, library, major);
    CP_EACH(const cp_inspection, file, &package->binaries) {
        cp_vector dirs = cp_run_path_dirs(machine, &file->binary, file->path);
        if (dir && cp_disk_is_among(machine, &dirs, dir))
            return true;
        /* The directory may not exist yet, and a run path's `..` has resolved any links above it.
         */
        const char *site = package->distribution->site, *below = dir ? cp_after(dir, site) : NULL;
        if (below && cp_contains(&dirs, cp_concat(package->arena, cp_disk_real_path(machine, site),
                                                  below, "")))
            return true;
    }
    const cp_subject *host = package->host;
    return cp_is_among(library->name, package->row->preloads) || cp_uses_pathfinder(package) ||
           (!package->row->names && loads_wheels(package, library)) ||
           (host && cp_major_of_package(host) == major && cp_finds_wheel(host, library, major));
}

const cp_demand *cp_demand_for_library(const cp_subject *package, const cp_component *library) {
    int own = cp_major_of_package(package);
    for (int major = own ? own : cp_newest_major(); cp_requirements_of(major).major; major--) {
        const char *wheel = cp_wheel_to_install(package->arena, library, major);
        const cp_demand *demand =
            wheel ? cp_nearest_demand(package->machine, package->distribution, wheel) : NULL;
        if (demand || own)
            return demand;
    }
    return NULL;
}

cp_version cp_least_version_of(const cp_demand *demand) {
    if (!demand)
        return (cp_version){0};
    CP_EACH(const cp_clause, clause, &demand->requirement->clauses) {
        if (cp_is_among(clause->relation, "== >= ~="))
            return cp_version_parse(clause->version);
    }
    return (cp_version){0};
}
