#include "resolve/move.h"

void cp_move_resolver(cp_resolver *resolver, const cp_stated_node *node) {
    if (node == resolver->config->node)
        return;
    cp_config *config = cp_duplicate(resolver->arena, resolver->config, sizeof *config);
    if (!config)
        return;
    cp_take_node(config, node);
    resolver->config = resolver->machine->config = config;
    resolver->searches = resolver->neighbours = (cp_map){0};
    resolver->evidence = NULL;
}
