/* nvcc with its own components, and the other tools.
 *
 * nvcc takes the directory that it was started from, with links unresolved, and reads nvcc.profile
 * there. So a link to it beside a link to its profile makes it use the view. */
#include "catalog/companions.h"
#include "resolve/choice.h"
#include "view/contents.h"

static bool is_of_release(cp_resolver *resolver, cp_candidate *copy, cp_version release) {
    cp_version own = cp_release_of(resolver->machine, copy);
    return release.count == 2 && own.count == 2 && cp_version_same(own, release);
}

/* Wheels of different releases share a directory, so the one beside nvcc may not be its own. */
static cp_candidate *copy_for_nvcc(cp_resolver *resolver, cp_candidate *nvcc,
                                   const cp_component *row) {
    cp_version release = cp_release_of(resolver->machine, nvcc);
    cp_candidate *beside = cp_own_copy(resolver, nvcc, row, NULL);
    if (beside &&
        (!(row->product->flags & CP_RELEASED_AS_CUDA) || !cp_site_of(resolver->machine, beside) ||
         is_of_release(resolver, beside, release)))
        return beside;
    CP_EACH_CANDIDATE(resolver, other, cp_search_for(resolver, row)) {
        if (cp_is_usable(resolver, other) && is_of_release(resolver, other, release))
            return other;
    }
    return beside;
}

static void fit_to_nvcc(cp_contents *contents, const cp_component *row, cp_candidate **chosen) {
    cp_resolver *resolver = contents->resolver;
    cp_candidate *nvcc = contents->nvcc, *usual = *chosen;
    *chosen = copy_for_nvcc(resolver, nvcc, row);
    if (!usual || (*chosen && (usual->source != CUPATH_SOURCE_OVERRIDE ||
                               cp_same_file(cp_disk_info(resolver->machine, usual->file),
                                            cp_disk_info(resolver->machine, (*chosen)->file)))))
        return;
    cp_leave_out(contents, usual,
                 cp_format(resolver->arena, "%s needs %s of its own release",
                           cp_label_of(resolver->machine, nvcc), row->file));
}

void cp_fit_compiler(cp_contents *contents) {
    cp_resolver *resolver = contents->resolver;
    cp_candidate *nvcc = cp_chosen(contents, CUPATH_TOOL, "nvcc");
    cp_candidate *runtime = cp_chosen(contents, CUPATH_LIB, "cudart");
    if (nvcc && runtime && !cp_majors_agree(resolver->machine, nvcc, runtime)) {
        cp_leave_out(contents, nvcc,
                     cp_format(resolver->arena, "the runtime is for CUDA %d", runtime->major));
        contents->chosen[nvcc->component - cp_components] = NULL;
    } else {
        contents->nvcc = nvcc;
    }
    for (size_t index = 0; nvcc && index < cp_component_count; index++) {
        const cp_component *row = &cp_components[index];
        cp_candidate **chosen = &contents->chosen[index];
        if (!cp_goes_with_nvcc(row) || row == nvcc->component)
            continue;
        if (contents->nvcc)
            fit_to_nvcc(contents, row, chosen);
        else if (*chosen && !cp_majors_agree(resolver->machine, *chosen, runtime))
            *chosen = NULL;
    }
}

static void add_compiler_neighbours(cp_contents *contents) {
    cp_resolver *resolver = contents->resolver;
    const char *own = contents->nvcc->path;
    const char *paths[] = {cp_disk_link_target(resolver->machine, own), own};
    for (size_t index = 0; index < CP_COUNT(paths); index++) {
        CP_EACH_WORD(resolver->arena, name, cp_compiler_neighbours) {
            const char *path =
                cp_join(resolver->arena, cp_parent(resolver->arena, paths[index]), name);
            if (cp_disk_info(resolver->machine, path).type != CP_FILE_ABSENT)
                cp_tree_link(&contents->tree, "bin", name, path);
        }
    }
}

/* A toolkit's bin has launcher scripts that look for the program from where they were started. */
static const cp_candidate *behind_launcher(cp_resolver *resolver, const cp_candidate *tool) {
    cp_vector around = {0};
    if (tool->component->dirs && tool->source != CUPATH_SOURCE_OVERRIDE &&
        cp_binary_of(resolver->machine, tool)->form != CP_FORM_SOUND)
        around =
            cp_copies_around(resolver->machine, tool, (cp_query){.component = tool->component});
    CP_EACH(cp_candidate, other, &around) {
        if (cp_is_usable(resolver, other) &&
            cp_binary_of(resolver->machine, other)->form == CP_FORM_SOUND)
            return other;
    }
    return tool;
}

/* Numba and XLA take libnvvm and libdevice from nvvm/, so the two there are of one installation. */
static void add_nvvm_library(cp_contents *contents) {
    cp_resolver *resolver = contents->resolver;
    const cp_component *row = cp_component_named(CUPATH_LIB, "nvvm");
    const cp_candidate *library = contents->nvcc ? copy_for_nvcc(resolver, contents->nvcc, row)
                                                 : cp_chosen(contents, CUPATH_LIB, "nvvm");
    if (!library || !(contents->nvcc || cp_chosen(contents, CUPATH_BITCODE, "device")))
        return;
    if (!CP_IS_WINDOWS)
        cp_tree_link(&contents->tree, "nvvm/lib64", row->file, library->path);
    cp_tree_link(&contents->tree, CP_PER_OS("nvvm/lib64", "nvvm/bin"),
                 cp_basename(cp_soname_of(resolver->machine, library)), library->path);
}

void cp_add_tools(cp_contents *contents) {
    for (size_t row = 0; row < cp_component_count; row++) {
        const cp_component *component = &cp_components[row];
        if (component->kind == CUPATH_TOOL && contents->chosen[row])
            cp_tree_link(&contents->tree, cp_equal(component->name, "cicc") ? "nvvm/bin" : "bin",
                         component->file,
                         behind_launcher(contents->resolver, contents->chosen[row])->path);
    }
    if (contents->nvcc)
        add_compiler_neighbours(contents);
    add_nvvm_library(contents);
}
