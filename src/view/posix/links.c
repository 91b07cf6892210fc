/* Symbolic links. */
#include "os/writing.h"
#include "view/tree.h"

void cp_make_own_link(cp_arena *arena, const char *path, const char *target) {
    if (cp_os_make_link(arena, path, target))
        return;
    const char *found = cp_os_read_link(arena, path);
    if (!found || !cp_equal(found, target))
        cp_fail_taken(arena, path);
}

const char *cp_link_identity(cp_arena *arena, const char *path) {
    (void)arena;
    (void)path;
    return NULL;
}
