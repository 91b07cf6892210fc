/* Conda environments, activated or not. */
#include "facts/facts.h"
#include "sources/places.h"
#include "sources/python.h"

static void add_environment(cp_stage *stage, const char *prefix) {
    CP_EACH_WORD(stage->machine->arena, root, cp_conda_roots) {
        cp_add_place(stage, CP_LAYOUT_CONDA, cp_join(stage->machine->arena, prefix, root));
    }
}

void cp_active_conda_places(cp_stage *stage) {
    const char *prefix = cp_getenv_path(stage->machine, "CONDA_PREFIX");
    stage->variable = "CONDA_PREFIX";
    if (prefix)
        add_environment(stage, prefix);
}

void cp_own_conda_places(cp_stage *stage) {
    cp_machine *machine = stage->machine;
    const char *active = cp_getenv_path(machine, "CONDA_PREFIX");
    cp_vector prefixes = {0};
    cp_push(machine->arena, &prefixes, cp_python_of(machine)->prefix);
    if (!machine->config->hosted && !machine->config->python)
        cp_push_unique(machine->arena, &prefixes, cp_program_prefix(machine));
    CP_EACH(const char, prefix, &prefixes) {
        if ((!active || !cp_equal(prefix, active)) && cp_is_conda_prefix(machine, prefix))
            add_environment(stage, prefix);
    }
}
