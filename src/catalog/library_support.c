#include "catalog/library_support.h"

#include "catalog/products.h"

/* From each product's release notes and support matrix. Oldest first. */
static const cp_library_support rows[] = {
    {&cp_cudnn, {1, {9}}, 50, false},          {&cp_cudnn, {2, {9, 11}}, 75, false},
    {&cp_tensorrt, {1, {10}}, 70, false},      {&cp_tensorrt, {2, {10, 5}}, 75, false},
    {&cp_tensorrt_lean, {1, {10}}, 70, false}, {&cp_tensorrt_lean, {2, {10, 5}}, 75, false},
    {&cp_cusparselt, {0}, 80, true},           {&cp_nvshmem, {1, {3}}, 70, true},
};

const cp_library_support *cp_support_of(const cp_product *product, cp_version version) {
    const cp_library_support *found = NULL;
    for (const cp_library_support *row = rows; row < rows + CP_COUNT(rows); row++) {
        int order = cp_version_compare(version, row->since);
        if (row->product == product && (order > 0 || (!order && version.count >= row->since.count)))
            found = row;
    }
    return found;
}

const cp_library_support *cp_support_that_drops(const cp_product *product, int gpu) {
    for (const cp_library_support *row = rows; row < rows + CP_COUNT(rows); row++) {
        if (row->product == product && row->oldest_gpu > gpu)
            return row;
    }
    return NULL;
}
