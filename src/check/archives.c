/* A wheel or a conda package as an operand. */
#include "check/check.h"
#include "machine/root.h"
#include "sources/overlay.h"

/* A framework's programs are its tests and tools. */
static bool is_library(cp_machine *machine, const char *path) {
    (void)machine;
    return cp_is_library_file_name(cp_basename(path));
}

const char *cp_archive_named(cp_check *check, const char *typed) {
    cp_machine host = {.arena = check->arena, .config = &(cp_config){0}};
    if (!cp_is_package_file(typed))
        return NULL;
    const char *path = cp_typed_path(check->machine, typed);
    path = cp_disk_is_file(check->machine, path) ? cp_root_host_path(check->machine, path) : NULL;
    path = path ? path : cp_typed_path(&host, typed);
    return cp_is_absolute(path) && cp_disk_is_file(&host, path) ? path : NULL;
}

cp_vector cp_open_archive(cp_check *check, const char *path, cp_unit **unit) {
    cp_arena *arena = check->arena;
    *unit = NULL;
    cp_reserve(arena, &check->archives, check->archives.count + 1);
    cp_installed_archive installed = cp_install_archive(check->machine, path);
    const cp_overlay *overlay = installed.config.overlay;
    cp_push(arena, &check->archives, overlay ? overlay->archive : NULL);
    if (installed.refusal)
        cp_cannot_check(check, CUPATH_ERROR, path, installed.refusal);
    cp_judge *judge = overlay && !installed.refusal && !arena->fault
                          ? cp_judge_for(check, installed.config)
                          : NULL;
    if (!judge)
        return (cp_vector){0};
    cp_distribution *own = cp_overlaid_distribution(judge->machine);
    const char *name = cp_basename(path);
    *unit = own ? cp_unit_of_package(check, judge, own, name)
                : cp_unit_for(check, path, (cp_unit){.name = name, judge});
    if (*unit)
        (*unit)->is_named = true;
    return cp_overlaid_files(judge->machine, own && own->framework ? is_library : cp_may_be_binary);
}

static bool links_nvidia(const cp_inspection *file) {
    CP_EACH(const char, name, &file->binary.needed) {
        if (cp_is_nvidia_name(name))
            return true;
    }
    return false;
}

/* conda puts its own prefix in place of the padded one that a package was built in. */
static bool is_builders(const char *dir, const cp_inspection *file) {
    if (!cp_is_absolute(dir) || strstr(dir, "placehold"))
        return false;
    for (const char *at = dir; *at; at++) {
        if (cp_after_any_case(at, "cuda") || cp_after_any_case(at, "nvidia"))
            return true;
    }
    return !cp_after(dir, "/usr/lib") && !cp_after(dir, "/lib") && links_nvidia(file);
}

void cp_check_builders_paths(cp_check *check, const cp_unit *unit) {
    cp_arena *arena = check->arena;
    cp_vector dirs = {0}, files = {0};
    if (!unit->judge->machine->config->overlay)
        return;
    CP_EACH(const cp_inspection, file, &unit->files) {
        const cp_binary *binary = &file->binary;
        const char *run_path = binary->runpath ? binary->runpath : binary->rpath;
        CP_EACH_FIELD(arena, dir, run_path, ":") {
            if (is_builders(dir, file)) {
                cp_push_unique(arena, &dirs, dir);
                cp_push_unique(arena, &files, file->path);
            }
        }
    }
    if (!files.count)
        return;
    CP_FLAG(check, CP_PROBLEM_BUILDERS_RUN_PATH, CUPATH_WARNING,
            cp_format(arena,
                      "The run path of %s%s leads into the machine that built it (%s). A user gets "
                      "whatever lies there, or nothing. Link it with a run path that starts at "
                      "$ORIGIN.",
                      (const char *)files.items[0],
                      files.count > 1 ? cp_format(arena, " and %zu more", files.count - 1) : "",
                      cp_join_all(arena, &dirs, ", ")),
            .more_paths = files);
}
