#include "catalog/renamed.h"

#include "base/text.h"

enum {
    AUDITWHEEL_DIGITS = 8,
    DELVEWHEEL_DIGITS = 32
};

const char *cp_original_name(cp_arena *arena, const char *file_name) {
    const char *dash = strrchr(file_name, '-');
    size_t digits = dash ? strspn(dash + 1, "0123456789abcdef") : 0;
    if ((digits != AUDITWHEEL_DIGITS && digits != DELVEWHEEL_DIGITS) || dash[1 + digits] != '.')
        return file_name;
    /* A library that was taken from another wheel has a hash from each. */
    const char *stem = cp_copy_n(arena, file_name, (size_t)(dash - file_name));
    return cp_original_name(arena, cp_concat(arena, stem, dash + 1 + digits, ""));
}
