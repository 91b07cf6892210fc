/* Writes a bundle. The record lists each file before it appears, and each appears whole, so a run
 * that is cut short leaves nothing that the next would take for the user's. */
#include "bundle/bundle.h"

#include "os/writing.h"
#include "view/tree.h"

enum {
    BLOCK = 4 << 20
};

typedef struct plan {
    cp_vector old, lines; /* Of cp_bundle_line: the record now, and as it will be. */
    cp_vector to_write;   /* Of cp_bundled. */
    cp_vector kept;       /* Names that stay only for programs of an earlier call. */
    uint64_t total, done;
} plan;

static bool is_named_now(const cp_bundle *bundle, const char *user) {
    CP_EACH(const char, program, &bundle->programs) {
        if (cp_equal(cp_basename(program), user))
            return true;
    }
    return false;
}

static bool lists(const cp_vector *lines, const char *name) {
    CP_EACH(const cp_bundle_line, line, lines) {
        if (cp_equal(line->name, name))
            return true;
    }
    return false;
}

static void plan_file(cp_arena *arena, const cp_bundle *bundle, const cp_bundled *file,
                      plan *work) {
    const char *path = cp_join(arena, bundle->dir, file->name);
    const char *wanted = file->is_link ? cp_fingerprint_of_link(arena, file->source)
                                       : cp_fingerprint(arena, file->source, true);
    const char *found = cp_fingerprint(arena, path, false);
    bool is_own = lists(&work->old, file->name),
         is_there = found && wanted && cp_equal(found, wanted);
    cp_file_info info = cp_os_stat(arena, path);
    /* The user's own copy of just this library stays the user's. */
    if (found && !is_own &&
        (is_there || (!file->is_link && cp_os_lstat(arena, path).type == CP_FILE_REGULAR &&
                      cp_same_file(info, cp_os_stat(arena, file->source)))))
        return;
    if (found && !is_own)
        cp_fail_taken(arena, path);
    cp_vector users = {0};
    cp_extend(arena, &users, file->users);
    CP_EACH(const cp_bundle_line, line, &work->old) {
        if (!cp_equal(line->name, file->name) || is_named_now(bundle, line->user))
            continue;
        if (line->major && file->major && line->major != file->major)
            cp_fail(arena, CUPATH_IO_ERROR,
                    cp_phrase(arena,
                              "%s is there for %s, which needs CUDA %d and not %d; give each major "
                              "a directory of its own",
                              path, line->user, line->major, file->major));
        cp_push_unique(arena, &users, line->user);
    }
    CP_EACH(const char, user, &users) {
        cp_push(
            arena, &work->lines,
            CP_MAKE(arena, cp_bundle_line, file->name, wanted ? wanted : "", user, file->major));
    }
    if (!is_there) {
        cp_push(arena, &work->to_write, file);
        work->total += file->size;
    }
}

static plan make_plan(cp_arena *arena, const cp_bundle *bundle) {
    plan work = {.old = cp_bundle_read(arena, bundle->dir)};
    CP_EACH(const cp_bundled, file, &bundle->files) {
        plan_file(arena, bundle, file, &work);
    }
    CP_EACH(const cp_bundle_line, line, &work.old) {
        if (!cp_map_get(&bundle->by_name, line->name) && !is_named_now(bundle, line->user)) {
            cp_push(arena, &work.lines, line);
            cp_push_unique(arena, &work.kept, line->user);
        }
    }
    return work;
}

typedef struct copier {
    cp_machine *machine;
    char *block;
    cupath_progress progress;
    void *data;
} copier;

static void copy(const copier *with, plan *work, const char *source, const char *path) {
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
                with->progress(with->data, (size_t)work->done, (size_t)work->total);
            cp_poll_interrupt(with->machine);
            if (!cp_input_read(&input, at, with->block, size))
                cp_fail(arena, CUPATH_IO_ERROR,
                        cp_phrase(arena, "%s changed while it was being copied", source));
            cp_os_append(arena, &output, with->block, size);
            work->done += size;
        }
        cp_os_finish(arena, &output);
    } else {
        cp_fail_taken(arena, path);
    }
    cp_input_close(&input);
}

static void carry_out(const copier *with, const cp_bundle *bundle, plan *work) {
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
            copy(with, work, file->source, next);
        cp_os_replace(arena, next, cp_join(arena, bundle->dir, file->name));
        if (arena->fault)
            cp_os_remove(next);
    }
    CP_EACH(const cp_bundle_line, line, &work->old) {
        const char *path = cp_join(arena, bundle->dir, line->name);
        if (!lists(&work->lines, line->name) && !arena->fault && !cp_os_remove(path))
            cp_push(arena, &work->lines, line);
    }
    cp_bundle_record(arena, bundle->dir, &work->lines);
}

void cp_bundle_write(cp_machine *machine, cp_bundle *bundle, cupath_progress progress, void *data) {
    cp_arena *arena = machine->arena;
    cp_file lock = {.handle = -1};
    /* Once before anything is made, and again once no other writer can change the directory. */
    make_plan(arena, bundle);
    cp_make_dirs(arena, bundle->dir, false);
    if (!arena->fault && cp_os_hold(arena, cp_join(arena, bundle->dir, ".cupath-lock"), &lock)) {
        plan work = make_plan(arena, bundle);
        copier with = {machine, cp_alloc_bytes(arena, BLOCK), progress, data};
        if (!arena->fault)
            carry_out(&with, bundle, &work);
        if (work.kept.count)
            cp_push(arena, &bundle->notes,
                    cp_phrase(arena, "The directory also keeps the libraries of %s, from before.",
                              cp_join_all(arena, &work.kept, ", ")));
    }
    cp_os_release(&lock);
}
