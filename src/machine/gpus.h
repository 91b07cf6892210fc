/* The kernel module and the GPUs, from files alone or, on Windows, from the registry. */
#ifndef CP_GPUS_H
#define CP_GPUS_H

#include "base/version.h"
#include "machine/disk.h"

typedef struct cp_gpu {
    const char *bus;
    const char *model; /* NULL if unknown. */
    int architecture;  /* As in sm_75; 0 if unknown. */
    bool is_typed;     /* The model is as the user typed it, not as the driver names it. */
} cp_gpu;

/* The running kernel module's version as it spells it. NULL also where a driver is stated. */
const char *cp_kernel_driver(cp_machine *machine);

/* Each cp_gpu that is stated, else that the module drives, else that is on the PCI bus. */
const cp_vector *cp_gpus_of(cp_machine *machine);

/* What each platform reads for those two. */
void cp_read_kernel_driver(cp_machine *machine, cp_vector *version);
void cp_read_gpus(cp_machine *machine, cp_vector *gpus);

#endif
