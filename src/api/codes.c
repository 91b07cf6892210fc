/* What each code means, for `cupath explain` and the manual. The texts lie in one block, and are
 * found by offset: the loader would have to relocate a table of pointers in every process. */
#include "report/report.h"

#include <stddef.h>
#include <string.h>

static const struct texts {
#define CP_CODE(constant, code, cause, remedy, example)                                            \
    char text_##constant[sizeof(code) + sizeof(cause) + sizeof(remedy) + sizeof(example)];
#include "judge/codes.h"
#include "lock/codes.h"
#undef CP_CODE
} texts = {
#define CP_CODE(constant, code, cause, remedy, example) code "\0" cause "\0" remedy "\0" example,
#include "judge/codes.h"
#include "lock/codes.h"
#undef CP_CODE
};

static const unsigned offsets[] = {
#define CP_CODE(constant, ...) offsetof(struct texts, text_##constant),
#include "judge/codes.h"
#include "lock/codes.h"
#undef CP_CODE
};

#define CP_CODE(constant, code, ...)                                                               \
    _Static_assert(sizeof(code) <= sizeof(cp_code), code " is too long");
#include "judge/codes.h"
#include "lock/codes.h"

typedef enum part {
    NAME,
    CAUSE,
    REMEDY,
    EXAMPLE
} part;

static const char *text_of(size_t index, part wanted) {
    if (index >= CP_COUNT(offsets))
        return NULL;
    const char *text = (const char *)&texts + offsets[index];
    for (part each = NAME; each < wanted; each++)
        text += strlen(text) + 1;
    return text;
}

const char *cupath_code_at(size_t index, const char **cause, const char **remedy) {
    const char *name = text_of(index, NAME);
    if (name && cause)
        *cause = text_of(index, CAUSE);
    if (name && remedy)
        *remedy = text_of(index, REMEDY);
    return name;
}

const char *cupath_code_example(size_t index) {
    return text_of(index, EXAMPLE);
}
