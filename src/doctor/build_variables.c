/* What builds get through the shell's variables, other than a compiler. */
#include "doctor/compile.h"

static void check_conda_home(cp_doctor *doctor, const char *variable, const char *home) {
    cp_arena *arena = doctor->arena;
    const cp_component *runtime = cp_component_named(CUPATH_HEADER, "cudart");
    if (!cp_is_conda_prefix(doctor->machine, home) ||
        cp_disk_is_file(doctor->machine, cp_join(arena, home, "include/cuda_runtime.h")))
        return;
    cp_vector copies =
        cp_copies_in(doctor->machine, (cp_query){.component = runtime}, CP_LAYOUT_CONDA, home);
    const cp_candidate *headers = cp_at(&copies, 0);
    if (headers && !CP_IS_WINDOWS)
        CP_FLAG(
            doctor, CP_CONDA_HOME, CUPATH_NOTE,
            cp_format(arena, "%s is a conda environment, which keeps CUDA's headers in %s.",
                      variable, headers->path),
            {home}, cp_fix_use_view(arena),
            .note = cp_format(
                arena,
                "A build that looks in $%s/include will not find them, except under `cupath run`.",
                variable));
}

static void check_view(cp_doctor *doctor, const char *variable, const char *dir, cp_map *seen) {
    cp_machine *machine = doctor->machine;
    cp_arena *arena = doctor->arena;
    const cp_fix *fix = cp_fix_remake_view(machine, cp_join(arena, dir, "entry"));
    if (!fix || !cp_map_add(arena, seen, cp_fix_line(arena, fix), fix))
        return;
    CP_EACH_WORD(arena, below, ". bin lib64 include") {
        const char *inner = cp_join(arena, dir, below);
        CP_EACH(const char, name, cp_disk_list(machine, inner)) {
            const char *path = cp_join(arena, inner, name);
            if (cp_disk_info(machine, path).type != CP_FILE_ABSENT)
                continue;
            CP_FLAG(doctor, CP_STALE_VIEW, CUPATH_WARNING,
                    cp_format(arena,
                              "%s leads to a view from before an upgrade: %s links to a "
                              "file that is gone.",
                              variable, path),
                    {path}, fix);
            return;
        }
    }
}

static void check_plain_driver(cp_doctor *doctor) {
    const cp_candidate *driver = cp_doctor_search(doctor, CUPATH_LIB, "cuda")->choice;
    if (!CP_IS_WINDOWS && driver && cp_is_loaders_pick(doctor->machine, driver) &&
        !cp_loader_gives(doctor->machine, "libcuda.so"))
        CP_FLAG(doctor, CP_NO_PLAIN_DRIVER, CUPATH_NOTE,
                "The driver has no file named libcuda.so, which some programs link or open.",
                {driver->path}, cp_fix_use_view(doctor->arena),
                .alternative = "Start them with `cupath run`.");
}

void cp_check_build_variables(cp_doctor *doctor) {
    cp_machine *machine = doctor->machine;
    cp_map seen = {0};
    const char *earlier = NULL;
    CP_EACH_WORD(doctor->arena, variable, "CUDA_HOME CUDA_PATH") {
        const char *home = cp_getenv_path(machine, variable);
        if (home && !cp_disk_is_same(machine, home, earlier)) {
            check_conda_home(doctor, variable, home);
            check_view(doctor, variable, home, &seen);
        }
        earlier = home;
    }
    CP_EACH(const char, dir, cp_library_path(machine)) {
        check_view(doctor, CP_LIBRARY_PATH, dir, &seen);
    }
    check_plain_driver(doctor);
}
