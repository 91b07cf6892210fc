/* The text of a lock. docs/locks.md describes the format. */
#ifndef CP_LOCK_FORMAT_H
#define CP_LOCK_FORMAT_H

#include "base/vector.h"

/* The last three are NULL where unknown. */
typedef struct cp_lock_entry {
    const char *kind, *name, *version, *cuda, *build;
    size_t line;      /* In a lock that was read. */
    const char *path; /* On this machine, or NULL. It is never written. */
} cp_lock_entry;

typedef struct cp_lock {
    int format;
    cp_vector entries;
    const char *reason; /* Why it cannot be read, starting with its line; NULL if it can. */
} cp_lock;

cp_lock cp_lock_read(cp_arena *arena, const void *bytes, size_t size);

const char *cp_lock_write(cp_arena *arena, const cp_vector *entries);

/* "KIND NAME", which no two entries share. */
const char *cp_lock_key(cp_arena *arena, const cp_lock_entry *entry);

/* Whether `text` can stand as one field. */
bool cp_is_lock_word(const char *text);

#endif
