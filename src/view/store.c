/* Trees on disk. They change here, so nothing goes through the machine's memory of the disk. */
#include "os/writing.h"
#include "view/tree.h"

enum {
    LARGEST_FILE = 4096 /* Far above any that a view has. */
};

void cp_fail_taken(cp_arena *arena, const char *path) {
    cp_fail(
        arena, CUPATH_IO_ERROR,
        cp_phrase(arena, "%s is in the way, and cupath did not make it; move it elsewhere", path));
}

void cp_make_dirs(cp_arena *arena, const char *path, bool is_private) {
    if (arena->fault || cp_os_stat(arena, path).type == CP_FILE_DIRECTORY)
        return;
    const char *parent = cp_parent(arena, path);
    if (!cp_equal(parent, path))
        cp_make_dirs(arena, parent, is_private);
    cp_os_make_dir(arena, path, is_private);
    if (cp_os_stat(arena, path).type != CP_FILE_DIRECTORY)
        cp_fail(arena, CUPATH_IO_ERROR, cp_phrase(arena, "%s is not a directory", path));
}

static void make_own_dir(cp_arena *arena, const char *path) {
    if (cp_os_read_link(arena, path))
        cp_fail_taken(arena, path);
    cp_make_dirs(arena, path, false);
}

/* A file that holds the start of the text is one that is being written, or whose writer died. */
static void make_own_file(cp_arena *arena, const char *path, const char *text) {
    const char *found = cp_read_text(arena, path, NULL, strlen(text) + 1);
    if (found && !cp_after(text, found))
        cp_fail_taken(arena, path);
    else if (!found || !cp_equal(text, found))
        cp_os_write_text(arena, path, text);
}

void cp_tree_write(const cp_tree *tree, const char *dir) {
    cp_arena *arena = tree->machine->arena;
    make_own_dir(arena, dir);
    /* First, so that whatever is there can be known as cupath's. */
    make_own_file(arena, cp_join(arena, dir, cp_manifest_name), tree->manifest);
    CP_EACH(const cp_entry, entry, &tree->entries) {
        const char *path = cp_join(arena, dir, entry->name);
        if (entry->type == CP_ENTRY_DIR)
            make_own_dir(arena, path);
        else if (entry->type == CP_ENTRY_LINK)
            cp_make_own_link(arena, path, entry->text);
        else
            make_own_file(arena, path, entry->text);
    }
}

typedef struct walk {
    cp_arena *arena;
    const char *root;
    cp_map made;
    bool removes;
    const char *foreign;
} walk;

static cp_entry entry_on_disk(cp_arena *arena, const char *path) {
    const char *target = cp_os_read_link(arena, path);
    if (target)
        return (cp_entry){.type = CP_ENTRY_LINK, .text = target};
    cp_file_info info = cp_os_stat(arena, path);
    if (info.type == CP_FILE_DIRECTORY)
        return (cp_entry){.type = CP_ENTRY_DIR, .text = ""};
    const char *text = cp_read_text(arena, path, &info, LARGEST_FILE);
    return (cp_entry){.type = CP_ENTRY_FILE, .text = text ? text : ""};
}

static bool is_listed(const walk *state, const char *name, const char *path, cp_entry entry) {
    cp_arena *arena = state->arena;
    if (cp_map_get(&state->made, cp_manifest_line(arena, entry.type, name, entry.text)))
        return true;
    const char *identity = cp_link_identity(arena, path);
    return identity &&
           cp_map_get(&state->made, cp_manifest_line(arena, CP_ENTRY_IDENTITY, name, identity));
}

/* `dir` is relative to the root, and empty or ends in a slash. Links are never followed. */
static void visit(walk *state, const char *dir) {
    cp_arena *arena = state->arena;
    cp_vector names = {0};
    cp_os_list(arena, cp_concat(arena, state->root, "/", dir), &names);
    CP_EACH(const char, base, &names) {
        const char *name = cp_concat(arena, dir, base, ""),
                   *path = cp_join(arena, state->root, name);
        if (cp_equal(name, cp_manifest_name))
            continue;
        cp_entry entry = entry_on_disk(arena, path);
        if (!is_listed(state, name, path, entry)) {
            /* On Windows the tree shares its top with whatever the user keeps there. */
            if (*dir || !CP_IS_WINDOWS)
                state->foreign = name;
            continue;
        }
        if (entry.type == CP_ENTRY_DIR)
            visit(state, cp_concat(arena, name, "/", ""));
        if (state->removes && !arena->fault && !cp_os_remove(path) && !state->foreign)
            state->foreign = name;
    }
}

static const char *walk_tree(cp_arena *arena, const char *dir, bool removes) {
    walk state = {.arena = arena, .root = dir, .removes = removes};
    if (!cp_manifest_read(arena, dir, &state.made))
        return cp_manifest_name;
    visit(&state, "");
    return state.foreign;
}

const char *cp_foreign_entry(cp_arena *arena, const char *dir) {
    return walk_tree(arena, dir, false);
}

void cp_tree_remove(cp_arena *arena, const char *dir) {
    if (!cp_os_read_link(arena, dir) && !walk_tree(arena, dir, true) && !arena->fault &&
        cp_os_remove(cp_join(arena, dir, cp_manifest_name)))
        cp_os_remove(dir);
}

void cp_check_old_tree(cp_arena *arena, const char *dir, const char *old_tree) {
    const char *foreign = cp_foreign_entry(arena, old_tree);
    if (foreign && cp_equal(foreign, cp_manifest_name))
        cp_fail(
            arena, CUPATH_IO_ERROR,
            cp_phrase(arena, "%s was made by a newer cupath; use that, or another directory", dir));
    else if (foreign)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena,
                          "the view stays as it is, because cupath did not make %s and a new "
                          "view would lose it; move it elsewhere",
                          cp_join(arena, strchr(foreign, '/') ? dir : old_tree, foreign)));
}
