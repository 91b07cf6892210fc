/* Text for people: colour, width and safe paths. main() checks once that the writes succeeded. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

typedef struct cli_terminal {
    FILE *stream;
    size_t width; /* COLUMNS, else the terminal's; SIZE_MAX for a pipe or a file. */
    bool colour;
    bool unicode; /* It can show box-drawing characters. */
} cli_terminal;

typedef enum cli_style {
    CLI_PLAIN,
    CLI_BOLD,
    CLI_DIM,
    CLI_RED,
    CLI_GREEN,
    CLI_YELLOW
} cli_style;

bool cli_is_terminal(FILE *stream);

cli_terminal cli_terminal_of(FILE *stream);

/* Prints any text, such as a path, whole and in printable form. Returns the columns it took. */
size_t cli_put(const cli_terminal *out, cli_style style, const char *text);

/* The columns that cli_put() would take. */
size_t cli_width(const char *text);

void cli_pad(const cli_terminal *out, size_t columns);

/* Prints prose that is already printable, as the library's messages are, and ends the line. The
 * cursor is at `column`, and later lines start at `indent`. Lines break between words, but not
 * within a path or on a line that ends in a command to paste, which follows ":  " (two spaces). */
void cli_wrap(const cli_terminal *out, size_t column, size_t indent, const char *text);

/* Keeps up to `size` bytes for stdout or stderr until they are flushed. */
void cli_hold_output(FILE *stream, size_t size);

/* Prints "cupath: MESSAGE" to standard error. */
void cli_error(const char *message);

#endif
