#ifndef CP_RESOLVE_MOVE_H
#define CP_RESOLVE_MOVE_H

#include "machine/nodes.h"
#include "resolve/resolver.h"

/* Turns to another node of the fleet. The machine keeps the files that it has read, and the
 * resolver takes up the choices of an earlier node where they hold on this one. */
void cp_move_resolver(cp_resolver *resolver, const cp_stated_node *node);

#endif
