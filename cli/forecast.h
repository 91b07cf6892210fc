/* How `check` shows its result to people. */
#ifndef CLI_FORECAST_H
#define CLI_FORECAST_H

#include "command.h"

/* Prints a line for each package or file, the trees that lead to problems or else all, and the
 * findings. */
void cli_forecast_print(const cupath_forecast *forecast, bool whole_trees, bool is_of_lists);

#endif
