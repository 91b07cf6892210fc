#include "terminal.h"

#include "text.h"

#include <cupath/common.h>

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

#ifdef _WIN32
#include <io.h>
#include <windows.h>

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

bool cli_is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode) != 0;
}

static void describe_terminal(cli_terminal *terminal) {
    HANDLE console = handle_of(terminal->stream);
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (GetConsoleScreenBufferInfo(console, &screen))
        terminal->width = (size_t)(screen.srWindow.Right - screen.srWindow.Left + 1);
    DWORD mode;
    terminal->colour = GetConsoleMode(console, &mode) &&
                       SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    terminal->unicode = GetConsoleOutputCP() == CP_UTF8;
}
#else
#include <sys/ioctl.h>
#include <unistd.h>

bool cli_is_terminal(FILE *stream) {
    return isatty(fileno(stream)) != 0;
}

static void describe_terminal(cli_terminal *terminal) {
    struct winsize size;
    if (ioctl(fileno(terminal->stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        terminal->width = size.ws_col;
    const char *type = variable("TERM");
    terminal->colour = !type || strcmp(type, "dumb") != 0;
    const char *locale = variable("LC_ALL");
    locale = locale ? locale : variable("LC_CTYPE");
    locale = locale ? locale : variable("LANG");
    terminal->unicode = locale && (strstr(locale, "UTF") || strstr(locale, "utf"));
}
#endif

cli_terminal cli_terminal_of(FILE *stream) {
    cli_terminal terminal = {.stream = stream, .width = SIZE_MAX};
    if (cli_is_terminal(stream))
        describe_terminal(&terminal);
    if (variable("NO_COLOR"))
        terminal.colour = false;
    const char *columns = variable("COLUMNS");
    long width = columns ? strtol(columns, NULL, 10) : 0;
    if (width > 0)
        terminal.width = (size_t)width;
    return terminal;
}

size_t cli_put(const cli_terminal *out, cli_style style, const char *text) {
    static const char *const codes[] = {[CLI_BOLD] = "1",
                                        [CLI_DIM] = "2",
                                        [CLI_RED] = "31",
                                        [CLI_GREEN] = "32",
                                        [CLI_YELLOW] = "33"};
    char *shown = cli_printable(text);
    if (out->colour && style != CLI_PLAIN)
        fprintf(out->stream, "\033[%sm%s\033[0m", codes[style], shown);
    else
        fputs(shown, out->stream);
    size_t columns = cli_columns(shown, strlen(shown));
    cupath_string_free(shown);
    return columns;
}

size_t cli_width(const char *text) {
    char *shown = cli_printable(text);
    size_t columns = cli_columns(shown, strlen(shown));
    cupath_string_free(shown);
    return columns;
}

void cli_pad(const cli_terminal *out, size_t columns) {
    fprintf(out->stream, "%*s", (int)columns, "");
}

/* The length of the word at `text`. A path with spaces is one word: it runs on to the last of the
 * following words that has a separator inside, unless another path starts first. */
static size_t word_length(const char *text) {
    size_t length = strcspn(text, " \n");
    if (strcspn(text, "/\\ \n") == length)
        return length;
    for (size_t end = length; text[end] == ' ';) {
        const char *word = text + end + 1;
        size_t size = strcspn(word, " \n");
        size_t separator = strcspn(word, "/\\ \n");
        if (separator < size && (separator == 0 || strchr(":=('\"", word[separator - 1])))
            break;
        end += 1 + size;
        if (separator < size)
            length = end;
    }
    return length;
}

/* Prints one line of `text` as several, and returns its end. */
static const char *wrap_line(const cli_terminal *out, size_t column, size_t indent,
                             const char *text) {
    const char *start = text;
    indent += strspn(text, " ");
    while (*text != '\0' && *text != '\n') {
        size_t gap = strspn(text, " ");
        const char *word = text + gap;
        bool to_paste = gap == 2 && text > start && text[-1] == ':';
        size_t length = to_paste ? strcspn(word, "\n") : word_length(word);
        size_t columns = cli_columns(word, length);
        if (text > start && length > 0 && column + gap + columns > out->width) {
            fputc('\n', out->stream);
            column = 0;
            gap = indent;
        }
        cli_pad(out, gap);
        fwrite(word, 1, length, out->stream);
        column += gap + columns;
        text = word + length;
    }
    fputc('\n', out->stream);
    return text;
}

void cli_wrap(const cli_terminal *out, size_t column, size_t indent, const char *text) {
    text = wrap_line(out, column, indent, text);
    while (text[0] != '\0' && text[1] != '\0') {
        cli_pad(out, indent);
        text = wrap_line(out, indent, indent, text + 1);
    }
}

void cli_hold_output(FILE *stream, size_t size) {
    /* They last until exit. Static arrays would cost every command their mapping. */
    static char *buffers[2];
    char **buffer = &buffers[stream == stderr];
    if (!*buffer && (*buffer = malloc(size)) != NULL)
        setvbuf(stream, *buffer, _IOFBF, size);
}

void cli_error(const char *message) {
    /* Results come first where both streams go to one file. The message is then written in one
     * piece, since the ranks of a job may share the stream. */
    fflush(stdout);
    cli_hold_output(stderr, 1 << 13);
    cli_terminal out = cli_terminal_of(stderr);
    cli_wrap(&out, cli_put(&out, CLI_RED, "cupath: "), 0, message);
    fflush(stderr);
}
