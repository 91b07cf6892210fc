#include "machine/gpus.h"

#include "catalog/gpus.h"
#include "catalog/hardware.h"
#include "formats/settings.h"

#include <stdlib.h>

enum {
    LARGEST_REPORT = 4096,
    NVIDIA_VENDOR = 0x10DE,
    DISPLAY_CLASS = 3
};

static const char driven_gpus[] = "/proc/driver/nvidia/gpus";
static const char pci_devices[] = "/sys/bus/pci/devices";

static const char *report_at(cp_machine *machine, const char *path) {
    const char *text = cp_disk_text(machine, path, LARGEST_REPORT);
    return text ? cp_trim(machine->arena, text) : "";
}

/* Only the first line is about the module. The second has its compiler's version. */
static const char *module_version_in(cp_machine *machine, const char *path) {
    const char *text = report_at(machine, path);
    CP_EACH_FIELD(machine->arena, word, cp_copy_n(machine->arena, text, strcspn(text, "\n")),
                  " \t") {
        if (cp_match("#.#", word) || cp_match("#.#.#", word))
            return word;
    }
    return NULL;
}

void cp_read_kernel_driver(cp_machine *machine, cp_vector *version) {
    const char *found = module_version_in(machine, "/sys/module/nvidia/version");
    found = found ? found : module_version_in(machine, "/proc/driver/nvidia/version");
    if (cp_is_driver_branch(cp_version_parse(found).number[0]))
        cp_push(machine->arena, version, found);
}

static bool has_any(cp_machine *machine, const char *paths) {
    CP_EACH_WORD(machine->arena, path, paths) {
        if (cp_disk_info(machine, path).type != CP_FILE_ABSENT)
            return true;
    }
    return false;
}

/* A libcuda that runs as root makes /dev/nvidiactl even on a machine with no GPU, so that node
 * counts only with the module or with a GPU's own node. Jetsons have other nodes. */
bool cp_has_device_nodes(cp_machine *machine) {
    if (!has_any(machine, "/dev/nvidiactl"))
        return has_any(machine, "/dev/nvidia0 /dev/nvgpu /dev/nvhost-ctrl-gpu");
    if (cp_shows_running_module(machine))
        return true;
    CP_EACH(const char, name, cp_disk_list(machine, "/dev")) {
        if (cp_match("nvidia#", name))
            return true;
    }
    return false;
}

bool cp_shows_running_module(cp_machine *machine) {
    return has_any(machine, "/proc/driver/nvidia /sys/module/nvidia");
}

bool cp_has_wsl_device(cp_machine *machine) {
    return has_any(machine, "/dev/dxg");
}

static const char *device_report(cp_machine *machine, const char *dir, const char *bus,
                                 const char *name) {
    return report_at(machine, cp_format(machine->arena, "%s/%s/%s", dir, bus, name));
}

static unsigned pci_number(cp_machine *machine, const char *bus, const char *name) {
    return (unsigned)strtoul(device_report(machine, pci_devices, bus, name), NULL, 16);
}

/* A container may see the reports of all the host's GPUs, but gets nodes for its own alone. A host
 * makes the nodes on first use, so their absence alone proves nothing. */
static bool lacks_node(cp_machine *machine, const char *minor) {
    bool has_other = false;
    CP_EACH(const char, name, cp_disk_list(machine, "/dev")) {
        if (cp_match("nvidia#", name) && cp_equal(cp_after(name, "nvidia"), minor))
            return false;
        has_other = has_other || cp_match("nvidia#", name);
    }
    return has_other;
}

static void add_gpu(cp_machine *machine, cp_vector *list, const char *bus, bool is_alone) {
    cp_arena *arena = machine->arena;
    const char *report = device_report(machine, driven_gpus, bus, "information");
    const char *model = cp_setting(arena, report, "Model", ':');
    const char *uuid = cp_setting(arena, report, "GPU UUID", ':');
    const char *excluded = cp_setting(arena, report, "GPU Excluded", ':');
    const char *minor = cp_setting(arena, report, "Device Minor", ':');
    bool is_denied = minor && cp_match("#", minor) &&
                     cp_disk_is_denied(machine, cp_concat(arena, "/dev/nvidia", minor, ""), false);
    int architecture = cp_gpu_of_pci_device(pci_number(machine, bus, "device"));
    if (!architecture && model)
        architecture = cp_gpu_of_model(model);
    /* Until a GPU is first used, older modules print question marks for its UUID. */
    cp_push(arena, list,
            CP_MAKE(arena, cp_gpu, .bus = bus, .model = model, .architecture = architecture,
                    .uuid = uuid && !strchr(uuid, '?') ? uuid : NULL,
                    .is_withheld = (excluded && cp_equal(excluded, "Yes")) || is_denied ||
                                   (minor && !is_alone && lacks_node(machine, minor)),
                    .is_denied = is_denied));
}

/* Before Thor, a Jetson's GPU is not on the PCI bus. Containers hide the device tree. */
static void add_jetson(cp_machine *machine, cp_vector *gpus) {
    const char *board = report_at(machine, "/sys/firmware/devicetree/base/model");
    int architecture = cp_gpu_of_model(board);
    const char *chip = NULL;
    if (!cp_is_jetson(architecture)) {
        if (!cp_equal(report_at(machine, "/sys/devices/soc0/family"), "Tegra"))
            return;
        chip = cp_tegra_chip(
            cp_version_parse(report_at(machine, "/sys/devices/soc0/soc_id")).number[0]);
        architecture = chip ? cp_gpu_of_model(chip) : 0;
    }
    if (architecture)
        cp_push(machine->arena, gpus,
                CP_MAKE(machine->arena, cp_gpu, .bus = "integrated", .model = chip ? chip : board,
                        .architecture = architecture));
}

static int by_bus(const void *a, const void *b) {
    return strcmp((*(const cp_gpu *const *)a)->bus, (*(const cp_gpu *const *)b)->bus);
}

static void add_undriven(cp_machine *machine, cp_vector *gpus) {
    CP_EACH(const char, bus, cp_disk_list(machine, pci_devices)) {
        if (pci_number(machine, bus, "vendor") == NVIDIA_VENDOR &&
            pci_number(machine, bus, "class") >> 16 == DISPLAY_CLASS)
            add_gpu(machine, gpus, bus, true);
    }
}

void cp_read_gpus(cp_machine *machine, cp_vector *gpus) {
    const cp_vector *driven = cp_disk_list(machine, driven_gpus);
    CP_EACH(const char, bus, driven) {
        add_gpu(machine, gpus, bus, driven->count == 1);
    }
    if (!gpus->count)
        add_undriven(machine, gpus);
    if (!gpus->count)
        add_jetson(machine, gpus);
    cp_sort(gpus, by_bus);
}
