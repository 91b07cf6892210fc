/* With no link to a directory to switch, a view in a directory that the user names is the tree
 * itself. */
#include "os/writing.h"
#include "view/tree.h"

static void move_top_entries(const cp_tree *tree, const char *from, const char *to) {
    cp_arena *arena = tree->machine->arena;
    CP_EACH(const cp_entry, entry, &tree->entries) {
        const char *path = strchr(entry->name, '/') ? NULL : cp_join(arena, to, entry->name);
        if (path && cp_os_stat(arena, path).type != CP_FILE_ABSENT)
            cp_fail_taken(arena, path);
        else if (path)
            cp_os_replace(arena, cp_join(arena, from, entry->name), path);
    }
}

/* The new tree is made aside first: its files may be the old one's, and a link may fail. */
void cp_switch_to(const cp_tree *tree, const char *dir, const char *store) {
    cp_arena *arena = tree->machine->arena;
    dir = cp_disk_real_path(tree->machine, dir);
    const char *manifest = cp_join(arena, dir, cp_manifest_name);
    const char *old = cp_read_text(arena, manifest, NULL, strlen(tree->manifest) + 1);
    if (old && cp_equal(old, tree->manifest)) {
        cp_tree_write(arena, tree, dir);
        return;
    }
    const char *fresh = cp_join(arena, store, tree->name);
    cp_check_old_tree(arena, dir, dir);
    cp_tree_write(arena, tree, fresh);
    /* The store keeps `dir` itself from going. */
    cp_tree_remove(arena, dir);
    if (cp_os_stat(arena, manifest).type == CP_FILE_ABSENT)
        cp_os_write_text(arena, manifest, tree->manifest);
    else
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena, "cannot remove the old view in %s; close the programs that use it",
                          dir));
    move_top_entries(tree, fresh, dir);
}
