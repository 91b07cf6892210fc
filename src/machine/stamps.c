#include "machine/stamps.h"

#include "machine/root.h"

enum {
    FEW_STAMPS = 20
};

/* A directory's date changes when an entry comes, goes or is replaced, so one stamp can stand for
 * many. Each of these lets it stand for more than the one before. */
typedef enum grain {
    FINE,   /* For absent entries, where the search has taken its date anyway. */
    MEDIUM, /* Also for sound files. */
    COARSE, /* Also for all absent entries, which takes further file calls. */
} grain;

typedef struct stamping {
    cp_machine *machine;
    const cp_grounds *grounds;
    grain level;
    cp_vector stamps;
    cp_map seen;
} stamping;

static void add_stamp(stamping *work, const char *path) {
    cp_arena *arena = work->machine->arena;
    if (!cp_map_add(arena, &work->seen, path, path))
        return;
    cp_file_info info = cp_disk_info(work->machine, path);
    for (size_t index = 0; info.inode && index < work->stamps.count && index < FEW_STAMPS;
         index++) {
        if (cp_same_file(((const cp_stamp *)work->stamps.items[index])->info, info))
            return;
    }
    cp_push(arena, &work->stamps, CP_MAKE(arena, cp_stamp, path, info));
}

/* Stamps the directory that holds `path`, or that would have to gain an entry for it to appear.
 * Unless `may_look`, a directory that the search did not examine leaves `path` its own stamp. */
static void stamp_holder(stamping *work, const char *path, bool may_look) {
    cp_machine *machine = work->machine;
    size_t start = (size_t)(cp_basename(path) - path), length = start > 1 ? start - 1 : start;
    if (cp_map_get_n(&work->seen, path, length))
        return;
    if (!path[start] || !start || (!may_look && !cp_map_get_n(&machine->paths, path, length))) {
        add_stamp(work, path);
        return;
    }
    const char *dir = cp_parent(machine->arena, path);
    if (cp_equal(dir, path) || cp_disk_is_dir(machine, dir))
        add_stamp(work, dir);
    else
        stamp_holder(work, dir, may_look);
}

static void stamp_path(stamping *work, const char *path) {
    cp_machine *machine = work->machine;
    /* Each look at a dead mount may wait. */
    if (cp_is_kernel_file(path) || cp_map_get(work->grounds->trusted, path) ||
        (machine->unreachable.count && cp_disk_unreachable(machine, path)))
        return;
    cp_reading reading = cp_disk_reading(machine, path);
    cp_file_type type = reading.info.type;
    /* That a directory is there shows in what was looked for below it. */
    if (type == CP_FILE_DIRECTORY && !reading.has_content_read)
        return;
    /* A broken link is mended somewhere else, so it keeps its own stamp. */
    if (type == CP_FILE_ABSENT && !reading.is_link)
        stamp_holder(work, path, work->level == COARSE);
    else if (type == CP_FILE_REGULAR && work->level > FINE &&
             work->grounds->is_sound(machine, path))
        stamp_holder(work, path, true);
    else
        add_stamp(work, path);
}

static cp_vector stamps_of(stamping work, cp_vector paths) {
    cp_map_reserve(work.machine->arena, &work.seen, FEW_STAMPS);
    if (work.grounds->file)
        add_stamp(&work, work.grounds->file);
    CP_EACH(const char, path, &paths) {
        stamp_path(&work, path);
        if (work.level < COARSE && work.stamps.count > FEW_STAMPS)
            return stamps_of((stamping){.machine = work.machine,
                                        .grounds = work.grounds,
                                        .level = work.level + 1},
                             paths);
    }
    return work.stamps;
}

bool cp_list_stamps(cp_machine *machine, const cp_grounds *grounds, cp_vector *stamps) {
    /* A long search would only outgrow the first try. */
    grain level = machine->paths_read.count / 2 <= FEW_STAMPS ? FINE : MEDIUM;
    *stamps = stamps_of((stamping){.machine = machine, .grounds = grounds, .level = level},
                        machine->paths_read);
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
