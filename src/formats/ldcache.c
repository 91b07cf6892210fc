/* The layout is that of glibc's sysdeps/generic/dl-cache.h. */
#include "formats/ldcache.h"

#include "base/text.h"

enum {
    HEADER_SIZE = 48,
    ENTRY_SIZE = 24,
    OLD_HEADER_SIZE = 16,
    OLD_ENTRY_SIZE = 12
};
enum {
    LARGEST_CACHE = 64 << 20,
    LONGEST_PATH = 4096
};

cp_ldcache cp_ldcache_read(const void *file, size_t size, unsigned flags) {
    static const char magic[] = "glibc-ld.so.cache1.1", old_magic[] = "ld.so-1.7.0";
    const unsigned char *bytes = file;
    if (size < HEADER_SIZE || size > LARGEST_CACHE)
        return (cp_ldcache){0};
    /* Before 2.32, ldconfig put a table in the old format first. */
    uint64_t start = 0;
    if (memcmp(bytes, old_magic, strlen(old_magic)) == 0)
        start = (OLD_HEADER_SIZE + (uint64_t)cp_le32(bytes + 12) * OLD_ENTRY_SIZE + 7) & ~7ULL;
    if (start > size - HEADER_SIZE || memcmp(bytes + start, magic, strlen(magic)) != 0)
        return (cp_ldcache){0};
    cp_ldcache cache = {bytes + start, size - (size_t)start, cp_le32(bytes + start + 20), flags};
    return cache.count <= (cache.size - HEADER_SIZE) / ENTRY_SIZE ? cache : (cp_ldcache){0};
}

static const unsigned char *entry_at(const cp_ldcache *cache, size_t index) {
    return cache->bytes + HEADER_SIZE + index * ENTRY_SIZE;
}

static const char *string_at(const cp_ldcache *cache, const unsigned char *offset) {
    size_t start = cp_le32(offset), left = start < cache->size ? cache->size - start : 0;
    bool ends = left && memchr(cache->bytes + start, 0, left < LONGEST_PATH ? left : LONGEST_PATH);
    return ends ? (const char *)cache->bytes + start : "";
}

/* ldconfig's order, in which numbers go by value and come after every other character. Zero if
 * `name` starts with `prefix`. */
static int compare_to_prefix(const char *name, const char *prefix) {
    for (; *prefix; name++, prefix++) {
        if (*name == *prefix && !cp_is_digit(*name))
            continue;
        if (cp_is_digit(*name) != cp_is_digit(*prefix))
            return cp_is_digit(*name) ? 1 : -1;
        if (cp_is_digit(*name)) {
            size_t left = strspn(name, "0123456789"), right = strspn(prefix, "0123456789");
            if (left != right)
                return left < right ? -1 : 1;
        }
        if (*name != *prefix)
            return *name - *prefix;
    }
    return 0;
}

void cp_ldcache_find(cp_arena *arena, const cp_ldcache *cache, const char *prefix,
                     cp_vector *entries) {
    /* Entries are sorted from last to first. */
    size_t low = 0, high = cache->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_to_prefix(string_at(cache, entry_at(cache, middle) + 4), prefix) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < cache->count; low++) {
        const unsigned char *entry = entry_at(cache, low);
        const char *name = string_at(cache, entry + 4), *path = string_at(cache, entry + 8);
        if (!cp_after(name, prefix))
            return;
        /* Bit 62 marks a copy in a glibc-hwcaps directory. The other bits are those of an older
         * scheme. */
        uint64_t features = cp_le64(entry + 16);
        if (cp_le32(entry) == cache->flags && (!features || features >> 62 == 1) && path[0] == '/')
            cp_push(arena, entries,
                    CP_MAKE(arena, cp_ldcache_entry, cp_copy(arena, name), cp_copy(arena, path)));
    }
}
