#include "machine/gpus.h"

#include "catalog/gpus.h"
#include "formats/settings.h"

#include <stdlib.h>

enum {
    LARGEST_REPORT = 4096,
    NVIDIA_VENDOR = 0x10DE,
    DISPLAY_CLASS = 3
};

static const char driven_gpus[] = "/proc/driver/nvidia/gpus";
static const char pci_devices[] = "/sys/bus/pci/devices";

static const char *first_version_in(cp_machine *machine, const char *path) {
    const char *text = cp_disk_text(machine, path, LARGEST_REPORT);
    CP_EACH_FIELD(machine->arena, word, text, " \t\n") {
        if (cp_match("#.#", word) || cp_match("#.#.#", word))
            return word;
    }
    return NULL;
}

void cp_read_kernel_driver(cp_machine *machine, cp_vector *version) {
    const char *stated = first_version_in(machine, "/sys/module/nvidia/version");
    cp_push(machine->arena, version,
            stated ? stated : first_version_in(machine, "/proc/driver/nvidia/version"));
}

static const char *device_text(cp_machine *machine, const char *dir, const char *bus,
                               const char *name) {
    const char *path = cp_join(machine->arena, cp_join(machine->arena, dir, bus), name);
    return cp_disk_text(machine, path, LARGEST_REPORT);
}

static unsigned pci_number(cp_machine *machine, const char *bus, const char *name) {
    const char *text = device_text(machine, pci_devices, bus, name);
    return text ? (unsigned)strtoul(text, NULL, 16) : 0;
}

static void add_gpu(cp_machine *machine, cp_vector *list, const char *bus) {
    const char *model = cp_setting(
        machine->arena, device_text(machine, driven_gpus, bus, "information"), "Model", ':');
    int architecture = cp_gpu_of_pci_device(pci_number(machine, bus, "device"));
    if (!architecture && model)
        architecture = cp_gpu_of_model(model);
    cp_push(
        machine->arena, list,
        CP_MAKE(machine->arena, cp_gpu, .bus = bus, .model = model, .architecture = architecture));
}

static int by_bus(const void *a, const void *b) {
    return strcmp((*(const cp_gpu *const *)a)->bus, (*(const cp_gpu *const *)b)->bus);
}

void cp_read_gpus(cp_machine *machine, cp_vector *gpus) {
    CP_EACH(const char, bus, cp_disk_list(machine, driven_gpus)) {
        add_gpu(machine, gpus, bus);
    }
    CP_EACH(const char, bus, gpus->count ? NULL : cp_disk_list(machine, pci_devices)) {
        if (pci_number(machine, bus, "vendor") == NVIDIA_VENDOR &&
            pci_number(machine, bus, "class") >> 16 == DISPLAY_CLASS)
            add_gpu(machine, gpus, bus);
    }
    cp_sort(gpus, by_bus);
}
