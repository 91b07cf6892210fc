#include "formats/marker.h"

#include "base/text.h"
#include "formats/pep440.h"
#include "formats/requirement.h"

enum {
    DEEPEST_NESTING = 32
};

typedef struct parser {
    cp_arena *arena;
    const char *rest;
    const cp_marker_values *values;
    const char *extra;
    int depth;
    bool is_malformed;
} parser;

typedef struct operand {
    const char *variable; /* NULL for a quoted string. */
    const char *value;    /* NULL if unknown. */
} operand;

static bool take(parser *in, const char *token) {
    size_t length = strlen(token);
    in->rest = cp_past_blanks(in->rest);
    if (strncmp(in->rest, token, length) != 0 ||
        (cp_is_in_identifier(*token) && cp_is_in_identifier(in->rest[length])))
        return false;
    in->rest += length;
    return true;
}

static operand take_operand(parser *in) {
    const cp_marker_values *values = in->values;
    const char *implementation = values->platform_python_implementation;
    const operand variables[] = {
        {"extra", in->extra},
        {"python_version", values->python_version},
        {"python_full_version", values->python_full_version},
        {"sys_platform", values->sys_platform},
        {"platform_system", values->platform_system},
        {"platform_machine", values->platform_machine},
        {"os_name", values->os_name},
        {"implementation_name", values->implementation_name},
        {"platform_python_implementation", implementation},
        {"implementation_version", NULL},
        {"platform_release", NULL},
        {"platform_version", NULL},
        /* Spellings from before the specification. */
        {"os.name", values->os_name},
        {"sys.platform", values->sys_platform},
        {"platform.machine", values->platform_machine},
        {"platform.python_implementation", implementation},
        {"python_implementation", implementation},
        {"platform.version", NULL},
    };
    in->rest = cp_past_blanks(in->rest);
    for (size_t index = 0; index < CP_COUNT(variables); index++) {
        if (*in->rest == *variables[index].variable && take(in, variables[index].variable))
            return variables[index];
    }
    const char *start = in->rest;
    const char *end = *start == '"' || *start == '\'' ? strchr(start + 1, *start) : NULL;
    if (!end) {
        in->is_malformed = true;
        return (operand){0};
    }
    in->rest = end + 1;
    return (operand){.value = cp_copy_n(in->arena, start + 1, (size_t)(end - start - 1))};
}

static const char *take_relation(parser *in) {
    static const char *const relations[] = {"===", "==", "~=", "!=", "<=", ">=", "<", ">", "in"};
    for (size_t index = 0; index < CP_COUNT(relations); index++) {
        if (take(in, relations[index]))
            return relations[index];
    }
    in->is_malformed |= !take(in, "not") || !take(in, "in");
    return "not in";
}

static cp_truth truth(bool holds) {
    return holds ? CP_TRUE : CP_FALSE;
}

/* Text has no order: the specification makes < and > false, and <= and >= equality. */
static cp_truth compare_text(const char *left, const char *relation, const char *right) {
    if (cp_ends_with(relation, "in"))
        return truth((strstr(right, left) != NULL) == (*relation == 'i'));
    if (strcmp(relation, "~=") == 0 || strcmp(relation, "===") == 0)
        return CP_UNSURE;
    return truth(relation[1] && (strcmp(left, right) == 0) == (*relation != '!'));
}

static cp_truth compare(cp_arena *arena, const char *variable, const char *left,
                        const char *relation, const char *right) {
    cp_vector clauses = {0};
    if (strcmp(variable, "extra") == 0)
        return compare_text(cp_canonical_name(arena, left), relation,
                            cp_canonical_name(arena, right));
    if (cp_match("python_*version", variable) && !strchr(right, ',') &&
        cp_specifier_parse(arena, cp_concat(arena, relation, right, ""), &clauses))
        return truth(cp_specifier_allows(arena, &clauses, left));
    return compare_text(left, relation, right);
}

static cp_truth take_comparison(parser *in) {
    operand left = take_operand(in);
    const char *relation = take_relation(in);
    operand right = take_operand(in);
    const char *variable = left.variable ? left.variable : right.variable;
    if (!variable || !right.value)
        return CP_UNSURE;
    if (left.value)
        return compare(in->arena, variable, left.value, relation, right.value);
    /* A directory's name gives Python's X.Y alone, which settles a bound that has no more. */
    const char *series = in->values->python_version;
    bool is_settled = series && strcmp(variable, "python_full_version") == 0 &&
                      (cp_match("#.#", right.value)
                           ? strcmp(relation, "<") == 0 || strcmp(relation, ">=") == 0
                           : cp_match("#.#.*", right.value) && cp_ends_with(right.value, ".*"));
    return is_settled ? compare(in->arena, variable, series, relation, right.value) : CP_UNSURE;
}

/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_NESTING bounds it. */
static cp_truth take_expression(parser *in) {
    cp_truth any = CP_FALSE;
    in->is_malformed |= ++in->depth > DEEPEST_NESTING;
    do {
        cp_truth all = CP_TRUE;
        do {
            bool is_group = !in->is_malformed && take(in, "(");
            cp_truth one = is_group ? take_expression(in) : take_comparison(in);
            in->is_malformed |= is_group && !take(in, ")");
            all = one < all ? one : all;
        } while (!in->is_malformed && take(in, "and"));
        any = all > any ? all : any;
    } while (!in->is_malformed && take(in, "or"));
    in->depth--;
    return any;
}

cp_truth cp_marker_holds(cp_arena *arena, const char *marker, const cp_marker_values *values,
                         const char *extra) {
    parser in = {.arena = arena, .rest = marker, .values = values, .extra = extra};
    cp_truth result = take_expression(&in);
    return in.is_malformed || *in.rest ? CP_UNSURE : result;
}

bool cp_is_marker(cp_arena *arena, const char *marker) {
    parser in = {.arena = arena, .rest = marker, .values = &(cp_marker_values){0}};
    take_expression(&in);
    return !in.is_malformed && !*in.rest;
}

cp_vector cp_extras_in_marker(cp_arena *arena, const char *marker) {
    cp_vector names = {0};
    if (!marker || !strstr(marker, "extra"))
        return names;
    for (const char *at = marker; (at = strpbrk(at, "'\"")) != NULL;) {
        const char *end = strchr(at + 1, *at);
        if (!end)
            break;
        if (end > at + 1)
            cp_push_unique(
                arena, &names,
                cp_canonical_name(arena, cp_copy_n(arena, at + 1, (size_t)(end - at - 1))));
        at = end + 1;
    }
    return names;
}
