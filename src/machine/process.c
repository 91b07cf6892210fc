/* The process that asks: its program, working directory and loaded libraries. */
#include "machine/archive.h"
#include "machine/disk.h"

static void list_modules(cp_machine *machine, cp_vector *modules) {
    cp_arena *arena = machine->arena;
    if (machine->config->root)
        cp_push(arena, modules, CP_MAKE(arena, cp_module, .path = "", .soname = ""));
    else
        cp_os_modules(arena, modules);
    /* The static program, too, answers for a usual one. */
    const char *dir =
        machine->config->root || !cp_os_glibc_version() ? cp_glibc_dir(machine) : NULL;
    if (dir)
        cp_push(arena, modules,
                CP_MAKE(arena, cp_module, .path = cp_join(arena, dir, "libc.so.6"),
                        .soname = "libc.so.6"));
    CP_EACH(const cp_module, module, modules) {
        if (*module->path)
            cp_map_add(machine->arena, cp_memory(machine, "modules by soname"), module->soname,
                       module);
    }
}

const cp_vector *cp_modules(cp_machine *machine) {
    return cp_remembered_list(machine, "modules", list_modules);
}

const cp_module *cp_module_named(cp_machine *machine, const char *soname) {
    cp_modules(machine);
    return cp_map_get(cp_memory(machine, "modules by soname"), soname);
}

const char *cp_module_path(cp_machine *machine, const cp_module *module) {
    const char *path = *module->path ? module->path : cp_program_path(machine);
    return path ? cp_typed_path(machine, path) : "";
}

bool cp_is_loaded_from_old_file(cp_machine *machine, const char *path) {
    CP_EACH(const cp_module, module, cp_modules(machine)) {
        if (module->address && cp_equal(cp_basename(module->path), cp_basename(path)) &&
            cp_equal(cp_module_path(machine, module), path))
            return cp_os_is_replaced(machine->arena, module);
    }
    return false;
}

static void find_program(cp_machine *machine, cp_vector *found) {
    cp_push(machine->arena, found,
            machine->config->root ? NULL : cp_os_program_path(machine->arena));
}

const char *cp_program_path(cp_machine *machine) {
    return cp_at(cp_remembered_list(machine, "program", find_program), 0);
}

static void find_working_dir(cp_machine *machine, cp_vector *found) {
    const char *stated = cp_image_settings_of(machine->config)->working_dir;
    cp_push(machine->arena, found,
            !machine->config->root ? cp_os_working_dir(machine->arena)
            : stated ? cp_normalize(machine->arena, cp_concat(machine->arena, "/", stated, ""))
                     : "/");
}

const char *cp_working_dir(cp_machine *machine) {
    return cp_at(cp_remembered_list(machine, "working directory", find_working_dir), 0);
}

const char *cp_typed_path(cp_machine *machine, const char *typed) {
    const char *dir = cp_is_absolute(typed) ? NULL : cp_working_dir(machine);
    return cp_disk_tidy(machine, dir ? cp_join_typed(machine->arena, dir, typed) : typed);
}
