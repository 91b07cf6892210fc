/* The versions that a user once asked for still bind conda, and `pixi add` pins all that it adds.
 * So a move to another CUDA release must free CUDA's own packages. */
#include "facts/distribution.h"
#include "fix/fix.h"
#include "formats/conda_match.h"
#include "formats/settings.h"

/* Each request is a line such as: # update specs: ["python=3.12",
 * "nvidia::cuda-nvcc[version='>=13']"] */
static bool is_pinned_in_history(cp_arena *arena, const char *history, const char *name) {
    CP_EACH_FIELD(arena, line, history, "\r\n") {
        CP_EACH_FIELD(arena, spec, cp_after(line, "# update specs:"), "\"':") {
            const char *rest = cp_after(spec, name);
            if (rest && *rest && strchr(" <>=~[", *rest))
                return true;
        }
    }
    return false;
}

/* A package of the toolkit, or one such as cuda-toolkit that stands for several. */
static bool is_of_release(const char *name, cp_version version, cp_version release) {
    for (size_t index = 0; index < cp_component_count; index++) {
        const cp_product *product = cp_components[index].product;
        if (product->flags & CP_TOOLKIT && cp_is_among(name, product->conda))
            return true;
    }
    return cp_after(name, "cuda") && version.number[0] == release.number[0];
}

static bool leaves_release(cp_arena *arena, const cp_vector *specs, const char *installed) {
    CP_EACH(const char, spec, specs) {
        cp_conda_match match = cp_conda_match_parse(arena, spec);
        if (cp_equal(match.name, "cuda-version"))
            return !cp_conda_versions_allow(arena, match.versions, installed);
    }
    return false;
}

static const char *requests_of(cp_machine *machine, const char *prefix, const char *workspace) {
    cp_arena *arena = machine->arena;
    const char *path = workspace ? cp_join(arena, workspace, "pixi.toml")
                                 : cp_join(arena, prefix, "conda-meta/history");
    if (workspace && !cp_disk_is_file(machine, path))
        path = cp_join(arena, workspace, "pyproject.toml");
    return cp_disk_text(machine, path, CP_LARGEST_RECORD);
}

cp_vector cp_with_pins_freed(cp_machine *machine, const char *prefix, const cp_vector *specs) {
    cp_arena *arena = machine->arena;
    cp_vector all = {0}, named = {0};
    cp_extend(arena, &all, *specs);
    const cp_conda_record *cuda = cp_conda_package(machine, prefix, "cuda-version");
    if (!cuda || !cuda->version || !leaves_release(arena, specs, cuda->version))
        return all;
    CP_EACH(const char, spec, specs) {
        cp_push(arena, &named, cp_conda_match_parse(arena, spec).name);
    }
    const char *workspace = cp_pixi_workspace_of(machine, prefix);
    const char *requests = requests_of(machine, prefix, workspace);
    cp_vector freed = {0};
    CP_EACH(const char, entry, cp_disk_list(machine, cp_join(arena, prefix, "conda-meta"))) {
        const char *name = cp_conda_record_name(arena, entry);
        if (name && !cp_contains(&named, name) &&
            is_of_release(name, cp_conda_record_version(entry, name),
                          cp_version_parse(cuda->version)) &&
            (workspace ? cp_setting(arena, requests, name, '=') != NULL
                       : is_pinned_in_history(arena, requests, name)))
            cp_push(arena, &freed, cp_concat(arena, name, "=*", ""));
    }
    cp_sort_strings(&freed);
    cp_extend(arena, &all, freed);
    return all;
}
