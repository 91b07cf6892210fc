/* The GPUs against CUDA_VISIBLE_DEVICES and the driver's branch. */
#include "catalog/hardware.h"
#include "formats/settings.h"
#include "judge/driver.h"

static const char visible_devices[] = "CUDA_VISIBLE_DEVICES";

/* The usual ways to ask for no GPU. The last is Slurm's, for a job that was given none. */
static bool asks_for_none(const char *value) {
    return !*value || *value == '-' || cp_equal(value, "NoDevFiles");
}

static const char *valid_entries(cp_judge *judge) {
    size_t count = 0;
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(judge->machine)) {
        count += !gpu->is_withheld;
    }
    return count > 1
               ? cp_format(judge->arena, "The GPUs here have the numbers 0 to %zu.", count - 1)
           : count ? "The one GPU here has the number 0."
                   : "It takes numbers or UUIDs, with commas between them.";
}

void cp_check_visible_devices(cp_judge *judge) {
    cp_arena *arena = judge->arena;
    const cp_visibility *visibility = cp_visibility_of(judge->machine);
    const char *value = visibility->value;
    bool is_builder = cp_is_builder(judge->resolver);
    if (visibility->hides_all) {
        bool is_meant = asks_for_none(value);
        CP_FLAG(judge, CP_HIDDEN_GPUS,
                is_builder ? CUPATH_NOTE
                : is_meant ? CUPATH_WARNING
                           : CUPATH_ERROR,
                cp_format(arena, "%s is '%s', which hides every GPU.", visible_devices, value),
                .note = is_meant ? "Programs fall back to the CPU, or fail." : valid_entries(judge),
                .fix = cp_fix_set(arena, visible_devices, NULL));
    } else if (visibility->bad_entry && !is_builder) {
        CP_FLAG(judge, CP_HIDDEN_GPUS, CUPATH_NOTE,
                .reason = cp_format(
                    arena, "%s is '%s', and CUDA ignores it from '%s' on, which names no GPU.",
                    visible_devices, value, visibility->bad_entry),
                .note = valid_entries(judge));
    }
    if (visibility->is_order_unknown && !is_builder)
        CP_FLAG(judge, CP_GPU_ORDER, CUPATH_NOTE,
                cp_format(arena,
                          "%s is '%s', but the GPUs differ, so cupath cannot tell which is meant.",
                          visible_devices, value),
                .note = "CUDA numbers the fastest first, unlike nvidia-smi.",
                .fix = cp_fix_set(arena, "CUDA_DEVICE_ORDER", "PCI_BUS_ID"));
}

/* Of the usual systems, only Ubuntu names its packages after the branch. */
static const cp_fix *fix_branch(cp_judge *judge, int branch) {
    enum {
        LARGEST_RELEASE = 4096
    };
    const char *release = cp_disk_text(judge->machine, "/etc/os-release", LARGEST_RELEASE);
    const char *system = cp_setting(judge->arena, release, "ID", '=');
    if (judge->machine->config->stated_by || !system || !cp_equal(system, "ubuntu"))
        return NULL;
    return cp_fix_system_package(judge->machine, NULL,
                                 cp_format(judge->arena, "nvidia-driver-%d", branch), NULL);
}

static void note_new_driver(cp_judge *judge) {
    int branch = cp_driver_branch(judge->resolver);
    if (cp_is_past_drivers(branch) && !cp_driver_release(judge->resolver).count)
        CP_FLAG(judge, CP_NEW_DRIVER, CUPATH_NOTE,
                .reason = cp_format(judge->arena, "Driver %d is newer than this cupath.", branch),
                .note = cp_format(judge->arena,
                                  "It runs CUDA %d, and whether it runs a later one is unknown.",
                                  cp_newest_major()));
}

bool cp_check_gpu_support(cp_judge *judge) {
    note_new_driver(judge);
    const cp_vector *gpus = cp_visible_gpus(judge->resolver);
    cp_vector messages = {0};
    size_t count = 0;
    int last = 0;
    CP_EACH(const cp_gpu, gpu, gpus) {
        const char *message = cp_driver_cannot_drive(judge->resolver, gpu);
        if (message) {
            cp_push_unique(judge->arena, &messages, message);
            count++;
            int own = cp_branches_for_gpu(gpu->architecture).last;
            last = count == 1 || own < last ? own : last;
        }
    }
    bool runs_none = count && count == gpus->count;
    /* Each stated GPU is one that the user means to run on. */
    CP_EACH(const char, message, &messages) {
        CP_FLAG(judge, CP_UNSUPPORTED_GPU,
                runs_none || judge->machine->config->states_gpus ? CUPATH_ERROR : CUPATH_NOTE,
                .reason = cp_format(judge->arena, "No program can use this GPU: %s.", message),
                .advice = "Install a driver of that branch.",
                .fix = runs_none && last ? fix_branch(judge, last) : NULL);
    }
    return !runs_none;
}
