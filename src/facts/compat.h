/* Forward-compatible drivers: a libcuda that runs on the kernel module of an older branch. */
#ifndef CP_COMPAT_H
#define CP_COMPAT_H

#include "facts/facts.h"

/* Whether its name has the word "compat", as NVIDIA's compat, compat_orin and cuda-compat do. */
bool cp_is_named_for_compat(cp_arena *arena, const char *dir);

/* Whether it lies in such a directory, or one below, as in compat/lib.real. */
bool cp_is_in_compat_dir(cp_machine *machine, const cp_candidate *driver);

/* The branches of the kernel module that it runs on, as text. Empty where it does not say. */
cp_vector cp_served_branches(cp_machine *machine, const cp_candidate *driver);

/* The CUDA release that any libcuda says it is for. Unknown where it does not say. */
cp_version cp_noted_release(cp_machine *machine, const cp_candidate *driver);

#endif
