/* cupath_code_at(). */
#include "judge/problem.h"
#include "lock/snapshot.h"

static const cp_code *const tables[] = {cp_problem_codes + 1, cp_lock_codes, NULL};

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
