#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

const char *cp_copy_n(cp_arena *arena, const char *text, size_t length) {
    char *copy = cp_alloc_bytes(arena, length + 1);
    if (!copy)
        return "";
    memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

const char *cp_copy(cp_arena *arena, const char *text) {
    return text ? cp_copy_n(arena, text, strlen(text)) : NULL;
}

const char *cp_concat(cp_arena *arena, const char *a, const char *b, const char *c) {
    size_t first = strlen(a), second = strlen(b), third = strlen(c);
    char *joined = cp_alloc_bytes(arena, first + second + third + 1);
    if (!joined)
        return "";
    memcpy(joined, a, first + 1);
    memcpy(joined + first, b, second + 1);
    memcpy(joined + first + second, c, third + 1);
    return joined;
}

const char *cp_vformat(cp_arena *arena, const char *format, va_list arguments) {
    char usual[512];
    va_list again;
    va_copy(again, arguments);
    int length =
        vsnprintf(usual, sizeof usual, format, again); /* NOLINT(clang-analyzer-valist.*) */
    va_end(again);
    if (length >= 0 && (size_t)length < sizeof usual)
        return cp_copy_n(arena, usual, (size_t)length);
    char *text = cp_alloc_bytes(arena, length < 0 ? (size_t)-1 : (size_t)length + 1);
    if (!text)
        return "";
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *cp_format(cp_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = cp_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

const char *cp_trim(cp_arena *arena, const char *text) {
    static const char white[] = " \t\r\n";
    text += strspn(text, white);
    size_t length = strlen(text);
    while (length && strchr(white, text[length - 1]))
        length--;
    return text[length] ? cp_copy_n(arena, text, length) : text;
}

const char *cp_after_any_case(const char *text, const char *prefix) {
    for (; *prefix; text++, prefix++) {
        if (cp_lower(*text) != cp_lower(*prefix))
            return NULL;
    }
    return text;
}

bool cp_equal_any_case(const char *a, const char *b) {
    const char *rest = cp_after_any_case(a, b);
    return rest && !*rest;
}

bool cp_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && cp_after(text + length - tail, suffix);
}

/* Patterns are cupath's own and have few stars, which bounds the backtracking. */
bool cp_match(const char *pattern, const char *text) {
    for (; *pattern; pattern++) {
        if (*pattern == '*') {
            for (; !cp_match(pattern + 1, text); text++) {
                if (!*text || *text == '/')
                    return false;
            }
            return true;
        }
        if (*pattern == '#' ? !cp_is_digit(*text) : !cp_same_letter(*pattern, *text))
            return false;
        text++;
        while (*pattern == '#' && cp_is_digit(*text))
            text++;
    }
    return !*text;
}

/* A search formats nothing else, and so never pages in printf(). */
const char *cp_fill_number(cp_arena *arena, const char *pattern, int number) {
    const char *mark = strchr(pattern, '#');
    if (!mark)
        return pattern;
    char digits[sizeof "-2147483648"] = "", *first = digits + sizeof digits - 1;
    for (int rest = number; rest || !*first; rest /= 10)
        *--first = (char)('0' + abs(rest % 10));
    if (number < 0)
        *--first = '-';
    return cp_concat(arena, cp_copy_n(arena, pattern, (size_t)(mark - pattern)), first, mark + 1);
}

int cp_compare_naturally(const char *a, const char *b) {
    static const char digits[] = "0123456789";
    for (; *a && *b; a++, b++) {
        if (cp_is_digit(*a) && cp_is_digit(*b)) {
            size_t left = strspn(a, digits), right = strspn(b, digits);
            if (left != right)
                return left < right ? -1 : 1;
        }
        if (*a != *b)
            break;
    }
    return (unsigned char)*a - (unsigned char)*b;
}

const char *cp_next_field(cp_arena *arena, const char **rest, const char *separators) {
    if (!*rest)
        return NULL;
    const char *start = *rest + strspn(*rest, separators);
    size_t length = strcspn(start, separators);
    *rest = start + length;
    if (!length)
        return NULL;
    return start[length] ? cp_copy_n(arena, start, length) : start;
}

size_t cp_decode_utf8(const char *text, unsigned *code) {
    static const unsigned smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return bytes[0] < 0x80;
    size_t length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    *code &= 0x7FU >> length;
    for (size_t at = 1; at < length; at++) {
        if ((bytes[at] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[at] & 0x3FU);
    }
    bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= smallest[length] && *code <= 0x10FFFF && !is_surrogate ? length : 0;
}

bool cp_is_among(const char *name, const char *words) {
    for (size_t length; words && *words; words += length + (words[length] != '\0')) {
        length = strcspn(words, " ");
        if (length && cp_equal_n(name, words, length))
            return true;
    }
    return false;
}

bool cp_matches_any(const char *patterns, const char *text) {
    char pattern[64];
    for (size_t length; patterns && *patterns; patterns += length + (patterns[length] != '\0')) {
        length = strcspn(patterns, " ");
        if (length >= sizeof pattern ||
            (length && !cp_same_letter(*patterns, *text) && *patterns != '*' && *patterns != '#'))
            continue;
        memcpy(pattern, patterns, length);
        pattern[length] = '\0';
        if (cp_match(pattern, text))
            return true;
    }
    return false;
}

const char *cp_replace_char(cp_arena *arena, const char *text, char old, char fresh) {
    char *copy = cp_duplicate(arena, text, strlen(text) + 1);
    for (char *at = copy; at && (at = strchr(at, old)) != NULL;)
        *at = fresh;
    return copy ? copy : "";
}
