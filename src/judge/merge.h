/* The one place where problems with one cause become one finding. */
#ifndef CP_MERGE_H
#define CP_MERGE_H

#include "judge/subject.h"

typedef struct cp_merged {
    const cp_problem *lead; /* The finding is about this one. */
    cp_vector followers;
    cupath_severity severity;
} cp_merged;

/* A cp_merged for each cause among `problems`, in their order. A cause may be a problem of the
 * machine or of another subject, which then leads. Doubts are left out. */
cp_vector cp_merge_problems(cp_judge *judge, const cp_vector *problems);

#endif
