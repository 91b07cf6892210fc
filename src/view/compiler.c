/* nvcc with its own parts, and the other tools.
 *
 * nvcc takes the directory that it was started from, with links unresolved, and reads nvcc.profile
 * there. So a link to it beside a link to its profile makes it use the view. */
#include "catalog/belongings.h"
#include "facts/facts.h"
#include "resolve/choice.h"
#include "resolve/verdict.h"
#include "view/contents.h"

static bool is_of_release(cp_survey *survey, cp_candidate *part, cp_version release) {
    cp_version own = cp_release_of(survey->machine, part);
    return release.count == 2 && own.count == 2 && cp_version_same(own, release);
}

/* Wheels of different releases share a directory, so the one beside nvcc may not be its own. */
static cp_candidate *part_for(cp_survey *survey, cp_candidate *nvcc, const cp_component *row) {
    cp_version release = cp_release_of(survey->machine, nvcc);
    cp_candidate *beside = cp_own_copy(survey, nvcc, row, NULL);
    if (beside && (!(row->product->flags & CP_RELEASED_AS_CUDA) ||
                   !cp_site_of(survey->machine, beside) || is_of_release(survey, beside, release)))
        return beside;
    CP_EACH_CANDIDATE(survey, other, cp_search_for(survey, row)) {
        if (cp_is_usable(survey, other) && is_of_release(survey, other, release))
            return other;
    }
    return beside;
}

static void fit_part(cp_contents *contents, const cp_component *row, cp_candidate **chosen) {
    cp_survey *survey = contents->survey;
    cp_candidate *nvcc = contents->nvcc, *usual = *chosen;
    *chosen = part_for(survey, nvcc, row);
    if (!usual || (*chosen && (usual->source != CUPATH_SOURCE_OVERRIDE ||
                               cp_same_file(cp_disk_info(survey->machine, usual->file),
                                            cp_disk_info(survey->machine, (*chosen)->file)))))
        return;
    cp_push(survey->arena, &contents->notes,
            cp_phrase(survey->arena, "left out %s (%s): %s needs %s of its own release",
                      cp_label_of(survey->machine, usual), usual->path,
                      cp_label_of(survey->machine, nvcc), row->file));
}

void cp_fit_compiler(cp_contents *contents) {
    cp_survey *survey = contents->survey;
    cp_candidate *nvcc = cp_chosen(contents, CUPATH_TOOL, "nvcc");
    cp_candidate *runtime = cp_chosen(contents, CUPATH_LIB, "cudart");
    if (nvcc && runtime && !cp_majors_agree(survey->machine, nvcc, runtime)) {
        cp_push(survey->arena, &contents->notes,
                cp_phrase(survey->arena, "left out %s (%s): the runtime is for CUDA %d",
                          cp_label_of(survey->machine, nvcc), nvcc->path, runtime->major));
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
            fit_part(contents, row, chosen);
        else if (*chosen && !cp_majors_agree(survey->machine, *chosen, runtime))
            *chosen = NULL;
    }
}

static void add_compiler_neighbours(cp_contents *contents) {
    cp_survey *survey = contents->survey;
    const char *own = contents->nvcc->path;
    const char *paths[] = {cp_disk_link_target(survey->machine, own), own};
    for (size_t index = 0; index < CP_COUNT(paths); index++) {
        CP_EACH_WORD(survey->arena, name, cp_compiler_neighbours) {
            const char *path = cp_join(survey->arena, cp_parent(survey->arena, paths[index]), name);
            if (cp_disk_info(survey->machine, path).type != CP_FILE_ABSENT)
                cp_tree_link(&contents->tree, "bin", name, path);
        }
    }
}

/* A toolkit's bin has launcher scripts that look for the program from where they were started. */
static const cp_candidate *behind_launcher(cp_survey *survey, const cp_candidate *tool) {
    cp_vector around = {0};
    if (tool->component->dirs && tool->source != CUPATH_SOURCE_OVERRIDE &&
        cp_binary_of(survey->machine, tool)->form != CP_FORM_SOUND)
        around = cp_copies_around(survey->machine, tool, (cp_query){.component = tool->component});
    CP_EACH(cp_candidate, other, &around) {
        if (cp_is_usable(survey, other) &&
            cp_binary_of(survey->machine, other)->form == CP_FORM_SOUND)
            return other;
    }
    return tool;
}

/* Numba and XLA take libnvvm and libdevice from nvvm/, so the two there are of one installation. */
static void add_nvvm_library(cp_contents *contents) {
    cp_survey *survey = contents->survey;
    const cp_component *row = cp_component_named(CUPATH_LIB, "nvvm");
    const cp_candidate *library = contents->nvcc ? part_for(survey, contents->nvcc, row)
                                                 : cp_chosen(contents, CUPATH_LIB, "nvvm");
    if (!library || !(contents->nvcc || cp_chosen(contents, CUPATH_BITCODE, "device")))
        return;
    if (!CP_IS_WINDOWS)
        cp_tree_link(&contents->tree, "nvvm/lib64", row->file, library->path);
    cp_tree_link(&contents->tree, CP_PER_OS("nvvm/lib64", "nvvm/bin"),
                 cp_basename(cp_soname_of(survey->machine, library)), library->path);
}

void cp_add_tools(cp_contents *contents) {
    for (size_t row = 0; row < cp_component_count; row++) {
        const cp_component *component = &cp_components[row];
        if (component->kind == CUPATH_TOOL && contents->chosen[row])
            cp_tree_link(&contents->tree, cp_equal(component->name, "cicc") ? "nvvm/bin" : "bin",
                         component->file,
                         behind_launcher(contents->survey, contents->chosen[row])->path);
    }
    if (contents->nvcc)
        add_compiler_neighbours(contents);
    add_nvvm_library(contents);
}
