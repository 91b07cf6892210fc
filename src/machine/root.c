#include "machine/root.h"

#include "machine/archive.h"

/* Where an entry is: on this host, in an archive, or nowhere. */
typedef struct place {
    const char *on_host;
    cp_archive *archive;
    const cp_member *member;
} place;

/* These three take a path that has no link on its way. */

static place place_under_overlay(cp_machine *machine, const char *real) {
    static const cp_member on_the_way = {.name = "", .type = CP_FILE_DIRECTORY};
    const cp_config *config = machine->config;
    if (config->overlay && config->overlay->is_alone)
        return (place){.member = cp_is_below(config->overlay->dir, real) ? &on_the_way : NULL};
    if (config->overlay && cp_map_get(&config->overlay->removed, real))
        return (place){0};
    if (config->image)
        return (place){NULL, config->image, cp_archive_member(config->image, real)};
    return (place){.on_host =
                       config->root ? cp_concat(machine->arena, config->root, real, "") : real};
}

static const cp_member *member_of_overlay(const cp_overlay *overlay, const char *real) {
    return overlay && cp_is_below(real, overlay->dir)
               ? cp_archive_member(overlay->archive, real + strlen(overlay->dir))
               : NULL;
}

static place place_at(cp_machine *machine, const char *real) {
    const cp_overlay *overlay = machine->config->overlay;
    const cp_member *member = member_of_overlay(overlay, real);
    return member ? (place){NULL, overlay->archive, member} : place_under_overlay(machine, real);
}

static cp_file_info info_at(cp_arena *arena, place at, bool follows) {
    if (at.member && !arena->fault)
        return (cp_file_info){.type = (cp_file_type)at.member->type,
                              .size = at.member->size,
                              .device = (uintptr_t)at.archive,
                              .inode = at.member->inode};
    return at.on_host ? (follows ? cp_os_stat : cp_os_lstat)(arena, at.on_host) : (cp_file_info){0};
}

static const char *link_text_at(cp_arena *arena, place at) {
    if (at.member)
        return at.member->type == CP_FILE_LINK ? cp_copy(arena, at.member->text) : NULL;
    return at.on_host ? cp_os_read_link(arena, at.on_host) : NULL;
}

/* What the link at a path without other links holds: "" if it is no link, NULL if nothing is there.
 */
static const char *link_at(cp_machine *machine, const char *path) {
    cp_arena *arena = machine->arena;
    const char *text = cp_map_get(cp_memory(machine, "links in root"), path);
    if (text)
        return text;
    place at = place_at(machine, path);
    cp_file_type type = info_at(arena, at, false).type;
    text = type == CP_FILE_LINK ? link_text_at(arena, at) : type ? "" : NULL;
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

static bool is_hosts_own(const cp_machine *machine, const char *path) {
    return !machine->config->root && (!machine->config->overlay || !cp_is_absolute(path));
}

const char *cp_root_real_path(cp_machine *machine, const char *path) {
    if (is_hosts_own(machine, path))
        return cp_os_real_path(machine->arena, path);
    const char *dir = resolve_parent(machine, path);
    return dir ? walk(machine, dir, cp_basename(path)) : NULL;
}

/* The host is left no link to follow. */
static place place_of(cp_machine *machine, const char *path, bool follows) {
    if (is_hosts_own(machine, path))
        return (place){.on_host = path};
    const char *name = cp_basename(path);
    follows |= cp_equal(name, "..");
    const char *real = follows ? cp_root_real_path(machine, path) : resolve_parent(machine, path);
    if (real && !follows)
        real = cp_join(machine->arena, real, name);
    return real ? place_at(machine, real) : (place){0};
}

cp_file_info cp_root_stat(cp_machine *machine, const char *path, bool follows) {
    return info_at(machine->arena, place_of(machine, path, follows), follows);
}

const char *cp_root_read_link(cp_machine *machine, const char *path) {
    return link_text_at(machine->arena, place_of(machine, path, false));
}

const char *cp_root_host_path(cp_machine *machine, const char *path) {
    return place_of(machine, path, true).on_host;
}

bool cp_root_is_executable(cp_machine *machine, const char *path) {
    place at = place_of(machine, path, true);
    return at.member ? at.member->is_executable
                     : at.on_host && cp_os_is_executable(machine->arena, at.on_host);
}

static size_t read_member(cp_arena *arena, const cp_packed_file *file, uint64_t offset,
                          void *buffer, size_t least, size_t most) {
    cp_archive *archive = file->archive;
    return archive->reader->read(arena, archive, file->member, offset, buffer, least, most);
}

bool cp_root_open(cp_machine *machine, const char *path, const cp_file_info *known,
                  cp_input *input) {
    place at = place_of(machine, path, true);
    if (at.on_host)
        return cp_input_open(input, machine->arena, at.on_host, known);
    cp_input_from_packed(input, machine->arena,
                         (cp_packed_file){read_member, at.archive, at.member},
                         info_at(machine->arena, at, true));
    return input->opened.info.type == CP_FILE_REGULAR;
}

static cp_file_type list_at(cp_arena *arena, place at, cp_vector *names) {
    if (at.on_host)
        return cp_os_list(arena, at.on_host, names);
    if (!at.member || at.member->type != CP_FILE_DIRECTORY)
        return CP_FILE_ABSENT;
    for (const cp_member *child = at.member->first_child; child; child = child->next_sibling) {
        if (child->type)
            cp_push(arena, names, cp_copy(arena, child->name));
    }
    return CP_FILE_DIRECTORY;
}

cp_file_type cp_root_list(cp_machine *machine, const char *path, cp_vector *names) {
    cp_arena *arena = machine->arena;
    const cp_overlay *overlay = machine->config->overlay;
    const char *real = overlay ? cp_root_real_path(machine, path) : NULL;
    if (!real || !cp_is_below(real, overlay->dir))
        return list_at(arena, place_of(machine, path, true), names);
    cp_vector below = {0};
    cp_file_type type = list_at(arena, place_under_overlay(machine, real), &below);
    const cp_member *dir = member_of_overlay(overlay, real);
    CP_EACH(const char, name, &below) {
        const char *entry = cp_join(arena, real, name);
        if (!member_of_overlay(overlay, entry) && !cp_map_get(&overlay->removed, entry))
            cp_push(arena, names, name);
    }
    return dir ? list_at(arena, (place){NULL, overlay->archive, dir}, names) : type;
}
