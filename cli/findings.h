/* How every command shows a report. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "command.h"
#include "json.h"
#include "terminal.h"

/* Prints each finding with its fix. A fix is never broken over lines. */
void cli_findings_print(const cli_terminal *out, const cupath_report *report);

/* Prints a line such as "1 error, 2 warnings." or "No problems found." */
void cli_findings_total(const cli_terminal *out, const cupath_report *report);

/* The exit status: only an error makes it a problem. */
int cli_findings_status(const cupath_report *report);

#endif
