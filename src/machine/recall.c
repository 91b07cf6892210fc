#include "machine/recall.h"

#include "machine/root.h"

void *cp_recalled(cp_machine *machine, const char *topic, const char *key) {
    void *found = NULL;
    for (cp_machine *earlier = machine->earlier; earlier && !found; earlier = earlier->earlier) {
        const cp_map *table = cp_map_get(&earlier->memory, topic);
        found = table ? cp_map_get(table, key) : NULL;
    }
    return found;
}

/* The directory that holds `path`, or that would have to gain an entry for it to appear. */
static const char *holder_of(cp_machine *machine, const char *path) {
    const char *dir = cp_parent(machine->arena, path);
    return cp_equal(dir, path) || cp_disk_is_dir(machine, dir) ? dir : holder_of(machine, dir);
}

static bool is_known(const cp_vector *stamps, cp_file_info info) {
    CP_EACH(const cp_stamp, stamp, stamps) {
        if (cp_same_file(stamp->info, info))
            return true;
    }
    return false;
}

bool cp_list_stamps(cp_machine *machine, int64_t start,
                    bool (*is_sound)(cp_machine *, const char *), cp_vector *stamps) {
    enum {
        MOST_STAMPS = 256
    };
    for (size_t index = 0, count = machine->paths_read.count; index < count; index++) {
        const char *path = machine->paths_read.items[index];
        const cp_listing *listing = cp_map_get(&machine->listings, path);
        cp_file_type type = listing ? listing->type : cp_disk_info(machine, path).type;
        if (type == CP_FILE_FORBIDDEN || type == CP_FILE_UNREACHABLE || !cp_is_absolute(path))
            return false;
        /* Its being there shows in what was looked for below it. */
        if (type == CP_FILE_DIRECTORY && !listing)
            continue;
        if (type == CP_FILE_ABSENT && cp_disk_has_entry(machine, path))
            return false; /* A broken link is fixed somewhere else. */
        if (type == CP_FILE_ABSENT || (!listing && is_sound(machine, path)))
            path = holder_of(machine, path);
        cp_file_info info = cp_disk_info(machine, path);
        if (!cp_has_settled(info, start) || stamps->count == MOST_STAMPS)
            return false;
        if (!is_known(stamps, info))
            cp_push(machine->arena, stamps, CP_MAKE(machine->arena, cp_stamp, path, info));
    }
    return true;
}

bool cp_stamps_hold(cp_machine *machine, const cp_vector *stamps) {
    CP_EACH(const cp_stamp, stamp, stamps) {
        cp_file_info now = cp_root_stat(machine, stamp->path, true);
        if (!cp_is_unchanged(now, stamp->info))
            return false;
    }
    return true;
}
