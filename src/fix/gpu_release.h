/* The fix for a library of NVIDIA's whose release has dropped a GPU. */
#ifndef CP_GPU_RELEASE_H
#define CP_GPU_RELEASE_H

#include "fix/fix.h"

/* Installs the last release that supports it. NULL unless a wheel holds the library, and that
 * release has the same soname and CUDA major. */
const cp_fix *cp_fix_release_for_gpu(cp_machine *machine, const cp_candidate *library, int gpu);

#endif
