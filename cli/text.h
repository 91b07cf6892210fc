/* Memory and strings. Running out of memory ends the program with a message. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stddef.h>

/* realloc for an array. */
void *cli_resize(void *items, size_t count, size_t size);

/* printf to a new string, for free(). */
#if defined(__MINGW32__) && !defined(__clang__)
__attribute__((format(gnu_printf, 1, 2)))
#elif defined(__GNUC__)
__attribute__((format(printf, 1, 2)))
#endif
char *
cli_format(const char *format, ...);

/* cupath_printable(), but never NULL. */
char *cli_printable(const char *text);

/* The columns that `length` bytes of UTF-8 take, at one a character. */
size_t cli_columns(const char *text, size_t length);

#endif
