/* Whether the verdicts and findings of doctor or check pass. With stated GPUs that takes a yes for
 * everything, and otherwise only that there is no error. */
#ifndef CP_GATE_H
#define CP_GATE_H

#include "judge/merge.h"

/* The gate for the subjects of one set of findings. Start from {.judge = ..., .report = ...}, and
 * go through the next three functions in their order. */
typedef struct cp_gate {
    cp_judge *judge;
    cupath_report *report;
    cp_vector entries;
    cp_map excused; /* Each problem of a finding whose code --ignore names, by its address. */
} cp_gate;

/* Adds a subject that has its verdict. */
void cp_gate_add(cp_gate *gate, const char *name, cp_subject *subject);

/* Tells the report whether --ignore names the finding that comes next. */
void cp_gate_weigh(cp_gate *gate, const cp_merged *merged);

/* Records the verdicts in the report. */
void cp_gate_close(cp_gate *gate);

/* After the weighing: what of the subject's reason no finding says, or NULL. */
const char *cp_remark_on(const cp_subject *subject);

#endif
