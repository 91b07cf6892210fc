#include "base/shell.h"

#include "base/path.h"

static const bool is_powershell = CP_IS_WINDOWS;

static bool is_plain(char c) {
    return cp_is_alphanumeric(c) || (c && strchr(CP_PER_OS("_-+=:./", "_-+=:./\\"), c));
}

static bool needs_quotes(const char *text) {
    const char *end = text;
    while (is_plain(*end))
        end++;
    /* zsh expands a word that starts with `=`. */
    return *end || end == text || *text == '=';
}

/* PowerShell also ends a string at a typographic quote, U+2018 to U+201B. */
static size_t quote_length(const char *text) {
    const char *last = is_powershell ? cp_after(text, "\xE2\x80") : NULL;
    return last && *last && strchr("\x98\x99\x9A\x9B", *last) ? 3 : *text == '\'';
}

static const char *in_single_quotes(cp_arena *arena, const char *text) {
    char *quoted = cp_alloc(arena, strlen(text) * 4 + 3), *out = quoted;
    if (!quoted)
        return "";
    *out++ = '\'';
    for (; *text; text++) {
        size_t length = quote_length(text);
        const char *escape = is_powershell ? text : "'\\'";
        for (size_t at = 0; length && at < (is_powershell ? length : 3); at++)
            *out++ = escape[at];
        *out++ = *text;
    }
    *out = '\'';
    return quoted;
}

/* Every POSIX shell reads printf's octal escapes, while only newer ones read $'...'. That is left
 * for newlines at the end, which a command substitution would drop. */
static const char *through_printf(cp_arena *arena, const char *text) {
    const char *newlines = "";
    size_t length = strlen(text);
    for (; length && text[length - 1] == '\n'; length--)
        newlines = cp_concat(arena, newlines, "$'\\n'", "");
    char *escaped = cp_alloc(arena, length * 4 + 1), *out = escaped;
    for (size_t at = 0; escaped && at < length; at++) {
        if (is_plain(text[at]) && (at || text[at] != '-')) {
            *out++ = text[at];
            continue;
        }
        *out++ = '\\';
        for (int shift = 6; shift >= 0; shift -= 3)
            *out++ = (char)('0' + ((unsigned char)text[at] >> shift & 7));
    }
    return cp_concat(arena, "\"$(printf '", cp_concat(arena, escaped ? escaped : "", "')\"", ""),
                     newlines);
}

const char *cp_shell_word(cp_arena *arena, const char *text) {
    text = cp_native_text(arena, text);
    if (!needs_quotes(text))
        return text;
    const char *printable = cp_printable(arena, text);
    return is_powershell || cp_equal(printable, text) ? in_single_quotes(arena, printable)
                                                      : through_printf(arena, text);
}

const char *cp_shell_program(cp_arena *arena, const char *path) {
    return cp_concat(arena, is_powershell && needs_quotes(path) ? "& " : "",
                     cp_shell_word(arena, path), "");
}

const char *cp_shell_set(cp_arena *arena, const char *name, const char *value) {
    name = cp_shell_word(arena, name);
    if (!value)
        return cp_concat(arena, is_powershell ? "Remove-Item Env:" : "unset ", name, "");
    if (is_powershell)
        return cp_format(arena, "$env:%s = %s", name,
                         in_single_quotes(arena, cp_phrase(arena, "%s", value)));
    return cp_format(arena, "export %s=%s", name, cp_shell_word(arena, value));
}

const char *cp_shell_set_from(cp_arena *arena, const char *name, const char *source,
                              const char *suffix) {
    if (is_powershell)
        return cp_format(arena, "$env:%s = $env:%s + %s", name, source,
                         in_single_quotes(arena, cp_phrase(arena, "%s", suffix)));
    return cp_format(arena, "export %s=\"${%s}\"%s", name, source,
                     *suffix ? cp_shell_word(arena, suffix) : "");
}

const char *cp_shell_then(cp_arena *arena, const char *first, const char *second) {
    if (!first || !second)
        return first ? first : second;
    /* The PowerShell that comes with Windows has no `&&`. */
    return is_powershell ? cp_format(arena, "%s; if ($?) { %s }", first, second)
                         : cp_concat(arena, first, " && ", second);
}
