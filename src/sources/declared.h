/* What an archive that is taken as installed would bring along. */
#ifndef CP_DECLARED_H
#define CP_DECLARED_H

#include "facts/distribution.h"

/* Whether a requirement of the machine's overlay that is not installed would bring this library,
 * for CUDA `major` or with 0 for any. */
bool cp_declares_library(cp_machine *machine, const char *soname, int major);

/* The name of such a requirement that is another maker's build for CUDA, or NULL. Only its own
 * metadata would tell which libraries it brings. */
const char *cp_opaque_requirement(cp_machine *machine);

/* The one CUDA major that the overlay's requirements are for, or 0. */
int cp_declared_major(cp_machine *machine);

/* Whether the overlay requires a build of this framework. */
bool cp_declares_framework(cp_machine *machine, const cp_framework *framework);

#endif
