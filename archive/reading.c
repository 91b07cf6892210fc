#include "containers.h"

#include "base/text.h"

#include <stdlib.h>

ar_reading *reading_new(const cp_archive_request *request) {
    ar_reading *fresh = calloc(1, sizeof *fresh);
    if (fresh) {
        fresh->request = request;
        fresh->archive.path = cp_copy(&fresh->arena, request->path);
    }
    return fresh;
}

void reading_free(ar_reading *reading) {
    forget_reads();
    for (ar_stream *each = reading->streams; each; each = each->next) {
        free(each->pieces.items);
        free(each->checkpoints.items);
    }
    CP_EACH(cp_file, file, &reading->files) {
        cp_os_close(file);
    }
    scratch_close(&reading->scratch);
    free((void *)reading->buckets);
    for (size_t index = 0; index < MOST_THREADS; index++)
        cp_arena_free(&reading->thread_arenas[index]);
    cp_arena_free(&reading->arena);
    free(reading);
}

ar_stream *stream_within(ar_reading *reading, ar_stream *parent, uint64_t start, uint64_t size,
                         const char *name) {
    ar_stream *made =
        CP_MAKE(&reading->arena, ar_stream, .name = name, .parent = parent, .start = start,
                .packed_size = size, .size = size, .next = reading->streams);
    reading->streams = made ? made : reading->streams;
    return reading->arena.fault ? NULL : made;
}

ar_stream *stream_of_file(ar_reading *reading, const char *path, const char *name) {
    cp_arena *arena = &reading->arena;
    cp_file *file = CP_MAKE(arena, cp_file, .handle = -1);
    cp_push(arena, &reading->files, file);
    if (arena->fault)
        return NULL;
    if (!cp_os_open(arena, cp_copy(arena, path), NULL, file))
        refuse(arena, "%s %s", name,
               file->info.type == CP_FILE_FORBIDDEN ? "may not be read by this user"
               : file->info.type == CP_FILE_ABSENT  ? "is missing"
                                                    : "is no regular file");
    ar_stream *made = stream_within(reading, NULL, 0, file->info.size, name);
    if (made)
        made->file = file;
    return made;
}

ar_stream *stream_of_member(ar_reading *reading, const cp_member *member, const char *name) {
    if (member && member->stream)
        return stream_within(reading, member->stream, member->offset, member->size, name);
    refuse(&reading->arena, "%s is missing", name);
    return NULL;
}

ar_job *digest_job(ar_reading *reading, const ar_stream *from, const char *digest) {
    ar_stream *packed = from && digest ? stream_within(reading, from->parent, from->start,
                                                       from->packed_size, from->name)
                                       : NULL;
    if (!packed)
        return NULL;
    packed->file = from->file;
    return CP_MAKE(&reading->arena, ar_job, .run = check_digest, .stream = packed,
                   .digest = digest);
}

json_t *read_json(ar_reading *reading, ar_stream *from) {
    enum {
        LARGEST_MIB = 4
    };
    cp_arena *arena = &reading->arena;
    if (from && from->size > LARGEST_MIB << 20)
        refuse(arena, "%s is over the limit of %d MiB", from->name, LARGEST_MIB);
    if (!from || arena->fault)
        return NULL;
    size_t size = (size_t)from->size;
    char *text = malloc(size + 1);
    json_error_t error = {.text = "out of memory"};
    json_t *value = text && stream_read(arena, &reading->scratch, from, 0, text, size, size) == size
                        ? json_loadb(text, size, JSON_DECODE_INT_AS_REAL, &error)
                        : NULL;
    if (!value)
        refuse(arena, "%s is damaged: %s", from->name, error.text);
    free(text);
    return value;
}
