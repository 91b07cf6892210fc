/* Which packages are only helpers: nobody asked for them to use the GPU. */
#ifndef CP_HELPERS_H
#define CP_HELPERS_H

#include "judge/subject.h"

/* Whether the user installed it by name, as far as that shows. */
bool cp_is_requested(cp_machine *machine, const cp_distribution *distribution);

/* For a package that came with a framework for one feature: that feature. Else NULL. */
const char *cp_feature_served_by(const cp_subject *package);

/* Whether it is that, another package that a framework brought and may not use, or a build for the
 * CPU where the GPU is plainly another package's business. */
bool cp_is_helper(const cp_subject *package);

/* How much a problem matters, given that its subject may be a helper. */
cupath_severity cp_weight_of(const cp_problem *problem);

#endif
