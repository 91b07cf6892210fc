/* The names that tools give to the libraries which they copy into a wheel. */
#ifndef CP_RENAMED_H
#define CP_RENAMED_H

#include "base/arena.h"

enum {
    CP_LONGEST_FILE_NAME = 255
};

/* Without the hashes of auditwheel (libcudnn-0a1b2c3d.so.9.1.0) and delvewheel. Any other name
 * comes back as it is. */
const char *cp_original_name(cp_arena *arena, const char *file_name);
/* The same without an arena. `original` is of use only if this returns true. */
bool cp_strip_hashes(const char *file_name, char original[CP_LONGEST_FILE_NAME + 1]);

#endif
