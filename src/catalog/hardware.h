/* Which drivers and GPUs each CUDA major runs on. */
#ifndef CP_HARDWARE_H
#define CP_HARDWARE_H

#include <stdbool.h>

typedef struct cp_requirements {
    int major;
    int oldest_driver;
    int oldest_gpu; /* As in sm_75. */
} cp_requirements;

/* A major that is newer than the table needs at least what the newest does. */
cp_requirements cp_requirements_of(int major);
int cp_newest_major(void);

/* The newest known major that this driver branch runs, or 0. */
int cp_major_of_driver(int branch);

/* The first and the last driver branch that run a GPU. 0 is no known bound. */
typedef struct cp_branches {
    int first, last;
} cp_branches;

cp_branches cp_branches_for_gpu(int architecture);

/* "open" or "proprietary" where only that kernel module runs the GPU, else NULL. */
const char *cp_module_kind_for(int architecture);

/* Where NVIDIA's images keep their compat driver. */
extern const char cp_image_compat_dir[];

/* Whether a kernel module's first number is a branch of the driver. A Jetson's is not. */
bool cp_is_driver_branch(int number);

/* Whether GPUs of this architecture are built into Jetsons and other Tegra chips. */
bool cp_is_jetson(int architecture);

/* The list of directories, under JetPack 7's root for drivers, whose driver may run this GPU. */
const char *cp_jetpack_driver_for(int architecture);

/* The name of the Tegra chip with this number in /sys/devices/soc0/soc_id, or NULL. */
const char *cp_tegra_chip(int id);

/* Whether this model is a small card that is sold to drive displays. */
bool cp_is_display_card(const char *model);

/* Whether this model, as reported or as typed, is known to refuse a driver that is newer than the
 * kernel module. */
bool cp_refuses_compat_driver(const char *model);

#endif
