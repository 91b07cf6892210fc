#include "text.h"

#include "command.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_exit(void *allocation) {
    if (!allocation) {
        fputs("cupath: out of memory\n", stderr);
        exit(CLI_PROBLEM);
    }
    return allocation;
}

void *cli_resize(void *items, size_t count, size_t size) {
    return or_exit(count < SIZE_MAX / size ? realloc(items, count ? count * size : 1) : NULL);
}

char *cli_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = or_exit(length < 0 ? NULL : malloc((size_t)length + 1));
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

char *cli_printable(const char *text) {
    return or_exit(cupath_printable(text));
}

size_t cli_columns(const char *text, size_t length) {
    size_t columns = 0;
    for (size_t i = 0; i < length; i++)
        columns += ((unsigned char)text[i] & 0xC0) != 0x80;
    return columns;
}
