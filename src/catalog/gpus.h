/* Which GPU has which compute capability. An architecture is a number as in sm_75, and 0 means
 * unknown. */
#ifndef CP_CATALOG_GPUS_H
#define CP_CATALOG_GPUS_H

#include "base/arena.h"

/* A row of data/gpus.toml. 0 is not known, or older than CUDA 11. */
typedef struct cp_architecture {
    short sm, first_driver;
    unsigned char first_major, first_minor; /* The first CUDA release that compiles for it. */
    bool is_jetson;
} cp_architecture;

/* Oldest first, and NULL past the last. */
const cp_architecture *cp_architecture_at(size_t index);
/* Zeroed for one that is not listed. */
cp_architecture cp_architecture_of(int sm);

int cp_gpu_of_pci_device(unsigned device);

/* For a name as the driver reports it, such as "NVIDIA H100 80GB HBM3". */
int cp_gpu_of_model(const char *model);

/* For a name as people type it, in any case: "h100-sxm", "RTX 4090", "4090" or "Orin". A name that
 * GPUs of different capabilities share, such as "RTX 6000", is unknown. So is one that says more
 * than a model, such as "4090/5090". */
int cp_gpu_of_typed_model(const char *typed);

/* The usual short names, for suggestions and completion. NULL past the last. */
const char *cp_gpu_model_at(size_t index);

/* Whether any GPU has this capability. */
bool cp_is_gpu_architecture(int architecture);

int cp_newest_gpu(void);

/* The words for one that no GPU in the table has, as in "sm_130 is newer than this cupath". */
const char *cp_unlisted_gpu_text(cp_arena *arena, int architecture);

/* The name of the Tegra chip with this number in /sys/devices/soc0/soc_id, or NULL. */
const char *cp_tegra_chip(int id);

/* Whether this model is a small card that is sold to drive displays. */
bool cp_is_display_card(const char *model);

#endif
