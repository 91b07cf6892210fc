#include "formats/literal.h"

#include <stdlib.h>
#include <string.h>

const char *cp_skip_literal(const char *text) {
    const char stops[] = {*text, '\\', '\0'};
    if (*text != '"' && *text != '\'')
        return NULL;
    for (text++; *(text += strcspn(text, stops)) == '\\'; text += 2) {
        if (!text[1])
            return NULL;
    }
    return *text ? text + 1 : NULL;
}

/* The number in the escape at `text`, such as \u00e9 for `letter` u and 4 digits, or -1. */
static long escaped_number(const char *text, char letter, size_t count) {
    char digits[5] = {0};
    if (text[0] != '\\' || text[1] != letter || strspn(text + 2, "0123456789abcdefABCDEF") < count)
        return -1;
    return strtol(memcpy(digits, text + 2, count), NULL, 16);
}

static char *put_utf8(char *out, unsigned long point) {
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (char)(more ? (0xFF80U >> more) | point >> 6 * more : point);
    while (more--)
        *out++ = (char)(0x80 | (point >> 6 * more & 0x3F));
    return out;
}

/* An escape is never shorter than what it stands for, so the copy fits in the source's length. */
const char *cp_take_literal(cp_arena *arena, const char *text, const char **value) {
    static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
    const char *end = cp_skip_literal(text);
    char *out = end ? cp_alloc(arena, (size_t)(end - text)) : NULL;
    if (!out)
        return NULL;
    *value = out;
    for (text++; text < end - 1;) {
        long byte = escaped_number(text, 'x', 2), unit = escaped_number(text, 'u', 4);
        long low = unit >> 10 == 0x36 ? escaped_number(text + 6, 'u', 4) : -1;
        if (low >> 10 == 0x37) {
            out = put_utf8(out, (unsigned long)(0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF)));
            text += 12;
        } else if (unit >= 0) {
            out = put_utf8(out, (unsigned long)unit);
            text += 6;
        } else if (byte >= 0) {
            *out++ = (char)byte;
            text += 4;
        } else if (*text == '\\') {
            const char *letter = strchr(letters, text[1]);
            *out++ = (char)(letter ? controls[letter - letters] : text[1]);
            text += 2;
        } else {
            *out++ = *text++;
        }
    }
    return end;
}
