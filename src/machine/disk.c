#include "machine/disk.h"

#include "machine/nodes.h"
#include "machine/root.h"

enum {
    USUAL_PATHS = 128
};

/* What has been learnt about one path. */
typedef struct known_path {
    cp_file_info info; /* Of the file behind any links. */
    bool is_link, was_opened;
    bool was_asked_for; /* A directory, for its own sake and not only on the way to an entry. */
    const char *link_text, *real_path;
} known_path;

static const cp_unreachable *known_unreachable(const cp_machine *machine, const char *path) {
    CP_EACH(const cp_unreachable, place, &machine->unreachable) {
        if (cp_is_below(path, place->path))
            return place;
    }
    return NULL;
}

typedef cp_file_type disk_call(cp_machine *machine, const char *path, void *result);

/* Makes a call. One that fails twice for a reason of the path's own marks the path as unreachable,
 * unless its directory turns out to be so. Nothing below is tried again, since each try may wait.
 */
static cp_file_type attempt(cp_machine *machine, disk_call *call, const char *path, void *result) {
    cp_arena *arena = machine->arena;
    const char *reason = NULL;
    cp_poll_interrupt(machine);
    if (known_unreachable(machine, path))
        return CP_FILE_UNREACHABLE;
    if (arena->fault)
        return CP_FILE_ABSENT;
    for (int tries = 0; tries < 2; tries++) {
        cp_file_type type = call(machine, path, result);
        if (!arena->fault_of_place)
            return type;
        reason = arena->fault_of_place;
        arena->fault = CUPATH_OK;
        arena->fault_of_place = NULL;
    }
    const char *parent = cp_parent(arena, path);
    if (cp_equal(parent, path) || cp_disk_listing(machine, parent)->type != CP_FILE_UNREACHABLE)
        cp_push(arena, &machine->unreachable, CP_MAKE(arena, cp_unreachable, path, reason));
    return CP_FILE_UNREACHABLE;
}

static cp_file_type stat_entry(cp_machine *machine, const char *path, void *result) {
    known_path *entry = result;
    entry->info = cp_root_stat(machine, path, false);
    entry->is_link = entry->info.type == CP_FILE_LINK;
    if (entry->is_link)
        entry->info = cp_root_stat(machine, path, true);
    return entry->info.type;
}

bool cp_is_kernel_file(const char *path) {
    return cp_after(path, "/dev/nv") || cp_after(path, "/dev/dxg") || cp_after(path, "/sys/") ||
           cp_after(path, "/proc/driver/");
}

static known_path *look_up(cp_machine *machine, const char *path);

static bool asks_parent_first(const cp_machine *machine, const char *path) {
    return machine->reads_widely && !CP_IS_WINDOWS && !machine->config->root &&
           cp_is_absolute(path) && *cp_basename(path) && *cp_basename(path) != '.';
}

/* An automounter's directory answers to names that it does not list, so only the directories inside
 * an installation are trusted to list all. Letter case is ignored, as some file systems do. */
static bool is_missing_from(cp_machine *machine, const char *dir, const char *name) {
    static const char *const inner_dirs[] = {"bin",         "lib",        "lib64",  "include",
                                             "*-linux-gnu", "*-packages", "nvidia", "cu#"};
    bool is_trusted = strstr(dir, "-packages/nvidia/") != NULL;
    for (size_t index = 0; !is_trusted && index < CP_COUNT(inner_dirs); index++)
        is_trusted = cp_match(inner_dirs[index], cp_basename(dir));
    const cp_listing *listing = is_trusted ? cp_disk_listing(machine, dir) : NULL;
    if (!listing || listing->type != CP_FILE_DIRECTORY)
        return false;
    CP_EACH(const char, entry, cp_disk_list_like(machine, dir, name, strlen("libcu"))) {
        if (cp_equal_any_case(entry, name))
            return false;
    }
    return true;
}

/* Whether its directory shows that, so that the answer rests on the directory alone. A narrow
 * search goes only by a directory that it has found absent already. */
static bool is_plainly_absent(cp_machine *machine, const char *path) {
    size_t length = (size_t)(cp_basename(path) - path);
    const char *dir = asks_parent_first(machine, path) ? cp_parent(machine->arena, path) : NULL;
    const known_path *entry = dir          ? look_up(machine, dir)
                              : length > 1 ? cp_map_get_n(&machine->paths, path, length - 1)
                                           : NULL;
    if (dir && entry->info.type == CP_FILE_DIRECTORY)
        return is_missing_from(machine, dir, path + length);
    return entry && entry->info.type == CP_FILE_ABSENT;
}

static known_path *look_up(cp_machine *machine, const char *path) {
    static const known_path nothing = {.real_path = ""};
    cp_arena *arena = machine->arena;
    cp_map *paths = machine->lasting && cp_is_kernel_file(path)
                        ? cp_lasting_memory(machine, "kernel files")
                        : &machine->paths;
    known_path *entry = cp_map_get(paths, path);
    if (!entry && (entry = CP_NEW(arena, known_path)) != NULL) {
        cp_map_reserve(arena, &machine->paths, USUAL_PATHS);
        if (!is_plainly_absent(machine, path)) {
            cp_file_type type = attempt(machine, stat_entry, path, entry);
            entry->info.type = type;
            cp_push(arena, &machine->paths_read, path);
        }
        cp_map_add(arena, paths, path, entry);
    }
    return entry ? entry : (known_path *)&nothing;
}

static known_path *examine(cp_machine *machine, const char *path) {
    known_path *entry = look_up(machine, path);
    if (entry->info.type == CP_FILE_DIRECTORY)
        entry->was_asked_for = true;
    return entry;
}

typedef struct content {
    const void *value;
    const known_path *read_as; /* Each search has its own of these. */
    bool has_settled;
} content;

void cp_disk_remember(cp_machine *machine, const char *topic, const char *path, const void *value) {
    const known_path *entry = examine(machine, path);
    cp_map *contents = cp_lasting_memory(machine, topic);
    content *kept = cp_map_get(contents, path);
    if (!kept && (kept = CP_NEW(machine->arena, content)) != NULL)
        cp_map_add(machine->arena, contents, path, kept);
    if (kept)
        *kept = (content){value, entry, cp_has_settled(entry->info, machine->start_ns)};
}

void *cp_disk_recall(cp_machine *machine, const char *topic, const char *path) {
    const content *kept = cp_map_get(cp_lasting_memory(machine, topic), path);
    if (!kept)
        return NULL;
    const known_path *entry = examine(machine, path);
    bool holds = kept->read_as == entry ||
                 (kept->has_settled && cp_is_unchanged(kept->read_as->info, entry->info));
    return holds ? (void *)kept->value : NULL;
}

/* Notes that more than its type counts. */
static cp_file_info examine_to_open(cp_machine *machine, const char *path) {
    known_path *entry = examine(machine, path);
    if (entry->info.type == CP_FILE_REGULAR)
        entry->was_opened = true;
    return entry->info;
}

cp_reading cp_disk_reading(cp_machine *machine, const char *path) {
    const known_path *entry = look_up(machine, path);
    return (cp_reading){entry->info, entry->is_link,
                        entry->info.type == CP_FILE_DIRECTORY && !entry->was_asked_for,
                        entry->was_opened || cp_map_get(&machine->listings, path)};
}

const cp_unreachable *cp_disk_unreachable(cp_machine *machine, const char *path) {
    examine(machine, path);
    return known_unreachable(machine, path);
}

void cp_disk_require_reach(cp_machine *machine, const char *path) {
    const cp_unreachable *place = cp_disk_unreachable(machine, path);
    if (place)
        cp_fail(machine->arena, CUPATH_IO_ERROR,
                cp_phrase(machine->arena, "cannot reach %s: %s", path, place->reason));
}

/* Whether it is this very entry that fails, in a directory that answers. */
static bool fails_alone(cp_machine *machine, const char *path) {
    const cp_unreachable *place = cp_disk_unreachable(machine, path);
    return place && cp_equal(place->path, path);
}

cp_file_info cp_disk_info(cp_machine *machine, const char *path) {
    return examine(machine, path)->info;
}

const char *cp_disk_read_link(cp_machine *machine, const char *path) {
    known_path *entry = examine(machine, path);
    if (entry->is_link && !entry->link_text)
        entry->link_text = cp_root_read_link(machine, path);
    return entry->link_text;
}

bool cp_disk_is_file(cp_machine *machine, const char *path) {
    return cp_disk_info(machine, path).type == CP_FILE_REGULAR;
}

bool cp_disk_is_dir(cp_machine *machine, const char *path) {
    return cp_disk_info(machine, path).type == CP_FILE_DIRECTORY;
}

bool cp_disk_has_entry(cp_machine *machine, const char *path) {
    const known_path *entry = examine(machine, path);
    return entry->is_link || entry->info.type >= CP_FILE_REGULAR || fails_alone(machine, path);
}

bool cp_disk_is_executable(cp_machine *machine, const char *path) {
    return examine_to_open(machine, path).type == CP_FILE_REGULAR &&
           cp_root_is_executable(machine, path);
}

bool cp_disk_is_denied(cp_machine *machine, const char *path, bool to_write) {
    const char *on_host = cp_root_host_path(machine, path);
    return on_host && cp_os_is_denied(on_host, to_write);
}

bool cp_disk_open(cp_machine *machine, const char *path, cp_input *input) {
    cp_poll_interrupt(machine);
    cp_file_info info = examine_to_open(machine, path);
    return cp_root_open(machine, path, &info, input);
}

/* A member of an archive cannot be mapped, so it is read once. */
static cp_mapping copy_of(cp_machine *machine, const char *path) {
    enum {
        LARGEST = 64 << 20
    };
    cp_arena *arena = machine->arena;
    cp_mapping *copy = cp_map_get(cp_memory(machine, "copies of members"), path);
    cp_input input;
    if (!copy && cp_disk_info(machine, path).size <= LARGEST &&
        cp_disk_open(machine, path, &input)) {
        copy = CP_MAKE(arena, cp_mapping, cp_input_slice(&input, 0, input.size), input.opened.info);
        cp_map_add(arena, cp_memory(machine, "copies of members"), path, copy);
        cp_input_close(&input);
    }
    return copy && copy->bytes ? *copy : (cp_mapping){0};
}

cp_mapping cp_disk_map(cp_machine *machine, const char *path) {
    cp_input input;
    if (machine->config->image)
        return copy_of(machine, path);
    if (cp_is_unchanged(machine->mapping.file, examine_to_open(machine, path)))
        return machine->mapping;
    cp_machine_end(machine);
    if (cp_disk_open(machine, path, &input)) {
        const void *bytes = cp_os_map(machine->arena, &input.opened);
        machine->mapping = bytes ? (cp_mapping){bytes, input.opened.info} : (cp_mapping){0};
        cp_input_close(&input);
    }
    return machine->mapping;
}

static cp_file_type list_entries(cp_machine *machine, const char *dir, void *result) {
    cp_vector *names = result;
    names->count = 0;
    return cp_root_list(machine, dir, names);
}

static const cp_listing *list_anew(cp_machine *machine, const char *dir) {
    /* A listing can serve a later search only if the directory's date was taken first. */
    const known_path *entry =
        machine->lasting ? examine(machine, dir) : cp_map_get(&machine->paths, dir);
    cp_listing *listing = CP_NEW(machine->arena, cp_listing);
    if (!listing || (entry && entry->info.type == CP_FILE_ABSENT))
        return listing;
    listing->type = attempt(machine, list_entries, dir, &listing->names);
    if (machine->lasting && listing->type == CP_FILE_DIRECTORY)
        cp_disk_remember(machine, "listings", dir, listing);
    return listing;
}

const cp_listing *cp_disk_listing(cp_machine *machine, const char *dir) {
    static const cp_listing nothing = {0};
    const cp_listing *listing = cp_map_get(&machine->listings, dir);
    if (listing)
        return listing;
    if (machine->reads_widely && examine(machine, dir)->info.type == CP_FILE_ABSENT)
        return &nothing;
    listing = cp_disk_recall(machine, "listings", dir);
    if (!listing && (listing = list_anew(machine, dir)) == NULL)
        return &nothing;
    cp_map_add(machine->arena, &machine->listings, dir, listing);
    cp_push(machine->arena, &machine->paths_read, dir);
    return listing;
}

const cp_vector *cp_disk_list_like(cp_machine *machine, const char *dir, const char *name,
                                   size_t length) {
    static const cp_vector none = {0};
    const char *start = cp_copy_n(machine->arena, name, strnlen(name, length));
    const char *key = cp_concat(machine->arena, start, " ", dir);
    cp_vector *names = cp_map_get(cp_memory(machine, "sifted names"), key);
    if (names || !(names = CP_NEW(machine->arena, cp_vector)))
        return names ? names : &none;
    CP_EACH(const char, entry, cp_disk_list(machine, dir)) {
        if (cp_lower(entry[0]) == cp_lower(start[0]) && cp_after_any_case(entry, start))
            cp_push(machine->arena, names, entry);
    }
    cp_map_add(machine->arena, cp_memory(machine, "sifted names"), key, names);
    return names;
}

const char *cp_disk_real_path(cp_machine *machine, const char *path) {
    known_path *entry = examine(machine, path);
    if (!entry->real_path && asks_parent_first(machine, path) && !entry->is_link)
        entry->real_path =
            entry->info.type < CP_FILE_REGULAR
                ? path
                : cp_join(machine->arena,
                          cp_disk_real_path(machine, cp_parent(machine->arena, path)),
                          cp_basename(path));
    if (!entry->real_path && entry->info.type != CP_FILE_UNREACHABLE)
        entry->real_path = cp_root_real_path(machine, path);
    return entry->real_path ? entry->real_path : path;
}

typedef struct text_read {
    size_t limit;
    const char *text;
} text_read;

static cp_file_type read_text(cp_machine *machine, const char *path, void *result) {
    text_read *read = result;
    cp_file_info info = examine_to_open(machine, path);
    cp_input input;
    if (cp_root_open(machine, path, &info, &input)) {
        read->text = cp_input_text(&input, read->limit);
        cp_input_close(&input);
    }
    return info.type;
}

const char *cp_disk_text(cp_machine *machine, const char *path, size_t limit) {
    /* Each node of a fleet asks for the same files. */
    cp_map *known = cp_is_fleet(machine->config) ? cp_memory(machine, "texts") : NULL;
    const char *key = known ? cp_format(machine->arena, "%zu %s", limit, path) : NULL;
    const text_read *earlier = known ? cp_map_get(known, key) : NULL;
    if (earlier)
        return earlier->text;
    text_read read = {.limit = limit};
    if (attempt(machine, read_text, path, &read) != CP_FILE_UNREACHABLE) {
        if (known)
            cp_map_add(machine->arena, known, key,
                       cp_duplicate(machine->arena, &read, sizeof read));
        return read.text;
    }
    /* The kernel's report on a GPU fails when that GPU does, which keeps no file from being found.
     */
    if (fails_alone(machine, path) && !cp_after(path, "/proc/") && !cp_after(path, "/sys/"))
        cp_disk_require_reach(machine, path);
    return NULL;
}

bool cp_disk_is_within(cp_machine *machine, const char *path, size_t limit) {
    cp_file_info info = cp_disk_info(machine, path);
    if (info.type == CP_FILE_REGULAR && info.size > limit)
        cp_fail(machine->arena, CUPATH_IO_ERROR,
                cp_phrase(machine->arena, "%s is over the limit of %zu MiB", path, limit >> 20));
    return !machine->arena->fault;
}

const char *cp_disk_whole_text(cp_machine *machine, const char *path, size_t limit) {
    return cp_disk_is_within(machine, path, limit) ? cp_disk_text(machine, path, limit) : NULL;
}

const char *cp_why_unread(cp_file_type type) {
    static const char *const reasons[] = {
        [CP_FILE_ABSENT] = "it does not exist",
        [CP_FILE_FORBIDDEN] = "this user may not read it",
        [CP_FILE_UNREACHABLE] = "its file system does not answer",
        [CP_FILE_REGULAR] = "it shrank while it was read",
        [CP_FILE_DIRECTORY] = "it is a directory",
        [CP_FILE_OTHER] = "it is a pipe or a device; pass - to read standard input"};
    return reasons[type];
}
