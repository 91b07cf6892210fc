/* The verdicts that a report holds for each node, and the words for why it does not pass. */
#ifndef CP_OUTCOME_H
#define CP_OUTCOME_H

#include "report/report.h"

#include <cupath/doctor.h>

typedef struct cp_outcome cp_outcome;

void cp_report_begin(cupath_report *report, const cp_config *config);

/* Adds a node. It shares the outcome `alike` or, for NULL, gets what is reported from now on.
 * Returns its outcome, which is NULL only after a fault. */
const cp_outcome *cp_report_node(cupath_report *report, const char *name, const cp_outcome *alike);

typedef struct cp_verdict {
    const char *name;
    cupath_readiness readiness;
    bool falls_short; /* It keeps the report from passing. */
} cp_verdict;

/* Of two verdicts with one name, the worse stays. */
void cp_report_verdict(cupath_report *report, cp_verdict verdict);

/* For the node in hand: a number that is higher for a worse outcome. */
int cp_report_badness(const cupath_report *report);

/* Gives each finding the nodes that have it, and words the shortfall. */
void cp_report_end(cupath_report *report);

/* As in "a, b, c and 7 more". */
const char *cp_first_few(cp_arena *arena, const cp_vector *names);

#endif
