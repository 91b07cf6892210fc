/* Memory that is freed all at once, and the first fault of the work that it serves.
 *
 * A fault is sticky. After one, strings come back empty, files look absent and the work runs
 * quickly to its end, where the public call sees the fault and returns it in place of a result.
 * So only cp_alloc() needs a check where it is called. */
#ifndef CP_ARENA_H
#define CP_ARENA_H

#include <cupath/common.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define CP_PRINTF(spec, first) __attribute__((format(gnu_printf, spec, first)))
#elif defined(__GNUC__)
#define CP_PRINTF(spec, first) __attribute__((format(printf, spec, first)))
#else
#define CP_PRINTF(spec, first)
#endif

#ifdef __GNUC__
#define CP_NOT_NULL __attribute__((nonnull))
#else
#define CP_NOT_NULL
#endif

#define CP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* All zeros is an empty arena. */
typedef struct cp_arena {
    struct cp_chunk *chunks;
    char *next;
    size_t left, chunk_size;
    cupath_status fault;
    const char *fault_message;
    /* Where the fault is one file's or mount's, and not this process's: the system's words for it.
     */
    const char *fault_of_place;
} cp_arena;

/* Zeroed, or NULL after recording the fault. */
void *cp_alloc(cp_arena *arena, size_t size);

/* As cp_alloc(), for bytes that are about to be overwritten. */
char *cp_alloc_bytes(cp_arena *arena, size_t size);

#define CP_NEW(arena, type) ((type *)cp_alloc((arena), sizeof(type)))

void cp_arena_free(cp_arena *arena);

/* Frees an arena that served a part of the work of `arena`, which takes over its fault. */
void cp_arena_end_scratch(cp_arena *scratch, cp_arena *arena);

/* Records a fault unless there is one already. `message` must live as long as the arena. */
void cp_fail(cp_arena *arena, cupath_status status, const char *message);

/* A copy of `size` bytes, or NULL after recording the fault. */
void *cp_duplicate(cp_arena *arena, const void *bytes, size_t size);
/* A new `type` with these initializers. */
#define CP_MAKE(arena, type, ...)                                                                  \
    ((type *)cp_duplicate((arena), &(type){__VA_ARGS__}, sizeof(type)))

#endif
