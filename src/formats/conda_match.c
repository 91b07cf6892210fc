#include "formats/conda_match.h"

#include "base/text.h"

cp_conda_match cp_conda_match_parse(cp_arena *arena, const char *text) {
    size_t length = strcspn(text, " <>=!~[");
    const char *rest = text + length + strspn(text + length, " ");
    const char *versions = cp_copy_n(arena, rest, strcspn(rest, " ["));
    return (cp_conda_match){cp_copy_n(arena, text, length), *versions ? versions : "*"};
}

/* Conda splits a version at dots, and each component into runs of digits and of letters. They
 * order as dev, other words, numbers, post. A run that is absent counts as 0. */
typedef struct run {
    enum {
        DEV,
        WORD,
        NUMBER,
        POST
    } kind;
    const char *start;
    size_t length;
} run;

static bool ends_component(char c) {
    return !c || c == '.' || c == '_' || c == '+';
}

static run take_run(const char **text, bool is_first) {
    run next = {NUMBER, *text, 0};
    if (ends_component(**text) || (is_first && !cp_is_digit(**text)))
        return next;
    if (cp_is_digit(**text)) {
        next.start += strspn(*text, "0");
        next.length = strspn(next.start, "0123456789");
    } else {
        next.length = strcspn(*text, "0123456789._+");
        next.kind = next.length == 3 && cp_after_any_case(*text, "dev")    ? DEV
                    : next.length == 4 && cp_after_any_case(*text, "post") ? POST
                                                                           : WORD;
    }
    *text = next.start + next.length;
    return next;
}

static int compare_runs(run a, run b) {
    if (a.kind != b.kind)
        return a.kind < b.kind ? -1 : 1;
    bool goes_by_length = a.kind == NUMBER && a.length != b.length;
    for (size_t index = 0; !goes_by_length && index < a.length && index < b.length; index++) {
        if (cp_lower(a.start[index]) != cp_lower(b.start[index]))
            return cp_lower(a.start[index]) - cp_lower(b.start[index]);
    }
    return (a.length > b.length) - (a.length < b.length);
}

static bool is_at_end(const char *text) {
    return !*text || *text == '+';
}

/* With `is_prefix`, only as far as `bound` goes. */
static int compare(const char *version, const char *bound, bool is_prefix) {
    for (bool is_first = true; !is_at_end(bound) || (!is_prefix && !is_at_end(version));) {
        int result = compare_runs(take_run(&version, is_first), take_run(&bound, is_first));
        if (result)
            return result;
        is_first = ends_component(*version) && ends_component(*bound);
        version += is_first && !is_at_end(version);
        bound += is_first && !is_at_end(bound);
    }
    return 0;
}

static bool term_allows(cp_arena *arena, const char *term, const char *version) {
    const char *relation = cp_copy_n(arena, term, strspn(term, "<>=!~"));
    const char *rest = term + strlen(relation);
    size_t length = strcspn(rest, "*=");
    bool is_prefix = (rest[length] == '*' && !strpbrk(relation, "<>")) || cp_equal(relation, "=");
    const char *bound = cp_copy_n(arena, rest, length - (length && rest[length - 1] == '.'));
    int result = compare(version, bound, is_prefix);
    if (*relation == '~') {
        const char *dot = strrchr(bound, '.');
        const char *series = cp_copy_n(arena, bound, dot ? (size_t)(dot - bound) : 0);
        return result >= 0 && !compare(version, series, true);
    }
    if (*relation == '!')
        return result != 0;
    if (!result)
        return !*relation || strchr(relation, '=');
    return *relation == (result < 0 ? '<' : '>');
}

bool cp_conda_versions_allow(cp_arena *arena, const char *versions, const char *version) {
    if (strpbrk(versions, "()^"))
        return true;
    CP_EACH_FIELD(arena, alternative, versions, "|") {
        bool allows = true;
        CP_EACH_FIELD(arena, term, alternative, ",") {
            allows = allows && term_allows(arena, term, version);
        }
        if (allows)
            return true;
    }
    return false;
}
