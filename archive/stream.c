/* Unpacking and reading call each other, since one stream may lie in another. */
#include "stream.h"

#include "formats/input.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zstd_errors.h>

/* ---- Unpacking ---- */

static void *allocate(cp_arena *arena, size_t size) {
    void *block = calloc(1, size);
    if (!block)
        cp_fail(arena, CUPATH_NO_MEMORY, "out of memory");
    return block;
}

static size_t smaller(uint64_t a, size_t b) {
    return a < b ? (size_t)a : b;
}

static size_t read_packed(cp_arena *arena, ar_scratch *scratch, const ar_stream *from,
                          uint64_t offset, void *buffer, size_t least, size_t most) {
    if (from->parent)
        return stream_read(arena, scratch, from->parent, from->start + offset, buffer, least, most);
    size_t count = cp_os_read(arena, from->file, from->start + offset, buffer, most);
    if (count < least)
        refuse(arena, "%s is truncated", from->name);
    return count;
}

ar_decoder *decoder_new(cp_arena *arena) {
    return allocate(arena, sizeof(ar_decoder));
}

void decoder_free(ar_decoder *decoder) {
    if (decoder)
        ZSTD_freeDCtx(decoder->zstd);
    free(decoder);
}

void decoder_start(ar_decoder *decoder, ar_stream *stream) {
    decoder->stream = stream;
    decoder->fetched = decoder->produced = decoder->available = 0;
    decoder->next = decoder->input;
    decoder->is_between_frames = true;
    if (decoder->zstd)
        ZSTD_DCtx_reset(decoder->zstd, ZSTD_reset_session_only);
}

/* ISA-L wants a gzip header in one piece, so input is topped up well before it runs out. */
static void fetch(cp_arena *arena, ar_scratch *scratch, ar_decoder *decoder) {
    enum {
        LOW = 4096
    };
    size_t count =
        smaller(decoder->stream->packed_size - decoder->fetched, BLOCK - decoder->available);
    if (decoder->available >= LOW || !count)
        return;
    decoder->next = memmove(decoder->input, decoder->next, decoder->available);
    read_packed(arena, scratch, decoder->stream, decoder->fetched,
                decoder->input + decoder->available, count, count);
    decoder->fetched += count;
    decoder->available += count;
}

/* These two unpack what they can into `output`, from `filled` on, and return the new count. */

static size_t inflate_some(cp_arena *arena, ar_decoder *decoder, size_t filled) {
    struct inflate_state *state = &decoder->inflater;
    if (decoder->is_between_frames) {
        isal_inflate_init(state);
        state->crc_flag = decoder->stream->codec == CODEC_GZIP ? ISAL_GZIP : ISAL_DEFLATE;
    }
    state->next_in = decoder->next;
    state->avail_in = (uint32_t)decoder->available;
    state->next_out = decoder->output + filled;
    state->avail_out = (uint32_t)(BLOCK - filled);
    int status = isal_inflate(state);
    if (status != ISAL_DECOMP_OK)
        refuse(arena, "%s is damaged: %s", decoder->stream->name,
               status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "it does not inflate");
    decoder->next = state->next_in;
    decoder->available = state->avail_in;
    decoder->is_between_frames = state->block_state == ISAL_BLOCK_FINISH;
    return BLOCK - state->avail_out;
}

static size_t unzstd_some(cp_arena *arena, ar_decoder *decoder, size_t filled) {
    if (!decoder->zstd && !(decoder->zstd = ZSTD_createDCtx())) {
        cp_fail(arena, CUPATH_NO_MEMORY, "out of memory");
        return filled;
    }
    ZSTD_inBuffer input = {decoder->next, decoder->available, 0};
    ZSTD_outBuffer output = {decoder->output, BLOCK, filled};
    size_t status = ZSTD_decompressStream(decoder->zstd, &output, &input);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        cp_fail(arena, CUPATH_NO_MEMORY, "out of memory");
    else if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
        refuse(arena, "%s has a zstd window over the limit of 128 MiB", decoder->stream->name);
    else if (ZSTD_isError(status))
        refuse(arena, "%s is damaged: %s", decoder->stream->name, ZSTD_getErrorName(status));
    decoder->next += input.pos;
    decoder->available -= input.pos;
    decoder->is_between_frames = status == 0;
    return output.pos;
}

/* gzip and zstd may have many frames in a row, as layers that are pulled lazily do. */
static bool is_at_end(const ar_decoder *decoder, size_t filled) {
    return decoder->is_between_frames &&
           (!decoder->available ||
            (decoder->stream->codec == CODEC_DEFLATE && decoder->produced + filled));
}

size_t decoder_next(cp_arena *arena, ar_scratch *scratch, ar_decoder *decoder) {
    const ar_stream *from = decoder->stream;
    size_t filled = 0;
    if (from->codec == CODEC_NONE) {
        filled = smaller(from->packed_size - decoder->produced, BLOCK);
        read_packed(arena, scratch, from, decoder->produced, decoder->output, filled, filled);
        decoder->fetched = decoder->produced + filled;
    }
    while (from->codec != CODEC_NONE && filled < BLOCK) {
        fetch(arena, scratch, decoder);
        if (arena->fault || is_at_end(decoder, filled))
            break;
        size_t before = filled, available = decoder->available;
        filled = (from->codec == CODEC_ZSTD ? unzstd_some : inflate_some)(arena, decoder, filled);
        if (filled == before && decoder->available == available && !decoder->is_between_frames)
            refuse(arena, "%s is truncated", from->name);
    }
    decoder->produced += filled;
    return arena->fault ? 0 : filled;
}

/* ISA-L's state is a public struct that holds its own history, so a copy goes on where it left off.
 * The count of packed bytes that it had used follows it. */
void decoder_save(cp_arena *arena, ar_scratch *scratch, const ar_decoder *decoder) {
    struct {
        struct inflate_state inflater;
        uint64_t used;
    } *copy = allocate(arena, sizeof *copy);
    if (!copy)
        return;
    copy->inflater = decoder->inflater;
    copy->used = decoder->fetched - decoder->available;
    uint64_t position = scratch_append(arena, scratch, copy, sizeof *copy);
    saved_append(arena, &decoder->stream->checkpoints,
                 (ar_saved){decoder->produced, position, 0, 0});
    free(copy);
}

static void decoder_restore(cp_arena *arena, ar_scratch *scratch, ar_decoder *decoder,
                            const ar_saved *point) {
    size_t size = sizeof decoder->inflater;
    scratch_read(arena, scratch, point->position, &decoder->inflater, size);
    scratch_read(arena, scratch, point->position + size, &decoder->fetched,
                 sizeof decoder->fetched);
    decoder->produced = point->offset;
    decoder->is_between_frames = false;
}

/* ---- Reading ---- */

enum {
    CACHED_BLOCKS = 64,
    DEEPEST_STREAM = 2 /* A layer in a compressed tar. */
};

/* All archives share these, so that memory does not grow with their number. */
static struct {
    ar_decoder *decoders[DEEPEST_STREAM];
    struct cached_block {
        const ar_stream *stream;
        uint64_t offset, last_use;
        size_t size;
        bool is_piece;
        unsigned char *bytes;
    } cache[CACHED_BLOCKS];
    uint64_t uses;
} reads;
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void lock_reads(void) {
    pthread_mutex_lock(&lock);
}

static void unlock_reads(void) {
    pthread_mutex_unlock(&lock);
}

static void renew_lock(void) {
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

/* A context survives fork(), so no child may inherit a read that is half done. */
__attribute__((constructor)) static void guard_forks(void) {
    pthread_atfork(lock_reads, unlock_reads, renew_lock);
}

static struct cached_block *cached(const ar_stream *stream, uint64_t offset, bool is_piece) {
    for (struct cached_block *block = reads.cache; block < reads.cache + CACHED_BLOCKS; block++) {
        if (block->stream == stream && block->offset == offset && block->is_piece == is_piece) {
            block->last_use = ++reads.uses;
            return block;
        }
    }
    return NULL;
}

/* Takes the place of the block that was used longest ago. The caller fills its bytes. */
static struct cached_block *cache(cp_arena *arena, struct cached_block fresh) {
    struct cached_block *oldest = reads.cache;
    for (struct cached_block *block = reads.cache; block < reads.cache + CACHED_BLOCKS; block++)
        oldest = block->last_use < oldest->last_use ? block : oldest;
    fresh.bytes = oldest->bytes ? oldest->bytes : allocate(arena, BLOCK);
    fresh.last_use = ++reads.uses;
    return fresh.bytes ? (*oldest = fresh, oldest) : NULL;
}

static const struct cached_block *load_piece(cp_arena *arena, ar_scratch *scratch,
                                             const ar_stream *stream, const ar_saved *piece) {
    struct cached_block *block = cached(stream, piece->offset, true);
    void *stored = block ? NULL : allocate(arena, piece->stored_size);
    if (stored && scratch_read(arena, scratch, piece->position, stored, piece->stored_size))
        block =
            cache(arena, (struct cached_block){stream, piece->offset, 0, piece->size, true, NULL});
    if (stored && block &&
        ZSTD_decompress(block->bytes, BLOCK, stored, piece->stored_size) != piece->size) {
        cp_fail(arena, CUPATH_NO_MEMORY, "out of memory");
        block->stream = NULL;
    }
    free(stored);
    return arena->fault ? NULL : block;
}

static const struct cached_block *unpack_block(cp_arena *arena, ar_scratch *scratch,
                                               ar_stream *stream, uint64_t offset) {
    enum {
        NEAR = 8 * BLOCK /* A reader often goes back a little. */
    };
    struct cached_block *block = cached(stream, offset, false);
    ar_decoder **own = &reads.decoders[stream->parent && stream_is_packed(stream->parent)];
    if (block || (!*own && !(*own = decoder_new(arena))))
        return block;
    ar_decoder *at = *own;
    const ar_saved *point = saved_before(&stream->checkpoints, offset);
    if (at->stream != stream || at->produced > offset || (point && point->offset > at->produced)) {
        decoder_start(at, stream);
        if (point)
            decoder_restore(arena, scratch, at, point);
    }
    while (!arena->fault && at->produced <= offset) {
        uint64_t start = at->produced;
        size_t size = decoder_next(arena, scratch, at);
        if (!size || (size < BLOCK && start < offset))
            refuse(arena, "%s has changed since it was first read", stream->name);
        else if (offset - start < NEAR && !cached(stream, start, false) &&
                 (block = cache(arena, (struct cached_block){stream, start, 0, size, false, NULL})))
            memcpy(block->bytes, at->output, size);
    }
    at->stream = arena->fault ? NULL : stream;
    return arena->fault ? NULL : block;
}

static size_t read_some(cp_arena *arena, ar_scratch *scratch, ar_stream *stream, uint64_t offset,
                        void *buffer, size_t least, size_t most) {
    const ar_saved *piece = saved_before(&stream->pieces, offset);
    piece = piece && offset - piece->offset < piece->size ? piece : NULL;
    if (piece && piece->size == piece->stored_size) {
        size_t count = smaller(piece->offset + piece->size - offset, most);
        scratch_read(arena, scratch, piece->position + (offset - piece->offset), buffer, count);
        return count;
    }
    if (!piece && stream->codec == CODEC_NONE)
        return read_packed(arena, scratch, stream, offset, buffer, least, most);
    lock_reads();
    const struct cached_block *block =
        piece ? load_piece(arena, scratch, stream, piece)
              : unpack_block(arena, scratch, stream, offset - offset % BLOCK);
    size_t count = 0;
    if (block && offset - block->offset < block->size) {
        count = smaller(block->offset + block->size - offset, most);
        memcpy(buffer, block->bytes + (offset - block->offset), count);
    } else {
        refuse(arena, "%s has changed since it was first read", stream->name);
    }
    unlock_reads();
    return count;
}

size_t stream_read(cp_arena *arena, ar_scratch *scratch, ar_stream *stream, uint64_t offset,
                   void *buffer, size_t least, size_t most) {
    size_t done = 0;
    while (done < least && !arena->fault)
        done += read_some(arena, scratch, stream, offset + done, (char *)buffer + done,
                          least - done, most - done);
    return arena->fault ? 0 : done;
}

bool stream_is_packed(const ar_stream *stream) {
    return stream && (stream->codec != CODEC_NONE || stream_is_packed(stream->parent));
}

bool stream_rewinds(const ar_stream *stream) {
    return stream && (stream->codec == CODEC_ZSTD || stream_rewinds(stream->parent));
}

void stream_identify(cp_arena *arena, ar_scratch *scratch, ar_stream *stream) {
    unsigned char start[4] = {0};
    if (stream->packed_size >= sizeof start)
        read_packed(arena, scratch, stream, 0, start, sizeof start, sizeof start);
    uint32_t magic = cp_le32(start);
    if (memcmp(start, "\x1F\x8B\x08", 3) == 0)
        stream->codec = CODEC_GZIP;
    else if (magic == ZSTD_MAGICNUMBER ||
             (magic & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START)
        stream->codec = CODEC_ZSTD;
}

void forget_reads(void) {
    lock_reads();
    for (size_t index = 0; index < DEEPEST_STREAM; index++)
        decoder_free(reads.decoders[index]);
    for (size_t index = 0; index < CACHED_BLOCKS; index++)
        free(reads.cache[index].bytes);
    memset(&reads, 0, sizeof reads);
    unlock_reads();
}
