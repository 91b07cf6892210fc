#include "findings.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static cupath_status verify_input(cupath_context *context, cupath_comparison **comparison,
                                  char **error) {
    char *lock = cli_resize(NULL, CUPATH_LARGEST_LOCK + 1, 1);
    size_t size = fread(lock, 1, CUPATH_LARGEST_LOCK + 1, stdin);
    cupath_status status = cupath_verify_bytes(context, lock, size, comparison, error);
    free(lock);
    return status;
}

static void print_text(const cupath_comparison *comparison) {
    const cupath_report *report = cupath_comparison_report(comparison);
    cli_terminal out = cli_terminal_of(stdout);
    int rank = cupath_comparison_rank(comparison);
    /* A launcher's terminal is not the user's, and each line must name its host. */
    if (rank >= 0)
        out = (cli_terminal){.stream = stdout, .width = SIZE_MAX};
    cli_findings_print(&out, report);
    cli_put(&out, CLI_BOLD, cupath_comparison_host(comparison));
    if (rank >= 0)
        printf(" (rank %d)", rank);
    size_t count = cupath_comparison_count(comparison);
    size_t errors = cupath_report_count(report, CUPATH_ERROR);
    if (errors)
        printf(" differs in %zu of the lock's %zu entries.\n", errors, count);
    else
        printf(" matches the lock's %zu entr%s.\n", count, count == 1 ? "y" : "ies");
}

static int run(const cli_call *call) {
    /* One write at exit, even to a terminal, since the ranks of a job share the stream. */
    cli_hold_output(stdout, 1 << 20);
    cupath_comparison *comparison;
    char *error;
    cupath_status status =
        strcmp(call->operands[0], "-") == 0
            ? verify_input(call->context, &comparison, &error)
            : cupath_verify(call->context, call->operands[0], &comparison, &error);
    if (status != CUPATH_OK)
        return cli_fail(status, error);
    if (call->json)
        record_comparison(&(record_writer){0}, comparison);
    else
        print_text(comparison);
    int exit_status = cli_findings_status(cupath_comparison_report(comparison));
    cupath_comparison_free(comparison);
    return exit_status;
}

const cli_command cli_verify_command = {
    .name = "verify",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Compare this machine with a lock.",
    .description =
        "Say how the driver and the chosen components differ from a lock that 'cupath "
        "freeze' made. FILE may be - for standard input. Each finding names its host, so "
        "start it with mpirun or srun to find the odd node of a cluster.",
    .run = run,
};
