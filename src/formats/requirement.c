#include "formats/requirement.h"

#include "base/message.h"

#define BLANKS " \t"
#define SEPARATORS "-_."

const char *cp_canonical_name(cp_arena *arena, const char *name) {
    char *canonical = cp_alloc(arena, strlen(name) + 1);
    for (char *out = canonical; out && *name; out++) {
        size_t run = strspn(name, SEPARATORS);
        *out = (char)(run ? '-' : cp_lower(*name));
        name += run ? run : 1;
    }
    return canonical ? canonical : "";
}

/* A name starts and ends with a letter or digit. Takes the blanks around it too. */
static const char *take_name(cp_arena *arena, const char **rest) {
    const char *start = cp_past_blanks(*rest);
    size_t length =
        strspn(start, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789" SEPARATORS);
    if (!length || strchr(SEPARATORS, *start) || strchr(SEPARATORS, start[length - 1]))
        return NULL;
    *rest = cp_past_blanks(start + length);
    return cp_canonical_name(arena, cp_copy_n(arena, start, length));
}

/* What follows the list that `rest` opens, or NULL if it is malformed. */
static const char *take_extras(cp_arena *arena, const char *rest, cp_vector *extras) {
    const char *first = cp_past_blanks(rest + 1);
    if (*first == ']')
        rest = first;
    while (*rest == ',' || (*rest == '[' && !extras->count)) {
        rest++;
        const char *extra = take_name(arena, &rest);
        if (!extra)
            return NULL;
        cp_push(arena, extras, extra);
    }
    return *rest == ']' ? cp_past_blanks(rest + 1) : NULL;
}

static const char *take_url(const char *rest) {
    rest = cp_past_blanks(rest + 1);
    return *rest ? rest + strcspn(rest, BLANKS) : NULL;
}

static const char *take_clauses(cp_arena *arena, const char *rest, cp_vector *clauses) {
    bool has_parentheses = *rest == '(';
    rest += has_parentheses;
    size_t length = strcspn(rest, ";)");
    if (has_parentheses != (rest[length] == ')') ||
        !cp_specifier_parse(arena, cp_copy_n(arena, rest, length), clauses))
        return NULL;
    return rest + length + has_parentheses;
}

cp_requirement *cp_requirement_parse(cp_arena *arena, const char *text) {
    cp_requirement *requirement = CP_NEW(arena, cp_requirement);
    if (!requirement || !(requirement->name = take_name(arena, &text)))
        return NULL;
    if (*text == '[')
        text = take_extras(arena, text, &requirement->extras);
    if (text)
        text = *text == '@' ? take_url(text) : take_clauses(arena, text, &requirement->clauses);
    if (!text)
        return NULL;
    text = cp_past_blanks(text);
    if (*text == ';')
        requirement->marker = cp_trim(arena, text + 1);
    return !*text || requirement->marker ? requirement : NULL;
}

const char *cp_requirement_text(cp_arena *arena, const cp_requirement *requirement) {
    const char *extras = cp_join_all(arena, &requirement->extras, ",");
    return cp_concat(arena, requirement->name, *extras ? cp_concat(arena, "[", extras, "]") : "",
                     cp_specifier_text(arena, &requirement->clauses));
}
