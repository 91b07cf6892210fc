/* How doctor shows the machine, above its findings. */
#ifndef CLI_DIAGNOSIS_H
#define CLI_DIAGNOSIS_H

#include "command.h"
#include "terminal.h"

/* The machine, the verdicts and the findings. The inventory follows with `is_verbose`, and takes
 * the verdicts' place where there is no package. */
void cli_diagnosis_print(const cli_terminal *out, const cupath_diagnosis *diagnosis,
                         bool is_verbose);

#endif
