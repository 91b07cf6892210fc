/* Where Poetry keeps a project's environment. */
#ifndef CP_POETRY_H
#define CP_POETRY_H

#include "machine/disk.h"

/* For the project in `dir`, whose pyproject.toml has these entries. NULL if it has none yet. */
const char *cp_poetry_environment(cp_machine *machine, const char *dir, const cp_vector *manifest);

#endif
