/* --root: a directory of files, or a container image. */
#ifndef CP_API_ROOT_H
#define CP_API_ROOT_H

#include "api/context.h"

/* Appends the variables that a container of the context's root starts with. */
void cp_add_container_variables(cp_machine *machine, cupath_context *context);

#endif
