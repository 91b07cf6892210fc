/* Paths of a machine whose files are under a directory of this host. For disk.c alone. */
#ifndef CP_ROOT_H
#define CP_ROOT_H

#include "machine/machine.h"

/* `path` with every link resolved inside the root, or NULL if it leads nowhere. */
const char *cp_resolve_in_root(cp_machine *machine, const char *path);
/* This host's path for the entry itself or, with `follows`, for the file behind it. The host has no
 * link left to follow, so nothing outside the root is reached. Empty if there is no such path. */
const char *cp_host_path(cp_machine *machine, const char *path, bool follows);

#endif
