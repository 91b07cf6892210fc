/* Judges each node of a fleet in turn, on files that are read once. */
#ifndef CP_FLEET_H
#define CP_FLEET_H

#include "judge/subject.h"

/* Calls `judge_node` with the resolver on each --node, or once if there is none. A node with the
 * driver and GPUs of an earlier one takes that one's results. Then the report is complete. */
void cp_judge_nodes(cp_resolver *resolver, cupath_report *report, void (*judge_node)(void *data),
                    void *data);

/* Brings a judge to the node that `leader` is on. It forgets its subjects. */
void cp_follow_node(cp_judge *judge, const cp_resolver *leader);

#endif
