#include "view/tree.h"

#include "base/checksum.h"

#include <inttypes.h>

/* Should two trees ever share a name, writing the second fails on the first's entries. */
const char *cp_digest_of_bytes(cp_arena *arena, cp_bytes bytes) {
    return cp_format(arena, "%016" PRIx64,
                     cp_checksum_add(CP_EMPTY_CHECKSUM, bytes.data, bytes.size));
}

const char *cp_digest(cp_arena *arena, const char *text) {
    return cp_digest_of_bytes(arena, (cp_bytes){(const unsigned char *)text, strlen(text)});
}

void cp_tree_add(cp_tree *tree, cp_entry_type type, const char *name, const char *text) {
    cp_arena *arena = tree->machine->arena;
    const char *slash = strrchr(name, '/');
    const cp_entry *parent =
        slash ? cp_map_get_n(&tree->by_name, name, (size_t)(slash - name)) : NULL;
    if (slash && !parent)
        cp_tree_add(tree, CP_ENTRY_DIR, cp_parent(arena, name), "");
    /* An entry below a link would be written into the installation that it leads to. */
    cp_entry *entry = parent && parent->type != CP_ENTRY_DIR ? NULL : CP_NEW(arena, cp_entry);
    if (entry && cp_map_add(arena, &tree->by_name, name, entry)) {
        *entry = (cp_entry){.type = type, .name = name, .text = text};
        cp_push(arena, &tree->entries, entry);
    }
}

void cp_tree_add_binary(cp_tree *tree, const char *name, cp_bytes bytes) {
    cp_tree_add(tree, CP_ENTRY_BINARY, name, cp_digest_of_bytes(tree->machine->arena, bytes));
    cp_entry *entry = cp_map_get(&tree->by_name, name);
    if (entry && !entry->bytes.data)
        entry->bytes = bytes;
}

cp_map cp_tree_targets(cp_arena *arena, const cp_tree *tree) {
    cp_map targets = {0};
    CP_EACH(const cp_entry, entry, &tree->entries) {
        if (entry->type == CP_ENTRY_LINK)
            cp_map_add(arena, &targets, cp_copy(arena, cp_basename(entry->name)),
                       cp_copy(arena, entry->text));
    }
    return targets;
}

void cp_fail_taken(cp_arena *arena, const char *path) {
    cp_fail(
        arena, CUPATH_IO_ERROR,
        cp_phrase(arena, "%s is in the way, and cupath did not make it; move it elsewhere", path));
}

static const char *after_tree_name(const char *text) {
    enum {
        DIGITS = 16
    };
    const char *digest = cp_after(text, "view-");
    return digest && strspn(digest, "0123456789abcdef") == DIGITS ? digest + DIGITS : NULL;
}

bool cp_is_tree_name(const char *name) {
    const char *rest = after_tree_name(name);
    return rest && !*rest;
}

bool cp_is_inside_tree(const char *path) {
    for (; (path = strstr(path, "/view-")) != NULL; path++) {
        const char *rest = after_tree_name(path + 1);
        if (rest && (!*rest || *rest == '/'))
            return true;
    }
    return false;
}

/* The file's own name stays, even if it is a link: libcudart.so.12 outlasts an upgrade. But a view
 * may be replaced by the one being made, so the target is what comes after the last view on the way
 * to the file. NULL for a file that a user put into a view. */
static const char *target_for(cp_machine *machine, const char *path) {
    cp_arena *arena = machine->arena;
    const char *target = NULL;
    for (int links = 0; path && links < CP_MOST_LINKS; links++) {
        const char *dir = cp_disk_real_path(machine, cp_parent(arena, path));
        path = cp_join(arena, dir, cp_basename(path));
        target = cp_is_inside_tree(dir) ? NULL : target ? target : path;
        const char *next = cp_disk_read_link(machine, path);
        path = next && !cp_is_absolute(next) ? cp_join(arena, dir, next) : next;
    }
    return target;
}

static void merge_entries(cp_tree *tree, const char *dir, const char *source);

/* A hard link cannot lead to a directory, so that is rebuilt. Junctions may form a loop, and are
 * followed only near the top. */
static void add_each_file(cp_tree *tree, const char *name, const char *dir) {
    enum {
        DEEPEST_LINK = 3
    };
    int depth = 0;
    for (const char *at = name; *at; at++)
        depth += *at == '/';
    if (depth > DEEPEST_LINK && cp_disk_read_link(tree->machine, dir))
        return;
    cp_tree_add(tree, CP_ENTRY_DIR, name, "");
    merge_entries(tree, name, dir);
}

void cp_tree_link(cp_tree *tree, const char *dir, const char *name, const char *path) {
    name = *dir ? cp_join(tree->machine->arena, dir, name) : name;
    const char *target = cp_map_get(&tree->by_name, name) ? NULL : target_for(tree->machine, path);
    if (target && CP_IS_WINDOWS && cp_disk_is_dir(tree->machine, target))
        add_each_file(tree, name, target);
    else if (target)
        cp_tree_add(tree, CP_ENTRY_LINK, name, target);
}

static void merge_entries(cp_tree *tree, const char *dir, const char *source) {
    CP_EACH(const char, name, cp_disk_list(tree->machine, source)) {
        cp_tree_merge(tree, dir, name, cp_join(tree->machine->arena, source, name));
    }
}

void cp_tree_merge(cp_tree *tree, const char *dir, const char *name, const char *path) {
    cp_machine *machine = tree->machine;
    const char *whole_name = cp_join(machine->arena, dir, name);
    cp_entry *entry = cp_map_get(&tree->by_name, whole_name);
    if (!entry) {
        /* A wheel has no links of its own, so none of its many headers is examined for one. */
        const char *source = cp_disk_real_path(machine, cp_parent(machine->arena, path));
        if (!CP_IS_WINDOWS && strstr(source, "-packages/") && !cp_is_inside_tree(source))
            cp_tree_add(tree, CP_ENTRY_LINK, whole_name, cp_join(machine->arena, source, name));
        else
            cp_tree_link(tree, dir, name, path);
        return;
    }
    /* Only real directories are entered, so that a loop of links cannot go on for ever. */
    if (!cp_disk_is_dir(machine, path) || cp_disk_read_link(machine, path))
        return;
    if (entry->type == CP_ENTRY_LINK && cp_disk_is_dir(machine, entry->text) &&
        !cp_disk_is_same(machine, entry->text, path)) {
        const char *first = entry->text;
        *entry = (cp_entry){.type = CP_ENTRY_DIR, .name = entry->name, .text = ""};
        merge_entries(tree, whole_name, first);
    }
    if (entry->type == CP_ENTRY_DIR)
        merge_entries(tree, whole_name, path);
}
