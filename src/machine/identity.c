/* Which file a path leads to, and whether two are the same. */
#include "machine/disk.h"

const char *cp_file_key(cp_arena *arena, cp_file_info info) {
    return cp_format(arena, "%llx:%llx", (unsigned long long)info.device,
                     (unsigned long long)info.inode);
}

bool cp_disk_is_same(cp_machine *machine, const char *a, const char *b) {
    return a && b &&
           (cp_equal(a, b) || cp_same_file(cp_disk_info(machine, a), cp_disk_info(machine, b)));
}

bool cp_disk_is_among(cp_machine *machine, const cp_vector *paths, const char *path) {
    CP_EACH(const char, listed, paths) {
        if (cp_disk_is_same(machine, listed, path))
            return true;
    }
    return false;
}

void cp_push_new_dir(cp_machine *machine, cp_vector *dirs, const char *dir) {
    if (cp_disk_is_dir(machine, dir) && !cp_disk_is_among(machine, dirs, dir))
        cp_push(machine->arena, dirs, dir);
}

const char *cp_disk_link_target(cp_machine *machine, const char *path) {
    const char *target;
    for (int links = 0; links < CP_MOST_LINKS && (target = cp_disk_read_link(machine, path));
         links++) {
        if (!cp_is_absolute(target))
            target = cp_join(machine->arena, cp_parent(machine->arena, path), target);
        path = cp_disk_tidy(machine, target);
    }
    return path;
}

const char *cp_disk_tidy(cp_machine *machine, const char *path) {
    path = cp_normalize(machine->arena, path);
    const char *end = NULL;
    for (const char *at = path; (at = strstr(at, "/..")) != NULL; at++) {
        if (!at[3] || at[3] == '/')
            end = at + 3;
    }
    if (!end)
        return path;
    const char *head = cp_copy_n(machine->arena, path, (size_t)(end - path));
    return cp_join(machine->arena, cp_disk_real_path(machine, head), *end ? end + 1 : ".");
}
