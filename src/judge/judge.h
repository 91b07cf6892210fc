/* The one judge: subject -> needs -> problems -> verdict. Every command asks it. */
#ifndef CP_JUDGE_H
#define CP_JUDGE_H

#include "judge/helpers.h"

/* Judges the machine's driver and GPUs. NULL only after a fault. */
cp_judge *cp_judge_new(cp_resolver *resolver);
/* The same in place. */
void cp_judge_begin(cp_judge *judge, cp_resolver *resolver);

/* Each installed cp_subject that has to do with CUDA, with its verdict: the catalog's frameworks in
 * its order, then Python's others by name, and then conda's packages of programs. */
const cp_vector *cp_judge_packages(cp_judge *judge);

/* A subject with no needs yet. Where it has a `distribution`, `contents` are its files in that.
 * NULL only after a fault. */
cp_subject *cp_subject_new(cp_judge *judge, cp_distribution *distribution,
                           cp_package_contents contents);

/* Judges the needs that were added since the last call. */
void cp_judge_needs(cp_subject *subject);

/* Judges one more file as an entry point, if it is named or uses CUDA. Else returns NULL. */
const cp_attempt *cp_judge_file(cp_subject *subject, cp_inspection *file, cp_reach reach);

/* Judges what is left, and the subject's need of the machine. Then sets its verdict. */
void cp_give_verdict(cp_subject *subject);

/* A reason speaks of its own file as "it". This names the file, unless it is the main one. */
const char *cp_full_reason(const cp_problem *problem);

#endif
