/* The one name that this library exports. */
#include "containers.h"

#include "base/message.h"

#include <cupath/version.h>

__attribute__((visibility("default"))) const cp_archive_reader *cupath_archive_reader(void);

static void report(cp_arena *arena, const char *path, const cp_arena *failed) {
    const char *reason = failed->fault_message;
    cp_fail(arena, failed->fault,
            failed->fault == CUPATH_INTERRUPTED
                ? "interrupted"
                : cp_phrase(arena, "cannot read %s: %s", path, reason));
}

static cp_archive *open_archive(cp_arena *arena, const cp_archive_request *request) {
    static cp_member *(*const readers[])(ar_reading *) = {
        [CP_ARCHIVE_IMAGE] = read_image,
        [CP_ARCHIVE_WHEEL] = read_wheel,
        [CP_ARCHIVE_CONDA] = read_conda,
    };
    ar_reading *fresh = reading_new(request);
    if (!fresh) {
        cp_fail(arena, CUPATH_NO_MEMORY, "out of memory");
        return NULL;
    }
    fresh->archive.reader = cupath_archive_reader();
    fresh->archive.top = readers[request->kind](fresh);
    fresh->request = NULL;
    if (!fresh->arena.fault)
        return &fresh->archive;
    report(arena, request->typed, &fresh->arena);
    reading_free(fresh);
    return NULL;
}

static void close_archive(cp_archive *archive) {
    reading_free((ar_reading *)archive);
}

static const cp_member *find_child(const cp_archive *archive, const cp_member *dir,
                                   const char *name, size_t length) {
    return tree_child((const ar_reading *)archive, dir, name, length);
}

static size_t read_member(cp_arena *arena, cp_archive *archive, const cp_member *member,
                          uint64_t offset, void *buffer, size_t least, size_t most) {
    cp_arena faults = {0};
    uint64_t left = offset < member->size ? member->size - offset : 0;
    size_t count = most = left < most ? (size_t)left : most;
    if (!most || arena->fault)
        return 0;
    if (member->stream)
        count = stream_read(&faults, &((ar_reading *)archive)->scratch, member->stream,
                            member->offset + offset, buffer, least < most ? least : most, most);
    else if (member->text)
        memcpy(buffer, member->text + offset, most);
    else
        refuse(&faults, "%s is stored as a sparse file; pack it without --sparse", member->name);
    if (faults.fault)
        report(arena, archive->path, &faults);
    cp_arena_free(&faults);
    return arena->fault ? 0 : count;
}

const cp_archive_reader *cupath_archive_reader(void) {
    static const cp_archive_reader reader = {CUPATH_VERSION, open_archive, close_archive,
                                             find_child, read_member};
    return &reader;
}
