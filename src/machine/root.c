#include "machine/root.h"

/* What the link at a path without other links holds: "" if it is no link, NULL if nothing is there.
 */
static const char *link_at(cp_machine *machine, const char *path) {
    cp_arena *arena = machine->arena;
    const char *text = cp_map_get(cp_memory(machine, "links in root"), path);
    if (text)
        return text;
    const char *on_host = cp_concat(arena, machine->config->root, path, "");
    cp_file_type type = cp_os_lstat(arena, on_host).type;
    text = type == CP_FILE_LINK ? cp_os_read_link(arena, on_host) : type ? "" : NULL;
    if (text)
        cp_map_add(arena, cp_memory(machine, "links in root"), path, text);
    return text;
}

static const char *walk(cp_machine *machine, const char *done, const char *rest) {
    cp_arena *arena = machine->arena;
    int links = 0;
    for (const char *name; (name = cp_next_field(arena, &rest, "/")) != NULL;) {
        const char *next =
            cp_equal(name, "..") ? cp_parent(arena, done) : cp_join(arena, done, name);
        const char *target = link_at(machine, next);
        if (!target || (*target && ++links > CP_MOST_LINKS))
            return NULL;
        done = !*target ? next : cp_is_absolute(target) ? "/" : done;
        rest = *target ? cp_concat(arena, target, "/", rest) : rest;
    }
    return done;
}

/* The files of one directory share the walk to it. */
static const char *resolve_parent(cp_machine *machine, const char *path) {
    const char *dir = cp_parent(machine->arena, path);
    const char *real = cp_map_get(cp_memory(machine, "directories in root"), dir);
    if (!real) {
        real = walk(machine, "/", dir);
        cp_map_add(machine->arena, cp_memory(machine, "directories in root"), dir,
                   real ? real : "");
    }
    return real && *real ? real : NULL;
}

const char *cp_resolve_in_root(cp_machine *machine, const char *path) {
    const char *dir = resolve_parent(machine, path);
    return dir ? walk(machine, dir, cp_basename(path)) : NULL;
}

const char *cp_host_path(cp_machine *machine, const char *path, bool follows) {
    if (!machine->config->root)
        return path;
    const char *name = cp_basename(path);
    follows |= cp_equal(name, "..");
    const char *real = follows ? cp_resolve_in_root(machine, path) : resolve_parent(machine, path);
    if (real && !follows)
        real = cp_join(machine->arena, real, name);
    return real ? cp_concat(machine->arena, machine->config->root, real, "") : "";
}
