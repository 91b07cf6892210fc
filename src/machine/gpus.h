/* The kernel module and the GPUs, from files alone or, on Windows, from the registry. */
#ifndef CP_GPUS_H
#define CP_GPUS_H

#include "base/version.h"
#include "machine/disk.h"

typedef struct cp_gpu {
    const char *bus;
    const char *model; /* NULL if unknown. */
    const char *uuid;  /* As in "GPU-8932f937-...". NULL if unknown. */
    int architecture;  /* As in sm_75; 0 if unknown. */
    bool is_typed;     /* The model is as the user typed it, not as the driver names it. */
    bool wants_ptx;    /* It was typed as in 9.0+PTX, which matters only to a build. */
    bool is_withheld;  /* The kernel module excludes it, or the process cannot reach its node. */
    bool is_denied;    /* That node is there, but its mode or a cgroup forbids it, as in Slurm. */
} cp_gpu;

/* ---- gpus.c ---- */

/* The running kernel module's version as it spells it. NULL also where a driver is stated, and
 * where that version is not the driver's, as on a Jetson. */
const char *cp_kernel_driver(cp_machine *machine);

/* Each cp_gpu that is stated, else that the module drives, else that is on the PCI bus. A Jetson's
 * own is among them. */
const cp_vector *cp_gpus_of(cp_machine *machine);

/* For messages, as in "the Tesla T4" or "the GPU". */
const char *cp_gpu_label(cp_arena *arena, const cp_gpu *gpu);

/* ---- gpus.c, one for each platform ---- */

/* What is read for the first two above. */
void cp_read_kernel_driver(cp_machine *machine, cp_vector *version);
void cp_read_gpus(cp_machine *machine, cp_vector *gpus);

/* Whether /dev has the files through which a process reaches a GPU. */
bool cp_has_device_nodes(cp_machine *machine);

/* Whether a kernel module runs, even one whose version cannot be read, as in a sandbox. */
bool cp_shows_running_module(cp_machine *machine);

/* Whether it is WSL, with access to a GPU of any maker. */
bool cp_has_wsl_device(cp_machine *machine);

/* ---- visibility.c ---- */

/* What CUDA_VISIBLE_DEVICES and the device nodes leave to a program. */
typedef struct cp_visibility {
    cp_vector gpus;        /* Of cp_gpu: each that it sees, or may see. */
    const char *value;     /* The variable's, or NULL if it is unset or is not that machine's. */
    const char *bad_entry; /* The entry at which the driver stops reading, or NULL. */
    bool hides_all;
    bool is_order_unknown; /* A number stands for one of `gpus`, and the files do not show which. */
} cp_visibility;

const cp_visibility *cp_visibility_of(cp_machine *machine);

#endif
