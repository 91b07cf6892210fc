/* A framework's own source shows what its binaries do not: the libraries that it preloads, and the
 * names that it puts together at run time. So one that is named gets the verdict that doctor gives.
 */
#ifndef CP_CHECK_FRAMEWORKS_H
#define CP_CHECK_FRAMEWORKS_H

#include "check/check.h"

/* Gives each such unit its `framework`, and reports its fault. Comes before the files' findings. */
void cp_judge_named_frameworks(cp_check *check);

#endif
