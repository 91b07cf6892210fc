/* The CUDA versions that a user accepts: "12", "12,13" or ">=12.4". */
#ifndef CP_CUDA_RANGE_H
#define CP_CUDA_RANGE_H

#include "base/version.h"

#include <stdint.h>

enum {
    CP_MAJOR_LIMIT = 64
};

/* Zeroed, it accepts everything. */
typedef struct cp_cuda_range {
    const char *text; /* In the form that cp_parse_cuda_range() reads. */
    uint64_t refused; /* A bit for each major. */
    cp_version least; /* X.Y, or nothing. */
} cp_cuda_range;

/* Records a fault that names `origin` if `text` is no range. */
cp_cuda_range cp_parse_cuda_range(cp_arena *arena, const char *text, const char *origin);

bool cp_range_has_major(const cp_cuda_range *range, int major);
/* The major of a range that has just one, else 0. */
int cp_only_major(const cp_cuda_range *range);

#endif
