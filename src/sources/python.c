/* Picks the interpreter, and turns its path into the wheel source. */
#include "sources/python.h"

#include "sources/places.h"

static bool holds_wheel(cp_machine *machine, const char *dir) {
    if (cp_list_toolkit_wheels(machine, dir)->count)
        return true;
    CP_EACH_WORD(machine->arena, top, cp_wheel_top_dirs) {
        if (!cp_equal(top, cp_toolkit_wheels_dir) &&
            cp_disk_is_dir(machine, cp_join(machine->arena, dir, top)))
            return true;
    }
    return false;
}

static bool has_wheel(cp_machine *machine, cp_python *python) {
    const char *first_site = cp_at(&python->sites, 0);
    if (!first_site)
        return false;
    if (cp_list_toolkit_wheels(machine, first_site)->count)
        return true;
    /* This lists the sites, so the other names cost no look at the disk. */
    CP_EACH(const char, dir, cp_python_later_path(machine, python)) {
        if (holds_wheel(machine, dir))
            return true;
    }
    return holds_wheel(machine, first_site);
}

const char *cp_program_prefix(cp_machine *machine) {
    const char *program = cp_os_program_path(machine->arena);
    return program ? cp_strip_elements(machine->arena, program, CP_PER_OS("bin/*", "Scripts/*"))
                   : NULL;
}

static const char *active_venv(cp_machine *machine) {
    const char *value = cp_getenv(machine->config, "VIRTUAL_ENV");
    return value && cp_is_absolute(value) ? cp_disk_tidy(machine, value) : NULL;
}

static const char *python_on_path(cp_machine *machine) {
    return cp_which(machine, CP_PYTHON_COMMAND);
}

/* The first that holds an NVIDIA wheel, else the first that exists. */
static void pick_interpreter(cp_machine *machine, cp_python *python) {
    static const char *(*const guesses[])(cp_machine *) = {active_venv, cp_program_prefix,
                                                           python_on_path};
    for (size_t index = 0; index < CP_COUNT(guesses); index++) {
        const char *path = guesses[index](machine);
        cp_python guess;
        if (!path || !cp_python_inspect(machine, path, &guess))
            continue;
        bool is_meant = has_wheel(machine, &guess);
        if (is_meant || !python->executable)
            *python = guess;
        if (is_meant)
            return;
    }
}

cp_python *cp_python_of(cp_machine *machine) {
    static const cp_python none = {.has_later_path = true};
    const cp_config *config = machine->config;
    if (machine->python)
        return machine->python;
    cp_python *python = machine->python = CP_NEW(machine->arena, cp_python);
    if (!python)
        return (cp_python *)&none;
    if (config->hosted) {
        python->executable = config->python_executable;
        python->prefix = config->python_prefix;
        python->first_path = config->python_path;
        return python;
    }
    if (config->python)
        cp_python_inspect(machine, config->python, python);
    else
        pick_interpreter(machine, python);
    cp_map seen = {0};
    CP_EACH_FIELD(machine->arena, entry, cp_getenv(config, "PYTHONPATH"), CP_PATH_LIST_SEPARATOR) {
        if (cp_is_absolute(entry))
            cp_python_add_entry(machine->arena, entry, &seen, &python->first_path);
    }
    cp_push_unique(machine->arena, &python->first_path, cp_at(&python->sites, 0));
    return python;
}

static void add_wheel_places(cp_stage *stage, const cp_vector *path) {
    CP_EACH(const char, dir, path) {
        cp_add_place(stage, CP_LAYOUT_WHEEL, dir);
    }
}

void cp_first_wheel_places(cp_stage *stage) {
    add_wheel_places(stage, &cp_python_of(stage->machine)->first_path);
}

void cp_later_wheel_places(cp_stage *stage) {
    add_wheel_places(stage, cp_python_later_path(stage->machine, cp_python_of(stage->machine)));
}
