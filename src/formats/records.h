/* What package managers write down: wheels' dist-info and RECORD, and conda-meta. */
#ifndef CP_RECORDS_H
#define CP_RECORDS_H

#include "base/version.h"

#include <stdint.h>

enum {
    CP_LARGEST_RECORD = 16 << 20
};

/* The version text in `entry` if that is "PACKAGE-VERSION.dist-info" for `package`, else NULL.
 * Names compare as PyPI's do. A `#` in `package` stands for a number, which goes to `number`. */
const char *cp_dist_info_version(cp_arena *arena, const char *entry, const char *package,
                                 int *number);

/* The package in `entry` if that is "PACKAGE-VERSION-BUILD.json", else NULL. */
const char *cp_conda_record_name(cp_arena *arena, const char *entry);
/* The version in `entry` if that is "PACKAGE-VERSION-BUILD.json" for `package`. */
cp_version cp_conda_record_version(const char *entry, const char *package);

typedef struct cp_record_row {
    const char *path; /* Relative to site-packages. */
    int64_t size;     /* -1 if it is not given. */
} cp_record_row;

/* Reads the next row of a RECORD file from `*rest`. */
bool cp_record_next(cp_arena *arena, const char **rest, cp_record_row *row);

#endif
