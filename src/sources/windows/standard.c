/* Where Windows and NVIDIA's installers put things. */
#include "sources/places.h"

static const char *program_files(cp_machine *machine) {
    /* The second is the 32-bit one in an environment that a 32-bit shell hands down. */
    const char *value = cp_getenv(machine, "ProgramW6432");
    value = value ? value : cp_getenv(machine, "ProgramFiles");
    return value && cp_is_absolute(value) ? cp_disk_tidy(machine, value) : "C:/Program Files";
}

void cp_driver_places(cp_stage *stage) {
    cp_vector dirs = {0};
    cp_disk_glob(stage->machine, program_files(stage->machine), cp_driver_dirs, &dirs);
    CP_EACH(const char, dir, &dirs) {
        cp_add_place(stage, CP_LAYOUT_LIBRARIES, dir);
    }
}

/* Each toolkit's installer sets a variable such as CUDA_PATH_V12_9, wherever it installs. */
static void add_registered_toolkits(cp_stage *stage, cp_vector *roots) {
    cp_machine *machine = stage->machine;
    cp_vector variables = {0};
    CP_EACH(const char, entry, &machine->config->environment) {
        const char *name = cp_copy_n(machine->arena, entry, strcspn(entry, "="));
        if (cp_match("CUDA_PATH_V#_#", name))
            cp_push(machine->arena, &variables, name);
    }
    cp_sort_highest_first(&variables);
    CP_EACH(const char, variable, &variables) {
        size_t index = roots->count;
        cp_homes_meant(machine, cp_getenv(machine, variable), roots);
        stage->variable = variable;
        for (; index < roots->count; index++)
            cp_add_toolkit(stage, roots->items[index]);
    }
    stage->variable = NULL;
}

void cp_standard_places(cp_stage *stage) {
    const char *base = program_files(stage->machine);
    cp_vector registered = {0}, toolkits = {0};
    add_registered_toolkits(stage, &registered);
    cp_disk_glob(stage->machine, base, cp_standard_toolkits, &toolkits);
    CP_EACH(const char, root, &toolkits) {
        if (!cp_contains(&registered, root))
            cp_add_toolkit(stage, root);
    }
    cp_add_place(stage, CP_LAYOUT_PRODUCT_PACKAGES, base);
}
