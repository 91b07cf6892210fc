#include "json.h"

#include "base/text.h"

#include <stdio.h>

const bool record_is_json = true;

/* Only ASCII is written, so that no reader's encoding and no terminal can misread it. */
static void quote(const char *text) {
    putchar('"');
    for (const char *next = text; *next;) {
        unsigned character;
        size_t length = cp_decode_utf8(next, &character);
        /* A byte that is not UTF-8 becomes the surrogate that escapes it. */
        if (!length)
            character = 0xDC00U + (unsigned char)*next;
        next += length ? length : 1;
        if (character == '"' || character == '\\')
            printf("\\%c", (int)character);
        else if (character == '\n')
            fputs("\\n", stdout);
        else if (character >= ' ' && character <= '~')
            putchar((int)character);
        else if (character <= 0xFFFF)
            printf("\\u%04x", character);
        else
            printf("\\u%04x\\u%04x", 0xD7C0 + (character >> 10), 0xDC00 + (character & 0x3FF));
    }
    putchar('"');
}

static void start_value(record_writer *json, const char *key) {
    if (json->depth > 0)
        printf("%s\n%*s", json->after_value ? "," : "", 2 * json->depth, "");
    if (key) {
        quote(key);
        fputs(": ", stdout);
    }
    json->after_value = true;
}

static void begin(record_writer *writer, const char *key, const char *brackets) {
    start_value(writer, key);
    putchar(brackets[0]);
    writer->closers[writer->depth++] = brackets[1];
    writer->after_value = false;
}

void record_open(record_writer *writer, const char *key, const char *type) {
    (void)type;
    begin(writer, key, "{}");
}

void record_open_map(record_writer *writer, const char *key) {
    begin(writer, key, "{}");
}

void record_open_list(record_writer *writer, const char *key) {
    begin(writer, key, "[]");
}

void record_close(record_writer *writer) {
    writer->depth--;
    if (writer->after_value)
        printf("\n%*s", 2 * writer->depth, "");
    putchar(writer->closers[writer->depth]);
    writer->after_value = true;
    if (writer->depth == 0)
        putchar('\n');
}

void record_text(record_writer *writer, const char *key, const char *text) {
    start_value(writer, key);
    if (text)
        quote(text);
    else
        fputs("null", stdout);
}

void record_number(record_writer *writer, const char *key, long long number) {
    start_value(writer, key);
    printf("%lld", number);
}

void record_flag(record_writer *writer, const char *key, bool value) {
    start_value(writer, key);
    fputs(value ? "true" : "false", stdout);
}
