/* The Python environments of a root, where nobody has activated one. */
#ifndef CP_ENVIRONMENTS_H
#define CP_ENVIRONMENTS_H

#include "machine/disk.h"

/* A cp_config for each: the machine's own, and each other one in its root that adds packages.
 * Those with a framework or one of NVIDIA's wheels come first, and then those with any package.
 * Without a root, or with --python, there is only the machine's own. */
cp_vector cp_environments_of(cp_machine *machine);

#endif
