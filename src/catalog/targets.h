/* Which toolkit releases can compile for each GPU. */
#ifndef CP_TARGETS_H
#define CP_TARGETS_H

#include "base/version.h"

/* The first release that knows this architecture, as in sm_90. Unknown for those before CUDA 11. */
cp_version cp_first_release_for_gpu(int architecture);
/* Whether some release after `after`, up to and with `until`, was the first to know a GPU. */
bool cp_brings_a_gpu(cp_version after, cp_version until);

#endif
