/* The library with which the driver compiles PTX. It opens that by name, on first use. */
#ifndef CP_PTX_COMPILER_H
#define CP_PTX_COMPILER_H

#include "facts/facts.h"

extern const char cp_ptx_compiler_stem[];

/* Why this libcuda gets no compiler of its own version, or NULL. */
const char *cp_why_no_ptx_compiler(cp_machine *machine, cp_candidate *driver);

#endif
