#include "catalog/library_support.h"

#include "catalog/products.h"

#include "../../generated/library_support.h"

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

const cp_library_support *cp_support_that_adds(const cp_product *product, int gpu) {
    bool was_refused = false;
    for (const cp_library_support *row = rows; row < rows + CP_COUNT(rows); row++) {
        bool refuses = row->newest_gpu && row->newest_gpu / 10 < gpu / 10;
        if (row->product == product && was_refused && !refuses)
            return row;
        was_refused |= row->product == product && refuses;
    }
    return NULL;
}
