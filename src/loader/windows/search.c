/* Microsoft's "Dynamic-link library search order", for a program that has not changed it. */
#include "catalog/nvidia_names.h"
#include "loader/loader.h"

#include "os/windows/system.h"

/* Whether Windows itself answers to that name, through an API set or from System32. Such a file is
 * not judged: on Arm, one serves two processors. */
static bool is_system_library(cp_machine *machine, const char *name) {
    if (cp_after(name, "api-ms-") || cp_after(name, "ext-ms-"))
        return true;
    const char *dir = cp_windows_system_dir(machine->arena);
    return dir && cp_disk_has_entry(machine, cp_join(machine->arena, dir, name));
}

/* The loader passes over a file for another processor, and stops at any other. `dir` may be NULL.
 */
static cp_inspection *library_in(cp_machine *machine, const char *dir, const char *name) {
    const char *path = dir ? cp_join(machine->arena, dir, name) : NULL;
    if (!path || !cp_disk_is_file(machine, path))
        return NULL;
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
    return file->flaw == CP_FLAW_PROCESSOR ? NULL : file;
}

static bool try_dir(cp_machine *machine, const char *dir, const char *name, const char *route,
                    cp_pick *pick) {
    pick->route = route;
    pick->file = library_in(machine, dir, name);
    return pick->file != NULL;
}

/* The search that cp_os_load() asks for, which leaves out the working directory and PATH. */
static cp_pick pick_in_this_process(cp_machine *machine, const cp_importer *user,
                                    const char *name) {
    cp_vector dirs = {0};
    cp_pick pick = {0};
    while (user->loaded_by && !user->is_opened_by_path)
        user = user->loaded_by;
    cp_push(machine->arena, &dirs, user->path ? cp_parent(machine->arena, user->path) : NULL);
    cp_push(machine->arena, &dirs, cp_at(cp_default_dirs(machine), 0));
    cp_absolute_entries(machine, cp_windows_added_dirs(machine->arena), ";", &dirs);
    for (size_t index = 0; index < dirs.count && !pick.file; index++)
        try_dir(machine, dirs.items[index], name, "beside", &pick);
    return pick;
}

cp_pick cp_loader_pick(const cp_loader *loader, const cp_importer *user, const char *name) {
    cp_machine *machine = loader->machine;
    if (loader->is_running)
        return pick_in_this_process(machine, user, name);
    cp_arena *arena = machine->arena;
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
    if (try_dir(machine, is_by_path ? cp_parent(arena, first->path) : NULL, name, "beside",
                &pick) ||
        try_dir(machine, home, name, "beside", &pick))
        return pick;
    /* Python leaves the rest out of the search for a module's imports. Conda's adds its own. */
    if (is_by_path && cp_ends_with(first->path, ".pyd")) {
        if (!try_dir(machine, home ? cp_join(arena, home, "Library/bin") : NULL, name, "conda",
                     &pick))
            pick.is_systems = try_dir(machine, system, name, "system", &pick);
        return pick;
    }
    pick.is_systems =
        try_dir(machine, system, name, "system", &pick) ||
        try_dir(machine, system ? cp_parent(arena, system) : NULL, name, "system", &pick);
    if (pick.file || try_dir(machine, loader->working_dir, name, "working directory", &pick))
        return pick;
    const cp_map *view = loader->in_front ? loader->in_front : machine->config->in_front;
    const char *in_front = view ? cp_map_get(view, name) : NULL;
    if (in_front)
        return (cp_pick){.file = cp_inspect(machine, CUPATH_LIB, in_front),
                         .route = "PATH",
                         .is_imagined = true};
    CP_EACH(const char, dir, cp_library_path(machine)) {
        if (try_dir(machine, dir, name, "PATH", &pick))
            break;
    }
    return pick;
}

bool cp_loader_suits_auditor(cp_machine *machine) {
    (void)machine;
    return false;
}

/* A module's Python is in the process before it. */
bool cp_loader_takes_for_granted(cp_machine *machine, const char *name) {
    return cp_match("python3*.dll", name) ||
           (!cp_is_nvidia_name(name) && is_system_library(machine, name));
}

void cp_loader_preloads(cp_machine *machine, cp_vector *names) {
    (void)machine;
    (void)names;
}

const char *cp_why_not_found(const char *name) {
    return cp_after(name, "msvcp") || cp_after(name, "vcruntime") || cp_after(name, "vcomp")
               ? "the Microsoft Visual C++ Redistributable, which has it, is not installed"
               : "no copy for this processor is beside it, in System32 or on PATH";
}
