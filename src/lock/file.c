#include "lock/snapshot.h"

#include <cupath/lock.h>

cp_lock cp_lock_from_file(cp_arena *arena, const char *path) {
    static const char *const reasons[] = {
        [CP_FILE_ABSENT] = "it does not exist",
        [CP_FILE_FORBIDDEN] = "this user may not read it",
        [CP_FILE_UNREACHABLE] = "its file system does not answer",
        [CP_FILE_REGULAR] = "it shrank while it was read",
        [CP_FILE_DIRECTORY] = "it is a directory",
        [CP_FILE_OTHER] = "it is a pipe or a device; pass - to read standard input"};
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
                 : (cp_lock){.reason = reasons[input.opened.info.type]};
}

/* Versions and names come from files that anyone may have written, and the lock must read back. */
void cp_add_lock_entry(cp_arena *arena, cp_lock_entry draft, cp_vector *entries) {
    if (draft.version && !(cp_is_lock_word(draft.version) && cp_is_digit(*draft.version)))
        draft.version = NULL;
    if (cp_is_lock_word(draft.name))
        cp_push(arena, entries, cp_duplicate(arena, &draft, sizeof draft));
}
