#include "base/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* CP_UNPOOLED makes each allocation its own block, for sanitizers and failure injection to see. */
#ifdef CP_UNPOOLED
enum {
    FIRST_CHUNK = 0,
    GROWTH = 0,
    LARGEST_CHUNK = 0,
    ALIGNMENT = 1
};
#else
enum {
    FIRST_CHUNK = 1024,
    GROWTH = 4096,
    LARGEST_CHUNK = 64 * 1024,
    ALIGNMENT = 8
};
#endif

struct cp_chunk {
    struct cp_chunk *next;
    uint64_t data[];
};

static char *add_chunk(cp_arena *arena, size_t size) {
    struct cp_chunk *chunk = size < SIZE_MAX / 2 ? malloc(sizeof *chunk + size) : NULL;
    if (!chunk) {
        cp_fail(arena, CUPATH_NO_MEMORY, "out of memory");
        return NULL;
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    return (char *)chunk->data;
}

char *cp_alloc_bytes(cp_arena *arena, size_t size) {
    /* Large blocks stand alone, so they never waste the rest of the current chunk. */
    if (size >= LARGEST_CHUNK / 8)
        return add_chunk(arena, size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > arena->left || !arena->next) {
        /* Slowly, so that a usual search fits in the heap that its host already has. */
        size_t wanted = arena->chunk_size ? arena->chunk_size + GROWTH : FIRST_CHUNK;
        arena->chunk_size = wanted < LARGEST_CHUNK ? wanted : LARGEST_CHUNK;
        char *fresh = add_chunk(arena, arena->chunk_size + size);
        if (!fresh)
            return NULL;
        arena->next = fresh;
        arena->left = arena->chunk_size + size;
    }
    char *block = arena->next;
    arena->next += size;
    arena->left -= size;
    return block;
}

void *cp_alloc(cp_arena *arena, size_t size) {
    char *block = cp_alloc_bytes(arena, size);
    return block ? memset(block, 0, size) : NULL;
}

void *cp_duplicate(cp_arena *arena, const void *bytes, size_t size) {
    char *block = cp_alloc_bytes(arena, size);
    return block ? memcpy(block, bytes, size) : NULL;
}

void cp_arena_free(cp_arena *arena) {
    /* The arena may live in one of its own chunks, so it is not touched after the first free. */
    struct cp_chunk *chunk = arena->chunks;
    *arena = (cp_arena){0};
    while (chunk) {
        struct cp_chunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}

void cp_arena_end_scratch(cp_arena *scratch, cp_arena *arena) {
    if (scratch->fault) {
        const char *words = scratch->fault_message;
        const char *copy = cp_duplicate(arena, words, strlen(words) + 1);
        cp_fail(arena, scratch->fault, copy);
    }
    cp_arena_free(scratch);
}

void cp_fail(cp_arena *arena, cupath_status status, const char *message) {
    if (arena->fault != CUPATH_OK)
        return;
    arena->fault = status;
    arena->fault_message = message;
}
