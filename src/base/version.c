#include "base/version.h"

#include "base/text.h"

cp_version cp_version_parse(const char *text) {
    enum {
        TOO_LARGE = 100000000
    };
    cp_version version = {0};
    while (text && cp_is_digit(*text) && version.count < CP_VERSION_NUMBERS) {
        int number = 0;
        for (; cp_is_digit(*text); text++) {
            if (number >= TOO_LARGE)
                return version;
            number = number * 10 + (*text - '0');
        }
        version.number[version.count++] = number;
        text = *text == '.' ? text + 1 : NULL;
    }
    return version;
}

int cp_version_compare(cp_version a, cp_version b) {
    for (int index = 0; index < a.count && index < b.count; index++) {
        if (a.number[index] != b.number[index])
            return a.number[index] < b.number[index] ? -1 : 1;
    }
    return (a.count > 0) - (b.count > 0);
}

bool cp_version_same(cp_version a, cp_version b) {
    return a.count && cp_version_compare(a, b) == 0;
}

bool cp_version_differs(cp_version a, cp_version b) {
    return a.count && b.count && cp_version_compare(a, b) != 0;
}

bool cp_version_older(cp_version a, cp_version b) {
    return a.count && cp_version_compare(a, b) < 0;
}

cp_version cp_version_cut(cp_version version, int count) {
    while (version.count > count)
        version.number[--version.count] = 0;
    return version;
}

const char *cp_version_text(cp_arena *arena, cp_version version) {
    const char *text = "";
    for (int index = 0; index < version.count; index++)
        text = cp_format(arena, "%s%s%d", text, index ? "." : "", version.number[index]);
    return text;
}
