/* Packed bytes, and how to get at any part of them again without unpacking all to the disk.
 *
 * Each stream is scanned once from end to end, which proves it whole. The scan leaves two things in
 * the scratch file: checkpoints of the inflater, and pieces that would be slow to unpack again.
 * They affect only how long a later read takes, and never what it returns. */
#ifndef ARCHIVE_STREAM_H
#define ARCHIVE_STREAM_H

#include "os/os.h"

#include <isa-l/igzip_lib.h>
#include <stdatomic.h>
#include <zstd.h>

enum {
    BLOCK = 256 << 10 /* What is unpacked at a time. It stays in the processor's cache. */
};

typedef enum ar_codec {
    CODEC_NONE,
    CODEC_DEFLATE,
    CODEC_GZIP,
    CODEC_ZSTD,
} ar_codec;

/* A record in the scratch file, for the stream's bytes from `offset` on. */
typedef struct ar_saved {
    uint64_t offset, position;
    uint32_t size, stored_size; /* It is compressed if they differ. */
} ar_saved;

typedef struct ar_saved_list {
    ar_saved *items; /* By their offsets; for free(). */
    size_t count, capacity;
} ar_saved_list;

typedef struct ar_stream {
    const char *name;         /* For messages. */
    struct ar_stream *parent; /* What its packed bytes lie in, or NULL if that is `file`. */
    const cp_file *file;
    uint64_t start, packed_size;
    uint64_t size; /* Unpacked. The scan finds it out, unless a zip's directory states it. */
    ar_codec codec;
    ar_saved_list pieces, checkpoints;
    struct ar_stream *next; /* Of the archive's. */
} ar_stream;

/* Unpacks one stream at a time, a block at a time. */
typedef struct ar_decoder {
    ar_stream *stream;
    uint64_t fetched, produced; /* Counts of packed and of unpacked bytes. */
    unsigned char *next;        /* What is left of `input`. */
    size_t available;
    bool is_between_frames;
    ZSTD_DCtx *zstd;
    struct inflate_state inflater;
    unsigned char input[BLOCK], output[BLOCK];
} ar_decoder;

/* The scratch file that the streams of one archive share. */
typedef struct ar_scratch {
    _Atomic int descriptor; /* Plus 1, or 0 before the first write. */
    _Atomic uint64_t size;
} ar_scratch;

/* Records that the archive is at fault. Whoever reports it adds the archive's name. */
void refuse(cp_arena *arena, const char *format, ...) CP_PRINTF(2, 3);

/* ---- scratch.c ---- */

/* Returns the position at which the bytes lie. */
uint64_t scratch_append(cp_arena *arena, ar_scratch *scratch, const void *bytes, size_t size);
bool scratch_read(cp_arena *arena, ar_scratch *scratch, uint64_t position, void *buffer,
                  size_t size);
void scratch_close(ar_scratch *scratch);

void saved_append(cp_arena *arena, ar_saved_list *list, ar_saved item);
/* The last that starts at or before `offset`, or NULL. */
const ar_saved *saved_before(const ar_saved_list *list, uint64_t offset);

/* ---- stream.c ---- */

ar_decoder *decoder_new(cp_arena *arena);
void decoder_free(ar_decoder *decoder);
void decoder_start(ar_decoder *decoder, ar_stream *stream);
/* Fills `output`, and returns the count. That is short only at the end, or after a fault. */
size_t decoder_next(cp_arena *arena, ar_scratch *scratch, ar_decoder *decoder);
/* Saves what it takes to go on from here later. Only an inflater's state is small enough. */
void decoder_save(cp_arena *arena, ar_scratch *scratch, const ar_decoder *decoder);

/* Whether anything has to be unpacked to read it. */
bool stream_is_packed(const ar_stream *stream);
/* Whether going back in it means unpacking from the start. */
bool stream_rewinds(const ar_stream *stream);
/* Sets the codec by its first bytes. */
void stream_identify(cp_arena *arena, ar_scratch *scratch, ar_stream *stream);
/* Reads `least` bytes, and up to `most` if they are at hand. Fewer than `least` is a fault. */
size_t stream_read(cp_arena *arena, ar_scratch *scratch, ar_stream *stream, uint64_t offset,
                   void *buffer, size_t least, size_t most);
/* Lets go of what reads have left in memory. Call it before any stream is freed. */
void forget_reads(void);

#endif
