#include "forecast.h"

#include "findings.h"
#include "fleet.h"
#include "text.h"
#include "tree.h"

#include <stdlib.h>
#include <string.h>

enum {
    INDENT = 2,
    MOST_REMEMBERED = 256
};

typedef struct drawing {
    cli_terminal out;
    bool is_whole;
    /* The files of a package share their problems, and each is drawn once. */
    const cupath_node *drawn[MOST_REMEMBERED];
    size_t drawn_count;
} drawing;

static char *built_for(const cupath_summary *summary) {
    char *text = cupath_summary_cuda(summary) ? cli_format("CUDA %d", cupath_summary_cuda(summary))
                                              : cli_format("%s", "");
    const char *target;
    for (size_t i = 0; (target = cupath_summary_target(summary, i)); i++) {
        char *longer = cli_format("%s%s%s", text, !*text ? "" : i ? " " : ", ", target);
        free(text);
        text = longer;
    }
    return text;
}

static void print_summary(const cli_terminal *out, const cupath_summary *summary) {
    const char *verdict = cupath_summary_verdict(summary);
    char *build = built_for(summary);
    const char *remark = cupath_summary_remark(summary);
    char *rest = *build ? cli_format("%s%s[%s]", remark, *remark ? " " : "", build)
                        : cli_format("%s", remark);
    size_t column = cli_put(out, CLI_BOLD, cupath_summary_name(summary));
    column += cli_put(out, CLI_PLAIN, "  ");
    column += cli_put(out, cli_verdict_style(verdict), verdict);
    column += cli_put(out, CLI_PLAIN, *rest ? "  " : "");
    cli_wrap(out, column, INDENT, rest);
    free(rest);
    free(build);
}

static bool is_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool has_new_problem(const drawing *trees, const cupath_node *node) {
    if (cupath_node_severity(node) == CUPATH_NOTE)
        return false;
    for (size_t i = 0; i < trees->drawn_count; i++) {
        const cupath_node *drawn = trees->drawn[i];
        if (is_same_text(cupath_node_name(drawn), cupath_node_name(node)) &&
            is_same_text(cupath_node_path(drawn), cupath_node_path(node)) &&
            is_same_text(cupath_node_problem(drawn), cupath_node_problem(node)))
            return false;
    }
    return true;
}

static const cupath_node *next_shown(const drawing *trees, const cupath_node *node, size_t *index);

static bool is_shown(const drawing *trees, const cupath_node *node) {
    if (trees->is_whole)
        return cupath_node_problem(node) || !is_same_text(cupath_node_route(node), "loaded");
    return has_new_problem(trees, node) || next_shown(trees, node, &(size_t){0});
}

/* The dependency from `*index` on that is worth a line, or NULL. */
static const cupath_node *next_shown(const drawing *trees, const cupath_node *node, size_t *index) {
    const cupath_node *child;
    while ((child = cupath_node_dependency(node, (*index)++)) && !is_shown(trees, child))
        continue;
    return child;
}

static void draw_node(const drawing *trees, const cli_branch *branch, const cupath_node *node) {
    const char *problem = cupath_node_problem(node), *route = cupath_node_route(node);
    char *label = !branch ? cli_format("%s", cupath_node_path(node))
                          : cli_format("%s (%s%s%s)", cupath_node_name(node), route ? route : "",
                                       route && problem ? ", " : "", problem ? problem : "");
    size_t index = 0;
    const cupath_node *child = next_shown(trees, node, &index);
    cli_tree_node(&trees->out, branch, child != NULL,
                  cupath_node_severity(node) > CUPATH_NOTE ? CLI_RED : CLI_BOLD, label,
                  branch ? cupath_node_path(node) : NULL);
    free(label);
    for (const cupath_node *next; child; child = next) {
        next = next_shown(trees, node, &index);
        draw_node(trees, &(cli_branch){.parent = branch, .last = !next}, child);
    }
}

static void remember(drawing *trees, const cupath_node *node) {
    const cupath_node *child;
    if (trees->drawn_count < MOST_REMEMBERED && has_new_problem(trees, node))
        trees->drawn[trees->drawn_count++] = node;
    for (size_t i = 0; (child = cupath_node_dependency(node, i)); i++)
        remember(trees, child);
}

void cli_forecast_print(const cupath_forecast *forecast, bool whole_trees, bool is_of_lists) {
    drawing trees = {.out = cli_terminal_of(stdout), .is_whole = whole_trees};
    const cupath_report *report = cupath_forecast_report(forecast);
    const cupath_summary *summary;
    const cupath_node *file;
    bool is_fleet = cli_is_fleet(report);
    if (is_fleet)
        cli_fleet_print(&trees.out, report);
    for (size_t i = 0; (summary = cupath_forecast_summary(forecast, i)); i++) {
        if (!is_fleet)
            print_summary(&trees.out, summary);
        else if (strcmp(cupath_summary_verdict(summary), "unknown") == 0)
            cli_fleet_print_doubt(&trees.out, cupath_summary_name(summary),
                                  cupath_summary_remark(summary));
    }
    if (cupath_forecast_summary(forecast, 0) && cupath_report_finding(report, 0))
        putchar('\n');
    cli_findings_print(&trees.out, report);
    bool has_tree = false;
    for (size_t i = 0; (file = cupath_forecast_file(forecast, i)); i++) {
        if (!whole_trees && (is_fleet || !next_shown(&trees, file, &(size_t){0})))
            continue;
        if (!has_tree)
            putchar('\n');
        has_tree = true;
        draw_node(&trees, NULL, file);
        remember(&trees, file);
    }
    if (has_tree)
        putchar('\n');
    size_t count = cupath_forecast_count(forecast);
    printf("Checked %zu file%s%s. ", count, count == 1 ? "" : "s",
           is_of_lists && is_fleet ? ", by published builds and the list's pins" : "");
    cli_findings_total(&trees.out, report);
}
