/* The nodes of a fleet. They have the machine's files, and each its own driver and GPUs. */
#ifndef CP_MACHINE_NODES_H
#define CP_MACHINE_NODES_H

#include "machine/machine.h"

/* One --node. */
typedef struct cp_stated_node {
    const char *name;   /* As it was given. */
    const char *driver; /* Its version, or NULL. */
    cp_vector gpus;     /* Of cp_gpu. */
} cp_stated_node;

static inline bool cp_is_fleet(const cp_config *config) {
    return config->nodes.count > 1;
}

/* Gives the config this node's driver and GPUs. */
void cp_take_node(cp_config *config, const cp_stated_node *node);

/* The key under which to remember what depends on the driver or the GPUs. One machine value serves
 * each node of a fleet in turn. */
const char *cp_key_on_node(cp_machine *machine, const char *key);

#endif
