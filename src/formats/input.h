/* Bounds-checked bytes from a file or from memory.
 *
 * Files are read, not mapped: one that shrinks under a mapping would kill the process. */
#ifndef CP_INPUT_H
#define CP_INPUT_H

#include "os/os.h"

/* What a reader makes of its input. */
typedef enum cp_form {
    CP_FORM_SOUND,
    CP_FORM_OTHER,     /* Not of this format at all. */
    CP_FORM_TRUNCATED, /* It refers to bytes past its end. */
    CP_FORM_DAMAGED,   /* It contradicts itself, or exceeds a limit. */
    CP_FORM_FOREIGN,   /* Built for another processor or word size. */
} cp_form;

enum {
    CP_INPUT_BLOCK = 4096,
    CP_INPUT_BLOCKS = 2
};

/* Bytes that someone else unpacks. `read` gives `least` of them, and up to `most` if they are at
 * hand, and returns the count. */
typedef struct cp_packed_file {
    size_t (*read)(cp_arena *arena, const struct cp_packed_file *file, uint64_t offset,
                   void *buffer, size_t least, size_t most);
    void *archive;
    const void *member;
} cp_packed_file;

typedef struct cp_input {
    cp_arena *arena;
    uint64_t size;
    const cp_file *file;
    cp_file opened; /* By cp_input_open(). */
    cp_packed_file packed;
    const unsigned char *memory;
    /* Readers make many small reads close together, so the last few blocks are kept. */
    size_t last_used;
    uint64_t block_start[CP_INPUT_BLOCKS];
    size_t block_size[CP_INPUT_BLOCKS];
    unsigned char block[CP_INPUT_BLOCKS][CP_INPUT_BLOCK];
} cp_input;

/* Opens a regular file as cp_os_open() does. If that succeeds, the input must be closed. */
bool cp_input_open(cp_input *input, cp_arena *arena, const char *path, const cp_file_info *known);
void cp_input_close(cp_input *input);
void cp_input_from_file(cp_input *input, cp_arena *arena, const cp_file *file);
/* It must be closed too. */
void cp_input_from_packed(cp_input *input, cp_arena *arena, cp_packed_file file, cp_file_info info);
void cp_input_from_memory(cp_input *input, cp_arena *arena, const void *bytes, size_t size);

static inline bool cp_input_holds(const cp_input *input, uint64_t offset, uint64_t size) {
    return offset <= input->size && size <= input->size - offset;
}

/* `size` bytes, at most a block, that last until the next read; NULL unless all are there. */
const unsigned char *cp_input_peek(cp_input *input, uint64_t offset, size_t size);

/* False unless all `size` bytes are there. */
bool cp_input_read(cp_input *input, uint64_t offset, void *buffer, size_t size);

/* The same for bytes that lie far from the next that are wanted: no block is read around them. */
bool cp_input_read_alone(cp_input *input, uint64_t offset, void *buffer, size_t size);

/* A copy in the arena with a NUL after it, or NULL unless all `size` bytes are there. */
const unsigned char *cp_input_slice(cp_input *input, uint64_t offset, uint64_t size);

/* The string at `offset`, or NULL unless it ends within `limit` bytes. */
const char *cp_input_string(cp_input *input, uint64_t offset, uint64_t limit);

/* The first `limit` bytes of a text file, or NULL if there is none. Works on /proc and /sys,
 * whose files misstate their size. */
const char *cp_read_text(cp_arena *arena, const char *path, const cp_file_info *known,
                         size_t limit);
/* The same for a file that is open. */
const char *cp_input_text(cp_input *input, size_t limit);

static inline uint16_t cp_le16(const unsigned char *bytes) {
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static inline uint32_t cp_le32(const unsigned char *bytes) {
    return cp_le16(bytes) | (uint32_t)cp_le16(bytes + 2) << 16;
}

static inline uint64_t cp_le64(const unsigned char *bytes) {
    return cp_le32(bytes) | (uint64_t)cp_le32(bytes + 4) << 32;
}

#endif
