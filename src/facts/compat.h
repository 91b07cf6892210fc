/* Forward-compatible drivers: a libcuda that runs on the kernel module of an older branch. */
#ifndef CP_COMPAT_H
#define CP_COMPAT_H

#include "facts/facts.h"

/* Whether its directory, or the one above, has the word "compat" in its name. NVIDIA's packages use
 * compat, compat/lib.real, compat_orin and cuda-compat. */
bool cp_is_in_compat_dir(cp_machine *machine, const cp_candidate *driver);

/* The branches of the kernel module that it runs on, as text. Empty where it does not say. */
cp_vector cp_served_branches(cp_machine *machine, const cp_candidate *driver);

#endif
