/* cupath_code_at(). Each feature keeps its own table of codes. */
#include "doctor/codes.h"
#include "check/check.h"
#include "lock/snapshot.h"
#include "packages/packages.h"

static const cp_code *const tables[] = {cp_doctor_codes, cp_check_codes, cp_packages_codes,
                                        cp_lock_codes, NULL};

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
