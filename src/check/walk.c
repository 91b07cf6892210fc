/* The programs and libraries below a directory. */
#include "check/check.h"
#include "sources/overlay.h"

enum {
    DEEPEST = 100
};

typedef struct walk {
    cp_machine *machine;
    cp_check *check;
    cp_map seen;
    cp_vector paths;
} walk;

void cp_cannot_check(cp_check *check, cupath_severity severity, const char *path,
                     const char *reason) {
    CP_FLAG(check, CP_PROBLEM_BAD_FILE, severity,
            cp_format(check->arena, "Cannot check %s: %s.", path, reason), {path});
}

/* Links are followed, as trees of links need. This ends their loops and repeats. */
static bool is_new(walk *at, cp_file_info info) {
    const char *key = cp_file_key(at->machine->arena, info);
    return !info.inode || cp_map_add(at->machine->arena, &at->seen, key, key);
}

bool cp_may_be_binary(cp_machine *machine, const char *path) {
    return cp_is_library_file_name(cp_basename(path)) ||
           (CP_IS_WINDOWS && cp_ends_with(path, ".pyd")) || cp_disk_is_executable(machine, path);
}

/* Python and conda keep archives of their own, which nobody means. */
static bool is_built_package(const char *path) {
    return cp_is_package_file(path) && !strstr(path, "-packages/") &&
           !strstr(path, "/ensurepip/") && !strstr(path, "/pkgs/") &&
           !strstr(path, "/python-wheels/");
}

static void walk_dir(walk *at, const char *dir, int depth) {
    cp_machine *machine = at->machine;
    const cp_listing *listing = depth > DEEPEST ? NULL : cp_disk_listing(machine, dir);
    if (!listing || listing->type == CP_FILE_FORBIDDEN) {
        cp_cannot_check(at->check, depth ? CUPATH_WARNING : CUPATH_ERROR, dir,
                        listing ? "this user may not list it"
                                : "it lies over 100 directories deep");
        return;
    }
    if (!depth && cp_contains(&listing->names, "oci-layout"))
        cp_cannot_check(at->check, CUPATH_ERROR, dir, "it is a container image; use --root");
    if (at->check->progress)
        at->check->progress(at->check->progress_data, at->paths.count, 0);
    cp_vector names = {0};
    CP_EACH(const char, name, &listing->names) {
        /* These are large and hold no code. A suffix would be no proof, as llama.cpp shows. */
        if (!cp_equal(name, "__pycache__") && !cp_equal(name, "include") && !cp_equal(name, ".git"))
            cp_push(machine->arena, &names, name);
    }
    cp_sort_strings(&names);
    CP_EACH(const char, name, &names) {
        const char *path = cp_join(machine->arena, dir, name);
        cp_file_info info = cp_disk_info(machine, path);
        if (info.type == CP_FILE_DIRECTORY && is_new(at, info))
            walk_dir(at, path, depth + 1);
        else if (info.type == CP_FILE_REGULAR &&
                 (cp_may_be_binary(machine, path) || is_built_package(path)) && is_new(at, info))
            cp_push(machine->arena, &at->paths, path);
    }
}

cp_vector cp_binaries_below(cp_check *check, const char *dir) {
    cp_machine *machine = check->machine;
    walk at = {.machine = machine, .check = check};
    is_new(&at, cp_disk_info(machine, dir));
    walk_dir(&at, dir, 0);
    return at.paths;
}
