/* The views in one cache directory.
 *
 * Nodes that share a home may have other toolkits or GPUs, so one key has a row of views, and a
 * node takes the first that it can change without harm to another. Each view has a record of who
 * made it last, with a line for each of these:
 *
 *     host NAME    hardware TEXT    major NUMBER    environment PATH
 *     above DEVICE:INODE PATH       for the directories above the environment
 */
#include "os/writing.h"
#include "view/places.h"

#include <inttypes.h>

enum {
    MOST_SLOTS = 64,
    LARGEST_RECORD = 1 << 20
};

const char cp_commands_dir[] = ".cupath-commands";
static const char record_name[] = ".cupath-origin", lock_name[] = ".cupath-lock";

static const char *slot_path(cp_arena *arena, const char *cache, const cp_identity *identity,
                             int slot) {
    const char *name = cp_digest(arena, cp_format(arena, "%s %d", identity->key, slot));
    return cp_concat(arena, cache, "/view-", name);
}

static const char *line_of(cp_arena *arena, const char *field, const char *value) {
    return cp_format(arena, "\n%s %s\n", field, cp_escaped(arena, value));
}

static const char *line_for_ancestor(cp_arena *arena, const char *dir, cp_file_info info) {
    return line_of(arena, "above",
                   cp_format(arena, "%" PRIx64 ":%" PRIx64 " %s", info.device, info.inode, dir));
}

static const char *major_line(cp_arena *arena, const cp_identity *identity) {
    return line_of(arena, "major", cp_format(arena, "%d", identity->major));
}

static const char *record_of(cp_arena *arena, const cp_identity *identity) {
    cp_vector lines =
        CP_LIST(arena, line_of(arena, "host", identity->host),
                line_of(arena, "hardware", identity->hardware), major_line(arena, identity),
                line_of(arena, "environment", identity->environment));
    for (const char *dir = identity->environment;
         *dir && !arena->fault && !cp_equal(dir, cp_parent(arena, dir));) {
        dir = cp_parent(arena, dir);
        cp_push(arena, &lines, line_for_ancestor(arena, dir, cp_os_stat(arena, dir)));
    }
    return cp_join_all(arena, &lines, "");
}

static const char *read_record(cp_arena *arena, const char *view) {
    return cp_read_text(arena, cp_join(arena, view, record_name), NULL, LARGEST_RECORD);
}

static bool is_node_local(const cp_identity *identity, const char *target) {
    CP_EACH(const char, dir, &identity->shared_dirs) {
        if (cp_is_below(target, dir))
            return false;
    }
    return cp_is_absolute(target);
}

/* Whether the differences between the view and `tree` can be put down to what was installed since,
 * and not to this being another sort of node. */
static bool is_for_this_node(cp_arena *arena, const char *view, const char *record,
                             const cp_identity *identity, const cp_tree *tree) {
    bool is_same_host = strstr(record, line_of(arena, "host", identity->host)) != NULL;
    if (!strstr(record, line_of(arena, "hardware", identity->hardware)) &&
        !(is_same_host && strstr(record, major_line(arena, identity))))
        return false;
    cp_manifest old = cp_manifest_read(arena, view), new = cp_manifest_parse(arena, tree->manifest);
    CP_EACH(const char, line, &old.lines) {
        const char *target =
            cp_map_get(&new.has_line, line) ? NULL : cp_link_target_in(arena, line);
        if (target && is_node_local(identity, target) &&
            cp_os_stat(arena, target).type == CP_FILE_ABSENT)
            return false;
    }
    if (is_same_host)
        return !old.is_newer;
    CP_EACH(const char, line, &new.lines) {
        const char *target =
            cp_map_get(&old.has_line, line) ? NULL : cp_link_target_in(arena, line);
        if (target && is_node_local(identity, target))
            return false;
    }
    return !old.is_newer;
}

static const char *slot_for(cp_arena *arena, const char *cache, const cp_identity *identity,
                            const cp_tree *tree) {
    const char *view = NULL;
    for (int slot = 0; slot < MOST_SLOTS && !arena->fault; slot++) {
        view = slot_path(arena, cache, identity, slot);
        const char *record = read_record(arena, view);
        if (!record || !*record || is_for_this_node(arena, view, record, identity, tree))
            break;
    }
    return view ? view : "";
}

const char *cp_place_in_cache(cp_arena *arena, const char *cache, const cp_identity *identity,
                              const cp_tree *tree) {
    const char *view = slot_for(arena, cache, identity, tree);
    if (cp_tree_is_in(arena, tree, view))
        return view;
    /* Some cluster file systems have no locks. Writers of one tree agree without them. */
    cp_arena locking = {0};
    cp_file lock = {.handle = -1};
    cp_os_hold(&locking, cp_join(arena, cache, lock_name), &lock);
    view = slot_for(arena, cache, identity, tree);
    if (!cp_tree_is_in(arena, tree, view)) {
        cp_os_make_dir(arena, view, false);
        cp_os_write_text(arena, cp_join(arena, view, record_name), record_of(arena, identity));
        cp_tree_update(arena, tree, view);
    }
    cp_os_release(&lock);
    cp_arena_free(&locking);
    return view;
}

const char *cp_find_in_cache(cp_arena *arena, const char *cache, const cp_identity *identity,
                             const cp_tree *tree) {
    for (int slot = 0; slot < MOST_SLOTS; slot++) {
        const char *view = slot_path(arena, cache, identity, slot);
        if (cp_tree_is_in(arena, tree, view))
            return view;
        if (!read_record(arena, view))
            break;
    }
    return NULL;
}

/* An environment that this process cannot see may be on another node, in another container or on a
 * disk that is not mounted. It is gone only if the very directory that held it lacks it now. */
static bool is_environment_gone(cp_arena *arena, const char *record, const char *host) {
    const char *line = strstr(record, "\nenvironment ");
    if (!line || !strstr(record, line_of(arena, "host", host)))
        return false;
    line += strlen("\nenvironment ");
    const char *dir = cp_unescaped(arena, cp_copy_n(arena, line, strcspn(line, "\n")));
    if (!cp_is_absolute(dir) || cp_os_lstat(arena, dir).type != CP_FILE_ABSENT)
        return false;
    cp_file_info info = {0};
    while (info.type == CP_FILE_ABSENT && !arena->fault && !cp_equal(dir, cp_parent(arena, dir))) {
        dir = cp_parent(arena, dir);
        info = cp_os_stat(arena, dir);
    }
    return strstr(record, line_for_ancestor(arena, dir, info)) && !arena->fault;
}

static void remove_view(cp_arena *arena, const char *view) {
    const char *commands = cp_join(arena, view, cp_commands_dir);
    cp_vector names = {0};
    cp_os_list(arena, commands, &names);
    CP_EACH(const char, name, &names) {
        cp_tree_remove(arena, cp_join(arena, commands, name));
    }
    cp_os_remove(commands);
    cp_os_remove(cp_join(arena, view, record_name));
    cp_tree_remove(arena, view);
}

/* The views of earlier releases have no record, and so they stay. */
void cp_prune_cache(const char *cache, const char *host) {
    cp_arena arena = {0};
    cp_vector names = {0};
    cp_os_list(&arena, cache, &names);
    CP_EACH(const char, name, &names) {
        const char *view = cp_join(&arena, cache, name);
        const char *record = cp_is_tree_name(name) ? read_record(&arena, view) : NULL;
        if (record && is_environment_gone(&arena, record, host))
            remove_view(&arena, view);
    }
    cp_arena_free(&arena);
}
