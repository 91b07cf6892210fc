#include "base/message.h"

#include "base/path.h"

#include <stdlib.h>

/* The length of the printable UTF-8 character at `text`, or 0. */
static size_t printable_length(const unsigned char *text) {
    unsigned code;
    size_t length = cp_decode_utf8((const char *)text, &code);
    bool is_control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return is_control || reorders ? 0 : length;
}

const char *cp_printable(cp_arena *arena, const char *text) {
    const unsigned char *in = (const unsigned char *)text;
    for (size_t length; (length = printable_length(in)) != 0;)
        in += length;
    if (!*in)
        return text;

    char *escaped = cp_alloc_bytes(arena, strlen(text) * 4 + 1);
    if (!escaped)
        return "";
    char *out = escaped;
    for (in = (const unsigned char *)text; *in;) {
        size_t length = printable_length(in);
        if (!length) {
            *out++ = '\\';
            *out++ = 'x';
            *out++ = "0123456789abcdef"[*in >> 4];
            *out++ = "0123456789abcdef"[*in++ & 15];
        }
        while (length--)
            *out++ = (char)*in++;
    }
    *out = '\0';
    return escaped;
}

const char *cp_phrase(cp_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = cp_vformat(arena, format, arguments);
    va_end(arguments);
    return cp_printable(arena, cp_native_text(arena, text));
}

const char *cp_join_all(cp_arena *arena, const cp_vector *strings, const char *separator) {
    size_t size = 1, gap = strlen(separator);
    CP_EACH(const char, item, strings) {
        size += strlen(item) + gap;
    }
    char *joined = cp_alloc(arena, size);
    if (!joined)
        return "";
    char *end = joined;
    CP_EACH(const char, item, strings) {
        if (item_index) {
            memcpy(end, separator, gap + 1);
            end += gap;
        }
        size_t length = strlen(item);
        memcpy(end, item, length + 1);
        end += length;
    }
    return joined;
}

const char *cp_list_in_words(cp_arena *arena, const cp_vector *strings, const char *last) {
    cp_vector start = *strings;
    if (start.count < 2)
        return cp_join_all(arena, &start, "");
    start.count--;
    return cp_format(arena, "%s %s %s", cp_join_all(arena, &start, ", "), last,
                     (const char *)start.items[start.count]);
}

char *cp_export_string(const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}
