/* Follows a package's binaries through the loader, with what its Python has loaded before. */
#include "check/problems.h"
#include "packages/attempt.h"
#include "sources/python.h"

cp_inspection *cp_already_loaded(const cp_judged *package, const char *name) {
    cp_inspection *file = cp_map_get(&package->loaded, name);
    return file || !package->host ? file : cp_map_get(&package->host->loaded, name);
}

/* Another of the package's binaries may have been loaded first, and brought the library in. */
static const char *copy_by_sibling(const cp_attempt *load, const char *name) {
    CP_EACH(const cp_object, object, &load->map.objects) {
        const cp_inspection *file = object->file;
        cp_pick pick = cp_loader_pick(
            &load->map.loader,
            &(cp_importer){file->path, &file->binary, load->map.root->importer.loaded_by, true},
            name);
        if (pick.file && !pick.is_systems &&
            cp_is_below(file->path, load->package->distribution->site))
            return pick.file->path;
    }
    return NULL;
}

static const char *supply(void *supplier, const cp_binding *request, const cp_pick *pick) {
    const cp_attempt *load = supplier;
    const cp_judged *package = load->package;
    const char *name = request->name;
    if (cp_is_driver_file_name(name) || cp_matches_any("libpython3* python3*.dll", name) ||
        cp_already_loaded(package, name))
        return "";
    const cp_component *library = cp_library_of_file(name);
    const char *path = library ? cp_preloaded_copy(package, library, name, pick) : NULL;
    if (!path && library && load->is_plugin && (!pick->file || pick->is_systems))
        path = copy_by_sibling(load, name);
    return path || pick->file ? path : cp_copy_among_packages(package, name);
}

static bool has_library(const cp_attempt *load, const cp_component *library) {
    CP_EACH(const cp_binding, binding, &load->map.bindings) {
        if (cp_nvidia_library_named(load->package->arena, binding->name) == library)
            return true;
    }
    return false;
}

/* The major of cuDNN that the package's requirement asks for, or 0. */
static int own_major_of(const cp_judged *package, const cp_component *library) {
    cp_vector demands = library->product->flags & CP_TOOLKIT
                            ? (cp_vector){0}
                            : cp_demands_for_library(package, library);
    CP_EACH(const cp_demand, demand, &demands) {
        CP_EACH(const cp_clause, clause, &demand->requirement->clauses) {
            if (cp_is_among(clause->relation, "== >= ~="))
                return cp_version_parse(clause->version).number[0];
        }
    }
    return 0;
}

static void open_listed(cp_attempt *load) {
    const cp_judged *package = load->package;
    int major = cp_major_of_package(package);
    CP_EACH_WORD(package->arena, name, major ? package->row->opens : NULL) {
        const cp_component *library = cp_component_named(CUPATH_LIB, name);
        const char *soname =
            library && !has_library(load, library)
                ? cp_soname_for(package->arena, library, major, own_major_of(package, library))
                : NULL;
        if (soname)
            cp_map_opened(&load->map, load->map.root, soname, CP_NEED_CERTAIN);
    }
}

static bool is_own(const cp_judged *package, const cp_object *object) {
    const char *name = cp_basename(object->file->path),
               *behind_link =
                   cp_basename(cp_disk_link_target(package->machine, object->file->path));
    CP_EACH(const cp_record_row, file, cp_binaries_of(package->machine, package->distribution)) {
        if (cp_equal(cp_basename(file->path), name) ||
            cp_equal(cp_basename(file->path), behind_link))
            return !cp_nvidia_library_named(package->arena, name);
    }
    return false;
}

static const cp_inspection *interpreter_of(cp_machine *machine) {
    const char *path = cp_python_of(machine)->executable;
    const cp_inspection *file = path ? cp_inspect(machine, CUPATH_TOOL, path) : NULL;
    return file && cp_is_binary(&file->binary) ? file : NULL;
}

static cp_attempt *try_loading(cp_judged *package, cp_inspection *file,
                               const cp_package_contents *contents, bool is_main) {
    cp_machine *machine = package->machine;
    cp_attempt *load =
        CP_MAKE(package->arena, cp_attempt, .package = package,
                .is_at_import = !(package->row->flags & CP_FALLS_BACK),
                .is_plugin = !contents->are_listed && !cp_is_module_name(file->path));
    if (!load)
        return NULL;
    if (file->flaw && file->flaw != CP_FLAW_STUB) {
        cp_add_unloadable(load, file);
        return load;
    }
    load->map = (cp_link_map){.loader = {.machine = machine, .library_path = package->library_path},
                              .host = interpreter_of(machine),
                              .supply = supply,
                              .supplier = load};
    cp_map_file(&load->map, file);
    if (!load->map.root)
        return NULL;
    CP_EACH(const cp_object, object, &load->map.objects) {
        if (!object_index || (!contents->are_listed && is_own(package, object)))
            cp_push(package->arena, &load->binaries, object->file);
    }
    cp_vector alternatives = {0};
    if (!contents->are_listed)
        cp_map_opened_names(package->resolver, &load->map, &alternatives);
    int major = is_main && !package->release.count ? cp_major_of_root(&load->map) : 0;
    package->release = major ? cp_any_release_of(major) : package->release;
    if (is_main)
        open_listed(load);
    CP_EACH(const cp_binding, binding, &load->map.bindings) {
        cp_check_binding(load, binding);
    }
    CP_EACH(cp_inspection, binary, package->host ? &load->binaries : NULL) {
        const char *mismatch = cp_mismatch_with_host(package, binary, &load->map);
        if (mismatch)
            cp_add_to_attempt(load, (cp_fault){.kind = CP_FAULT_MISMATCH,
                                               .reason = mismatch,
                                               .stops_import = true,
                                               .path = binary->path});
    }
    return load;
}

/* A binary for each CUDA release: that of the host's, else the nearest older one of its major. */
static cp_vector for_host_release(const cp_judged *package, const cp_vector *variants) {
    cp_version wanted = package->host ? package->host->release : (cp_version){0};
    const char *forced = cp_getenv(package->machine, "BNB_CUDA_VERSION");
    const cp_inspection *best = NULL;
    bool is_older = false;
    cp_vector chosen = {0};
    CP_EACH(const cp_inspection, file, variants) {
        const char *digits = strpbrk(cp_basename(file->path), "0123456789");
        int number = cp_version_parse(digits).number[0];
        if (forced ? number != cp_version_parse(forced).number[0] : number / 10 != wanted.number[0])
            continue;
        best = is_older ? best : file;
        is_older |= number % 10 <= wanted.number[1];
    }
    cp_push(package->arena, &chosen, best);
    return chosen;
}

static const char *why_no_binary(const cp_judged *package) {
    if (cp_getenv(package->machine, "BNB_CUDA_VERSION"))
        return "it has no binary for the release in BNB_CUDA_VERSION";
    return cp_format(package->arena, "it has no binary for CUDA %s, which %s uses",
                     cp_version_text(package->arena, package->host->release),
                     package->host->distribution->name);
}

/* The first variant that loads, else the one that comes nearest. */
static cp_attempt *load_entry_point(cp_judged *package, const cp_entry_point *entry,
                                    const cp_package_contents *contents, bool is_main) {
    cp_vector variants = package->row->flags & CP_ONE_PER_RELEASE
                             ? for_host_release(package, &entry->variants)
                             : entry->variants;
    cp_version stated = package->release, release = stated;
    cp_attempt *best = NULL;
    CP_EACH(cp_inspection, file, &variants) {
        package->release = stated;
        cp_attempt *load = try_loading(package, file, contents, is_main);
        bool can_run = !package->release.count ||
                       !cp_cannot_run(package->resolver, cp_major_of_package(package));
        if (load && (!best || load->faults.count < best->faults.count ||
                     (!load->faults.count && can_run))) {
            best = load;
            release = package->release;
        }
        if (load && !load->faults.count && can_run)
            break;
    }
    package->release = release;
    return best;
}

static bool is_only_for_features(const cp_attempt *load) {
    CP_EACH(const cp_fault, fault, &load->faults) {
        if (fault->kind != CP_FAULT_NO_LIBRARY ||
            cp_is_among(fault->library->name, cp_basic_libraries))
            return false;
    }
    return true;
}

static void keep(cp_judged *package, const cp_attempt *load, bool counts) {
    cp_arena *arena = package->arena;
    CP_EACH(const cp_binding, binding, &load->map.bindings) {
        if (binding->provider)
            cp_map_add(arena, &package->loaded, binding->name, binding->provider->file);
    }
    if (load->map.root)
        cp_map_add(arena, &package->loaded, cp_basename(load->map.root->file->path),
                   load->map.root->file);
    if (!counts)
        return;
    cp_extend(arena, &package->binaries, load->binaries);
    cp_extend(arena, &package->libraries, load->libraries);
    package->doubt = package->doubt ? package->doubt : load->doubt;
    CP_EACH(const cp_fault, fault, &load->faults) {
        if (!fault->soname || !cp_has_fault_for(&package->faults, fault->soname))
            cp_push(arena, &package->faults, fault);
    }
}

static const cp_fault *mismatch_in(const cp_attempt *load) {
    CP_EACH(const cp_fault, fault, &load->faults) {
        if (fault->kind == CP_FAULT_MISMATCH)
            return fault;
    }
    return NULL;
}

/* Of a package that the catalog does not list, only the main entry point is sure to be loaded, and
 * not even that where it needs a library for one feature and has others beside it. */
void cp_judge_loading(cp_judged *package, const cp_package_contents *contents) {
    bool has_main = false;
    CP_EACH(const cp_entry_point, entry, &contents->entry_points) {
        cp_attempt *load = load_entry_point(package, entry, contents, !has_main);
        bool is_last = entry_index + 1 == contents->entry_points.count;
        if (!load && package->row->flags & CP_ONE_PER_RELEASE && package->host)
            cp_add_fault(package,
                         (cp_fault){.kind = CP_FAULT_MISMATCH, .reason = why_no_binary(package)});
        if (!load)
            continue;
        if (mismatch_in(load) && entry->variants.count > 1 && !contents->are_listed) {
            package->doubt =
                cp_format(package->arena, "none of its builds fits %s, and it may make its own",
                          cp_distribution_label(package->arena, package->host->distribution));
            has_main = true;
            continue;
        }
        bool is_optional = load->faults.count && !is_last && is_only_for_features(load);
        bool counts = contents->are_listed || (!has_main && !is_optional);
        keep(package, load, counts);
        if (!counts && mismatch_in(load))
            cp_push(package->arena, &package->faults, mismatch_in(load));
        has_main |= counts;
    }
}
