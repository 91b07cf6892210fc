#include "fleet.h"

#include "findings.h"
#include "table.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMED = 4,
    INDENT = 2
};

typedef struct column {
    size_t nodes[MOST_NAMED]; /* The first few, by their index. */
    size_t count;
} column;

/* Every node has the same names, in the same order. */
static bool are_alike(const cupath_report *report, size_t node, size_t other) {
    const char *verdict;
    for (size_t row = 0; (verdict = cupath_report_verdict(report, node, row, NULL)); row++) {
        if (strcmp(verdict, cupath_report_verdict(report, other, row, NULL)) != 0)
            return false;
    }
    return true;
}

/* For free(). */
static column *columns_of(const cupath_report *report, size_t *count) {
    column *columns = NULL;
    *count = 0;
    for (size_t node = 0; cupath_report_node(report, node); node++) {
        size_t at = 0;
        while (at < *count && !are_alike(report, node, columns[at].nodes[0]))
            at++;
        if (at == *count) {
            columns = cli_resize(columns, ++*count, sizeof *columns);
            columns[at].count = 0;
        }
        if (columns[at].count < MOST_NAMED)
            columns[at].nodes[columns[at].count] = node;
        columns[at].count++;
    }
    return columns;
}

/* The nodes of a column stand one below the other. */
static void add_heading(cli_table *table, const cupath_report *report, const column *nodes,
                        size_t line) {
    bool is_rest = line + 1 == MOST_NAMED && nodes->count > MOST_NAMED;
    char *text = is_rest ? cli_format("and %zu more", nodes->count - line)
                 : line < nodes->count
                     ? cli_format("%s", cupath_report_node(report, nodes->nodes[line]))
                     : cli_format("%s", "");
    cli_table_add(table, CLI_BOLD, text);
    free(text);
}

void cli_fleet_print(const cli_terminal *out, const cupath_report *report) {
    if (!cupath_report_verdict(report, 0, 0, NULL))
        return;
    size_t count, lines = 0;
    column *columns = columns_of(report, &count);
    cli_table table = {.columns = count + 1};
    for (size_t at = 0; at < count; at++)
        lines = columns[at].count > lines ? columns[at].count : lines;
    for (size_t line = 0; line < lines && line < MOST_NAMED; line++) {
        cli_table_add(&table, CLI_PLAIN, "");
        for (size_t at = 0; at < count; at++)
            add_heading(&table, report, &columns[at], line);
    }
    const char *name;
    for (size_t row = 0; cupath_report_verdict(report, 0, row, &name); row++) {
        cli_table_add(&table, CLI_BOLD, name);
        for (size_t at = 0; at < count; at++) {
            const char *verdict = cupath_report_verdict(report, columns[at].nodes[0], row, NULL);
            cli_table_add(&table, cli_verdict_style(verdict), verdict);
        }
    }
    /* A column that moved to a line of its own would lose its heading. */
    cli_terminal wide = *out;
    wide.width = SIZE_MAX;
    cli_table_print(&table, &wide);
    free(columns);
}

void cli_fleet_print_doubt(const cli_terminal *out, const char *name, const char *reason) {
    if (!*reason)
        return;
    size_t used = cli_put(out, CLI_BOLD, name);
    used += cli_put(out, CLI_PLAIN, " is unknown: ");
    cli_wrap(out, used, INDENT, reason);
}
