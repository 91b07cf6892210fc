/* `cupath explain CODE`. */
#ifndef CLI_CODES_H
#define CLI_CODES_H

#include "command.h"

/* Explains the code, or names the nearest, and sets the exit status. Returns false, having printed
 * nothing, for a word that is more like a component's name. */
bool cli_explain_code(const char *word, bool as_json, int *exit_status);

#endif
