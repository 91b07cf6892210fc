/* A package that compiles its kernels when they are first used gives NVRTC the runtime's headers.
 * Images that are meant only to run programs have none. */
#include "judge/needs.h"
#include "judge/preloads.h"

const char *cp_root_for_headers(cp_machine *machine) {
    const char *named = cp_getenv_path(machine, "CUDA_PATH"), *nvcc = cp_which(machine, "nvcc");
    if (named && cp_disk_is_dir(machine, named))
        return named;
    if (nvcc)
        return cp_parent(machine->arena, cp_parent(machine->arena, nvcc));
    return cp_disk_is_dir(machine, "/usr/local/cuda") ? "/usr/local/cuda" : NULL;
}

static bool has_headers(cp_machine *machine, const char *root) {
    if (!root)
        return false;
    CP_EACH_WORD(machine->arena, dir,
                 cp_for_processor(machine, "include targets/%-linux/include")) {
        if (cp_disk_is_file(machine, cp_join(machine->arena, cp_join(machine->arena, root, dir),
                                             "cuda_runtime.h")))
            return true;
    }
    return false;
}

/* That of the NVRTC which it has loaded. */
static cp_version nvrtc_release(const cp_subject *package) {
    const cp_component *nvrtc = cp_component_named(CUPATH_LIB, "nvrtc");
    const char *soname = cp_soname_for(package->arena, nvrtc, cp_major_of_package(package), 0);
    const cp_inspection *file = soname ? cp_map_get(&package->loaded, soname) : NULL;
    cp_candidate *copy = file ? cp_copy_at(package->resolver, nvrtc, file->path) : NULL;
    return copy ? cp_release_of(package->machine, copy) : (cp_version){0};
}

static cp_problem judge_headers(const cp_subject *package, const cp_need *need) {
    (void)need;
    enum {
        FIRST_WITHOUT_COPIES = 1202 /* For older releases it carries the headers that it needs. */
    };
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const cp_component *headers = cp_component_named(CUPATH_HEADER, "cudart");
    cp_version release = nvrtc_release(package);
    if (release.count && release.number[0] * 100 + release.number[1] < FIRST_WITHOUT_COPIES)
        return (cp_problem){0};
    const char *root = cp_root_for_headers(machine), *site = package->distribution->site;
    const char *name = cp_wheel_to_install(arena, headers, cp_major_of_package(package));
    const cp_distribution *wheel = name ? cp_distribution_named(machine, name) : NULL;
    bool has_wheel = wheel && !cp_version_differs(cp_version_parse(wheel->version), release);
    bool is_found =
        has_headers(machine, root) || has_headers(machine, cp_conda_prefix_of_site(machine, site));
    if (cp_uses_pathfinder(package))
        is_found = is_found || wheel || has_headers(machine, cp_getenv_path(machine, "CUDA_HOME"));
    /* Without cuda-pathfinder it asks for a root even where the wheel has the headers. */
    if (is_found || (has_wheel && root))
        return (cp_problem){0};
    return (cp_problem){
        CP_PACKAGE_NO_HEADERS,
        .reason = has_wheel ? "it takes the headers from CUDA_PATH, which names no directory"
                            : "it finds no CUDA headers, which NVRTC needs for its kernels",
        .library = headers, .least = release};
}

void cp_need_headers(cp_subject *package) {
    if (package->row->flags & CP_NEEDS_HEADERS && package->contents.entry_points.count &&
        cp_is_installed(package))
        cp_add_need(package->arena, &package->needs,
                    (cp_need){judge_headers, .reach = CP_ON_THE_GPU});
}
