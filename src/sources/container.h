/* What an image's container starts. */
#ifndef CP_CONTAINER_H
#define CP_CONTAINER_H

#include "machine/disk.h"

typedef struct cp_start {
    const char *python;         /* The first interpreter that it starts, or NULL. */
    const char *missing_python; /* One that it cannot start without and does not have, or NULL. */
    cp_vector programs;         /* The path of each other compiled program that it may start. */
} cp_start;

/* Never NULL, and empty unless the root is an image with an entry point or a command. */
const cp_start *cp_start_of(cp_machine *machine);

#endif
