#include "judge/signs.h"

#include "catalog/nvidia_names.h"
#include "facts/gpu.h"
#include "judge/python.h"
#include "sources/installed.h"

/* ---- nvcc ---- */

#define USUAL_PLACES "$CUDA_HOME/bin/nvcc! $CUDA_PATH/bin/nvcc! $PATH/nvcc /usr/local/cuda/bin/nvcc"

/* The search of PyTorch's builder, which most packages call or copy. */
static const cp_sought usual_nvcc[] = {{.kind = CUPATH_TOOL, "nvcc", .places = USUAL_PLACES}, {0}};
static const cp_sought nvcc_or_wheel[] = {
    {.kind = CUPATH_TOOL, "nvcc", .places = USUAL_PLACES " nvidia/cu#/bin/nvcc"}, {0}};

static bool has_extra_for_nvcc(cp_machine *machine, cp_distribution *distribution) {
    CP_EACH(const cp_requirement, requirement,
            &cp_metadata_of(machine, distribution)->requirements) {
        if (cp_equal(requirement->name, "nvidia-cuda-nvcc") ||
            cp_contains(&requirement->extras, "nvcc"))
            return true;
    }
    return false;
}

static bool has_kernels(const cp_package_contents *contents) {
    CP_EACH(const cp_entry_point, entry, &contents->entry_points) {
        if (entry->has_kernels)
            return true;
    }
    return false;
}

/* How it seeks nvcc, if its kernels are sources that it compiles. Else NULL. A large package with a
 * few such sources has them for one model or feature. */
static const cp_sought *search_for_nvcc(cp_machine *machine, cp_distribution *distribution,
                                        bool has_other_way) {
    enum {
        MOST_MODULES_PER_KERNEL = 25,
        MOST_READ = 24
    };
    size_t kernels = cp_record_signs_of(machine, distribution).kernel_sources;
    bool has_extra = has_extra_for_nvcc(machine, distribution);
    if (!has_extra &&
        (has_other_way || !kernels ||
         kernels * MOST_MODULES_PER_KERNEL < cp_python_sources_of(machine, distribution)->count))
        return NULL;
    cp_vector paths =
        cp_sources_named(machine, distribution,
                         "nvcc env ext jit build backend compil cuda ops load __init__", MOST_READ);
    bool starts_nvcc = false, takes_wheel = false;
    CP_EACH(const char, path, &paths) {
        cp_arena scratch = {0};
        const char *text = cp_source_text(machine, &scratch, path);
        text = text ? text : "";
        bool names_nvcc = strstr(text, "\"nvcc\"") || strstr(text, "'nvcc'") ||
                          strstr(text, "/nvcc\"") || strstr(text, "/nvcc'");
        starts_nvcc |=
            names_nvcc || (strstr(text, "cpp_extension") && strstr(text, "extra_cuda_cflags"));
        takes_wheel |= names_nvcc && (strstr(text, "nvidia-cuda-nvcc") || strstr(text, "\"cu13\""));
        cp_arena_end_scratch(&scratch, machine->arena);
    }
    return !starts_nvcc ? NULL : takes_wheel ? nvcc_or_wheel : usual_nvcc;
}

/* ---- Libraries that its Python opens ---- */

static bool asks_for_gpu_package(cp_machine *machine, cp_distribution *distribution) {
    CP_EACH(const cp_requirement, requirement,
            &cp_metadata_of(machine, distribution)->requirements) {
        if (cp_match("*-cu#", requirement->name))
            return true;
    }
    return false;
}

const cp_component *cp_library_loaded_by(const cp_python_load *load) {
    if (strchr(load->name, '.') || load->asks_loader)
        return cp_library_of_file(cp_basename(load->name));
    const char *stem = cp_after(load->name, "lib");
    return cp_component_named(CUPATH_LIB, stem ? stem : load->name);
}

static const cp_python_load *needed_load(cp_arena *arena, const char *name) {
    return CP_MAKE(arena, cp_python_load, name, .when = CP_RUNS_ALWAYS);
}

/* Many packages watch the GPU, or have one feature for it. A load in a function counts only in a
 * package that is named for that library, or that has no other way to the GPU and is named for it
 * or compiles with NVRTC. */
static cp_vector nvidia_loads(cp_machine *machine, cp_distribution *distribution,
                              const cp_package_contents *contents) {
    bool is_named = cp_is_named_for_gpu(distribution->name);
    cp_vector loads = {0};
    bool has_no_other_way = !contents->uses_cuda,
         may_compile = has_no_other_way && cp_record_signs_of(machine, distribution).names_nvrtc;
    if (!is_named && has_no_other_way && !may_compile &&
        !asks_for_gpu_package(machine, distribution))
        return loads;
    cp_vector all = cp_loads_in_python(machine, distribution);
    CP_EACH(const cp_python_load, load, &all) {
        bool counts = load->when == CP_RUNS_ALWAYS || (is_named && has_no_other_way);
        const cp_component *library = cp_library_loaded_by(load);
        if (library && !(library->product->flags & CP_DRIVER) &&
            (strstr(distribution->name, library->name) ||
             (may_compile && cp_equal(library->name, "nvrtc"))))
            cp_push(machine->arena, &loads, needed_load(machine->arena, library->name));
        else if (counts && (library || cp_is_nvidia_name(load->name)))
            cp_push(machine->arena, &loads, load);
    }
    return loads;
}

static cp_vector listed_loads(cp_machine *machine, const cp_framework *row) {
    cp_vector loads = {0};
    CP_EACH_WORD(machine->arena, name, row->loads) {
        cp_push(machine->arena, &loads, needed_load(machine->arena, name));
    }
    return loads;
}

static bool requires_pathfinder(cp_machine *machine, cp_distribution *distribution) {
    CP_EACH(const cp_requirement, requirement,
            &cp_metadata_of(machine, distribution)->requirements) {
        if (!requirement->marker && cp_equal(requirement->name, cp_pathfinder))
            return true;
    }
    return false;
}

/* The library that a wheel of NVIDIA's, or an extra of its metapackage, is mainly for. */
static bool brings(const cp_requirement *requirement, const cp_product *product,
                   const cp_component *library) {
    return library->kind == CUPATH_LIB && !cp_lead_of(library) &&
           (library->product == product || (cp_is_list_of_wheels(requirement->name) &&
                                            cp_contains(&requirement->extras, library->name)));
}

/* Compiled code asks cuda-pathfinder by a bare name. The wheels that it requires show which, and so
 * do those in its extras, but for the compilers and the runtime. */
static cp_vector loads_by_wheels(cp_machine *machine, cp_distribution *distribution) {
    cp_vector loads = {0};
    cp_map seen = {0};
    CP_EACH(const cp_requirement, requirement,
            &cp_metadata_of(machine, distribution)->requirements) {
        const char *marker = requirement->marker;
        const cp_product *product = cp_product_of_wheel(machine, requirement->name);
        bool counts = !marker || cp_matches_any("*\"cu#\" *'cu#'", marker);
        for (size_t index = 0; counts && index < cp_component_count; index++) {
            const cp_component *library = &cp_components[index];
            if (brings(requirement, product, library) &&
                !(marker && library->product->flags & CP_RELEASED_AS_CUDA) &&
                cp_map_add(machine->arena, &seen, library->name, library))
                cp_push(machine->arena, &loads,
                        CP_MAKE(machine->arena, cp_python_load, library->name,
                                .when = marker ? CP_RUNS_MAYBE : CP_RUNS_ALWAYS));
        }
    }
    return loads;
}

/* Its build for the CPU may have overwritten the binaries that would show its use of CUDA. */
static bool may_be_overwritten(cp_machine *machine, cp_distribution *distribution) {
    CP_EACH(const cp_demand, demand, cp_demands_of(machine, distribution)) {
        if (!demand->is_optional && cp_product_of_wheel(machine, demand->requirement->name))
            return !cp_has_recorded_sizes(machine, distribution);
    }
    return false;
}

void cp_add_signs(cp_machine *machine, cp_distribution *distribution,
                  cp_package_contents *contents) {
    cp_arena *arena = machine->arena;
    const cp_framework *row = cp_row_of(distribution);
    if (!row->seeks && !has_kernels(contents))
        contents->seeks = search_for_nvcc(machine, distribution, contents->uses_cuda);
    contents->uses_cuda |= row->seeks || contents->seeks;
    cp_vector loads =
        row->loads ? listed_loads(machine, row) : nvidia_loads(machine, distribution, contents);
    if (!has_kernels(contents) && requires_pathfinder(machine, distribution)) {
        cp_extend(arena, &loads, loads_by_wheels(machine, distribution));
        contents->uses_cuda = true;
    }
    if (!contents->uses_cuda && cp_binaries_of(machine, distribution)->count)
        contents->uses_cuda = may_be_overwritten(machine, distribution);
    cp_entry_point *entry =
        loads.count ? CP_MAKE(arena, cp_entry_point, .uses_cuda = true, .loads = loads) : NULL;
    if (!entry)
        return;
    /* NVRTC is one back end of several. */
    if (!contents->uses_cuda && !cp_is_named_for_gpu(distribution->name) &&
        cp_record_signs_of(machine, distribution).names_nvrtc)
        contents->has_gpu_as_back_end = true;
    cp_push(arena, &entry->variants, cp_unread_library(machine, distribution->info));
    cp_push(arena, &contents->entry_points, entry);
    contents->uses_cuda = true;
}
