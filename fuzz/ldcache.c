#include "formats/ldcache.h"
#include "support/fuzz.h"

void fuzz(sample given) {
    static const char *const prefixes[] = {"libcudart.so", "libnvrtc-builtins.so.12.", ""};
    cp_ldcache cache = cp_ldcache_read(given.bytes, given.size, cp_native_processor()->cache_flags);
    for (size_t index = 0; index < CP_COUNT(prefixes); index++) {
        cp_vector entries = {0};
        cp_ldcache_find(given.arena, &cache, prefixes[index], &entries);
        CP_EACH(const cp_ldcache_entry, entry, &entries) {
            REQUIRE(cp_after(entry->name, prefixes[index]) && entry->path[0] == '/');
            use_text(entry->name);
            use_text(entry->path);
        }
    }
}
