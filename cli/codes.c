#include "codes.h"

#include "base/nearest.h"
#include "json.h"
#include "terminal.h"
#include "text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    LABEL_WIDTH = 9,
    MOST_EDITS = 3
};

/* People copy a code with its brackets and colon, or spell it as a constant. For free(). */
static char *as_code(const char *word) {
    word += strspn(word, "[ ");
    char *code = cli_format("%.*s", (int)strcspn(word, "]: "), word);
    for (char *at = code; *at; at++)
        *at = (char)(*at == '_' ? '-' : *at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
    return code;
}

/* A part of a code, such as wrong-gpu, counts as one edit away. */
static int distance_to(const char *word, const char *code) {
    int distance = cp_edit_distance(word, code);
    return distance > 1 && strchr(word, '-') && strstr(code, word) ? 1 : distance;
}

static int distance_to_components(const char *word) {
    int least = INT_MAX;
    const char *name;
    for (int kind = 0; cupath_kind_name((cupath_kind)kind); kind++) {
        for (size_t i = 0; (name = cupath_component_name((cupath_kind)kind, i)); i++) {
            int distance = cp_edit_distance(word, name);
            least = distance < least ? distance : least;
        }
    }
    return least;
}

static void print_part(const cli_terminal *out, const char *label, const char *text) {
    cli_pad(out, LABEL_WIDTH - cli_put(out, CLI_BOLD, label));
    cli_wrap(out, LABEL_WIDTH, LABEL_WIDTH, text);
}

static void print_code(size_t index, bool as_json) {
    const char *cause, *remedy, *code = cupath_code_at(index, &cause, &remedy);
    const char *example = cupath_code_example(index);
    if (as_json) {
        record_writer writer = {0};
        record_open_map(&writer, NULL);
        record_text(&writer, "code", code);
        record_text(&writer, "cause", cause);
        record_text(&writer, "example", example);
        record_text(&writer, "remedy", remedy);
        record_close(&writer);
        return;
    }
    cli_terminal out = cli_terminal_of(stdout);
    size_t column = cli_put(&out, CLI_BOLD, code);
    cli_wrap(&out, column + cli_put(&out, CLI_PLAIN, ": "), 2, cause);
    putchar('\n');
    print_part(&out, "Example:", example);
    print_part(&out, "Fix:", remedy);
}

bool cli_explain_code(const char *word, bool as_json, int *exit_status) {
    char *typed = as_code(word);
    size_t nearest = 0;
    int least = INT_MAX;
    const char *code;
    for (size_t i = 0; (code = cupath_code_at(i, NULL, NULL)); i++) {
        int distance = distance_to(typed, code);
        nearest = distance < least ? i : nearest;
        least = distance < least ? distance : least;
    }
    bool is_meant = !least || (least <= MOST_EDITS && least < distance_to_components(word));
    free(typed);
    if (!is_meant)
        return false;
    if (!least)
        print_code(nearest, as_json);
    *exit_status = !least
                       ? CLI_FINE
                       : cli_usage_error("unknown code", word, cupath_code_at(nearest, NULL, NULL));
    return true;
}
