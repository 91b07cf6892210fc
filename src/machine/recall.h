/* What spares a search the work of the context's earlier ones. On a network file system each file
 * call can take a millisecond. */
#ifndef CP_RECALL_H
#define CP_RECALL_H

#include "machine/disk.h"

/* What the newest earlier search put under `key` in its cp_memory(), or NULL. The caller must make
 * sure that it still holds. */
void *cp_recalled(cp_machine *machine, const char *topic, const char *key);

/* A file or directory that changes if anything that was read through it does. */
typedef struct cp_stamp {
    const char *path;
    cp_file_info info;
} cp_stamp;

/* Appends stamps for the paths that the machine read, from time `start` on. Files
 * for which `is_sound` holds count as replaceable, but not as changing in place. False if one has
 * not settled. */
bool cp_list_stamps(cp_machine *machine, int64_t start,
                    bool (*is_sound)(cp_machine *, const char *), cp_vector *stamps);
bool cp_stamps_hold(cp_machine *machine, const cp_vector *stamps);

/* The directories on a very long sys.path that hold no wheel, which a context looks at only once.
 */
typedef struct cp_bare_dirs {
    cp_arena arena;
    cp_map paths;
} cp_bare_dirs;

#endif
