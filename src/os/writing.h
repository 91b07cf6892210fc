/* The file calls that views and bundles need: the only ones in the library that change anything.
 *
 * As in os.h, a failure becomes the arena's fault, and nothing is written after a fault. */
#ifndef CP_OS_WRITING_H
#define CP_OS_WRITING_H

#include "os/os.h"

#include <string.h>

typedef enum cp_owner {
    CP_OWNER_NONE, /* There is no such entry. */
    CP_OWNER_USER,
    CP_OWNER_SYSTEM,
    CP_OWNER_OTHER,
} cp_owner;

/* Who owns the entry itself, even a link. */
cp_owner cp_os_owner(cp_arena *arena, const char *path);

/* Where this user's cache goes when the home directory cannot hold it, best first. */
cp_vector cp_os_fallback_caches(cp_arena *arena);

/* The directories that are searched for programs while PATH is unset. */
extern const char cp_os_default_path[];

/* These return whether they made the entry. One that is there already, of whatever sort, stays as
 * it is and is no fault. */
bool cp_os_make_dir(cp_arena *arena, const char *path, bool is_private);
bool cp_os_make_link(cp_arena *arena, const char *path, const char *target);
bool cp_os_create(cp_arena *arena, const char *path, cp_file *file);

/* For a file from cp_os_create(), which must end with cp_os_finish(). */
void cp_os_append(cp_arena *arena, const cp_file *file, const void *bytes, size_t size);
void cp_os_finish(cp_arena *arena, cp_file *file);

/* Never shortens the file on the way, so that writers of the same bytes need no lock. */
void cp_os_write_file(cp_arena *arena, const char *path, const void *bytes, size_t size);

static inline void cp_os_write_text(cp_arena *arena, const char *path, const char *text) {
    cp_os_write_file(arena, path, text, strlen(text));
}

/* Whether the loader may map code from files in that directory. */
bool cp_os_allows_code(const char *dir);

/* Takes away every right that other users have to a directory. */
void cp_os_make_private(cp_arena *arena, const char *path);

/* Atomically puts the file or link `from` in the place of `to`. */
void cp_os_replace(cp_arena *arena, const char *from, const char *to);

/* Removes a file, a link or an empty directory. Returns whether it is gone, and never faults. */
bool cp_os_remove(const char *path);

/* Waits until no other thread or process holds the file, which is made if need be. The hold ends
 * with cp_os_release() or with the process. */
bool cp_os_hold(cp_arena *arena, const char *path, cp_file *lock);
void cp_os_release(cp_file *lock);

#endif
