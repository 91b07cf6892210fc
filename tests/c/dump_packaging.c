/* Answers questions about package metadata, for comparison with the packaging library and conda.
 * Each line of standard input is a question, whose fields are separated by tabs. */
#include "base/message.h"
#include "formats/conda_match.h"
#include "formats/conda_record.h"
#include "formats/input.h"
#include "formats/marker.h"
#include "formats/metadata.h"

#include <stdio.h>

static const char *yes_or_no(bool answer) {
    return answer ? "yes" : "no";
}

static const char *compare(cp_arena *arena, const char *a, const char *b) {
    cp_pep440 first, second;
    if (!cp_pep440_parse(a, &first) || !cp_pep440_parse(b, &second))
        return "malformed";
    return cp_format(arena, "%d", cp_pep440_compare(&first, &second));
}

static const char *allows(cp_arena *arena, const char *specifier, const char *version) {
    cp_vector clauses = {0};
    if (!cp_specifier_parse(arena, specifier, &clauses))
        return "malformed";
    return yes_or_no(cp_specifier_allows(arena, &clauses, version));
}

static const char *overlap(cp_arena *arena, const char *a, const char *b) {
    cp_vector first = {0}, second = {0};
    if (!cp_specifier_parse(arena, a, &first) || !cp_specifier_parse(arena, b, &second))
        return "malformed";
    return yes_or_no(cp_specifiers_overlap(arena, &first, &second));
}

static const char *marker(cp_arena *arena, const char *text, const char *extra) {
    static const cp_marker_values values = {"3.12",  NULL,     "posix",   "linux",
                                            "Linux", "x86_64", "cpython", "CPython"};
    cp_truth truth = cp_marker_holds(arena, text, &values, extra);
    return truth == CP_UNSURE ? "unsure" : yes_or_no(truth == CP_TRUE);
}

static const char *describe(cp_arena *arena, const cp_requirement *requirement) {
    if (!requirement)
        return "malformed";
    return cp_concat(arena, cp_requirement_text(arena, requirement), requirement->marker ? ";" : "",
                     requirement->marker ? requirement->marker : "");
}

static const char *metadata(cp_arena *arena, const char *path) {
    cp_metadata read;
    cp_vector fields = {0};
    cp_metadata_read(arena, cp_read_text(arena, path, NULL, 1 << 24), &(cp_map){0}, &read);
    cp_push(arena, &fields, read.name);
    cp_push(arena, &fields, read.version);
    cp_push(arena, &fields, cp_join_all(arena, &read.extras, ","));
    CP_EACH(const cp_requirement, requirement, &read.requirements) {
        cp_push(arena, &fields, describe(arena, requirement));
    }
    return cp_join_all(arena, &fields, "\t");
}

static const char *conda_record(cp_arena *arena, const char *path) {
    cp_conda_record read;
    cp_vector fields = {0};
    bool is_whole = cp_conda_record_read(arena, cp_read_text(arena, path, NULL, 1 << 24), &read);
    const char *channel = cp_conda_channel(arena, &read);
    cp_push(arena, &fields, yes_or_no(is_whole));
    cp_push(arena, &fields, read.name ? read.name : "");
    cp_push(arena, &fields, channel ? channel : "");
    cp_push(arena, &fields, cp_join_all(arena, &read.depends, ";"));
    cp_push(arena, &fields, cp_join_all(arena, &read.files, ";"));
    return cp_join_all(arena, &fields, "\t");
}

static const char *answer(cp_arena *arena, const char *question, const char *a, const char *b) {
    if (cp_equal(question, "compare"))
        return compare(arena, a, b);
    if (cp_equal(question, "allows"))
        return allows(arena, a, b);
    if (cp_equal(question, "overlap"))
        return overlap(arena, a, b);
    if (cp_equal(question, "marker"))
        return marker(arena, a, b);
    if (cp_equal(question, "requirement"))
        return describe(arena, cp_requirement_parse(arena, a));
    if (cp_equal(question, "metadata"))
        return metadata(arena, a);
    if (cp_equal(question, "conda-record"))
        return conda_record(arena, a);
    return yes_or_no(cp_conda_versions_allow(arena, cp_conda_match_parse(arena, a).versions, b));
}

static char *take_field(char **rest) {
    char *field = *rest, *end = field + strcspn(field, "\t\n");
    *rest = end + (*end != '\0');
    *end = '\0';
    return field;
}

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        cp_arena arena = {0};
        char *rest = line;
        const char *question = take_field(&rest), *a = take_field(&rest), *b = take_field(&rest);
        puts(answer(&arena, question, a, b));
        cp_arena_free(&arena);
    }
    return 0;
}
