/* The one pass over an archive's streams, on several threads. */
#ifndef ARCHIVE_SCAN_H
#define ARCHIVE_SCAN_H

#include "machine/archive_reader.h"
#include "sieve.h"
#include "stream.h"

/* The largest images that we know of have a quarter as many files, and half the size. */
enum {
    MOST_MEMBERS = 2000000,
    MOST_UNPACKED_GIB = 256,
    MOST_NAME_MIB = 256,
    LONGEST_PATH = 4096,
    MOST_THREADS = 4
};

/* An archive, with all that only the reader sees. */
typedef struct ar_reading {
    cp_archive archive;
    const cp_archive_request *request; /* While it is being opened. */
    cp_arena arena, thread_arenas[MOST_THREADS];
    ar_scratch scratch;
    ar_stream *streams;
    cp_vector files; /* Each cp_file that it has open. */
    cp_member **buckets;
    uint32_t inodes;
    _Atomic uint64_t members, name_bytes, unpacked_bytes, scanned_bytes;
    _Atomic bool must_stop;
} ar_reading;

/* Members in their archive's order, linked as siblings. */
typedef struct ar_listing {
    cp_member *first, *last;
} ar_listing;

/* One thread's tools. */
typedef struct ar_scanner ar_scanner;

typedef struct ar_job {
    void (*run)(ar_scanner *scanner, struct ar_job *job);
    ar_stream *stream;
    const char *digest; /* The SHA-256 of its packed bytes, in hexadecimal. */
    uint32_t crc;
    bool is_vouched_for; /* A digest or a checksum shows that none of it is missing. */
    ar_listing members;
} ar_job;

struct ar_scanner {
    ar_reading *reading;
    cp_arena *arena;
    ar_decoder *decoder;
    uint64_t counted, last_checkpoint, packed_at_checkpoint;
    bool keeps_most;
    /* The piece that is growing, and finished ones that wait to be written together. */
    ar_saved piece;
    size_t written_pieces, waiting_size;
    ZSTD_CCtx *compressor;
    unsigned char piece_bytes[BLOCK], waiting[2 * BLOCK];
};

/* Each of these two counts toward a limit, past which it records a fault. */
void count_member(cp_arena *arena, ar_reading *reading, size_t name_size);
void count_unpacked(cp_arena *arena, ar_reading *reading, uint64_t size);

/* Unpacks the job's next block into the decoder's `output`, and returns its size. */
size_t scan_block(ar_scanner *scanner);
/* Keeps those of a member's next bytes, which lie at `offset` in the stream, that are worth it. */
void scan_keep(ar_scanner *scanner, ar_sieve *sieve, uint64_t offset, const void *bytes,
               size_t size);

/* A job that compares a stream with `digest`. */
void check_digest(ar_scanner *scanner, ar_job *job);

/* Runs them all, unless one fails. The fault then goes to the reading's arena. */
void run_jobs(ar_reading *reading, cp_vector *jobs);

#endif
