/* The scratch file. It has no name, so no other user can open it and it goes with the process. */
#include "stream.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char *scratch_dir(void) {
    const char *dir = secure_getenv("TMPDIR");
    return dir && *dir ? dir : "/tmp";
}

static void fail(cp_arena *arena) {
    const char *reason = strerror(errno); /* NOLINT(concurrency-mt-unsafe): constant text. */
    refuse(arena, "its scratch file in %s failed: %s; set TMPDIR to a directory with room",
           scratch_dir(), reason);
}

static int create(cp_arena *arena) {
    int file = open(scratch_dir(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (file >= 0 || (errno != EOPNOTSUPP && errno != EISDIR))
        return file;
    /* NFS, for one, makes only files that have a name. */
    char *name = (char *)cp_concat(arena, scratch_dir(), "/cupath-XXXXXX", "");
    if ((file = arena->fault ? -1 : mkostemp(name, O_CLOEXEC)) >= 0)
        unlink(name);
    return file;
}

static int descriptor(cp_arena *arena, ar_scratch *scratch) {
    int none = 0, fresh = scratch->descriptor ? -1 : create(arena);
    if (fresh >= 0 && !atomic_compare_exchange_strong(&scratch->descriptor, &none, fresh + 1))
        close(fresh);
    return scratch->descriptor - 1;
}

uint64_t scratch_append(cp_arena *arena, ar_scratch *scratch, const void *bytes, size_t size) {
    uint64_t position = atomic_fetch_add(&scratch->size, size);
    int file = descriptor(arena, scratch);
    for (size_t done = 0; done < size && !arena->fault;) {
        ssize_t count = file < 0 ? -1
                                 : pwrite(file, (const char *)bytes + done, size - done,
                                          (off_t)(position + done));
        if (count < 0)
            fail(arena);
        done += (size_t)count;
    }
    return position;
}

bool scratch_read(cp_arena *arena, ar_scratch *scratch, uint64_t position, void *buffer,
                  size_t size) {
    cp_file file = {.path = "the scratch file", .handle = scratch->descriptor - 1};
    if (cp_os_read(arena, &file, position, buffer, size) != size)
        refuse(arena, "its scratch file in %s has shrunk", scratch_dir());
    return !arena->fault;
}

void scratch_close(ar_scratch *scratch) {
    if (scratch->descriptor)
        close(scratch->descriptor - 1);
}

void saved_append(cp_arena *arena, ar_saved_list *list, ar_saved item) {
    if (list->count == list->capacity) {
        size_t capacity = list->capacity * 2 + 4;
        ar_saved *items = realloc(list->items, capacity * sizeof item);
        if (!items) {
            cp_fail(arena, CUPATH_NO_MEMORY, "out of memory");
            return;
        }
        *list = (ar_saved_list){items, list->count, capacity};
    }
    list->items[list->count++] = item;
}

const ar_saved *saved_before(const ar_saved_list *list, uint64_t offset) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &list->items[low - 1] : NULL;
}
