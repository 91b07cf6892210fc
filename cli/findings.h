/* How every command shows a report. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "command.h"
#include "json.h"
#include "terminal.h"

/* Whether the report is about several nodes. */
static inline bool cli_is_fleet(const cupath_report *report) {
    return cupath_report_node(report, 1) != NULL;
}

cli_style cli_verdict_style(const char *verdict);

/* Prints each finding's cause, its fix, and then the rest. A fix is never broken over lines. */
void cli_findings_print(const cli_terminal *out, const cupath_report *report);

/* Prints a line such as "1 error, 2 warnings." or "No problems found.", and then why the gate
 * fails if that is not for errors alone. */
void cli_findings_total(const cli_terminal *out, const cupath_report *report);

/* The exit status. */
int cli_findings_status(const cupath_report *report);

#endif
