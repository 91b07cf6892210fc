#include "machine/stamps.h"

#include "machine/root.h"

enum {
    FEW_STAMPS = 20
};

/* A directory's date changes when an entry comes, goes or is replaced, so one stamp can stand for
 * many. Each of these lets it stand for more than the one before. */
typedef enum grain {
    EACH_FILE,     /* Only for absent entries, and only if the search has its date already. */
    EXAMINED_DIRS, /* Also for sound files. */
    ALL_DIRS,      /* Also where its date takes a further file call. */
} grain;

/* The directory that holds `path`, or that would have to gain an entry for it to appear. Short of
 * ALL_DIRS, `path` itself where that is not known. */
static const char *holder_of(cp_machine *machine, const char *path, grain level) {
    const char *dir = cp_parent(machine->arena, path);
    if (cp_equal(dir, path) || (level < ALL_DIRS && !cp_map_get(&machine->paths, dir)))
        return path;
    return cp_disk_is_dir(machine, dir) ? dir : holder_of(machine, dir, level);
}

/* The path whose stamp stands for `path`, or NULL if it needs none. */
static const char *stand_in(cp_machine *machine, const cp_grounds *grounds, const char *path,
                            grain level) {
    if (cp_is_kernel_file(path) || cp_map_get(grounds->trusted, path))
        return NULL;
    cp_reading reading = cp_disk_reading(machine, path);
    /* Each look at a dead mount may wait. */
    if (machine->unreachable.count && cp_disk_unreachable(machine, path))
        return NULL;
    /* That a directory is there shows in what was looked for below it. */
    if (reading.info.type == CP_FILE_DIRECTORY)
        return reading.has_content_read ? path : NULL;
    /* A broken link is mended somewhere else. */
    if (reading.info.type == CP_FILE_ABSENT)
        return reading.is_link ? path : holder_of(machine, path, level);
    return level > EACH_FILE && grounds->is_sound(machine, path) ? holder_of(machine, path, level)
                                                                 : path;
}

static void add_stamp(cp_machine *machine, const char *path, cp_vector *stamps, cp_map *seen) {
    if (!path || !cp_map_add(machine->arena, seen, path, path))
        return;
    cp_file_info info = cp_disk_info(machine, path);
    for (size_t index = 0; index < stamps->count && index < FEW_STAMPS; index++) {
        if (cp_same_file(((const cp_stamp *)stamps->items[index])->info, info))
            return;
    }
    cp_push(machine->arena, stamps, CP_MAKE(machine->arena, cp_stamp, path, info));
}

static cp_vector stamps_of(cp_machine *machine, const cp_grounds *grounds, cp_vector paths,
                           grain level) {
    cp_vector stamps = {0};
    cp_map seen = {0};
    add_stamp(machine, grounds->file, &stamps, &seen);
    CP_EACH(const char, path, &paths) {
        add_stamp(machine, stand_in(machine, grounds, path, level), &stamps, &seen);
        if (level < ALL_DIRS && stamps.count > FEW_STAMPS)
            return stamps_of(machine, grounds, paths, level + 1);
    }
    return stamps;
}

bool cp_list_stamps(cp_machine *machine, const cp_grounds *grounds, cp_vector *stamps) {
    *stamps = stamps_of(machine, grounds, machine->paths_read, EACH_FILE);
    CP_EACH(const cp_stamp, stamp, stamps) {
        if (!cp_is_absolute(stamp->path) || !cp_has_settled(stamp->info, machine->start_ns))
            return false;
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
