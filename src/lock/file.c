#include "lock/snapshot.h"

#include <cupath/lock.h>

cp_lock cp_lock_from_file(cp_arena *arena, const char *path) {
    cp_machine host = {.arena = arena, .config = &(cp_config){0}};
    const void *bytes = NULL;
    size_t size = 0;
    cp_input input;
    if (cp_disk_open(&host, cp_typed_path(&host, path), &input)) {
        size = input.size > CUPATH_LARGEST_LOCK ? CUPATH_LARGEST_LOCK + 1 : (size_t)input.size;
        bytes = cp_input_slice(&input, 0, size);
        cp_input_close(&input);
    }
    return bytes ? cp_lock_read(arena, bytes, size)
                 : (cp_lock){.reason = cp_why_unread(input.opened.info.type)};
}

/* Versions and names come from files that anyone may have written, and the lock must read back. */
void cp_add_lock_entry(cp_arena *arena, cp_lock_entry draft, cp_vector *entries) {
    if (draft.version && !(cp_is_lock_word(draft.version) && cp_is_digit(*draft.version)))
        draft.version = NULL;
    if (cp_is_lock_word(draft.name))
        cp_push(arena, entries, cp_duplicate(arena, &draft, sizeof draft));
}
