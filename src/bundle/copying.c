/* Writes a bundle. The record lists each file before it appears, and each appears whole, so a run
 * that is cut short leaves nothing that the next would take for the user's. */
#include "bundle/bundle.h"

#include "os/writing.h"
#include "view/tree.h"

enum {
    BLOCK = 4 << 20
};

typedef struct copier {
    cp_machine *machine;
    char *block;
    cupath_progress progress;
    void *data;
    uint64_t done, total;
} copier;

static void copy(copier *with, const char *source, const char *path) {
    cp_arena *arena = with->machine->arena;
    cp_input input;
    cp_file output;
    if (!cp_disk_open(with->machine, source, &input)) {
        cp_fail(arena, CUPATH_IO_ERROR, cp_phrase(arena, "cannot read %s", source));
        return;
    }
    if (cp_os_create(arena, path, &output)) {
        for (uint64_t at = 0; at < input.size && !arena->fault; at += BLOCK) {
            size_t size = input.size - at < BLOCK ? (size_t)(input.size - at) : BLOCK;
            if (with->progress)
                with->progress(with->data, (size_t)with->done, (size_t)with->total);
            cp_poll_interrupt(with->machine);
            if (!cp_input_read(&input, at, with->block, size))
                cp_fail(arena, CUPATH_IO_ERROR,
                        cp_phrase(arena, "%s changed while it was being copied", source));
            cp_os_append(arena, &output, with->block, size);
            with->done += size;
        }
        cp_os_finish(arena, &output);
    } else {
        cp_fail_taken(arena, path);
    }
    cp_input_close(&input);
}

static void carry_out(copier *with, cp_bundle *bundle, cp_bundle_plan *work) {
    cp_arena *arena = with->machine->arena;
    const char *next = cp_join(arena, bundle->dir, ".cupath-next");
    cp_vector both = {0};
    cp_extend(arena, &both, work->old);
    cp_extend(arena, &both, work->lines);
    cp_bundle_record(arena, bundle->dir, &both);
    CP_EACH(const cp_bundled, file, &work->to_write) {
        if (arena->fault)
            return;
        cp_os_remove(next);
        if (file->is_link)
            cp_make_own_link(arena, next, file->source);
        else
            copy(with, file->source, next);
        cp_os_replace(arena, next, cp_join(arena, bundle->dir, file->name));
        if (arena->fault)
            cp_os_remove(next);
    }
    CP_EACH(const char, name, &work->to_remove) {
        if (!arena->fault && cp_os_remove(cp_join(arena, bundle->dir, name)))
            cp_push(arena, &bundle->removed, name);
    }
    /* What could not be removed is still cupath's. */
    CP_EACH(const cp_bundle_line, line, &work->old) {
        if (cp_contains(&work->to_remove, line->name) && !cp_contains(&bundle->removed, line->name))
            cp_push(arena, &work->lines, line);
    }
    cp_bundle_record(arena, bundle->dir, &work->lines);
}

void cp_bundle_write(cp_machine *machine, cp_bundle *bundle, cupath_progress progress, void *data) {
    cp_arena *arena = machine->arena;
    cp_file lock = {.handle = -1};
    /* Once before anything is made, and again once no other writer can change the directory. */
    cp_plan_bundle(machine, bundle);
    cp_make_dirs(arena, bundle->dir, false);
    if (!arena->fault && cp_os_hold(arena, cp_join(arena, bundle->dir, ".cupath-lock"), &lock)) {
        cp_bundle_plan work = cp_plan_bundle(machine, bundle);
        copier with = {machine, cp_alloc_bytes(arena, BLOCK), progress, data, 0, work.size};
        if (!arena->fault)
            carry_out(&with, bundle, &work);
        CP_EACH(cp_bundled, file, &work.newer) {
            file->source = cp_join(arena, bundle->dir, file->name);
            file->size = cp_os_stat(arena, file->source).size;
        }
        cp_extend(arena, &bundle->notes, work.notes);
    }
    cp_os_release(&lock);
}
