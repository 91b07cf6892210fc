#include "api/codes.h"

#include <cupath/report.h>

#define TABLE(feature) cp_##feature##_codes,
static const cp_code *const tables[] = {CP_CODE_TABLES(TABLE) NULL};

const char *cupath_code_at(size_t index, const char **cause, const char **remedy) {
    for (const cp_code *const *table = tables; *table; table++) {
        for (const cp_code *code = *table; code->name; code++) {
            if (index-- != 0)
                continue;
            if (cause)
                *cause = code->cause;
            if (remedy)
                *remedy = code->remedy;
            return code->name;
        }
    }
    return NULL;
}
