#include "machine/nodes.h"

void cp_take_node(cp_config *config, const cp_stated_node *node) {
    config->node = node;
    config->driver = node->driver;
    config->gpus = node->gpus;
    config->states_gpus = true;
}

const char *cp_key_on_node(cp_machine *machine, const char *key) {
    const cp_config *config = machine->config;
    return cp_is_fleet(config) ? cp_concat(machine->arena, key, "\n", config->node->name) : key;
}
