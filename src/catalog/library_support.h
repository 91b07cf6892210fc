/* The GPUs that each release of NVIDIA's libraries supports, where that is fewer than its CUDA
 * major does. Their fatbins cannot tell: much of their code lies elsewhere or is compiled late. */
#ifndef CP_LIBRARY_SUPPORT_H
#define CP_LIBRARY_SUPPORT_H

#include "catalog/catalog.h"

typedef struct cp_library_support {
    const cp_product *product;
    cp_version since; /* Unknown for a row that holds for every release. */
    int oldest_gpu;   /* As in sm_75, or 0. */
    int newest_gpu;   /* One of the last generation that it accepts, or 0 if it refuses none. */
    bool is_optional; /* Programs link it for one feature, and run without it on older GPUs. */
} cp_library_support;

/* The row for a version of a product, or NULL. A version too short to tell gets the earlier row. */
const cp_library_support *cp_support_of(const cp_product *product, cp_version version);

/* The first release of a product that no longer runs on this GPU, or NULL. */
const cp_library_support *cp_support_that_drops(const cp_product *product, int gpu);

/* The first release of a product that accepts this GPU, where earlier ones refuse it; or NULL. */
const cp_library_support *cp_support_that_adds(const cp_product *product, int gpu);

#endif
