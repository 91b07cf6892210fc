/* Which drivers and kernel modules run each GPU. */
#ifndef CP_HARDWARE_H
#define CP_HARDWARE_H

#include "catalog/gpus.h"
#include "catalog/releases.h"

/* The first and the last driver branch that run a GPU. 0 is no known bound. */
typedef struct cp_branches {
    int first, last;
} cp_branches;

cp_branches cp_branches_for_gpu(int architecture);

/* "open" or "proprietary" where only that kernel module runs the GPU, else NULL. */
const char *cp_module_kind_for(int architecture);

/* Where NVIDIA's images keep their compat driver. */
extern const char cp_image_compat_dir[];

/* Whether GPUs of this architecture are built into Jetsons and other Tegra chips. */
bool cp_is_jetson(int architecture);

/* The list of directories, under JetPack 7's root for drivers, whose driver may run this GPU. */
const char *cp_jetpack_driver_for(int architecture);

/* Whether this model, as reported or as typed, is known to refuse a driver that is newer than the
 * kernel module. */
bool cp_refuses_compat_driver(const char *model);

#endif
