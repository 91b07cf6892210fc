/* The indexes that the user has set for pip and uv, and in the project. */
#ifndef CP_INDEXES_H
#define CP_INDEXES_H

#include "catalog/frameworks.h"
#include "machine/machine.h"

cp_indexes cp_indexes_of(cp_machine *machine);

/* The options that make an installer take a framework's build of this tag, as in cu126: from the
 * user's copy of its index if they have one. Empty where their settings do that by themselves. */
const char *cp_index_options(cp_machine *machine, const cp_framework *row, const char *tag);

#endif
