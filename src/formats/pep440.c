#include "formats/pep440.h"

#include "base/message.h"

#define DIGITS "0123456789"

static bool is_separator(char c) {
    return c == '.' || c == '-' || c == '_';
}

/* Leaves `*text` alone, for its caller to refuse, if there is no number or it is too long. */
static bool take_number(const char **text, int64_t *number) {
    size_t length = strspn(*text, DIGITS);
    if (!length || length - strspn(*text, "0") > 18)
        return false;
    for (*number = 0; length--; ++*text)
        *number = *number * 10 + (**text - '0');
    return true;
}

/* Takes [SEPARATOR]WORD[SEPARATOR][NUMBER] for one of `words`, and returns its index or -1. */
static int take_label(const char **text, const char *const *words, int64_t *number) {
    const char *start = *text + is_separator(**text);
    *number = -1;
    for (int index = 0; words[index]; index++) {
        const char *rest = cp_after_any_case(start, words[index]);
        if (rest) {
            *text = rest + is_separator(*rest);
            *number = 0;
            take_number(text, number);
            return index;
        }
    }
    return -1;
}

static bool is_local_label(const char *text) {
    for (bool after_separator = true;; after_separator = is_separator(*text++)) {
        if (!*text)
            return !after_separator;
        if (!cp_is_alphanumeric(*text) && (after_separator || !is_separator(*text)))
            return false;
    }
}

bool cp_pep440_parse(const char *text, cp_pep440 *version) {
    /* A spelling comes before any other that starts it. */
    static const char *const pre[] = {"alpha", "a", "beta", "b", "preview", "pre", "c", "rc", NULL};
    static const char *const post[] = {"post", "rev", "r", NULL}, *const dev[] = {"dev", NULL};
    *version = (cp_pep440){0};
    text += cp_lower(*text) == 'v';
    if (text[strspn(text, DIGITS)] == '!' && take_number(&text, &version->epoch))
        text++;
    for (;; text++) {
        if (version->count == CP_RELEASE_PARTS ||
            !take_number(&text, &version->release[version->count++]))
            return false;
        if (*text != '.' || !cp_is_digit(text[1]))
            break;
    }
    int spelling = take_label(&text, pre, &version->pre);
    version->phase = spelling < 0 ? 0 : spelling < 4 ? spelling / 2 : 2;
    if (*text == '-' && cp_is_digit(text[1])) {
        text++;
        take_number(&text, &version->post);
    } else {
        take_label(&text, post, &version->post);
    }
    take_label(&text, dev, &version->dev);
    if (*text == '+')
        version->local = text + 1;
    return version->local ? is_local_label(version->local) : !*text;
}

static int order(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int64_t release_part(const cp_pep440 *version, int index) {
    return index < version->count ? version->release[index] : 0;
}

static int compare_releases(const cp_pep440 *a, const cp_pep440 *b, int parts) {
    int result = order(a->epoch, b->epoch);
    for (int index = 0; !result && index < parts; index++)
        result = order(release_part(a, index), release_part(b, index));
    return result;
}

/* 1.0.dev1 comes before 1.0a1, which comes before 1.0. */
static int stage(const cp_pep440 *version) {
    if (version->pre >= 0)
        return version->phase;
    return version->post < 0 && version->dev >= 0 ? -1 : 3;
}

static int compare_public(const cp_pep440 *a, const cp_pep440 *b) {
    const int results[] = {
        compare_releases(a, b, CP_RELEASE_PARTS),
        order(stage(a), stage(b)),
        order(a->pre, b->pre),
        order(a->post, b->post),
        order(a->dev < 0 ? INT64_MAX : a->dev, b->dev < 0 ? INT64_MAX : b->dev),
    };
    for (size_t index = 0; index < CP_COUNT(results); index++) {
        if (results[index])
            return results[index];
    }
    return 0;
}

/* Numbers go by value and come after words. */
static int compare_segments(const char *a, size_t a_length, const char *b, size_t b_length) {
    bool is_number = strspn(a, DIGITS) == a_length;
    if (is_number != (strspn(b, DIGITS) == b_length))
        return is_number ? 1 : -1;
    for (; is_number && a_length && *a == '0'; a_length--)
        a++;
    for (; is_number && b_length && *b == '0'; b_length--)
        b++;
    bool goes_by_length = is_number && a_length != b_length;
    for (size_t index = 0; !goes_by_length && index < a_length && index < b_length; index++) {
        if (cp_lower(a[index]) != cp_lower(b[index]))
            return order(cp_lower(a[index]), cp_lower(b[index]));
    }
    return order((int64_t)a_length, (int64_t)b_length);
}

static int compare_local(const char *a, const char *b) {
    while (*a && *b) {
        size_t a_length = strcspn(a, "._-"), b_length = strcspn(b, "._-");
        int result = compare_segments(a, a_length, b, b_length);
        if (result)
            return result;
        a += a_length + (a[a_length] != '\0');
        b += b_length + (b[b_length] != '\0');
    }
    return (*a != '\0') - (*b != '\0');
}

int cp_pep440_compare(const cp_pep440 *a, const cp_pep440 *b) {
    int result = compare_public(a, b);
    return result ? result : compare_local(a->local ? a->local : "", b->local ? b->local : "");
}

static bool is(const cp_clause *clause, const char *relation) {
    return strcmp(clause->relation, relation) == 0;
}

static bool is_prerelease(const cp_pep440 *version) {
    return version->pre >= 0 || version->dev >= 0;
}

/* The clause's version without any ".*". False if its relation does not allow that form. */
static bool read_bound(cp_arena *arena, const cp_clause *clause, cp_pep440 *bound,
                       bool *is_prefix) {
    const char *text = clause->version;
    bool is_equality = is(clause, "==") || is(clause, "!=");
    *is_prefix = cp_ends_with(text, ".*");
    if (!cp_pep440_parse(*is_prefix ? cp_copy_n(arena, text, strlen(text) - 2) : text, bound))
        return false;
    if (*is_prefix)
        return is_equality && !is_prerelease(bound) && bound->post < 0 && !bound->local;
    return (is_equality || !bound->local) && (!is(clause, "~=") || bound->count > 1);
}

bool cp_specifier_parse(cp_arena *arena, const char *text, cp_vector *clauses) {
    static const char *const relations[] = {"===", "==", "~=", "!=", "<=", ">=", "<", ">"};
    CP_EACH_FIELD(arena, field, text, ",") {
        const char *item = cp_trim(arena, field), *rest = NULL;
        cp_clause *clause = *item ? CP_NEW(arena, cp_clause) : NULL;
        if (!clause)
            continue;
        for (size_t index = 0; !rest && index < CP_COUNT(relations); index++)
            rest = cp_after(item, clause->relation = relations[index]);
        if (!rest)
            return false;
        clause->version = cp_past_blanks(rest);
        cp_pep440 bound;
        bool is_prefix;
        if (is(clause, "===") ? strpbrk(clause->version, " \t;)") != NULL
                              : !read_bound(arena, clause, &bound, &is_prefix))
            return false;
        cp_push(arena, clauses, clause);
    }
    return true;
}

/* "<2.0" leaves out 2.0's own pre-releases. */
static bool is_below(const cp_pep440 *version, cp_pep440 bound) {
    if (!is_prerelease(&bound))
        bound.dev = 0;
    return compare_public(version, &bound) < 0;
}

/* ">2.0" leaves out 2.0's own post-releases. */
static bool is_above(cp_pep440 version, const cp_pep440 *bound) {
    if (bound->post < 0 && bound->dev < 0 && version.post >= 0)
        version.post = version.dev = -1;
    return compare_public(&version, bound) > 0;
}

static bool clause_allows(cp_arena *arena, const cp_clause *clause, const char *text) {
    cp_pep440 version, bound;
    bool is_prefix;
    if (is(clause, "==="))
        return cp_equal_any_case(clause->version, text);
    if (!cp_pep440_parse(text, &version) || !read_bound(arena, clause, &bound, &is_prefix))
        return false;
    if (is(clause, "<"))
        return is_below(&version, bound);
    if (is(clause, ">"))
        return is_above(version, &bound);
    int result = is_prefix     ? compare_releases(&version, &bound, bound.count)
                 : bound.local ? cp_pep440_compare(&version, &bound)
                               : compare_public(&version, &bound);
    if (is(clause, "~="))
        return result >= 0 && !compare_releases(&version, &bound, bound.count - 1);
    if (is(clause, "!="))
        return result != 0;
    return !result || (is(clause, "<=") && result < 0) || (is(clause, ">=") && result > 0);
}

cp_vector cp_clauses_of(cp_arena *arena, const char *specifier) {
    cp_vector clauses = {0};
    cp_specifier_parse(arena, specifier, &clauses);
    return clauses;
}

bool cp_specifier_allows(cp_arena *arena, const cp_vector *clauses, const char *version) {
    CP_EACH(const cp_clause, clause, clauses) {
        if (!clause_allows(arena, clause, version))
            return false;
    }
    return true;
}

const char *cp_specifier_text(cp_arena *arena, const cp_vector *clauses) {
    cp_vector items = {0};
    CP_EACH(const cp_clause, clause, clauses) {
        cp_push(arena, &items, cp_concat(arena, clause->relation, clause->version, ""));
    }
    return cp_join_all(arena, &items, ",");
}

/* The release numbers of `version`, with the last one raised by `step`, and then `suffix`. */
static const char *release_text(cp_arena *arena, const cp_pep440 *version, int step,
                                const char *suffix) {
    const char *text = cp_format(arena, "%lld!", (long long)version->epoch);
    for (int index = 0; index < version->count; index++) {
        long long part = version->release[index] + (index + 1 == version->count ? step : 0);
        text = cp_format(arena, "%s%s%lld", text, index ? "." : "", part);
    }
    return cp_concat(arena, text, suffix, "");
}

/* The versions that clauses allow are ranges, and each range starts at zero or at, or just after,
 * a version that some clause names. So only those need a try. */
bool cp_specifiers_overlap(cp_arena *arena, const cp_vector *a, const cp_vector *b) {
    enum {
        MOST_CLAUSES = 64
    };
    if (a->count + b->count > MOST_CLAUSES)
        return true;
    cp_vector tries = {0};
    cp_push(arena, &tries, "0");
    for (size_t index = 0; index < a->count + b->count; index++) {
        const cp_clause *clause = index < a->count ? cp_at(a, index) : cp_at(b, index - a->count);
        cp_pep440 bound;
        bool is_prefix;
        cp_push(arena, &tries, clause->version);
        if (!read_bound(arena, clause, &bound, &is_prefix))
            continue;
        cp_push(arena, &tries, release_text(arena, &bound, 0, ""));
        cp_push(arena, &tries, release_text(arena, &bound, 0, ".0.0.0.1"));
        cp_push(arena, &tries, release_text(arena, &bound, 1, ""));
        if (is(clause, ">") && (is_prerelease(&bound) || bound.post >= 0))
            return true;
    }
    CP_EACH(const char, version, &tries) {
        if (cp_specifier_allows(arena, a, version) && cp_specifier_allows(arena, b, version))
            return true;
    }
    return false;
}
