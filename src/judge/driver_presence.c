/* Whether the driver is here, whole, and where the loader looks. */
#include "catalog/hardware.h"
#include "fix/toolchain.h"
#include "judge/driver.h"
#include "loader/loader.h"
#include "resolve/ptx_compiler.h"

static const char capabilities[] = "NVIDIA_DRIVER_CAPABILITIES";

const cp_search *cp_driver_library(cp_judge *judge, const char *name) {
    /* Only after a fault. */
    static const cp_search nothing = {.component = cp_components};
    cp_search *search = cp_search_everywhere(judge->resolver, cp_component_named(CUPATH_LIB, name));
    cp_judge_all(judge->resolver, search);
    return search ? search : &nothing;
}

static bool has_compute(cp_arena *arena, const char *list) {
    CP_EACH_FIELD(arena, capability, list, ", ") {
        if (cp_equal(capability, "compute") || cp_equal(capability, "all"))
            return true;
    }
    return false;
}

/* NVIDIA's runtime mounts libcuda only for the compute capability. Where the variable is unset,
 * Enroot and older releases of that runtime mount NVML alone. */
static const char *why_not_mounted(cp_judge *judge) {
    const char *value = cp_getenv(judge->machine, capabilities);
    bool has_nvml = cp_driver_library(judge, "nvml")->choice != NULL;
    if (value ? has_compute(judge->arena, value)
              : !has_nvml || !cp_getenv(judge->machine, "NVIDIA_VISIBLE_DEVICES"))
        return NULL;
    return cp_format(judge->arena,
                     "%s is %s, so the container runtime left it out. Start the container with "
                     "%s=%s,compute; setting it inside is too late.",
                     capabilities, value ? cp_concat(judge->arena, "'", value, "'") : "unset",
                     capabilities, value && !cp_equal(value, "none") ? value : "utility");
}

static cp_problem without_device_nodes(cp_judge *judge) {
    cp_arena *arena = judge->arena;
    const char *kernel = cp_kernel_driver(judge->machine);
    if (judge->machine->config->states_gpus)
        return (cp_problem){.reason = "cupath found no driver here, so it checked only the GPU.",
                            .advice = "To check a driver too, name it with --driver."};
    if (cp_shows_running_module(judge->machine))
        return (cp_problem){
            .reason = cp_format(arena,
                                "The kernel module%s%s is running, but this process has no device "
                                "nodes and no usable driver, as in an image build.",
                                kernel ? " " : "", kernel ? kernel : ""),
            .note = "Code can be compiled here, but not run.",
            .advice = "A container gets the GPU by docker run --gpus all, or apptainer --nv."};
    if (cp_has_wsl_device(judge->machine))
        return (cp_problem){
            .reason = cp_format(arena, "WSL has a GPU, but cupath found no NVIDIA driver in %s.",
                                cp_wsl_driver_dir),
            .advice =
                "If the GPU is NVIDIA's, install its driver in Windows, and none inside WSL."};
    const cp_gpu *gpu = cp_at(cp_gpus_of(judge->machine), 0);
    if (!gpu)
        return (cp_problem){.reason = "There is no NVIDIA driver.",
                            .note = "Builds need none, but CUDA code cannot run here."};
    int last = cp_is_jetson(gpu->architecture) ? 0 : cp_branches_for_gpu(gpu->architecture).last;
    return (cp_problem){
        .reason = "There is an NVIDIA GPU, but cupath found no driver for it.",
        .note = "Code can be compiled here, but not run until the driver is installed.",
        .advice = last ? cp_format(arena, "Branch %d is the last that runs it.", last) : NULL};
}

void cp_report_no_driver(cp_judge *judge) {
    cp_arena *arena = judge->arena;
    const cp_search *search = cp_driver_library(judge, "cuda");
    if (!cp_has_device_nodes(judge->machine)) {
        cp_problem words = without_device_nodes(judge);
        CP_FLAG(judge, CP_NO_DRIVER, CUPATH_NOTE, words.reason, .note = words.note,
                .advice = words.advice);
        return;
    }
    const char *kernel = cp_kernel_driver(judge->machine), *remount = why_not_mounted(judge);
    const char *install =
        cp_format(arena, "Install the CUDA library of %s%s, or mount it into the container.",
                  kernel ? "driver " : "the driver", kernel ? kernel : "");
    CP_FLAG(
        judge, CP_NO_DRIVER, CUPATH_ERROR,
        cp_format(arena, "There is a GPU, but cupath found no usable %s.", search->component->file),
        .advice = remount ? remount : install,
        .alternative =
            remount ? NULL : "Put its directory on " CP_LIBRARY_PATH ", if it is somewhere else.");
}

static const cp_fix *fix_link(cp_judge *judge, const char *file, const char *name) {
    cp_arena *arena = judge->arena;
    return cp_fix_as_root(judge->machine, CP_LIST(arena, "ln", "-sf", cp_basename(file),
                                                  cp_join(arena, cp_parent(arena, file), name)));
}

/* A directory of another system would put its libc ahead of this one's. A view has only links to
 * the driver's own files. */
static const cp_fix *fix_path(cp_judge *judge, const char *dir) {
    cp_arena *arena = judge->arena;
    return cp_disk_has_entry(judge->machine, cp_join(arena, dir, "libc.so.6"))
               ? cp_fix_use_view(arena)
               : cp_fix_list(judge->machine, CP_LIBRARY_PATH, dir, NULL);
}

void cp_check_driver_reach(cp_judge *judge, cp_candidate *driver) {
    cp_arena *arena = judge->arena;
    const char *name = driver->component->file, *dir = cp_parent(arena, driver->path);
    bool is_off_path = driver->source == CUPATH_SOURCE_STANDARD &&
                       !cp_disk_is_among(judge->machine, cp_library_path(judge->machine), dir) &&
                       !cp_disk_is_among(judge->machine, cp_default_dirs(judge->machine), dir);
    if (driver->source <= CUPATH_SOURCE_OVERRIDE || cp_loader_gives(judge->machine, name))
        return;
    if (!cp_disk_is_file(judge->machine, cp_join(arena, dir, name)))
        CP_FLAG(
            judge, CP_DRIVER_LINK, CUPATH_ERROR,
            cp_format(
                arena,
                "The driver is %s, but programs open it as %s, and that link is missing or broken.",
                driver->path, name),
            {driver->path},
            cp_fix_then(arena, fix_link(judge, driver->path, name),
                        is_off_path ? fix_path(judge, dir) : NULL),
            .alternative = "Start programs with cupath run, which supplies the link.");
    else if (is_off_path)
        CP_FLAG(judge, CP_DRIVER_OFF_PATH,
                /* NixOS gives its programs that directory as a run path. */
                cp_after(dir, "/run/opengl-driver") ? CUPATH_NOTE : CUPATH_WARNING,
                cp_format(arena,
                          "The driver is %s, where the loader does not look, so other programs "
                          "will not find it.",
                          driver->path),
                {driver->path}, fix_path(judge, dir));
}

void cp_check_ptx_compiler(cp_judge *judge, cp_candidate *driver) {
    cp_arena *arena = judge->arena;
    const char *problem = cp_why_no_ptx_compiler(judge->machine, driver);
    if (!problem)
        return;
    const char *dir = cp_parent(arena, cp_disk_link_target(judge->machine, driver->path));
    const char *version = cp_version_of(judge->machine, driver);
    const char *own =
        cp_format(arena, "%s/%s.%s", dir, cp_ptx_compiler_stem, version ? version : "");
    bool lacks_link = version && !cp_inspect(judge->machine, CUPATH_LIB, own)->flaw;
    CP_FLAG(
        judge, CP_NO_PTX_COMPILER, CUPATH_WARNING,
        cp_format(arena, "The driver cannot compile PTX: %s.", problem), {driver->path},
        lacks_link ? fix_link(judge, own, cp_concat(arena, cp_ptx_compiler_stem, ".1", "")) : NULL,
        .note = "Programs fail unless they hold machine code for this GPU.",
        .advice = lacks_link ? NULL : "Install or mount that library with the rest of the driver.");
}
