/* cupath_freeze(). */
#include "api/context.h"
#include "lock/snapshot.h"

#include <cupath/lock.h>

cupath_status cupath_freeze(cupath_context *context, char **lock, char **error) {
    cp_resolver resolver;
    char *text = NULL;
    if (cp_call_begin(&resolver, context, (void *)lock)) {
        cp_vector entries = {0};
        cp_snapshot(&resolver, &entries);
        const char *written = cp_lock_write(resolver.arena, &entries);
        text = resolver.arena->fault ? NULL : cp_export_string(written);
        if (!text)
            cp_fail(resolver.arena, CUPATH_NO_MEMORY, "out of memory");
    }
    if (lock)
        *lock = text;
    return cp_resolver_end(&resolver, error);
}
