/* The hardware that a fix must suit: this machine's or, for a fleet, that of every node. */
#ifndef CP_PACKAGES_NODES_H
#define CP_PACKAGES_NODES_H

#include "catalog/builds.h"
#include "resolve/resolver.h"

/* Each cp_node, for a cp_build_request. */
cp_vector cp_nodes_of(cp_resolver *resolver);

/* Each cp_gpu among them. */
cp_vector cp_gpus_to_suit(cp_resolver *resolver);

/* The oldest driver branch among them, or 0. */
int cp_driver_to_suit(cp_resolver *resolver);

/* Whether a CUDA major has a release for each cp_node. */
bool cp_major_suits(const cp_vector *nodes, int major);

/* "this machine" or "every node". */
const char *cp_hardware_phrase(const cp_resolver *resolver);

/* For a request that no build suits: the sentences that say so, and which nodes to set apart. NULL
 * outside a fleet, and where the nodes are not the cause. */
const char *cp_nodes_to_set_apart(cp_resolver *resolver, cp_build_request request);

/* The same for a package that has one build for each CUDA major. NULL also where one suits. */
const char *cp_nodes_apart_by_major(cp_resolver *resolver);

#endif
