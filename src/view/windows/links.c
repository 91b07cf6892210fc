/* Hard links, since symbolic ones need a privilege. */
#include "os/writing.h"
#include "view/tree.h"

#include <inttypes.h>

void cp_make_own_link(cp_arena *arena, const char *path, const char *target) {
    cp_file_info found = cp_os_stat(arena, path);
    if (found.type == CP_FILE_ABSENT)
        cp_os_make_link(arena, path, target);
    else if (found.inode != cp_os_stat(arena, target).inode)
        cp_fail_taken(arena, path);
}

/* An upgrade leaves a hard link with the old file. This changes with it, and so does the tree. */
const char *cp_link_identity(cp_arena *arena, const char *path) {
    cp_file_info info = cp_os_stat(arena, path);
    return info.type == CP_FILE_REGULAR && info.inode ? cp_format(arena, "%" PRIx64, info.inode)
                                                      : NULL;
}
