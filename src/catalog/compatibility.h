/* NVIDIA's rules for which GPU code runs on which GPU and driver. A GPU is a number as in sm_90,
 * and a driver is its branch, or 0 to leave the driver out of it. */
#ifndef CP_COMPATIBILITY_H
#define CP_COMPATIBILITY_H

#include "formats/gpu_code.h"

/* Best first. */
typedef enum cp_code_fit {
    CP_FIT_NATIVE,     /* A cubin runs as it is. */
    CP_FIT_JIT,        /* The driver compiles PTX on the first start. */
    CP_FIT_UNKNOWN,    /* The headers or NVIDIA's rules do not say. */
    CP_FIT_COMPRESSED, /* It would run, but the driver cannot unpack it. */
    CP_FIT_NEW_PTX,    /* It would run, but the driver is older than the PTX. */
    CP_FIT_NONE,
} cp_code_fit;

static inline bool cp_may_run(cp_code_fit fit) {
    return fit <= CP_FIT_UNKNOWN;
}

typedef struct cp_code_verdict {
    cp_code_fit fit; /* Of the file's usual targets; of the best others where those fail. */
    bool is_partial; /* Only a minority of its fatbins can run. */
    size_t fatbin_count, running_count;
    cp_image image; /* The one that decides `fit`, unless that is CP_FIT_NONE. */
} cp_code_verdict;

cp_code_fit cp_image_fit(cp_image image, int gpu, int driver);

/* `code` has at least one set, or is incomplete. */
cp_code_verdict cp_judge_code(const cp_gpu_code *code, int gpu, int driver);

/* Of cp_image, sorted: one for each cubin and PTX target, with the oldest ISA that it has. */
cp_vector cp_targets_of(cp_arena *arena, const cp_gpu_code *code);

/* As nvcc spells it: sm_90a or compute_90. */
const char *cp_target_name(cp_arena *arena, cp_image image);

#endif
