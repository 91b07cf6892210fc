/* The kernel module and the GPUs, from files alone or, on Windows, from the registry. */
#ifndef CP_GPUS_H
#define CP_GPUS_H

#include "base/version.h"
#include "machine/disk.h"

typedef struct cp_gpu {
    const char *bus;
    const char *model; /* NULL if unknown. */
    int architecture;  /* As in sm_75; 0 if unknown. */
} cp_gpu;

/* The running kernel module's version as it spells it, or NULL. */
const char *cp_kernel_driver(cp_machine *machine);

/* Each cp_gpu that the module drives or, without its report, that is on the PCI bus. */
const cp_vector *cp_gpus_of(cp_machine *machine);

#endif
