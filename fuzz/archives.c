/* A whole archive: a wheel or conda package if it starts as a zip does, else an image. */
#include "machine/archive_reader.h"
#include "support/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

const cp_archive_reader *cupath_archive_reader(void);

static bool go_on(void *data, uint64_t done, uint64_t total) {
    (void)data;
    return done <= total;
}

static void use_tree(cp_arena *arena, cp_archive *archive, const cp_member *dir) {
    for (const cp_member *child = dir->first_child; child; child = child->next_sibling) {
        char last;
        if (!child->type)
            continue;
        REQUIRE(archive->reader->child(archive, dir, child->name, strlen(child->name)) == child);
        REQUIRE(!strchr(child->name, '/') && !cp_is_among(child->name, ". .."));
        use_text(child->text);
        /* What opened can be read to its end. */
        if (child->size && child->stream)
            REQUIRE(archive->reader->read(arena, archive, child, child->size - 1, &last, 1, 1));
        use_tree(arena, archive, child);
    }
}

void fuzz(sample given) {
    cp_arena arena = {0};
    int file = memfd_create("sample", 0);
    REQUIRE(write(file, given.bytes, given.size) == (ssize_t)given.size);
    const char *path = cp_format(&arena, "/proc/self/fd/%d", file);
    cp_archive_kind kind = !given.size || given.bytes[0] != 'P'             ? CP_ARCHIVE_IMAGE
                           : memmem(given.bytes, given.size, ".tar.zst", 8) ? CP_ARCHIVE_CONDA
                                                                            : CP_ARCHIVE_WHEEL;
    cp_archive *archive = cupath_archive_reader()->open(
        &arena, &(cp_archive_request){kind, path, "sample", NULL, go_on, NULL});
    REQUIRE(archive ? !arena.fault : strstr(arena.fault_message, "sample") != NULL);
    if (archive) {
        use_tree(&arena, archive, archive->top);
        archive->reader->close(archive);
    }
    close(file);
    cp_arena_free(&arena);
}
