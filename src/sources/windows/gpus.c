/* Windows lists the devices that a driver is running in that driver's Enum key. */
#include "sources/gpus.h"

#include "catalog/hardware.h"
#include "os/windows/system.h"

#include <stdlib.h>

#define CONTROL_SET "SYSTEM\\CurrentControlSet\\"

struct cp_gpus {
    cp_vector list;
};

/* nvcuda.dll is replaced together with the kernel's part, so only its version is needed. */
const char *cp_kernel_driver(cp_machine *machine) {
    (void)machine;
    return NULL;
}

/* `instance` is as in PCI\VEN_10DE&DEV_1B80&SUBSYS_...\4&2f1c&0&0008. */
static cp_gpu gpu_of(cp_arena *arena, const char *instance) {
    const char *key = cp_concat(arena, CONTROL_SET "Enum\\", instance, "");
    const char *model = cp_windows_setting(arena, key, "DeviceDesc");
    const char *device = cp_after(instance, "PCI\\VEN_10DE&DEV_");
    /* A reference into the driver's INF file comes before the plain text. */
    cp_gpu gpu = {instance, model && strchr(model, ';') ? strchr(model, ';') + 1 : model,
                  device ? cp_gpu_of_pci_device((unsigned)strtoul(device, NULL, 16)) : 0};
    if (!gpu.architecture && gpu.model)
        gpu.architecture = cp_gpu_of_model(gpu.model);
    return gpu;
}

const cp_vector *cp_gpus_of(cp_machine *machine) {
    static const cp_vector none = {0};
    cp_arena *arena = machine->arena;
    if (machine->gpus || !(machine->gpus = CP_NEW(arena, struct cp_gpus)))
        return machine->gpus ? &machine->gpus->list : &none;
    cp_vector *list = &machine->gpus->list;
    for (;;) {
        const char *instance = cp_windows_setting(arena, CONTROL_SET "Services\\nvlddmkm\\Enum",
                                                  cp_format(arena, "%zu", list->count));
        cp_gpu *gpu = instance && !arena->fault ? CP_NEW(arena, cp_gpu) : NULL;
        if (!gpu)
            return list;
        *gpu = gpu_of(arena, instance);
        cp_push(arena, list, gpu);
    }
}
