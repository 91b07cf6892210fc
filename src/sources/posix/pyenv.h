/* The interpreter that a shim of pyenv starts. */
#ifndef CP_PYENV_H
#define CP_PYENV_H

#include "machine/disk.h"

/* NULL if `shim` is not pyenv's, or the selected version lacks that command. */
const char *cp_behind_pyenv(cp_machine *machine, const char *shim);

#endif
