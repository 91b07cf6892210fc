/* Follows an entry point through the loader, with what its Python has loaded before, and lists what
 * it then needs. */
#include "catalog/hardware.h"
#include "catalog/nvidia_names.h"
#include "facts/gpu.h"
#include "judge/needs.h"
#include "judge/opened.h"
#include "judge/plugins.h"
#include "judge/preloads.h"
#include "judge/python.h"
#include "machine/nodes.h"
#include "sources/declared.h"
#include "sources/overlay.h"
#include "sources/python.h"

/* ---- Loading ---- */

static cp_inspection *already_loaded(void *supplier, const char *name) {
    const cp_subject *subject = ((const cp_attempt *)supplier)->subject;
    cp_inspection *file = cp_map_get(&subject->loaded, name);
    return file || !subject->host ? file : cp_map_get(&subject->host->loaded, name);
}

/* Asked from Python, the question is about that very process. */
static const char *copy_in_process(cp_machine *machine, const char *name) {
    const cp_config *config = machine->config;
    bool is_asking =
        config->hosted && !config->root && config->sources & 1U << CUPATH_SOURCE_LOADED;
    const cp_module *module =
        is_asking && !cp_is_glibc_library(name) ? cp_module_named(machine, name) : NULL;
    return module ? cp_module_path(machine, module) : NULL;
}

/* Python does not import a plug-in, so another of the package's binaries may have been loaded
 * first, and brought the library in. */
static const char *copy_by_sibling(const cp_attempt *attempt, const char *name) {
    const cp_subject *subject = attempt->subject;
    if (subject->contents.are_listed || cp_is_module_name(attempt->file->path))
        return NULL;
    CP_EACH(const cp_object, object, &attempt->map.objects) {
        const cp_inspection *file = object->file;
        cp_importer sibling = {file->path, &file->binary, attempt->map.root->importer.loaded_by,
                               true};
        cp_pick pick = cp_loader_pick(&attempt->map.loader, &sibling, name);
        if (pick.file && !pick.is_systems &&
            cp_is_below(file->path, cp_import_dir(subject->machine, subject->distribution)))
            return pick.file->path;
    }
    return NULL;
}

/* Whoever loads one of NVIDIA's libraries by path also loads the parts beside it. */
static const char *part_beside_supplied(const cp_attempt *attempt, const char *name) {
    cp_machine *machine = attempt->subject->machine;
    CP_EACH(const cp_object, object, &attempt->map.objects) {
        const char *path =
            cp_join(machine->arena, cp_parent(machine->arena, object->file->path), name);
        if (object->is_supplied && cp_disk_is_file(machine, path))
            return path;
    }
    return NULL;
}

/* A framework that it imports has loaded its own libraries by then. */
static const char *copy_by_framework(const cp_subject *package, const char *name) {
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        const cp_inspection *file = other->row->names ? cp_map_get(&other->loaded, name) : NULL;
        if (file && !package->row->names && !(other->row->flags & CP_FALLS_BACK) &&
            cp_when_it_imports(package->machine, package->distribution, other->row->module) <=
                CP_RUNS_GUARDED)
            return file->path;
    }
    return NULL;
}

static const char *supply(void *supplier, const cp_binding *request, const cp_pick *pick) {
    const cp_attempt *attempt = supplier;
    const cp_subject *subject = attempt->subject;
    const char *name = request->name, *path = copy_in_process(subject->machine, name);
    if (cp_matches_any("libpython3* python3*.dll", name))
        return "";
    if (path || cp_is_driver_file_name(name))
        return path;
    const cp_component *library = cp_library_of_file(name);
    path = library ? cp_preloaded_copy(subject, library, name, pick) : NULL;
    if (!library && !pick->file && cp_is_nvidia_name(name))
        path = part_beside_supplied(attempt, name);
    if (!path && library && (!pick->file || pick->is_systems))
        path = copy_by_sibling(attempt, name);
    if (!path && !pick->file && library && !request->is_at_run_time)
        path = copy_by_framework(subject, name);
    return path || pick->file ? path : cp_copy_among_packages(subject, name);
}

static const cp_inspection *interpreter_of(cp_machine *machine) {
    const char *path = cp_python_of(machine)->executable;
    const cp_inspection *file = path ? cp_inspect(machine, CUPATH_TOOL, path) : NULL;
    return file && cp_is_binary(&file->binary) ? file : NULL;
}

static bool asks_for(const cp_attempt *attempt, const cp_component *library) {
    CP_EACH(const cp_binding, binding, &attempt->map.bindings) {
        if (cp_nvidia_library_named(attempt->subject->arena, binding->name) == library &&
            binding->need == CP_NEED_CERTAIN)
            return true;
    }
    return false;
}

/* What the catalog says that it opens, under the names that go with its CUDA. */
static void open_listed(cp_attempt *attempt) {
    const cp_subject *package = attempt->subject;
    CP_EACH_WORD(package->arena, name, package->row->opens) {
        const cp_component *library = cp_component_named(CUPATH_LIB, name);
        if (!library || asks_for(attempt, library))
            continue;
        /* A library outside the toolkit has a major of its own. */
        const cp_demand *demand =
            library->product->flags & CP_TOOLKIT ? NULL : cp_demand_for_library(package, library);
        const char *soname = cp_soname_for(package->arena, library, attempt->major,
                                           cp_least_version_of(demand).number[0]);
        if (soname)
            cp_map_opened(&attempt->map, attempt->map.root, soname, CP_NEED_CERTAIN);
    }
}

/* That of the first of the toolkit's wheels that it requires, or 0. */
static int required_major(const cp_subject *package) {
    CP_EACH(const cp_demand, demand, cp_demands_of(package->machine, package->distribution)) {
        const char *name = demand->requirement->name;
        const cp_product *product = cp_product_of_wheel(package->machine, name);
        if (product && (!demand->is_optional || package->row->names) && product->flags & CP_TOOLKIT)
            return cp_match("*-cu#", name) ? cp_named_release(name, "").number[0]
                                           : cp_newest_major();
    }
    return 0;
}

/* A name such as libcusolver.so.11 fits two majors, so the copy that is installed decides. */
static int major_of_missing(const cp_attempt *attempt) {
    cp_resolver *resolver = attempt->subject->resolver;
    CP_EACH(const cp_binding, binding, &attempt->map.bindings) {
        const cp_component *row = cp_library_of_file(binding->name);
        if (binding->provider || binding->is_at_run_time || !row ||
            !(row->product->flags & CP_TOOLKIT))
            continue;
        cp_candidate *copy =
            cp_choose(resolver, cp_search_for_request(resolver, CUPATH_LIB, binding->name, NULL));
        if (copy)
            return cp_major_of(resolver->machine, copy);
    }
    return 0;
}

static int major_of(const cp_attempt *attempt, bool is_main) {
    const cp_subject *subject = attempt->subject;
    int stated = cp_major_of_package(subject);
    if (stated && subject->is_package && (is_main || subject->contents.are_listed) &&
        attempt->need.reach != CP_IN_A_FEATURE)
        return stated;
    int major = cp_major_of_root(&attempt->map);
    major = major ? major : stated;
    if (!major && subject->host)
        major = cp_major_of_package(subject->host);
    if (!major && subject->is_package)
        major = required_major(subject);
    if (!major && cp_is_overlaid(subject->machine, attempt->file->path))
        major = cp_declared_major(subject->machine);
    return major ? major : major_of_missing(attempt);
}

static bool uses_cuda(const cp_attempt *attempt) {
    cp_machine *machine = attempt->subject->machine;
    CP_EACH(const cp_binding, binding, &attempt->map.bindings) {
        if (cp_is_nvidia_name(binding->name))
            return true;
    }
    CP_EACH(const cp_object, object, &attempt->map.objects) {
        if (!object->is_loaded && (cp_as_nvidia_library(machine, object->file) ||
                                   cp_gpu_code_of(machine, object->file)->sets.count ||
                                   cp_static_runtime_of(machine, object->file) ||
                                   cp_opened_names_of(machine, object->file)->count))
            return true;
    }
    return false;
}

static cp_attempt *load(cp_subject *subject, const cp_need *need, cp_inspection *file) {
    cp_machine *machine = subject->machine;
    cp_attempt *attempt = CP_MAKE(subject->arena, cp_attempt, subject, *need, .file = file);
    if (!attempt)
        return NULL;
    bool is_python = need->entry && need->entry->loads.count;
    if (!cp_is_binary(&file->binary) && !is_python)
        return attempt;
    cp_link_map *map = &attempt->map;
    map->loader = (cp_loader){.machine = machine, .working_dir = cp_working_dir(machine)};
    /* A program is a process of its own, in which the package has loaded nothing. */
    if (subject->distribution && !subject->distribution->is_native && !cp_is_program(file)) {
        map->host = interpreter_of(machine);
        map->supply = supply;
        map->already_loaded = already_loaded;
        map->supplier = attempt;
    } else if (!cp_is_program(file) && cp_plugin_dir_around(machine, file->path)) {
        map->supply = cp_supply_plugin;
        map->supplier = attempt;
    }
    cp_map_file(map, file);
    if (!map->root)
        return NULL;
    /* A framework's strings take longer to search than all the rest, and its row says more. */
    bool is_listed = attempt->is_listed = subject->contents.are_listed && need->entry;
    bool is_main = need->entry && !subject->attempts.count;
    if (!is_listed)
        cp_map_opened_names(subject->resolver, map, &attempt->name_lists);
    attempt->major = major_of(attempt, is_main);
    attempt->uses_cuda = is_listed || is_python || uses_cuda(attempt);
    if (is_python)
        cp_map_python_loads(attempt);
    if (is_main && subject->is_package && attempt->major)
        open_listed(attempt);
    if (is_main && !is_python && subject->uses_cuda && cp_expects_driver(subject->resolver))
        cp_map_opened(map, map->root, cp_component_named(CUPATH_LIB, "cuda")->file,
                      CP_NEED_CERTAIN);
    if (is_listed)
        cp_map_parts(subject->resolver, map, &attempt->name_lists);
    CP_EACH(const cp_object, object, &map->objects) {
        bool is_own = !is_listed && !object->is_loaded &&
                      cp_certainty_of(object) != CP_NEED_OPTIONAL &&
                      !cp_is_glibc_library(cp_basename(object->file->path)) &&
                      !cp_as_nvidia_library(machine, object->file);
        if (object == map->root ? !is_python : is_own)
            cp_push(subject->arena, &attempt->binaries, object->file);
    }
    return attempt;
}

/* It stands for all that the subject, which may be NULL, has loaded. */
static const void *last_load_of(const cp_subject *subject) {
    const cp_attempt *last =
        subject ? cp_at(&subject->attempts, subject->attempts.count - 1) : NULL;
    return last && last->original ? last->original : last;
}

/* The hardware bears on a load only through the resolver's choices, so nodes share their loads. */
cp_attempt *cp_attempt_load(cp_subject *subject, const cp_need *need, cp_inspection *file) {
    cp_arena *arena = subject->arena;
    if (!cp_is_fleet(subject->resolver->config))
        return load(subject, need, file);
    const char *key =
        cp_format(arena, "%p %p %p %p %p %d %d %d %d", (void *)file, (const void *)need->entry,
                  (void *)subject->distribution, last_load_of(subject), last_load_of(subject->host),
                  (int)need->reach, subject->is_package, subject->is_named_file,
                  cp_major_of_package(subject));
    const cp_attempt *original = cp_map_get(&subject->resolver->by_choices, key);
    cp_attempt *attempt =
        original ? cp_duplicate(arena, original, sizeof *original) : load(subject, need, file);
    cp_map_add(arena, &subject->resolver->by_choices, key, attempt);
    if (attempt && original) {
        attempt->subject = subject;
        attempt->original = original;
        attempt->needs = attempt->problems = (cp_vector){0};
    }
    return attempt;
}

/* ---- Needs ---- */

/* A library that served an earlier node serves this one, unless it is the driver's. */
static bool has_served(const cp_attempt *attempt, const cp_binding *binding) {
    const cp_attempt *original = attempt->original;
    if (!original || !original->needs.count)
        return false;
    CP_EACH(const cp_problem, problem, &original->problems) {
        if (problem->need->binding == binding)
            return false;
    }
    return !cp_is_driver_file_name(cp_basename(binding->name));
}

/* A package's binary that names a few of the basic libraries needs them. One that names many is a
 * binding, or has a feature for each. One with kernels of its own may never compile any. */
static bool needs_named_library(const cp_subject *package, const cp_binding *binding) {
    enum {
        MOST_NEEDED = 3
    };
    cp_machine *machine = package->machine;
    cp_inspection *user = binding->user->file;
    const cp_component *library = cp_nvidia_library_named(package->arena, binding->name);
    if (cp_as_nvidia_library(machine, user) || package->row->names || cp_uses_pathfinder(package))
        return false;
    if (!library)
        return package->contents.has_gpu_as_back_end &&
               cp_is_driver_file_name(cp_basename(binding->name));
    if (cp_is_promised(package, library, binding->name))
        return true;
    size_t basics = 0, variants = 0;
    CP_EACH(const char, name, cp_opened_names_of(machine, user)) {
        const cp_component *named = cp_library_of_file(name);
        if (named && cp_file_name_version(name).count &&
            cp_is_among(named->name, cp_basic_libraries)) {
            basics++;
            variants += named == library;
        }
    }
    bool is_for_compiling =
        cp_is_among(library->name, "nvrtc nvJitLink cudart") &&
        (cp_gpu_code_of(machine, user)->sets.count || cp_static_runtime_of(machine, user));
    return cp_file_name_version(binding->name).count && variants == 1 && basics <= MOST_NEEDED &&
           !is_for_compiling;
}

static cp_need need_of_request(const cp_attempt *attempt, const cp_binding *binding) {
    const cp_subject *subject = attempt->subject;
    cp_need need = attempt->need;
    const cp_binding *opened = binding;
    while (opened && !opened->is_at_run_time)
        opened = opened->user->brought_by;
    cp_reach reach = opened ? CP_ON_THE_GPU : CP_AT_START;
    cp_proof proof = binding->is_doubtful ? CP_LIKELY : CP_PROVEN;
    if (opened && binding->need == CP_NEED_LIKELY && !subject->is_package)
        proof = CP_LIKELY;
    else if (binding->need == CP_NEED_OPTIONAL ||
             (opened && binding->need == CP_NEED_LIKELY && !needs_named_library(subject, opened)))
        reach = CP_IN_A_FEATURE;
    /* A framework that can fall back opens CUDA only once it has started. */
    else if (subject->row->flags & CP_FALLS_BACK && cp_is_nvidia_name(binding->name))
        reach = CP_ON_THE_GPU;
    need.kind = cp_judge_library;
    need.reach = reach > need.reach ? reach : need.reach;
    need.proof = proof > need.proof ? proof : need.proof;
    need.attempt = attempt;
    need.binding = binding;
    need.object = binding->user;
    return need;
}

static cp_problem judge_own_binary(const cp_subject *subject, const cp_need *need) {
    const cp_inspection *file = need->attempt->file;
    return (cp_problem){
        CP_PROBLEM_BAD_FILE,
        .reason = cp_format(subject->arena, "%s cannot be loaded: %s", file->path, file->reason),
        {file->path},
        .package_code = CP_PACKAGE_DAMAGED};
}

void cp_list_needs_of(cp_attempt *attempt) {
    const cp_subject *subject = attempt->subject;
    cp_need own = attempt->need;
    own.attempt = attempt;
    if (!attempt->map.root) {
        own.kind = judge_own_binary;
        cp_add_need(subject->arena, &attempt->needs, own);
        return;
    }
    /* No library fixes a GPU or a driver, so these come first. */
    if (attempt->uses_cuda)
        cp_need_hardware(attempt);
    CP_EACH(const cp_binding, binding, &attempt->map.bindings) {
        if (!has_served(attempt, binding))
            cp_add_need(subject->arena, &attempt->needs, need_of_request(attempt, binding));
    }
    if (!subject->host)
        return;
    /* All of a package is built for one release of its framework, unless it has several builds. */
    own.kind = cp_judge_extension;
    if (own.entry && own.entry->variants.count == 1)
        own.proof = CP_PROVEN;
    CP_EACH(const cp_object, object, &attempt->map.objects) {
        own.object = object;
        if (!object->is_loaded)
            cp_add_need(subject->arena, &attempt->needs, own);
    }
}
