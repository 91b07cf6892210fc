/* GPU architectures as people type them. */
#ifndef CP_ARCHITECTURE_H
#define CP_ARCHITECTURE_H

#include "base/arena.h"

/* "90a" from sm_90a, compute_90a, 9.0a and the like; NULL from anything else. */
const char *cp_parse_architecture(cp_arena *arena, const char *text);

#endif
