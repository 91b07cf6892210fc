/* The driver's nodes in /dev, through which a process reaches a GPU. */
#include "catalog/hardware.h"
#include "judge/driver.h"

static bool is_container(cp_machine *machine) {
    return cp_disk_has_entry(machine, "/.dockerenv") ||
           cp_disk_has_entry(machine, "/run/.containerenv") ||
           cp_getenv(machine, "KUBERNETES_SERVICE_HOST");
}

/* libcuda makes a node itself where it may, and else starts a setuid helper. Only a host's /dev has
 * the kernel's log. */
static bool makes_nodes_on_demand(cp_machine *machine) {
    if (cp_disk_has_entry(machine, "/dev/kmsg") && !cp_disk_is_denied(machine, "/dev", true))
        return true;
    return !is_container(machine) && (cp_disk_is_file(machine, "/usr/bin/nvidia-modprobe") ||
                                      cp_which(machine, "nvidia-modprobe"));
}

/* nvidia-smi works without this node, but CUDA does not start. A Jetson needs none. */
static void check_unified_memory(cp_judge *judge) {
    static const char node[] = "/dev/nvidia-uvm";
    cp_machine *machine = judge->machine;
    const cp_gpu *gpu = cp_at(cp_visible_gpus(judge->resolver), 0);
    if (!gpu || cp_is_jetson(gpu->architecture) || !cp_disk_has_entry(machine, "/dev/nvidiactl") ||
        cp_disk_has_entry(machine, node) || makes_nodes_on_demand(machine))
        return;
    bool is_contained = is_container(machine);
    CP_FLAG(judge, CP_NO_UVM, CUPATH_ERROR,
            cp_format(judge->arena,
                      "There is no %s, so CUDA cannot start, even if nvidia-smi works.", node),
            .advice = is_contained ? "On the host, run nvidia-modprobe -u -c 0, and then start the "
                                     "container again with that device."
                                   : "nvidia-modprobe makes it on demand, and is not installed. A "
                                     "container must get the node from its host.",
            .fix = is_contained ? NULL
                                : cp_fix_system_package(machine, NULL, "nvidia-modprobe",
                                                        "nvidia-modprobe"));
}

static void check_access(cp_judge *judge) {
    bool is_denied = false;
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(judge->machine)) {
        if (!gpu->is_withheld)
            return;
        is_denied |= gpu->is_denied;
    }
    if (is_denied)
        CP_FLAG(judge, CP_DENIED_GPUS, CUPATH_WARNING,
                "This process may not open any GPU's node in /dev, so programs fall back to the "
                "CPU, or fail.",
                .advice = cp_getenv(judge->machine, "SLURM_JOB_ID")
                              ? "Ask Slurm for a GPU, as with --gpus=1."
                              : "Ask the scheduler for a GPU, or join the nodes' group.");
}

void cp_check_device_nodes(cp_judge *judge) {
    if (judge->machine->config->states_gpus)
        return;
    check_access(judge);
    check_unified_memory(judge);
}
