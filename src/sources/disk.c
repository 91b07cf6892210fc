#include "base/message.h"
#include "sources/machine.h"

/* What has been learnt about one path. */
typedef struct known_path {
    const char *path, *real_path, *link_target;
    bool examined, listed;
    cp_file_info info;
    cp_file_type listed_as;
    cp_vector names;
} known_path;

static known_path *known(cp_machine *machine, const char *path) {
    enum {
        USUAL_PATHS = 64
    };
    cp_map_reserve(machine->arena, &machine->paths, USUAL_PATHS);
    known_path *entry = cp_map_get(&machine->paths, path);
    if (!entry && (entry = CP_NEW(machine->arena, known_path)) != NULL) {
        entry->path = path;
        cp_map_add(machine->arena, &machine->paths, path, entry);
        cp_push(machine->arena, &machine->touched, path);
    }
    return entry;
}

/* What the listings of the directories above a path already show. */
typedef struct hearsay {
    bool is_absent;
    const char *entry; /* In its own directory's listing, or NULL. */
} hearsay;

static hearsay hearsay_of(const cp_machine *machine, const char *path) {
    enum {
        LEVELS = 3,
        WORTH_SEARCHING = 1024
    };
    const char *end = path + strlen(path);
    for (int level = 0; level < LEVELS; level++) {
        const char *name = end;
        while (name > path && name[-1] != '/')
            name--;
        if (name - path < 2)
            break;
        size_t length = (size_t)(end - name);
        end = name - 1;
        const known_path *dir = cp_map_get_n(&machine->paths, path, (size_t)(end - path));
        if (dir && ((dir->examined && dir->info.type == CP_FILE_ABSENT) ||
                    (dir->listed && dir->listed_as == CP_FILE_ABSENT)))
            return (hearsay){.is_absent = true};
        if (!dir || dir->listed_as != CP_FILE_DIRECTORY)
            continue;
        if (dir->names.count > WORTH_SEARCHING || name[0] == '.' ||
            !cp_has_one_spelling(name, length))
            break;
        CP_EACH(const char, entry, &dir->names) {
            if (cp_same_letter(entry[0], name[0]) && cp_equal_n(entry, name, length))
                return (hearsay){.entry = level ? NULL : entry};
        }
        return (hearsay){.is_absent = true};
    }
    return (hearsay){0};
}

static bool ruled_out(const cp_machine *machine, const char *path) {
    return hearsay_of(machine, path).is_absent;
}

static bool is_listed_as_file(const cp_machine *machine, const char *path) {
    const char *entry = hearsay_of(machine, path).entry;
    return entry && cp_os_listed_as_file(entry);
}

static cp_file_info examine(cp_machine *machine, const char *path, bool may_exist) {
    known_path *entry = known(machine, path);
    if (!entry)
        return (cp_file_info){0};
    if (!entry->examined && (may_exist || !ruled_out(machine, path)))
        entry->info = cp_os_stat(machine->arena, path);
    entry->examined = true;
    return entry->info;
}

cp_file_info cp_disk_info(cp_machine *machine, const char *path) {
    return examine(machine, path, false);
}

bool cp_disk_is_dir(cp_machine *machine, const char *path) {
    return cp_disk_info(machine, path).type == CP_FILE_DIRECTORY;
}

bool cp_same_file(cp_file_info a, cp_file_info b) {
    return a.inode && a.inode == b.inode && a.device == b.device;
}

bool cp_disk_is_among(cp_machine *machine, const cp_vector *paths, const char *path) {
    CP_EACH(const char, listed, paths) {
        if (cp_same_file(cp_disk_info(machine, listed), cp_disk_info(machine, path)))
            return true;
    }
    return false;
}

void cp_push_new_dir(cp_machine *machine, cp_vector *dirs, const char *dir) {
    if (cp_disk_is_dir(machine, dir) && !cp_disk_is_among(machine, dirs, dir))
        cp_push(machine->arena, dirs, dir);
}

bool cp_disk_has_entry(cp_machine *machine, const char *path) {
    if (ruled_out(machine, path))
        return false;
    cp_file_type type = examine(machine, path, true).type;
    if (type != CP_FILE_ABSENT)
        return type != CP_FILE_FORBIDDEN;
    /* Links to nothing matter only to explanations, which the directory's listing serves. */
    const known_path *dir = cp_map_get(&machine->paths, cp_parent(machine->arena, path));
    return dir && cp_contains(&dir->names, cp_basename(path));
}

void cp_disk_close(cp_machine *machine) {
    if (machine->open_file.path)
        cp_os_close(&machine->open_file);
    machine->open_file.path = NULL;
}

const cp_file *cp_disk_open(cp_machine *machine, const char *path) {
    if (machine->open_file.path && cp_equal(machine->open_file.path, path))
        return &machine->open_file;
    cp_disk_close(machine);
    known_path *entry = known(machine, path);
    if (!entry)
        return NULL;
    /* What is known to be no device can be opened first, and examined without a second lookup. */
    cp_file_info info = !entry->examined && is_listed_as_file(machine, path)
                            ? (cp_file_info){.type = CP_FILE_REGULAR}
                            : cp_disk_info(machine, path);
    cp_file file;
    if (!cp_os_open(machine->arena, path, &info, &file))
        return NULL;
    entry->examined = true;
    entry->info = file.info;
    machine->open_file = file;
    return &machine->open_file;
}

const cp_vector *cp_disk_list(cp_machine *machine, const char *dir) {
    static const cp_vector nothing = {0};
    known_path *entry = known(machine, dir);
    if (!entry)
        return &nothing;
    bool may_be_dir = !entry->examined || entry->info.type == CP_FILE_DIRECTORY;
    if (!entry->listed && may_be_dir && !ruled_out(machine, dir))
        entry->listed_as = cp_os_list(machine->arena, dir, &entry->names);
    entry->listed = true;
    return &entry->names;
}

const char *cp_disk_real_path(cp_machine *machine, const char *path) {
    known_path *entry = known(machine, path);
    if (entry && !entry->real_path)
        entry->real_path = cp_os_real_path(machine->arena, path);
    return entry && entry->real_path ? entry->real_path : path;
}

const char *cp_disk_link_target(cp_machine *machine, const char *path) {
    enum {
        MOST_LINKS = 40
    }; /* Linux's own limit. */
    known_path *entry = known(machine, path);
    if (!entry || entry->link_target)
        return entry ? entry->link_target : path;
    for (int links = 0; links < MOST_LINKS && !is_listed_as_file(machine, path); links++) {
        const char *target = cp_os_read_link(machine->arena, path);
        if (!target)
            break;
        if (!cp_is_absolute(target))
            target = cp_join(machine->arena, cp_parent(machine->arena, path), target);
        path = cp_disk_tidy(machine, target);
    }
    return entry->link_target = path;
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

static int highest_first(const void *a, const void *b) {
    return cp_compare_naturally(*(const char *const *)b, *(const char *const *)a);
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
        const char *path = cp_join(arena, base, pattern);
        if (!ruled_out(machine, path))
            cp_push(arena, paths, path);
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
    cp_sort(&matches, 0, highest_first);
    CP_EACH(const char, name, &matches) {
        cp_disk_glob(machine, cp_join(arena, base, name), *rest ? rest + 1 : ".", paths);
    }
}

const char *cp_disk_text(cp_machine *machine, const char *path, size_t limit) {
    cp_file_info info = cp_disk_info(machine, path);
    return cp_read_text(machine->arena, path, &info, limit);
}

const char *cp_disk_whole_text(cp_machine *machine, const char *path, size_t limit) {
    cp_file_info info = cp_disk_info(machine, path);
    if (info.type == CP_FILE_REGULAR && info.size > limit)
        cp_fail(machine->arena, CUPATH_IO_ERROR,
                cp_phrase(machine->arena, "%s is over the limit of %zu MiB", path, limit >> 20));
    return cp_disk_text(machine, path, limit);
}
