#include "scan.h"

#include "base/text.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <nettle/version.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

void count_member(cp_arena *arena, ar_reading *reading, size_t name_size) {
    if (++reading->members > MOST_MEMBERS)
        refuse(arena, "it is over the limit of %d members", MOST_MEMBERS);
    reading->name_bytes += name_size;
    if (reading->name_bytes > (uint64_t)MOST_NAME_MIB << 20)
        refuse(arena, "its members' names are over the limit of %d MiB", MOST_NAME_MIB);
}

void count_unpacked(cp_arena *arena, ar_reading *reading, uint64_t size) {
    const uint64_t limit = (uint64_t)MOST_UNPACKED_GIB << 30;
    reading->unpacked_bytes += size;
    if (size > limit || reading->unpacked_bytes > limit)
        refuse(arena, "it is over the limit of %d GiB unpacked", MOST_UNPACKED_GIB);
}

/* ---- What a scan leaves in the scratch file ---- */

static void write_pieces(ar_scanner *scanner) {
    ar_saved_list *pieces = &scanner->decoder->stream->pieces;
    if (!scanner->waiting_size)
        return;
    uint64_t position = scratch_append(scanner->arena, &scanner->reading->scratch, scanner->waiting,
                                       scanner->waiting_size);
    for (; scanner->written_pieces < pieces->count; scanner->written_pieces++)
        pieces->items[scanner->written_pieces].position += position;
    scanner->waiting_size = 0;
}

static void finish_piece(ar_scanner *scanner) {
    enum {
        WORTH_COMPRESSING = 1024
    };
    ar_saved piece = scanner->piece;
    unsigned char *place = scanner->waiting + scanner->waiting_size;
    if (!piece.size)
        return;
    if (piece.size >= WORTH_COMPRESSING && !scanner->compressor)
        scanner->compressor = ZSTD_createCCtx();
    /* An error is a large number, and so means that the piece is stored as it is. */
    size_t size = piece.size >= WORTH_COMPRESSING && scanner->compressor
                      ? ZSTD_compressCCtx(scanner->compressor, place, BLOCK, scanner->piece_bytes,
                                          piece.size, 1)
                      : piece.size;
    piece.stored_size = size < piece.size ? (uint32_t)size : piece.size;
    if (piece.stored_size == piece.size)
        memcpy(place, scanner->piece_bytes, piece.size);
    piece.position = scanner->waiting_size;
    saved_append(scanner->arena, &scanner->decoder->stream->pieces, piece);
    scanner->waiting_size += piece.stored_size;
    scanner->piece.size = 0;
    if (scanner->waiting_size > BLOCK)
        write_pieces(scanner);
}

/* `size` is at most a block. */
static void keep(ar_scanner *scanner, uint64_t offset, const unsigned char *bytes, size_t size) {
    ar_saved *piece = &scanner->piece;
    if (piece->offset + piece->size != offset || piece->size + size > BLOCK)
        finish_piece(scanner);
    piece->offset = offset - piece->size;
    memcpy(scanner->piece_bytes + piece->size, bytes, size);
    piece->size += (uint32_t)size;
}

void scan_keep(ar_scanner *scanner, ar_sieve *sieve, uint64_t offset, const void *bytes,
               size_t size) {
    const ar_stream *from = scanner->decoder->stream;
    bool is_needless = !scanner->keeps_most && (!stream_is_packed(from) || sieve->size <= BLOCK);
    for (size_t done = 0; done < size && !is_needless;) {
        const unsigned char *next = (const unsigned char *)bytes + done;
        ar_worth worth;
        size_t count = sieve_next(sieve, next, size - done, &worth);
        if (worth >= (scanner->keeps_most ? WORTH_SOME : WORTH_MUCH))
            keep(scanner, offset + done, next, count);
        done += count;
    }
}

/* A checkpoint takes 85 KiB. What packs very well also unpacks fast, and gets fewer. They thin out
 * as the scratch file grows, so that it grows only as the square root of the archive. */
static bool is_checkpoint_due(const ar_scanner *scanner) {
    enum {
        INTERVAL = 2 << 20,
        THINNING = 256 << 20,
        LEAST_PACKED = 128 << 10,
        LONGEST_INTERVAL = 64 << 20
    };
    const ar_decoder *at = scanner->decoder;
    uint64_t since = at->produced - scanner->last_checkpoint;
    uint64_t interval = INTERVAL + scanner->reading->scratch.size / (THINNING / INTERVAL);
    return (at->stream->codec == CODEC_DEFLATE || at->stream->codec == CODEC_GZIP) &&
           !at->is_between_frames && since >= interval &&
           (at->fetched - scanner->packed_at_checkpoint >= LEAST_PACKED ||
            since >= LONGEST_INTERVAL);
}

size_t scan_block(ar_scanner *scanner) {
    ar_reading *reading = scanner->reading;
    ar_decoder *at = scanner->decoder;
    if (reading->must_stop)
        cp_fail(scanner->arena, CUPATH_INTERRUPTED, "interrupted");
    if (is_checkpoint_due(scanner)) {
        decoder_save(scanner->arena, &reading->scratch, at);
        scanner->last_checkpoint = at->produced;
        scanner->packed_at_checkpoint = at->fetched;
    }
    size_t size = decoder_next(scanner->arena, &reading->scratch, at);
    reading->scanned_bytes += at->fetched - scanner->counted;
    scanner->counted = at->fetched;
    return size;
}

void check_digest(ar_scanner *scanner, ar_job *job) {
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char text[2 * SHA256_DIGEST_SIZE + 1] = "";
    sha256_init(&hash);
    for (size_t size; (size = scan_block(scanner)) != 0;)
        sha256_update(&hash, size, scanner->decoder->output);
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(&hash, digest);
#else
    sha256_digest(&hash, sizeof digest, digest);
#endif
    base16_encode_update(text, sizeof digest, digest);
    if (!cp_equal(text, job->digest))
        refuse(scanner->arena, "%s is damaged: it does not match its digest", job->stream->name);
}

/* ---- Threads ---- */

typedef struct ar_team {
    ar_reading *reading;
    const cp_vector *jobs;
    _Atomic size_t next_job, next_arena;
    sem_t finished;
} ar_team;

static void run_job(ar_scanner *scanner, ar_job *job) {
    decoder_start(scanner->decoder, job->stream);
    scanner->counted = scanner->last_checkpoint = scanner->packed_at_checkpoint = 0;
    scanner->written_pieces = 0;
    scanner->keeps_most = stream_rewinds(job->stream);
    job->run(scanner, job);
    finish_piece(scanner);
    write_pieces(scanner);
}

static void *work(void *data) {
    ar_team *team = data;
    ar_reading *reading = team->reading;
    cp_arena *arena = &reading->thread_arenas[team->next_arena++];
    ar_scanner *tools = calloc(1, sizeof *tools);
    if (tools && (tools->decoder = decoder_new(arena)) != NULL) {
        tools->reading = reading;
        tools->arena = arena;
        for (ar_job *next; !arena->fault && (next = cp_at(team->jobs, team->next_job++)) != NULL;)
            run_job(tools, next);
        decoder_free(tools->decoder);
        ZSTD_freeCCtx(tools->compressor);
    } else {
        cp_fail(arena, CUPATH_NO_MEMORY, "out of memory");
    }
    free(tools);
    if (arena->fault)
        reading->must_stop = true;
    sem_post(&team->finished);
    return NULL;
}

/* The longest first, since the last to end sets the time. A digest is quick. */
static int longest_first(const void *a, const void *b) {
    const ar_job *left = *(ar_job *const *)a, *right = *(ar_job *const *)b;
    uint64_t one = left->stream->packed_size >> (left->digest ? 3 : 0),
             other = right->stream->packed_size >> (right->digest ? 3 : 0);
    return (one < other) - (one > other);
}

/* In a compressed tar each step back costs, so one thread goes through it twice. */
static int in_their_order(const void *a, const void *b) {
    const ar_job *left = *(ar_job *const *)a, *right = *(ar_job *const *)b;
    if (!left->digest != !right->digest)
        return left->digest ? -1 : 1;
    return (left->stream->start > right->stream->start) -
           (left->stream->start < right->stream->start);
}

static size_t processors(void) {
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) ? MOST_THREADS : CPU_COUNT(&allowed);
    return count < MOST_THREADS ? (size_t)count : MOST_THREADS;
}

/* Signals are for the host's own threads. A file over `ulimit -f` is then an error, not a kill. */
static size_t start_threads(ar_team *team, pthread_t *threads, size_t wanted) {
    sigset_t all, earlier;
    size_t count = 0;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    while (count < wanted && pthread_create(&threads[count], NULL, work, team) == 0)
        count++;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return count;
}

static void wait_for(ar_team *team, size_t count, uint64_t total) {
    const long second = 1000000000, interval = second / 50;
    ar_reading *reading = team->reading;
    const cp_archive_request *request = reading->request;
    while (count) {
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_sec += (due.tv_nsec + interval) / second;
        due.tv_nsec = (due.tv_nsec + interval) % second;
        if (sem_timedwait(&team->finished, &due) == 0)
            count--;
        else if (!request->poll(request->data, reading->scanned_bytes, total))
            reading->must_stop = true;
    }
}

void run_jobs(ar_reading *reading, cp_vector *jobs) {
    const ar_job *first = cp_at(jobs, 0);
    if (!first || reading->arena.fault)
        return;
    bool is_nested = stream_is_packed(first->stream->parent);
    cp_sort(jobs, is_nested ? in_their_order : longest_first);
    uint64_t total = 0;
    reading->scanned_bytes = 0;
    CP_EACH(const ar_job, each, jobs) {
        total += each->stream->packed_size;
    }
    ar_team team = {.reading = reading, .jobs = jobs};
    pthread_t threads[MOST_THREADS];
    sem_init(&team.finished, 0, 0);
    size_t count = start_threads(&team, threads, is_nested || jobs->count == 1 ? 1 : processors());
    if (!count)
        work(&team);
    wait_for(&team, count, total);
    while (count)
        pthread_join(threads[--count], NULL);
    sem_destroy(&team.finished);
    /* One thread's fault interrupts the others. */
    for (size_t index = 0; index < MOST_THREADS; index++) {
        const cp_arena *arena = &reading->thread_arenas[index];
        if (arena->fault && arena->fault != CUPATH_INTERRUPTED)
            cp_fail(&reading->arena, arena->fault, arena->fault_message);
    }
    if (reading->must_stop)
        cp_fail(&reading->arena, CUPATH_INTERRUPTED, "interrupted");
}
