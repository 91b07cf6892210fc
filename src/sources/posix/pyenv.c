/* Follows "Understanding Python version selection" in pyenv's manual. */
#include "sources/posix/pyenv.h"

#include "sources/python.h"

static const char *selected_versions(cp_machine *machine, const char *root) {
    cp_arena *arena = machine->arena;
    const char *text = cp_getenv(machine, "PYENV_VERSION");
    const char *dir = cp_getenv_path(machine, "PYENV_DIR");
    for (dir = dir ? dir : cp_working_dir(machine); !text && dir;
         dir = cp_equal(dir, "/") || !*dir ? NULL : cp_parent(arena, dir))
        text = cp_disk_whole_text(machine, cp_join(arena, dir, ".python-version"),
                                  CP_LARGEST_SETTINGS);
    if (!text)
        text = cp_disk_whole_text(machine, cp_join(arena, root, "version"), CP_LARGEST_SETTINGS);
    return text && *cp_trim(arena, text) ? text : "system";
}

static const char *outside_pyenv(cp_machine *machine, const char *shim) {
    cp_vector dirs = cp_command_dirs(machine);
    CP_EACH(const char, dir, &dirs) {
        const char *path = cp_join(machine->arena, dir, cp_basename(shim));
        if (cp_disk_is_executable(machine, path) && !cp_disk_is_same(machine, path, shim))
            return path;
    }
    return NULL;
}

/* "3.12" stands for the newest 3.12.x. */
static const char *of_version(cp_machine *machine, const char *versions, const char *version,
                              const char *name) {
    cp_arena *arena = machine->arena;
    cp_vector matches = {0};
    CP_EACH(const char, installed, cp_disk_list(machine, versions)) {
        const char *rest = cp_after(installed, version);
        if (rest && *rest == '.' && !rest[strspn(rest, ".0123456789")])
            cp_push(arena, &matches, installed);
    }
    cp_sort_highest_first(&matches);
    if (matches.count && !cp_disk_is_dir(machine, cp_join(arena, versions, version)))
        version = matches.items[0];
    const char *path = cp_format(arena, "%s/%s/bin/%s", versions, version, name);
    return cp_disk_is_file(machine, path) ? path : NULL;
}

const char *cp_behind_pyenv(cp_machine *machine, const char *shim) {
    cp_arena *arena = machine->arena;
    const char *root = cp_strip_elements(arena, shim, "shims/*");
    const char *versions = root ? cp_join(arena, root, "versions") : NULL;
    if (!versions || !cp_disk_is_dir(machine, versions))
        return NULL;
    CP_EACH_FIELD(arena, line, selected_versions(machine, root), ":\r\n") {
        const char *version = cp_trim(arena, line);
        version = cp_copy_n(arena, version, strcspn(version, " \t#"));
        const char *path = !*version ? NULL
                           : cp_equal(version, "system")
                               ? outside_pyenv(machine, shim)
                               : of_version(machine, versions, version, cp_basename(shim));
        if (path)
            return path;
    }
    return outside_pyenv(machine, shim);
}
