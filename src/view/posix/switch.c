/* A view in a directory that the user names is:
 *
 *     bin, include, ...          links to .cupath-view/current/bin, ...
 *     .cupath-view/current       a link to the tree in use
 *     .cupath-view/view-DIGEST   the tree
 *
 * Renaming one link over `current` switches everything at once. Unlike an exchange of directories,
 * that works on NFS and Lustre too, and never moves the user's directory. */
#include "os/writing.h"
#include "view/tree.h"

void cp_switch_to(const cp_tree *tree, const char *dir, const char *store) {
    cp_arena *arena = tree->machine->arena;
    const char *current = cp_join(arena, store, "current"), *next = cp_join(arena, store, "next");
    const char *old = cp_os_read_link(arena, current);
    bool is_same = old && cp_equal(old, tree->name);
    if (old && !is_same)
        cp_check_old_tree(arena, dir, current);
    cp_tree_write(arena, tree, cp_join(arena, store, tree->name));
    CP_EACH(const cp_entry, entry, &tree->entries) {
        if (!strchr(entry->name, '/'))
            cp_make_own_link(arena, cp_join(arena, dir, entry->name),
                             cp_concat(arena, cp_basename(store), "/current/", entry->name));
    }
    if (!old) {
        cp_make_own_link(arena, current, tree->name);
    } else if (!is_same) {
        if (cp_os_read_link(arena, next))
            cp_os_remove(next);
        cp_make_own_link(arena, next, tree->name);
        cp_os_replace(arena, next, current);
    }
}
