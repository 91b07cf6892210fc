/* Reads glibc's ld.so.cache. */
#ifndef CP_LDCACHE_H
#define CP_LDCACHE_H

#include "formats/input.h"

typedef struct cp_ldcache {
    const unsigned char *bytes; /* From the header that string offsets count from. */
    size_t size, count;
    unsigned flags; /* Those of the entries for the processor in question. */
} cp_ldcache;

typedef struct cp_ldcache_entry {
    const char *name, *path;
} cp_ldcache_entry;

/* Anything that is not a cache reads as an empty one, as it does for the loader. The cache
 * points into `file`. */
cp_ldcache cp_ldcache_read(const void *file, size_t size, unsigned flags);

/* Appends a cp_ldcache_entry for each library of this processor whose name starts with `prefix`,
 * in the loader's order of preference. `prefix` does not end in a digit. */
void cp_ldcache_find(cp_arena *arena, const cp_ldcache *cache, const char *prefix,
                     cp_vector *entries);

#endif
