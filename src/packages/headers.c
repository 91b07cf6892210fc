/* CuPy compiles its kernels when they are first used, and gives NVRTC the runtime's headers. Images
 * that are meant only to run programs have none. */
#include "packages/judging.h"

const char *cp_cupy_cuda_root(cp_machine *machine) {
    const char *named = cp_getenv_path(machine, "CUDA_PATH"), *nvcc = cp_which(machine, "nvcc");
    if (named && cp_disk_is_dir(machine, named))
        return named;
    if (nvcc)
        return cp_parent(machine->arena, cp_parent(machine->arena, nvcc));
    return cp_disk_is_dir(machine, "/usr/local/cuda") ? "/usr/local/cuda" : NULL;
}

static bool has_headers(cp_machine *machine, const char *root) {
    CP_EACH_WORD(machine->arena, dir,
                 root ? cp_for_processor(machine, "include targets/%-linux/include") : NULL) {
        if (cp_disk_is_file(machine, cp_join(machine->arena, cp_join(machine->arena, root, dir),
                                             "cuda_runtime.h")))
            return true;
    }
    return false;
}

void cp_judge_headers(cp_judged *package) {
    enum {
        FIRST_WITHOUT_COPIES = 1202 /* For older releases it carries the headers that it needs. */
    };
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const cp_component *headers = cp_component_named(CUPATH_HEADER, "cudart");
    cp_version release = {0};
    CP_EACH(cp_candidate, library, &package->libraries) {
        if (cp_equal(library->component->name, "nvrtc"))
            release = cp_release_of(machine, library);
    }
    if (release.count && release.number[0] * 100 + release.number[1] < FIRST_WITHOUT_COPIES)
        return;
    const char *root = cp_cupy_cuda_root(machine), *site = package->distribution->site;
    const char *name = cp_wheel_to_install(arena, headers, cp_major_of_package(package));
    const cp_distribution *wheel = name ? cp_distribution_named(machine, name) : NULL;
    bool has_wheel = wheel && !cp_version_differs(cp_version_parse(wheel->version), release);
    bool is_found =
        has_headers(machine, root) || has_headers(machine, cp_conda_prefix_of_site(machine, site));
    if (cp_uses_pathfinder(package))
        is_found = is_found || wheel || has_headers(machine, cp_getenv_path(machine, "CUDA_HOME"));
    /* Without cuda-pathfinder it asks for a root even where the wheel has the headers. */
    if (is_found || (has_wheel && root))
        return;
    cp_add_fault(
        package,
        (cp_fault){.kind = CP_FAULT_NO_HEADERS,
                   .reason = has_wheel
                                 ? "it takes the headers from CUDA_PATH, which names no directory"
                                 : "it finds no CUDA headers, which NVRTC needs for its kernels",
                   .library = headers,
                   .least = release});
}
