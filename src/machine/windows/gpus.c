/* Windows lists the devices that a driver is running in that driver's Enum key. */
#include "machine/gpus.h"

#include "catalog/gpus.h"
#include "os/windows/system.h"

#include <stdlib.h>

#define CONTROL_SET "SYSTEM\\CurrentControlSet\\"

/* nvcuda.dll is replaced together with the kernel's part, so only its version is needed. */
void cp_read_kernel_driver(cp_machine *machine, cp_vector *version) {
    (void)machine;
    (void)version;
}

bool cp_has_device_nodes(cp_machine *machine) {
    (void)machine;
    return false;
}

bool cp_shows_running_module(cp_machine *machine) {
    (void)machine;
    return false;
}

bool cp_has_wsl_device(cp_machine *machine) {
    (void)machine;
    return false;
}

/* `instance` is as in PCI\VEN_10DE&DEV_1B80&SUBSYS_...\4&2f1c&0&0008. */
static cp_gpu gpu_of(cp_arena *arena, const char *instance) {
    const char *key = cp_concat(arena, CONTROL_SET "Enum\\", instance, "");
    const char *model = cp_windows_setting(arena, key, "DeviceDesc");
    const char *device = cp_after(instance, "PCI\\VEN_10DE&DEV_");
    /* A reference into the driver's INF file comes before the plain text. */
    cp_gpu gpu = {.bus = instance,
                  .model = model && strchr(model, ';') ? strchr(model, ';') + 1 : model,
                  .architecture =
                      device ? cp_gpu_of_pci_device((unsigned)strtoul(device, NULL, 16)) : 0};
    if (!gpu.architecture && gpu.model)
        gpu.architecture = cp_gpu_of_model(gpu.model);
    return gpu;
}

void cp_read_gpus(cp_machine *machine, cp_vector *gpus) {
    cp_arena *arena = machine->arena;
    while (!arena->fault) {
        const char *instance = cp_windows_setting(arena, CONTROL_SET "Services\\nvlddmkm\\Enum",
                                                  cp_format(arena, "%zu", gpus->count));
        if (!instance)
            return;
        cp_gpu gpu = gpu_of(arena, instance);
        cp_push(arena, gpus, cp_duplicate(arena, &gpu, sizeof gpu));
    }
}
