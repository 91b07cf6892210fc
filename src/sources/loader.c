/* The loader's own places. */
#include "loader/loader.h"
#include "sources/places.h"

static void add_dirs(cp_stage *stage, const cp_vector *dirs) {
    cp_vector all = cp_with_hwcaps(stage->machine, dirs);
    CP_EACH(const char, dir, &all) {
        cp_add_place(stage, CP_LAYOUT_LIBRARIES, dir);
    }
}

void cp_library_path_places(cp_stage *stage) {
    stage->variable = CP_LIBRARY_PATH;
    add_dirs(stage, cp_library_path(stage->machine));
}

void cp_loader_cache_places(cp_stage *stage) {
    cp_machine *machine = stage->machine;
    const cp_module *program = cp_at(cp_modules(machine), 0);
    if (program && (program->runpath || program->rpath)) {
        cp_binary paths = {.runpath = program->runpath, .rpath = program->rpath};
        bool has_origin = strchr(paths.runpath ? paths.runpath : paths.rpath, '$') != NULL;
        cp_vector dirs =
            cp_run_path_dirs(machine, &paths, has_origin ? cp_program_path(machine) : NULL);
        add_dirs(stage, &dirs);
    }
    if (*cp_loader_cache_path)
        cp_add_place(stage, CP_LAYOUT_LOADER_CACHE, cp_loader_cache_path);
}

void cp_default_dir_places(cp_stage *stage) {
    add_dirs(stage, cp_default_dirs(stage->machine));
}
