/* Trees on disk. They change here, so nothing goes through the machine's memory of the disk. */
#include "os/writing.h"
#include "view/tree.h"

enum {
    /* Far above any that a view has. */
    LARGEST_TEXT = 1 << 14,
    LARGEST_BINARY = 1 << 20
};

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
    if (!cp_os_make_dir(arena, path, false) && cp_os_lstat(arena, path).type != CP_FILE_DIRECTORY)
        cp_fail_taken(arena, path);
}

/* The first `limit` bytes. `data` is NULL unless it is a regular file. */
static cp_bytes read_bytes(cp_arena *arena, const char *path, size_t limit) {
    cp_input input;
    if (!cp_input_open(&input, arena, path, NULL))
        return (cp_bytes){0};
    size_t size = input.size < limit ? (size_t)input.size : limit;
    cp_bytes bytes = {cp_input_slice(&input, 0, size), size};
    cp_input_close(&input);
    return bytes;
}

static cp_bytes bytes_of(const char *text) {
    return (cp_bytes){(const unsigned char *)text, strlen(text)};
}

/* A file that holds the start of the bytes is one that is being written, or whose writer died. */
static void make_own_file(cp_arena *arena, const char *path, cp_bytes bytes) {
    cp_file file;
    if (cp_os_create(arena, path, &file)) {
        cp_os_append(arena, &file, bytes.data, bytes.size);
        cp_os_finish(arena, &file);
        return;
    }
    cp_bytes found = read_bytes(arena, path, bytes.size + 1);
    if (!found.data || found.size > bytes.size || memcmp(found.data, bytes.data, found.size) != 0)
        cp_fail_taken(arena, path);
    else if (found.size < bytes.size)
        cp_os_write_file(arena, path, bytes.data, bytes.size);
}

static void make_entries(cp_arena *arena, const cp_tree *tree, const char *dir) {
    CP_EACH(const cp_entry, entry, &tree->entries) {
        const char *path = cp_join(arena, dir, entry->name);
        if (arena->fault)
            return;
        if (entry->type == CP_ENTRY_DIR)
            make_own_dir(arena, path);
        else if (entry->type == CP_ENTRY_LINK)
            cp_make_own_link(arena, path, entry->text);
        else
            make_own_file(arena, path,
                          entry->type == CP_ENTRY_BINARY ? entry->bytes : bytes_of(entry->text));
    }
}

void cp_tree_write(cp_arena *arena, const cp_tree *tree, const char *dir) {
    make_own_dir(arena, dir);
    /* First, so that whatever is there can be known as cupath's. */
    make_own_file(arena, cp_join(arena, dir, cp_manifest_name), bytes_of(tree->manifest));
    make_entries(arena, tree, dir);
}

bool cp_tree_is_in(cp_arena *arena, const cp_tree *tree, const char *dir) {
    const char *manifest = cp_read_text(arena, cp_join(arena, dir, cp_manifest_name), NULL,
                                        strlen(tree->manifest) + 1);
    if (!manifest || strcmp(manifest, tree->manifest) != 0)
        return false;
    cp_map there = {0}, listed = {0};
    CP_EACH(const cp_entry, entry, &tree->entries) {
        const char *path = cp_join(arena, dir, entry->name), *parent = cp_parent(arena, path);
        cp_vector names = {0};
        if (cp_map_add(arena, &listed, parent, parent))
            cp_os_list(arena, parent, &names);
        CP_EACH(const char, name, &names) {
            cp_map_add(arena, &there, cp_join(arena, parent, name), name);
        }
        if (!cp_map_get(&there, path))
            return false;
    }
    return true;
}

typedef struct walk {
    cp_arena *arena;
    const char *root;
    cp_manifest made, kept;
    bool removes; /* What is `made` and not `kept`. */
    const char *foreign;
} walk;

static cp_entry entry_on_disk(cp_arena *arena, const char *path) {
    const char *target = cp_os_read_link(arena, path);
    if (target)
        return (cp_entry){.type = CP_ENTRY_LINK, .text = target};
    if (cp_os_stat(arena, path).type == CP_FILE_DIRECTORY)
        return (cp_entry){.type = CP_ENTRY_DIR, .text = ""};
    cp_bytes bytes = read_bytes(arena, path, CP_PER_OS(LARGEST_BINARY, LARGEST_TEXT));
    const char *text = bytes.data ? (const char *)bytes.data : "";
    return cp_after(text, "\177ELF")
               ? (cp_entry){.type = CP_ENTRY_BINARY, .text = cp_digest_of_bytes(arena, bytes)}
               : (cp_entry){.type = CP_ENTRY_FILE, .text = text};
}

static bool is_listed(cp_arena *arena, const cp_manifest *manifest, const char *name,
                      const char *path, cp_entry entry) {
    if (cp_map_get(&manifest->has_line, cp_manifest_line(arena, entry.type, name, entry.text)))
        return true;
    const char *identity = cp_link_identity(arena, path);
    return identity && cp_map_get(&manifest->has_line,
                                  cp_manifest_line(arena, CP_ENTRY_IDENTITY, name, identity));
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
        if (!is_listed(arena, &state->made, name, path, entry)) {
            /* On Windows the tree shares its top with whatever the user keeps there. */
            if (*dir || !CP_IS_WINDOWS)
                state->foreign = name;
            continue;
        }
        if (entry.type == CP_ENTRY_DIR)
            visit(state, cp_concat(arena, name, "/", ""));
        if (state->removes && !arena->fault && !is_listed(arena, &state->kept, name, path, entry) &&
            !cp_os_remove(path) && !state->foreign)
            state->foreign = name;
    }
}

static const char *walk_tree(cp_arena *arena, const char *dir, bool removes) {
    walk state = {
        .arena = arena, .root = dir, .made = cp_manifest_read(arena, dir), .removes = removes};
    if (state.made.is_newer)
        return cp_manifest_name;
    visit(&state, "");
    return state.foreign;
}

void cp_tree_update(cp_arena *arena, const cp_tree *tree, const char *dir) {
    walk state = {.arena = arena,
                  .root = dir,
                  .made = cp_manifest_read(arena, dir),
                  .kept = cp_manifest_parse(arena, tree->manifest),
                  .removes = true};
    const char *manifest = cp_join(arena, dir, cp_manifest_name);
    const char *next = cp_concat(arena, manifest, ".next", "");
    /* Until the end the manifest lists both trees. So it never passes for a whole one, and whatever
     * is there can be known as cupath's. */
    cp_os_write_text(
        arena, next,
        cp_concat(arena, tree->manifest, cp_join_all(arena, &state.made.lines, "\n"), "\n"));
    cp_os_replace(arena, next, manifest);
    if (state.made.lines.count)
        visit(&state, "");
    make_entries(arena, tree, dir);
    cp_os_write_text(arena, manifest, tree->manifest);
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
                          "cannot update the view: cupath did not make %s, and a new view would "
                          "lose it; move it elsewhere",
                          cp_join(arena, strchr(foreign, '/') ? dir : old_tree, foreign)));
}
