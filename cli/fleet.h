#ifndef CLI_FLEET_H
#define CLI_FLEET_H

#include "command.h"
#include "terminal.h"

/* Prints the table of verdicts by node. Nodes with the same verdicts share a column. */
void cli_fleet_print(const cli_terminal *out, const cupath_report *report);

/* Under that table: says why a verdict is unknown, since no finding may. */
void cli_fleet_print_doubt(const cli_terminal *out, const char *name, const char *reason);

#endif
