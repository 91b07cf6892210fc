#include "machine/gpus.h"

const char *cp_kernel_driver(cp_machine *machine) {
    if (machine->config->driver)
        return NULL;
    return cp_at(cp_remembered_list(machine, "kernel module", cp_read_kernel_driver), 0);
}

const cp_vector *cp_gpus_of(cp_machine *machine) {
    return machine->config->states_gpus ? &machine->config->gpus
                                        : cp_remembered_list(machine, "gpus", cp_read_gpus);
}

const char *cp_gpu_label(cp_arena *arena, const cp_gpu *gpu) {
    return cp_concat(arena, "the ", gpu->model ? gpu->model : "GPU", "");
}
