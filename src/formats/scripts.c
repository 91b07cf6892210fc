#include "formats/scripts.h"

#include "base/text.h"

bool cp_script_interpreter(cp_arena *arena, const char *script, cp_vector *words) {
    const char *line = cp_after(script, "#!");
    if (!line)
        return false;
    CP_EACH_FIELD(arena, word, cp_copy_n(arena, line, strcspn(line, "\r\n")), " \t") {
        cp_push(arena, words, word);
    }
    return true;
}

/* `at` is at a `$` or a backquote. */
static const char *past_expansion(const char *at) {
    if (*at == '`') {
        at += 1 + strcspn(at + 1, "`");
        return at + (*at != '\0');
    }
    if (at[1] != '(' && at[1] != '{') {
        size_t name = 0;
        while (cp_is_in_identifier(at[1 + name]))
            name++;
        return at + 1 + (name ? name : at[1] && strchr("@*#?$!", at[1]));
    }
    int depth = 0;
    do {
        at++;
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
    } while (*at && depth);
    return at + (*at != '\0');
}

static const char command_ends[] = "\n;&|()";

/* Copies the word at `*text` to `out`, and returns the end of the copy. */
static char *read_word(const char **text, char *out) {
    const char *at = *text;
    char quote = '\0';
    while (*at && (quote || !(strchr(" \t\r", *at) || strchr(command_ends, *at)))) {
        if (quote ? *at == quote : *at == '\'' || *at == '"') {
            quote = (char)(quote ? '\0' : *at);
            at++;
        } else if (quote != '\'' && (*at == '$' || *at == '`')) {
            *out++ = '$';
            at = past_expansion(at);
        } else if (quote != '\'' && at[0] == '\\' && at[1]) {
            if (at[1] != '\n')
                *out++ = at[1];
            at += 2;
        } else {
            *out++ = *at++;
        }
    }
    *text = at;
    return out;
}

void cp_shell_commands(cp_arena *arena, const char *script, cp_vector *commands) {
    /* A word is never longer than its source, and a separator makes room for its NUL. */
    char *out = cp_alloc(arena, strlen(script) + 1);
    cp_vector *words = NULL;
    while (out && *(script += strspn(script, " \t\r"))) {
        if (*script == '#' || strchr(command_ends, *script)) {
            script += *script == '#' ? strcspn(script, "\n") : 1;
            words = NULL;
            continue;
        }
        if (!words && (words = CP_NEW(arena, cp_vector)) != NULL)
            cp_push(arena, commands, words);
        char *end = read_word(&script, out);
        if (words && end != out) {
            cp_push(arena, words, out);
            out = end + 1;
        }
    }
}
