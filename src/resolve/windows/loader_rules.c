/* Microsoft's "Dynamic-link library search order", for a program that has not changed it. */
#include "resolve/loader_rules.h"

#include "os/windows/system.h"
#include "resolve/windows/system_libraries.h"
#include "sources/loader.h"

bool cp_is_system_library(cp_survey *survey, const char *name) {
    if (cp_after(name, "api-ms-") || cp_after(name, "ext-ms-"))
        return true;
    const char *dir = cp_windows_system_dir(survey->arena);
    return dir && cp_disk_has_entry(survey->machine, cp_join(survey->arena, dir, name));
}

cp_inspection *cp_library_in(cp_survey *survey, const char *dir, const char *name) {
    const char *path = dir ? cp_join(survey->arena, dir, name) : NULL;
    if (!path || !cp_disk_is_file(survey->machine, path))
        return NULL;
    cp_inspection *file = cp_inspect(survey, CUPATH_LIB, path);
    return file->flaw == CP_FLAW_PROCESSOR ? NULL : file;
}

static bool try_dir(cp_survey *survey, const char *dir, const char *name, const char *route,
                    cp_pick *pick) {
    pick->route = route;
    pick->file = cp_library_in(survey, dir, name);
    return pick->file != NULL;
}

cp_pick cp_loader_pick(cp_loader *loader, cp_importer *user, const char *name) {
    cp_survey *survey = loader->survey;
    cp_arena *arena = survey->arena;
    const cp_importer *first = user;
    while (first->loaded_by && first->loaded_by->loaded_by)
        first = first->loaded_by;
    const cp_importer *program = first->loaded_by ? first->loaded_by : first;
    const char *home = program->path ? cp_parent(arena, program->path) : NULL;
    /* A DLL that is loaded by its path has its own directory searched for all that it brings in.
     * One that the program imports has not. */
    bool is_by_path =
        first->path && !cp_contains(&program->binary->needed, cp_basename(first->path));
    const char *system = cp_windows_system_dir(arena);
    cp_pick pick = {0};
    if (try_dir(survey, is_by_path ? cp_parent(arena, first->path) : NULL, name, "beside", &pick) ||
        try_dir(survey, home, name, "beside", &pick))
        return pick;
    /* Python leaves the rest out of the search for a module's imports. Conda's adds its own. */
    if (is_by_path && cp_ends_with(first->path, ".pyd")) {
        if (!try_dir(survey, home ? cp_join(arena, home, "Library/bin") : NULL, name, "conda",
                     &pick))
            pick.is_systems = try_dir(survey, system, name, "system", &pick);
        return pick;
    }
    pick.is_systems =
        try_dir(survey, system, name, "system", &pick) ||
        try_dir(survey, system ? cp_parent(arena, system) : NULL, name, "system", &pick);
    if (pick.file || try_dir(survey, loader->working_dir, name, "working directory", &pick))
        return pick;
    const char *in_front = loader->in_front ? cp_map_get(loader->in_front, name) : NULL;
    if (in_front)
        return (cp_pick){
            .file = cp_inspect(survey, CUPATH_LIB, in_front), .route = "PATH", .is_in_front = true};
    cp_vector given = {0};
    cp_absolute_entries(survey->machine, loader->library_path, CP_PATH_LIST_SEPARATOR, &given);
    CP_EACH(const char, dir, loader->library_path ? &given : cp_library_path(survey->machine)) {
        if (try_dir(survey, dir, name, "PATH", &pick))
            break;
    }
    return pick;
}

/* A module's Python is in the process before it. */
bool cp_loader_takes_for_granted(cp_survey *survey, const char *name) {
    return cp_match("python3*.dll", name) ||
           (!cp_looks_like_nvidia(name) && cp_is_system_library(survey, name));
}

void cp_loader_preloads(cp_loader *loader, cp_vector *names) {
    (void)loader;
    (void)names;
}
