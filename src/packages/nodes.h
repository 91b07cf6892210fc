/* The hardware that a fix must suit: this machine's or, for a fleet, that of every node. */
#ifndef CP_PACKAGES_NODES_H
#define CP_PACKAGES_NODES_H

#include "catalog/builds.h"
#include "judge/subject.h"

/* Each cp_node, for a cp_build_request. */
cp_vector cp_nodes_of(cp_resolver *resolver);

/* Each cp_gpu among them. */
cp_vector cp_gpus_to_suit(cp_resolver *resolver);

/* The oldest driver branch among them, or 0. */
int cp_driver_to_suit(cp_resolver *resolver);

/* The cp_platform of the machine, or 0 for one that has no published builds. */
unsigned cp_platform_of(const cp_machine *machine);

/* Whether a CUDA major suits the machine or, in a fleet, every node. */
bool cp_runs_major(const cp_subject *package, int major);
/* The newest that does, or 0. */
int cp_newest_major_for(const cp_subject *package);
/* Whether its build is known not to suit some node of a fleet, whichever is in hand. */
bool cp_misses_a_node(const cp_subject *package);

/* "this machine" or "every node". */
const char *cp_hardware_phrase(const cp_resolver *resolver);

/* For a request that no build suits: the sentences that say so, and which nodes to set apart. NULL
 * outside a fleet, and where the nodes are not the cause. */
const char *cp_nodes_to_set_apart(cp_resolver *resolver, cp_build_request request);

/* The same for a package that has one build for each CUDA major. NULL also where one suits. */
const char *cp_nodes_apart_by_major(cp_resolver *resolver);

#endif
