/* Variables as commands for a shell. Each is one printable line, whatever its value holds. */
#include "base/shell.h"
#include "view/variables.h"

static bool is_printable_ascii(char c) {
    return c >= ' ' && c <= '~';
}

/* Spells the character at `*text`, and moves past it. */
typedef const char *speller(cp_arena *arena, const char **text);

static const char *spelt(cp_arena *arena, const char *text, speller *spell) {
    cp_vector pieces = {0};
    while (*text && !arena->fault)
        cp_push(arena, &pieces, spell(arena, &text));
    return cp_join_all(arena, &pieces, "");
}

static const char *in_fish_quotes(cp_arena *arena, const char **text) {
    char c = *(*text)++;
    return !is_printable_ascii(c) ? cp_format(arena, "'\\X%02x'", (unsigned char)c)
                                  : cp_format(arena, "%s%c", c == '\'' || c == '\\' ? "\\" : "", c);
}

/* fish itself splits a variable whose name ends in PATH at its colons. */
static const char *for_fish(cp_arena *arena, const char *name, const char *value) {
    return cp_format(arena, "set -gx %s '%s';", name, spelt(arena, value, in_fish_quotes));
}

/* ASCII alone, since PowerShell reads a program's output in the console's code page. */
static const char *in_powershell_quotes(cp_arena *arena, const char **text) {
    const char *start = *text;
    if (is_printable_ascii(*start))
        return cp_format(arena, "%s%c", strchr("`\"$", *start) ? "`" : "", *(*text)++);
    cp_vector bytes = {0};
    while (**text && !is_printable_ascii(**text))
        cp_push(arena, &bytes, cp_format(arena, "%d", (unsigned char)*(*text)++));
    /* The second argument makes bytes that are not UTF-8 an error, not another path. */
    return cp_format(arena, "$([Text.UTF8Encoding]::new($false, $true).GetString([byte[]](%s)))",
                     cp_join_all(arena, &bytes, ","));
}

static const char *for_powershell(cp_arena *arena, const char *name, const char *value) {
    return cp_format(arena, "$env:%s = \"%s\"", name, spelt(arena, value, in_powershell_quotes));
}

static const struct {
    const char *names;
    const char *(*set)(cp_arena *, const char *name, const char *value);
} shells[] = {
#ifndef _WIN32
    {"sh bash dash ksh zsh", cp_shell_set},
#endif
    {"powershell pwsh", for_powershell},
    {"fish", for_fish},
};

static size_t shell_named(cp_arena *arena, const char *shell) {
    for (size_t index = 0; index < CP_COUNT(shells); index++) {
        CP_EACH_WORD(arena, name, shells[index].names) {
            if (cp_equal_any_case(name, cp_basename(shell)))
                return index;
        }
    }
    cp_fail(arena, CUPATH_BAD_ARGUMENT,
            cp_phrase(arena, "'%s' is not one of the shells sh, fish and powershell", shell));
    return 0;
}

const char *cp_script_for(cp_arena *arena, const char *shell, const cp_vector *variables) {
    size_t index = shell ? shell_named(arena, shell) : 0;
    cp_vector lines = {0};
    CP_EACH(const cp_variable, variable, variables) {
        cp_push(arena, &lines, shells[index].set(arena, variable->name, variable->value));
    }
    cp_push(arena, &lines, "");
    return cp_join_all(arena, &lines, "\n");
}
