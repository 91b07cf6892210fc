#include "machine/disk.h"

#include "machine/root.h"

/* What has been learnt about one path. */
typedef struct known_path {
    cp_file_info info; /* Of the file behind any links. */
    bool is_link;
    const char *link_text, *real_path;
} known_path;

static known_path *examine(cp_machine *machine, const char *path) {
    static const known_path nothing = {.real_path = ""};
    known_path *entry = cp_map_get(&machine->paths, path);
    if (entry)
        return entry;
    cp_arena *arena = machine->arena;
    cp_file_info info = cp_os_lstat(arena, cp_host_path(machine, path, false));
    bool is_link = info.type == CP_FILE_LINK;
    entry = CP_MAKE(arena, known_path,
                    is_link ? cp_os_stat(arena, cp_host_path(machine, path, true)) : info, is_link,
                    NULL, NULL);
    if (!entry)
        return (known_path *)&nothing;
    cp_map_add(arena, &machine->paths, path, entry);
    cp_push(arena, &machine->paths_read, path);
    return entry;
}

cp_file_info cp_disk_info(cp_machine *machine, const char *path) {
    return examine(machine, path)->info;
}

const char *cp_disk_read_link(cp_machine *machine, const char *path) {
    known_path *entry = examine(machine, path);
    if (entry->is_link && !entry->link_text)
        entry->link_text = cp_os_read_link(machine->arena, cp_host_path(machine, path, false));
    return entry->link_text;
}

bool cp_disk_is_file(cp_machine *machine, const char *path) {
    return cp_disk_info(machine, path).type == CP_FILE_REGULAR;
}

bool cp_disk_is_dir(cp_machine *machine, const char *path) {
    return cp_disk_info(machine, path).type == CP_FILE_DIRECTORY;
}

bool cp_same_file(cp_file_info a, cp_file_info b) {
    return a.inode && a.inode == b.inode && a.device == b.device;
}

bool cp_disk_is_same(cp_machine *machine, const char *a, const char *b) {
    return a && b &&
           (cp_equal(a, b) || cp_same_file(cp_disk_info(machine, a), cp_disk_info(machine, b)));
}

bool cp_disk_is_among(cp_machine *machine, const cp_vector *paths, const char *path) {
    CP_EACH(const char, listed, paths) {
        if (cp_disk_is_same(machine, listed, path))
            return true;
    }
    return false;
}

void cp_push_new_dir(cp_machine *machine, cp_vector *dirs, const char *dir) {
    if (cp_disk_is_dir(machine, dir) && !cp_disk_is_among(machine, dirs, dir))
        cp_push(machine->arena, dirs, dir);
}

bool cp_disk_has_entry(cp_machine *machine, const char *path) {
    const known_path *entry = examine(machine, path);
    return entry->is_link || entry->info.type > CP_FILE_FORBIDDEN;
}

bool cp_disk_is_executable(cp_machine *machine, const char *path) {
    return cp_disk_is_file(machine, path) &&
           cp_os_is_executable(machine->arena, cp_host_path(machine, path, true));
}

bool cp_disk_open(cp_machine *machine, const char *path, cp_input *input) {
    return cp_input_open(input, machine->arena, cp_host_path(machine, path, true),
                         &examine(machine, path)->info);
}

const void *cp_disk_map(cp_machine *machine, const char *path) {
    cp_input input;
    if (!machine->mapping && cp_disk_open(machine, path, &input)) {
        machine->mapping = cp_os_map(machine->arena, &input.opened);
        machine->mapping_size = machine->mapping ? input.opened.info.size : 0;
        cp_input_close(&input);
    }
    return machine->mapping;
}

const cp_listing *cp_disk_listing(cp_machine *machine, const char *dir) {
    static const cp_listing nothing = {0};
    cp_listing *listing = cp_map_get(&machine->listings, dir);
    if (!listing && (listing = CP_NEW(machine->arena, cp_listing)) != NULL) {
        listing->type =
            cp_os_list(machine->arena, cp_host_path(machine, dir, true), &listing->names);
        cp_map_add(machine->arena, &machine->listings, dir, listing);
        cp_push(machine->arena, &machine->paths_read, dir);
    }
    return listing ? listing : &nothing;
}

const char *cp_disk_real_path(cp_machine *machine, const char *path) {
    known_path *entry = examine(machine, path);
    if (!entry->real_path)
        entry->real_path = machine->config->root ? cp_resolve_in_root(machine, path)
                                                 : cp_os_real_path(machine->arena, path);
    return entry->real_path ? entry->real_path : path;
}

const char *cp_disk_link_target(cp_machine *machine, const char *path) {
    const char *target;
    for (int links = 0; links < CP_MOST_LINKS && (target = cp_disk_read_link(machine, path));
         links++) {
        if (!cp_is_absolute(target))
            target = cp_join(machine->arena, cp_parent(machine->arena, path), target);
        path = cp_disk_tidy(machine, target);
    }
    return path;
}

const char *cp_disk_tidy(cp_machine *machine, const char *path) {
    path = cp_normalize(machine->arena, path);
    const char *end = NULL;
    for (const char *at = path; (at = strstr(at, "/..")) != NULL; at++) {
        if (!at[3] || at[3] == '/')
            end = at + 3;
    }
    if (!end)
        return path;
    const char *head = cp_copy_n(machine->arena, path, (size_t)(end - path));
    return cp_join(machine->arena, cp_disk_real_path(machine, head), *end ? end + 1 : ".");
}

void cp_disk_glob(cp_machine *machine, const char *base, const char *pattern, cp_vector *paths) {
    cp_arena *arena = machine->arena;
    /* An absolute pattern, which needs no base, may then have come back empty. */
    if (arena->fault)
        return;
    if (cp_is_absolute(pattern)) {
        base = "/";
        pattern++;
    }
    const char *element = strpbrk(pattern, "#*");
    if (!element) {
        cp_push(arena, paths, cp_join(arena, base, pattern));
        return;
    }
    while (element > pattern && element[-1] != '/')
        element--;
    if (element > pattern)
        base = cp_join(arena, base, cp_copy_n(arena, pattern, (size_t)(element - 1 - pattern)));
    const char *rest = element;
    element = cp_next_field(arena, &rest, "/");

    cp_vector matches = {0};
    CP_EACH(const char, name, cp_disk_list(machine, base)) {
        if (cp_match(element, name))
            cp_push(arena, &matches, name);
    }
    cp_sort_highest_first(&matches);
    CP_EACH(const char, name, &matches) {
        cp_disk_glob(machine, cp_join(arena, base, name), *rest ? rest + 1 : ".", paths);
    }
}

const char *cp_disk_text(cp_machine *machine, const char *path, size_t limit) {
    cp_file_info info = cp_disk_info(machine, path);
    return cp_read_text(machine->arena, cp_host_path(machine, path, true), &info, limit);
}

const char *cp_disk_whole_text(cp_machine *machine, const char *path, size_t limit) {
    cp_file_info info = cp_disk_info(machine, path);
    if (info.type == CP_FILE_REGULAR && info.size > limit)
        cp_fail(machine->arena, CUPATH_IO_ERROR,
                cp_phrase(machine->arena, "%s is over the limit of %zu MiB", path, limit >> 20));
    return cp_disk_text(machine, path, limit);
}
