/* What is wrong, for a package, with the answer to one request for a library. */
#include "catalog/renamed.h"
#include "facts/gpu.h"
#include "packages/attempt.h"

bool cp_has_fault_for(const cp_vector *faults, const char *soname) {
    CP_EACH(const cp_fault, fault, faults) {
        if (fault->soname && cp_equal(fault->soname, soname))
            return true;
    }
    return false;
}

void cp_add_to_attempt(cp_attempt *load, cp_fault fault) {
    cp_arena *arena = load->package->arena;
    if (!fault.soname || !cp_has_fault_for(&load->faults, fault.soname))
        cp_push(arena, &load->faults, cp_duplicate(arena, &fault, sizeof fault));
}

void cp_add_unloadable(cp_attempt *load, const cp_inspection *file) {
    cp_add_to_attempt(
        load, (cp_fault){.kind = CP_FAULT_DAMAGED,
                         .reason = cp_format(load->package->arena, "%s cannot be loaded: %s",
                                             file->path, file->reason),
                         .stops_import = true,
                         .path = file->path});
}

/* What else the machine has of a library that is not found, as the end of a sentence. Sets
 * `is_installed` if that is a copy which would serve. */
static const char *what_is_here(const cp_judged *package, const cp_fault *need,
                                bool *is_installed) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    int number = cp_file_name_version(need->soname).number[0];
    cp_vector others = {0};
    CP_EACH_CANDIDATE(package->resolver, copy,
                      cp_search_everywhere(package->resolver, need->library)) {
        int own = cp_file_name_version(cp_soname_of(machine, copy)).number[0];
        int major = cp_major_of(machine, copy), wanted = cp_major_of_package(package);
        if (cp_inspect(machine, CUPATH_LIB, copy->path)->flaw)
            continue;
        *is_installed =
            cp_disk_is_file(machine, cp_join(arena, cp_parent(arena, copy->path), need->soname)) &&
            (!major || !wanted || major == wanted);
        if (*is_installed)
            return cp_format(arena, "and does not look in %s", cp_parent(arena, copy->path));
        bool goes_by_cuda = need->library->product->flags & CP_TOOLKIT || own == number;
        if (goes_by_cuda ? major && major != wanted : own)
            cp_push_unique(arena, &others,
                           goes_by_cuda
                               ? cp_format(arena, "CUDA %d's", major)
                               : cp_format(arena, "%s %d", cp_library_title(need->library), own));
    }
    return others.count
               ? cp_format(arena, "and only %s is here", cp_list_in_words(arena, &others, "or"))
               : "which is not installed";
}

static void add_missing(cp_attempt *load, cp_fault need, const char *verb) {
    cp_judged *package = load->package;
    bool is_installed = false;
    const char *here = what_is_here(package, &need, &is_installed);
    cp_vector demands = cp_demands_for_library(package, need.library);
    const cp_demand *demand = cp_at(&demands, 0);
    need.kind = CP_FAULT_NO_LIBRARY;
    need.reason = cp_format(package->arena, "it %s %s, %s", verb, need.soname, here);
    /* Another package that it imports may load the wheel for it. */
    if (!package->row->names && !package->host && demand && demand->by != package->distribution &&
        !cp_product_of_wheel(package->machine, demand->by->name) && is_installed)
        load->doubt = cp_format(package->arena, "it finds %s only if %s has loaded that",
                                need.soname, demand->by->name);
    else
        cp_add_to_attempt(load, need);
}

static void check_copy(cp_attempt *load, cp_fault need, const cp_inspection *file) {
    cp_judged *package = load->package;
    cp_candidate *copy = cp_copy_at(package, need.library, file->path);
    if (copy && cp_is_wrong_copy(package, copy, &need))
        cp_add_to_attempt(load, need);
    cp_push(package->arena, &load->libraries, copy);
}

static void check_other_library(cp_attempt *load, const cp_binding *binding) {
    cp_judged *package = load->package;
    const cp_judged *host = package->host;
    const cp_inspection *file = binding->provider ? binding->provider->file : NULL;
    if (!file && !binding->is_left_out && host &&
        cp_matches_any(host->row->libraries, binding->name))
        cp_add_to_attempt(
            load,
            (cp_fault){.kind = CP_FAULT_MISMATCH,
                       .reason = cp_format(
                           package->arena, "it needs %s, which %s does not have", binding->name,
                           cp_distribution_label(package->arena, host->distribution)),
                       .stops_import = true,
                       .soname = binding->name});
    else if (file && cp_refusal(file) && cp_is_below(file->path, package->distribution->site))
        cp_add_unloadable(load, file);
    else if (!file && !binding->is_left_out && !binding->is_doubtful && package->row->names)
        load->doubt = cp_format(package->arena, "%s needs %s, which the loader does not find",
                                cp_basename(binding->user->file->path), binding->name);
}

/* A binary that names a few of the basic libraries needs them. One that names many is a binding, or
 * has a feature for each. One with kernels of its own may never compile any. */
static bool needs_named_library(const cp_attempt *load, const cp_binding *binding,
                                const cp_component *library) {
    enum {
        MOST_NEEDED = 3
    };
    const cp_judged *package = load->package;
    cp_arena *arena = package->arena;
    if (package->row->names || cp_uses_pathfinder(package))
        return cp_is_among(library->name, package->row->opens);
    cp_vector names = {0};
    CP_EACH(const char, name, cp_opened_names_of(package->machine, binding->user->file)) {
        const cp_component *named = cp_library_of_file(name);
        if (named && cp_file_name_version(name).count &&
            cp_is_among(named->name, cp_basic_libraries))
            cp_push_unique(arena, &names, name);
    }
    bool is_for_compiling = cp_is_among(library->name, "nvrtc nvJitLink cudart") &&
                            (cp_gpu_code_of(package->machine, binding->user->file)->sets.count ||
                             cp_static_runtime_of(package->machine, binding->user->file));
    size_t variants = 0;
    CP_EACH(const char, name, &names) {
        variants += cp_library_of_file(name) == library;
    }
    return cp_contains(&names, binding->name) && variants == 1 && names.count <= MOST_NEEDED &&
           !is_for_compiling;
}

/* Whether it has its own copy of a part, under a name that its library may have been taught. */
static bool carries(const cp_judged *package, const char *part) {
    CP_EACH(const cp_record_row, file, cp_binaries_of(package->machine, package->distribution)) {
        if (cp_after(cp_original_name(package->arena, cp_basename(file->path)), part))
            return true;
    }
    return false;
}

void cp_check_binding(cp_attempt *load, const cp_binding *binding) {
    cp_judged *package = load->package;
    const cp_candidate *user = cp_as_nvidia_library(package->machine, binding->user->file);
    cp_fault need = {.library = cp_nvidia_library_named(package->arena, binding->name),
                     .soname = binding->name,
                     .user = binding->user->file,
                     .stops_import = load->is_at_import && !binding->is_at_run_time};
    const cp_inspection *file =
        binding->provider ? binding->provider->file : cp_already_loaded(package, binding->name);
    bool is_part = user && !need.library && binding->is_at_run_time;
    if (is_part && !file && !binding->is_left_out && binding->need == CP_NEED_CERTAIN &&
        !carries(package, binding->name))
        add_missing(load, (cp_fault){.library = user->component, .soname = binding->name}, "opens");
    if (is_part || (binding->need != CP_NEED_CERTAIN &&
                    !(need.library && !user && binding->need == CP_NEED_LIKELY &&
                      needs_named_library(load, binding, need.library))))
        return;
    if (!need.library)
        check_other_library(load, binding);
    else if (file)
        check_copy(load, need, file);
    else if (binding->is_doubtful)
        load->doubt = cp_format(package->arena, "only the loader knows where it would look for %s",
                                binding->name);
    else
        add_missing(load, need, binding->is_at_run_time ? "opens" : "needs");
}
