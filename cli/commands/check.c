#include "findings.h"
#include "text.h"
#include "tree.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* One line of standard error, redrawn in place. A quick check never shows it. */
typedef struct meter {
    double due;
    int columns;
} meter;

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void show_progress(void *data, size_t done, size_t total) {
    meter *line = data;
    if (now() < line->due)
        return;
    line->due = now() + 0.1;
    char *text = total ? cli_format("Checking file %zu of %zu", done + 1, total)
                       : cli_format("Listing: %zu files so far", done);
    line->columns = fprintf(stderr, "\r%-*s", line->columns, text) - 1;
    fflush(stderr);
    free(text);
}

static bool is_repeat(const cupath_node *node) {
    const char *route = cupath_node_route(node);
    return route && strcmp(route, "loaded") == 0 && !cupath_node_problem(node);
}

/* The dependency from `*index` on that is worth a line, or NULL. */
static const cupath_node *next_shown(const cupath_node *node, size_t *index) {
    const cupath_node *child;
    while ((child = cupath_node_dependency(node, (*index)++)) && is_repeat(child))
        continue;
    return child;
}

static void draw_node(const cli_terminal *out, const cli_branch *branch, const cupath_node *node) {
    const char *problem = cupath_node_problem(node), *route = cupath_node_route(node);
    char *label = !branch ? cli_format("%s", cupath_node_path(node))
                          : cli_format("%s (%s%s%s)", cupath_node_name(node), route ? route : "",
                                       route && problem ? ", " : "", problem ? problem : "");
    size_t index = 0;
    const cupath_node *child = next_shown(node, &index);
    cli_tree_node(out, branch, child != NULL, problem ? CLI_RED : CLI_BOLD, label,
                  branch ? cupath_node_path(node) : NULL);
    free(label);
    for (const cupath_node *next; child; child = next) {
        next = next_shown(node, &index);
        draw_node(out, &(cli_branch){.parent = branch, .last = !next}, child);
    }
}

static void print_text(const cupath_forecast *forecast) {
    cli_terminal out = cli_terminal_of(stdout);
    const cupath_report *report = cupath_forecast_report(forecast);
    const cupath_node *file;
    for (size_t i = 0; (file = cupath_forecast_file(forecast, i)); i++)
        draw_node(&out, NULL, file);
    if (cupath_forecast_file(forecast, 0))
        putchar('\n');
    cli_findings_print(&out, report);
    size_t count = cupath_forecast_count(forecast);
    printf("Checked %zu file%s. ", count, count == 1 ? "" : "s");
    cli_findings_total(&out, report);
}

static int run(const cli_call *call) {
    meter line = {.due = now() + 0.3};
    cupath_forecast *forecast;
    char *error;
    cupath_status status =
        cupath_check(call->context, (const char *const *)call->operands,
                     cli_is_terminal(stderr) ? show_progress : NULL, &line, &forecast, &error);
    if (line.columns > 0)
        fprintf(stderr, "\r%*s\r", line.columns, "");
    if (status != CUPATH_OK)
        return cli_fail(status, error);
    if (call->json)
        record_forecast(&(record_writer){0}, forecast);
    else
        print_text(forecast);
    int exit_status = cli_findings_status(cupath_forecast_report(forecast));
    cupath_forecast_free(forecast);
    return exit_status;
}

const cli_command cli_check_command = {
    .name = "check",
    .operands = "FILE...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Say whether a program or package will find its CUDA.",
    .description =
        "Follow the loader's rules for each FILE, without running anything, and draw the "
        "CUDA libraries that it would get. Report missing libraries, missing symbols and "
        "stubs, and whether 'cupath run' would mend them. FILE is a program, a shared "
        "library, or a directory such as an installed Python package.",
    .run = run,
};
