#include "sources/loader.h"

#include "sources/places.h"
#include "sources/search_path.h"

const char cp_loader_cache_path[] = CP_PER_OS("/etc/ld.so.cache", "");

const cp_vector *cp_modules(cp_machine *machine) {
    if (!machine->modules.count) {
        cp_os_modules(machine->arena, &machine->modules);
        CP_EACH(const cp_module, module, &machine->modules) {
            if (*module->path)
                cp_map_add(machine->arena, &machine->modules_by_soname, module->soname, module);
        }
    }
    return &machine->modules;
}

const cp_module *cp_module_named(cp_machine *machine, const char *soname) {
    cp_modules(machine);
    return cp_map_get(&machine->modules_by_soname, soname);
}

const char *cp_module_path(cp_machine *machine, const cp_module *module) {
    const char *dir = cp_is_absolute(module->path) ? NULL : cp_os_working_dir(machine->arena);
    return cp_disk_tidy(machine, dir ? cp_join(machine->arena, dir, module->path) : module->path);
}

static const cp_vector no_dirs = {0};

const cp_vector *cp_library_path(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    if (machine->library_path || !(machine->library_path = CP_NEW(arena, cp_vector)))
        return machine->library_path ? machine->library_path : &no_dirs;
    const char *list = cp_getenv(machine->config, CP_LIBRARY_PATH);
    /* glibc expands $ORIGIN and $LIB here as in the program's run path. */
    if (CP_PER_OS(list && strchr(list, '$'), false))
        cp_expand_list(machine, list, ":;", (cp_bases){cp_os_program_path(arena), NULL},
                       machine->library_path);
    else
        cp_absolute_entries(machine, list, CP_PER_OS(":;", ";"), machine->library_path);
    return machine->library_path;
}

const cp_vector *cp_default_dirs(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    if (machine->default_dirs || !(machine->default_dirs = CP_NEW(arena, cp_vector)))
        return machine->default_dirs ? machine->default_dirs : &no_dirs;
    cp_vector named = {0};
    cp_name_default_dirs(machine, &named);
    CP_EACH(const char, dir, &named) {
        cp_push_new_dir(machine, machine->default_dirs, dir);
    }
    return machine->default_dirs;
}

const cp_ldcache *cp_loader_cache(cp_machine *machine) {
    if (machine->has_loader_cache)
        return &machine->loader_cache;
    machine->has_loader_cache = true;
    cp_input input;
    if (cp_disk_open(machine, cp_loader_cache_path, &input)) {
        machine->mapping = cp_os_map(machine->arena, &input.opened);
        cp_input_close(&input);
    }
    if (machine->mapping) {
        machine->mapping_size = input.opened.info.size;
        machine->loader_cache = cp_ldcache_read(machine->mapping, (size_t)input.opened.info.size);
    }
    return &machine->loader_cache;
}

void cp_machine_end(cp_machine *machine) {

    if (machine->mapping)
        cp_os_unmap(machine->mapping, machine->mapping_size);
    machine->mapping = NULL;
}

bool cp_run_path_dirs(cp_machine *machine, const char *run_path, const char *owner,
                      cp_vector *dirs) {
    return cp_expand_list(machine, run_path, ":", (cp_bases){owner, NULL}, dirs);
}

bool cp_program_dirs(cp_machine *machine, const char *run_path, cp_vector *dirs) {
    bool has_origin = run_path && strchr(run_path, '$');
    return cp_run_path_dirs(machine, run_path,
                            has_origin ? cp_os_program_path(machine->arena) : NULL, dirs);
}

static void add_dirs(cp_stage *stage, const cp_vector *dirs, cp_layout layout) {
    CP_EACH(const char, dir, dirs) {
        cp_add_place(stage, layout, dir);
    }
}

void cp_library_path_places(cp_stage *stage) {
    stage->variable = CP_LIBRARY_PATH;
    add_dirs(stage, cp_library_path(stage->machine), CP_LAYOUT_LIBRARIES);
}

void cp_loader_cache_places(cp_stage *stage) {
    const cp_module *program = cp_at(cp_modules(stage->machine), 0);
    cp_vector dirs = {0};
    if (program)
        cp_program_dirs(stage->machine, program->runpath ? program->runpath : program->rpath,
                        &dirs);
    add_dirs(stage, &dirs, CP_LAYOUT_LIBRARIES);
    if (*cp_loader_cache_path)
        cp_add_place(stage, CP_LAYOUT_LOADER_CACHE, cp_loader_cache_path);
}

void cp_default_dir_places(cp_stage *stage) {
    add_dirs(stage, cp_default_dirs(stage->machine), CP_LAYOUT_LIBRARIES);
}
