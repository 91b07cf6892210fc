/* The driver's libraries against the kernel module, the GPUs and the loader. */
#include "doctor/doctor.h"

static void check_presence(cp_doctor *doctor, const cp_search *search) {
    cp_arena *arena = doctor->arena;
    const char *kernel = cp_kernel_driver(doctor->machine);
    if (search->choice || cp_override_of(doctor->resolver, (cp_search *)search))
        return;
    const char *message =
        kernel ? cp_format(arena,
                           "The kernel module %s is running, but there is no usable %s. Code can "
                           "be compiled here, but not run. A container needs access to the GPU, "
                           "as by docker run --gpus all.",
                           kernel, search->component->file)
        : cp_gpus_of(doctor->machine)->count
            ? "There is an NVIDIA GPU but no driver. Code can be compiled here, but not run until "
              "the driver is installed."
            : "There is no NVIDIA driver. Code can be compiled here, but not run.";
    CP_FLAG(doctor, CP_NO_DRIVER, CUPATH_NOTE, .message = message);
}

/* Windows has no such module. Nor have WSL and Jetson, whose libraries' names give no version. */
static void check_module(cp_doctor *doctor, cp_candidate *driver) {
    const cp_gpu *gpu = cp_at(cp_gpus_of(doctor->machine), 0);
    if (CP_IS_WINDOWS || cp_kernel_driver(doctor->machine) ||
        !cp_version_of(doctor->machine, driver) || (gpu && gpu->model))
        return;
    CP_FLAG(doctor, CP_NO_KERNEL_MODULE, gpu ? CUPATH_ERROR : CUPATH_NOTE,
            cp_format(doctor->arena, "Driver %s is installed (%s), but %s.",
                      cp_version_of(doctor->machine, driver), driver->path,
                      gpu ? "its kernel module is not running"
                          : "no kernel module or GPU can be seen from here"),
            {driver->path},
            gpu ? cp_fix_as_root(doctor->machine, CP_LIST(doctor->arena, "modprobe", "nvidia"))
                : NULL);
}

static bool stands_to_kernel(cp_doctor *doctor, cp_candidate *library,
                             bool (*relation)(cp_version, cp_version)) {
    return relation(cp_version_parse(cp_kernel_driver(doctor->machine)),
                    cp_version_parse(cp_version_of(doctor->machine, library)));
}

static bool has_sibling(cp_doctor *doctor, const char *path, const char *stem,
                        const char *version) {
    cp_arena *arena = doctor->arena;
    return cp_disk_has_entry(doctor->machine, cp_join(arena, cp_parent(arena, path),
                                                      cp_concat(arena, stem, version, "")));
}

/* Container runtimes mount a compat driver anywhere. It comes without NVML, and on top of the
 * host's libraries, which an upgrade would have replaced. */
static bool is_compat(cp_doctor *doctor, cp_candidate *driver) {
    const char *path = cp_disk_real_path(doctor->machine, driver->path);
    if (strstr(cp_parent(doctor->arena, path), "compat"))
        return true;
    if (has_sibling(doctor, path, "libnvidia-ml.so.", cp_version_of(doctor->machine, driver)))
        return false;
    CP_EACH_WORD(doctor->arena, name, "cuda nvml") {
        CP_EACH(cp_candidate, copy, &cp_doctor_search(doctor, CUPATH_LIB, name)->candidates) {
            if (!copy->flaw && stands_to_kernel(doctor, copy, cp_version_same))
                return true;
        }
    }
    return has_sibling(doctor, path, "libcuda.so.", cp_kernel_driver(doctor->machine));
}

/* Returns whether the driver was upgraded under its running module. */
static bool check_upgrade(cp_doctor *doctor, cp_candidate *driver, cp_candidate *nvml) {
    if (driver &&
        (!stands_to_kernel(doctor, driver, cp_version_older) || is_compat(doctor, driver)))
        driver = NULL;
    if (nvml && !stands_to_kernel(doctor, nvml, cp_version_older))
        nvml = NULL;
    cp_candidate *newer = driver ? driver : nvml;
    if (newer)
        CP_FLAG(doctor, CP_DRIVER_MISMATCH, CUPATH_ERROR,
                cp_format(doctor->arena,
                          "%s is of driver %s, but the running kernel module is %s (\"Driver/"
                          "library version mismatch\"). A reboot loads the new module.",
                          newer->path, cp_version_of(doctor->machine, newer),
                          cp_kernel_driver(doctor->machine)),
                {newer->path, nvml ? nvml->path : NULL},
                cp_fix_as_root(doctor->machine, CP_LIST(doctor->arena, "reboot")));
    return newer != NULL;
}

static void check_copies(cp_doctor *doctor, const cp_search *search) {
    CP_EACH(cp_candidate, copy, &search->candidates) {
        const cp_misfit *misfit =
            copy->flaw ? NULL : cp_at(cp_misfits_of(doctor->resolver, search, copy), 0);
        bool is_chosen = copy == search->choice;
        if (!misfit || !search->choice || (!is_chosen && !cp_is_loaders_pick(doctor, copy)))
            continue;
        CP_FLAG(
            doctor, CP_WRONG_DRIVER, is_chosen ? CUPATH_ERROR : CUPATH_WARNING,
            cp_format(doctor->arena, "%s %s, but %s.",
                      is_chosen ? "The driver in use is" : "The loader gives other programs",
                      copy->path, misfit->reason),
            {copy->path},
            copy->source == CUPATH_SOURCE_OVERRIDE
                ? cp_fix_set(doctor->arena, copy->variable, NULL)
                : cp_fix_loader(doctor->machine, copy->path, is_chosen ? NULL : search->choice));
    }
}

/* NixOS gives its programs that directory as a run path. */
static void check_reach(cp_doctor *doctor, const cp_candidate *driver) {
    const char *dir = cp_parent(doctor->arena, driver->path);
    if (driver->source == CUPATH_SOURCE_STANDARD &&
        !cp_loader_gives(doctor->machine, driver->component->file))
        CP_FLAG(doctor, CP_DRIVER_OFF_PATH, cp_after(dir, "/run/") ? CUPATH_NOTE : CUPATH_WARNING,
                cp_format(doctor->arena,
                          "The driver is %s, where the loader does not look for other programs.",
                          driver->path),
                {driver->path}, cp_fix_list(doctor->machine, CP_LIBRARY_PATH, dir, NULL));
}

void cp_check_driver(cp_doctor *doctor) {
    if (doctor->machine->config->driver)
        return;
    const cp_search *driver = cp_doctor_search(doctor, CUPATH_LIB, "cuda");
    const cp_search *nvml = cp_doctor_search(doctor, CUPATH_LIB, "nvml");
    check_presence(doctor, driver);
    if (driver->choice) {
        check_module(doctor, driver->choice);
        check_reach(doctor, driver->choice);
    }
    if (check_upgrade(doctor, driver->choice, nvml->choice))
        return;
    check_copies(doctor, driver);
    check_copies(doctor, nvml);
}
