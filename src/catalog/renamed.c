#include "catalog/renamed.h"

#include "base/text.h"

enum {
    AUDITWHEEL_DIGITS = 8,
    DELVEWHEEL_DIGITS = 32
};

bool cp_strip_hashes(const char *file_name, char original[CP_LONGEST_FILE_NAME + 1]) {
    size_t length = strlen(file_name);
    bool is_renamed = false;
    if (length > CP_LONGEST_FILE_NAME)
        return false;
    memcpy(original, file_name, length + 1);
    /* A library that was taken from another wheel has a hash from each. */
    for (char *dash; (dash = strrchr(original, '-')) != NULL; is_renamed = true) {
        size_t digits = strspn(dash + 1, "0123456789abcdef");
        const char *rest = dash + 1 + digits;
        if ((digits != AUDITWHEEL_DIGITS && digits != DELVEWHEEL_DIGITS) || *rest != '.')
            break;
        memmove(dash, rest, strlen(rest) + 1);
    }
    return is_renamed;
}

const char *cp_original_name(cp_arena *arena, const char *file_name) {
    char original[CP_LONGEST_FILE_NAME + 1];
    return cp_strip_hashes(file_name, original) ? cp_copy(arena, original) : file_name;
}
