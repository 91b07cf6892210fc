/* The places that Windows' loader knows by itself. It has no cache, tokens or hwcaps. */
#include "loader/loader.h"
#include "os/windows/system.h"

const char cp_loader_cache_path[] = "";

static void list_default_dirs(cp_machine *machine, cp_vector *dirs) {
    const char *program = cp_program_path(machine), *system = cp_windows_system_dir(machine->arena);
    if (program)
        cp_push_new_dir(machine, dirs, cp_parent(machine->arena, program));
    if (system)
        cp_push_new_dir(machine, dirs, system);
}

const cp_vector *cp_default_dirs(cp_machine *machine) {
    return cp_remembered_list(machine, "default directories", list_default_dirs);
}

const char *cp_lib_token(cp_machine *machine) {
    (void)machine;
    return "lib";
}

cp_vector cp_with_hwcaps(cp_machine *machine, const cp_vector *dirs) {
    (void)machine;
    return *dirs;
}

cp_vector cp_cached_libraries(cp_machine *machine, const char *prefix) {
    (void)machine;
    (void)prefix;
    return (cp_vector){0};
}
