/* Strings in an arena. None of these returns NULL for lack of memory: they return "".
 * Letter case and digits are ASCII's, whatever the host's locale.
 *
 * What is compared are the names of files and variables, so on Windows every comparison here, and
 * in maps and vectors, is blind to case. */
#ifndef CP_TEXT_H
#define CP_TEXT_H

#include "base/arena.h"
#include "base/platform.h"

#include <stdarg.h>
#include <string.h>

const char *cp_copy(cp_arena *arena, const char *text); /* NULL stays NULL. */
const char *cp_copy_n(cp_arena *arena, const char *text, size_t length);
const char *cp_concat(cp_arena *arena, const char *a, const char *b, const char *c);
const char *cp_format(cp_arena *arena, const char *format, ...) CP_PRINTF(2, 3);
const char *cp_vformat(cp_arena *arena, const char *format, va_list arguments) CP_PRINTF(2, 0);

/* Without the white space at either end. */
const char *cp_trim(cp_arena *arena, const char *text);
const char *cp_replace_char(cp_arena *arena, const char *text, char old, char fresh);

static inline bool cp_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char cp_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool cp_is_letter(char c) {
    return cp_lower(c) >= 'a' && cp_lower(c) <= 'z';
}

static inline bool cp_is_alphanumeric(char c) {
    return cp_is_letter(c) || cp_is_digit(c);
}

/* One that a name may hold in C, in a shell or in Python. */
static inline bool cp_is_in_identifier(char c) {
    return cp_is_alphanumeric(c) || c == '_';
}

static inline bool cp_same_letter(char a, char b) {
    return CP_PER_OS(a == b, cp_lower(a) == cp_lower(b));
}

bool cp_equal_any_case(const char *a, const char *b);

static inline bool cp_equal(const char *a, const char *b) {
    return CP_PER_OS(strcmp(a, b) == 0, cp_equal_any_case(a, b));
}

/* What follows `prefix` in `text`, or NULL if it does not start so. */
CP_NOT_NULL static inline const char *cp_after(const char *text, const char *prefix) {
    for (; *prefix; text++, prefix++) {
        if (!cp_same_letter(*text, *prefix))
            return NULL;
    }
    return text;
}

const char *cp_after_any_case(const char *text, const char *prefix);

/* Whether `text` is exactly the first `length` bytes of `name`. */
static inline bool cp_equal_n(const char *text, const char *name, size_t length) {
    return CP_PER_OS(strncmp(text, name, length) == 0 && !text[length],
                     cp_after(name, text) == name + length);
}

/* What follows the spaces and tabs at its start. */
static inline const char *cp_past_blanks(const char *text) {
    return text + strspn(text, " \t");
}

bool cp_ends_with(const char *text, const char *suffix);

/* `#` in `pattern` is a run of digits, and `*` is any text without a slash. */
bool cp_match(const char *pattern, const char *text);

/* `pattern` with `number` in place of its `#`, if it has one. */
const char *cp_fill_number(cp_arena *arena, const char *pattern, int number);

/* Orders runs of digits by value, so that cuda-12.10 comes after cuda-12.9. */
int cp_compare_naturally(const char *a, const char *b);

/* Decodes the UTF-8 character at `text` and returns its length, or 0 if the bytes are not one. */
size_t cp_decode_utf8(const char *text, unsigned *code);

/* The next non-empty field of `*rest`, which may be NULL; NULL after the last. */
const char *cp_next_field(cp_arena *arena, const char **rest, const char *separators);

/* Whether `name` is one of a list of words. */
bool cp_is_among(const char *name, const char *words);

/* Whether `text` matches one of a list of patterns, which may be NULL. */
bool cp_matches_any(const char *patterns, const char *text);

/* Runs the next statement with `field` set to each non-empty field of `list`, until there is no
 * memory to copy one. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `field` is being declared. */
#define CP_EACH_FIELD(arena, field, list, separators)                                              \
    for (const char *field##_rest = (list), *field;                                                \
         (field = cp_next_field((arena), &field##_rest, (separators))) != NULL && *field;)
/* NOLINTEND(bugprone-macro-parentheses) */

#define CP_EACH_WORD(arena, word, list) CP_EACH_FIELD(arena, word, list, " ")

#endif
