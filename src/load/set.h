/* Libraries that are loaded together. */
#ifndef CP_LOAD_SET_H
#define CP_LOAD_SET_H

#include "resolve/plan.h"

/* A cp_step for each of `names`, all of one CUDA major and each fit to load. The preferred major
 * comes first, then the others that run here, newest first. Records a fault if no major has them
 * all. */
cp_vector cp_plan_set(cp_resolver *resolver, const cp_vector *names);

#endif
