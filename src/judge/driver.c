/* The driver's libraries against the kernel module, the GPUs and the loader. */
#include "judge/driver.h"

#include "catalog/hardware.h"
#include "facts/compat.h"
#include "loader/loader.h"

/* Windows has no such module. Nor have WSL and Jetson, whose libraries' names give no version. */
static void check_module(cp_judge *judge, cp_candidate *driver) {
    const cp_gpu *gpu = cp_at(cp_gpus_of(judge->machine), 0);
    if (CP_IS_WINDOWS || judge->machine->config->states_gpus ||
        cp_shows_running_module(judge->machine) || !cp_version_of(judge->machine, driver))
        return;
    const char *kind = gpu ? cp_module_kind_for(gpu->architecture) : NULL;
    CP_FLAG(
        judge, CP_NO_KERNEL_MODULE, gpu ? CUPATH_ERROR : CUPATH_NOTE,
        cp_format(judge->arena, "Driver %s is installed (%s), but %s.",
                  cp_version_of(judge->machine, driver), driver->path,
                  gpu ? "its kernel module is not running"
                      : "no kernel module or GPU can be seen from here"),
        {driver->path},
        gpu ? cp_fix_as_root(judge->machine, CP_LIST(judge->arena, "modprobe", "nvidia")) : NULL,
        .note = kind ? cp_format(judge->arena, "This GPU needs NVIDIA's %s module.", kind) : NULL);
}

static bool stands_to_kernel(cp_judge *judge, cp_candidate *library,
                             bool (*relation)(cp_version, cp_version)) {
    return relation(cp_version_parse(cp_kernel_driver(judge->machine)),
                    cp_version_parse(cp_version_of(judge->machine, library)));
}

static bool has_sibling(cp_judge *judge, const char *path, const char *stem, const char *version) {
    cp_arena *arena = judge->arena;
    return cp_disk_has_entry(judge->machine, cp_join(arena, cp_parent(arena, path),
                                                     cp_concat(arena, stem, version, "")));
}

/* Container runtimes mount a compat driver anywhere. It comes without NVML, and on top of the
 * host's libraries, which an upgrade would have replaced. */
static bool is_compat(cp_judge *judge, cp_candidate *driver) {
    const char *path = cp_disk_real_path(judge->machine, driver->path);
    if (cp_is_in_compat_dir(judge->machine, driver))
        return true;
    if (has_sibling(judge, path, "libnvidia-ml.so.", cp_version_of(judge->machine, driver)))
        return false;
    CP_EACH_WORD(judge->arena, name, "cuda nvml") {
        CP_EACH(cp_candidate, copy, &cp_driver_library(judge, name)->candidates) {
            if (!copy->flaw && stands_to_kernel(judge, copy, cp_version_same))
                return true;
        }
    }
    return has_sibling(judge, path, "libcuda.so.", cp_kernel_driver(judge->machine));
}

/* Returns whether the driver was upgraded under its running module. */
static bool check_upgrade(cp_judge *judge, cp_candidate *driver, cp_candidate *nvml) {
    if (driver && (!stands_to_kernel(judge, driver, cp_version_older) || is_compat(judge, driver)))
        driver = NULL;
    if (nvml && !stands_to_kernel(judge, nvml, cp_version_older))
        nvml = NULL;
    cp_candidate *newer = driver ? driver : nvml;
    if (newer)
        CP_FLAG(judge, CP_DRIVER_MISMATCH, CUPATH_ERROR,
                cp_format(judge->arena,
                          "%s belongs to driver %s, but the running kernel module is %s "
                          "(\"Driver/library version mismatch\").",
                          newer->path, cp_version_of(judge->machine, newer),
                          cp_kernel_driver(judge->machine)),
                {newer->path, nvml ? nvml->path : NULL},
                cp_fix_as_root(judge->machine, CP_LIST(judge->arena, "reboot")),
                .advice = "A reboot loads the new module.");
    return newer != NULL;
}

static void check_copies(cp_judge *judge, const cp_search *search) {
    CP_EACH(cp_candidate, copy, &search->candidates) {
        const cp_misfit *misfit =
            copy->flaw ? NULL : cp_at(cp_misfits_of(judge->resolver, search, copy), 0);
        bool is_chosen = copy == search->choice;
        if (!misfit || !search->choice || (!is_chosen && !cp_is_loaders_pick(judge->machine, copy)))
            continue;
        CP_FLAG(judge, CP_WRONG_DRIVER, is_chosen ? CUPATH_ERROR : CUPATH_WARNING,
                cp_format(judge->arena, "%s %s, but %s.",
                          is_chosen ? "The driver in use is" : "Programs will load the driver",
                          copy->path, misfit->reason),
                {copy->path},
                copy->source == CUPATH_SOURCE_OVERRIDE
                    ? cp_fix_set(judge->arena, copy->variable, NULL)
                    : cp_fix_loader(judge->machine, copy->path, is_chosen ? NULL : search->choice));
    }
}

/* NVIDIA's container toolkit enables the compat driver of an image where it works. Other runtimes
 * do not, so it counts only once the loader finds it. */
static void offer_compat(cp_judge *judge, const cp_search *search, const char *stated) {
    cp_machine *machine = judge->machine;
    cp_vector copies = cp_copies_in(machine, (cp_query){.component = search->component},
                                    CP_LAYOUT_LIBRARIES, cp_image_compat_dir);
    cp_candidate *compat = cp_at(&copies, 0);
    const char *version =
        compat && cp_is_usable(judge->resolver, compat) ? cp_version_of(machine, compat) : NULL;
    if (version && cp_version_older(cp_version_parse(stated), cp_version_parse(version)) &&
        !cp_misfit_on_module(machine, compat, stated))
        CP_FLAG(judge, CP_COMPAT_DRIVER, CUPATH_NOTE,
                cp_format(judge->arena,
                          "%s is a compat driver of version %s, which can run on driver %s.",
                          compat->path, version, stated),
                {compat->path}, cp_fix_list(machine, CP_LIBRARY_PATH, cp_image_compat_dir, NULL),
                .note = "NVIDIA's container toolkit enables it, but other runtimes do not, so the "
                        "verdicts assume that it is off.");
}

/* A stated driver is whole and in place. Only a compat driver can get ahead of it. */
static void check_stated(cp_judge *judge, const cp_search *search, const char *stated) {
    cp_candidate *compat = cp_compat_over_stated(judge->resolver);
    const char *reason = compat ? cp_misfit_on_module(judge->machine, compat, stated) : NULL;
    if (!compat)
        offer_compat(judge, search, stated);
    else if (reason)
        CP_FLAG(judge, CP_WRONG_DRIVER, CUPATH_WARNING,
                cp_format(judge->arena, "Programs will load the driver %s, but %s.", compat->path,
                          reason),
                {compat->path}, cp_fix_loader(judge->machine, compat->path, NULL));
}

void cp_check_driver(cp_judge *judge) {
    const cp_search *driver = cp_driver_library(judge, "cuda");
    const cp_search *nvml = cp_driver_library(judge, "nvml");
    const char *stated = judge->machine->config->driver;
    cp_check_visible_devices(judge);
    /* Loading the module, or rebooting into it, is no help if it cannot run the GPU. */
    bool runs_a_gpu = cp_check_gpu_support(judge);
    if (stated) {
        check_stated(judge, driver, stated);
        return;
    }
    bool is_builder = cp_is_builder(judge->resolver);
    if ((!driver->choice || is_builder) &&
        !cp_override_of(judge->resolver, cp_driver_search(judge->resolver)))
        cp_report_no_driver(judge);
    if (is_builder || !runs_a_gpu)
        return;
    if (driver->choice) {
        check_module(judge, driver->choice);
        cp_check_device_nodes(judge);
        cp_check_driver_reach(judge, driver->choice);
        cp_check_ptx_compiler(judge, driver->choice);
    }
    if (check_upgrade(judge, driver->choice, nvml->choice))
        return;
    check_copies(judge, driver);
    check_copies(judge, nvml);
}
