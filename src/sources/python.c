/* Picks the interpreter, and turns its path into the wheel source. */
#include "sources/python.h"

#include "catalog/frameworks.h"
#include "facts/facts.h"
#include "sources/places.h"

static bool holds_any(cp_machine *machine, const char *dir, const char *names) {
    CP_EACH_WORD(machine->arena, name, names) {
        const cp_listing *listing = cp_disk_listing(machine, cp_join(machine->arena, dir, name));
        if (listing->names.count || listing->type == CP_FILE_FORBIDDEN)
            return true;
    }
    return false;
}

static bool has_wheel(cp_machine *machine, const cp_python *python) {
    CP_EACH_WORD(machine->arena, top, cp_wheel_top_dirs) {
        CP_EACH(const char, dir, &python->path) {
            if (holds_any(machine, dir, top))
                return true;
        }
    }
    return false;
}

const char *cp_program_prefix(cp_machine *machine) {
    const char *program = cp_program_path(machine);
    return program ? cp_strip_elements(machine->arena, program, CP_PER_OS("bin/*", "Scripts/*"))
                   : NULL;
}

/* pipx, uv and pre-commit give a tool an environment of its own, where the user's packages never
 * are. */
static bool is_for_one_tool(cp_machine *machine, const char *prefix) {
    CP_EACH_WORD(machine->arena, receipt, "uv-receipt.toml pipx_metadata.json .install_state_v2") {
        if (cp_disk_is_file(machine, cp_join(machine->arena, prefix, receipt)))
            return true;
    }
    return strstr(prefix, "/archive-v0/") != NULL;
}

const char *cp_python_on_path(cp_machine *machine, const char *name) {
    cp_arena *arena = machine->arena;
    const char *first = cp_which(machine, name);
    if (!first || !is_for_one_tool(machine, cp_parent(arena, cp_parent(arena, first))))
        return first;
    cp_vector dirs = cp_command_dirs(machine);
    CP_EACH(const char, dir, &dirs) {
        const char *path = cp_join(arena, dir, cp_basename(first));
        if (cp_disk_is_executable(machine, path) &&
            !is_for_one_tool(machine, cp_parent(arena, dir)))
            return path;
    }
    return NULL;
}

/* Another program that such a tool has installed may well have its wheels there. */
static const char *own_prefix(cp_machine *machine) {
    const char *prefix = cp_program_prefix(machine);
    bool is_cupath =
        prefix && cp_equal(cp_basename(cp_program_path(machine)), "cupath" CP_PROGRAM_SUFFIX);
    return is_cupath && is_for_one_tool(machine, prefix) ? NULL : prefix;
}

static bool has_framework(cp_machine *machine, const cp_python *python) {
    for (size_t index = 0; index < cp_framework_count; index++) {
        CP_EACH(const char, dir, &python->path) {
            if (holds_any(machine, dir, cp_frameworks[index].module))
                return true;
        }
    }
    return false;
}

/* Fills `guess` if `path`, which may be NULL, is an interpreter or an environment. */
static bool has_wheel_at(cp_machine *machine, const char *path, cp_python *guess) {
    cp_python found;
    if (!path || !cp_python_inspect(machine, path, &found))
        return false;
    found.path = cp_python_path(machine, &found);
    *guess = found;
    return has_wheel(machine, guess);
}

/* Whether anything was installed in it after it was made, besides cupath. */
static bool has_packages(cp_machine *machine, const cp_python *python) {
    CP_EACH(const char, site, &python->sites) {
        CP_EACH(const char, entry, cp_disk_list(machine, site)) {
            if (cp_matches_any("*-info *.egg *.egg-link", entry) &&
                !cp_matches_any("pip-* setuptools-* wheel-* cupath-*", entry))
                return true;
        }
    }
    return false;
}

/* The active environment is the one that the user would run, unless it is empty. Then comes the
 * first that holds an NVIDIA wheel, else the first that exists. cupath's own environment gives way
 * to one with a framework, as conda's base does to the active one. */
static cp_python pick_interpreter(cp_machine *machine) {
    cp_python active = {0}, own = {0}, on_path = {0};
    if (has_wheel_at(machine, cp_getenv_path(machine, "VIRTUAL_ENV"), &active) ||
        has_packages(machine, &active))
        return active;
    if (has_wheel_at(machine, own_prefix(machine), &own))
        return own;
    if (has_wheel_at(machine, cp_python_on_path(machine, CP_PYTHON_COMMAND), &on_path))
        return on_path;
    if (active.executable)
        return active;
    if (!own.executable || is_for_one_tool(machine, cp_program_prefix(machine)))
        return on_path;
    bool has_more = own.prefix && on_path.prefix && !cp_equal(own.prefix, on_path.prefix) &&
                    has_framework(machine, &on_path) && !has_framework(machine, &own);
    return has_more ? on_path : own;
}

const cp_python *cp_python_of(cp_machine *machine) {
    static const cp_python none = {0};
    const cp_config *config = machine->config;
    const cp_python *known = cp_map_get(cp_memory(machine, "python"), "");
    if (known)
        return known;
    cp_python python = {0};
    if (config->hosted)
        python = (cp_python){.executable = config->python_executable,
                             .prefix = config->python_prefix,
                             .path = config->python_path};
    else if (config->python)
        cp_python_inspect(machine, config->python, &python);
    else
        python = pick_interpreter(machine);
    if (!config->hosted && !python.path.count)
        python.path = cp_python_path(machine, &python);
    known = cp_duplicate(machine->arena, &python, sizeof python);
    cp_map_add(machine->arena, cp_memory(machine, "python"), "", known);
    return known ? known : &none;
}

cp_map *cp_bare_dirs(cp_machine *machine) {
    return cp_lasting_memory(machine, "bare dirs");
}

/* As holds_any(), but it looks only once at a directory that is not there. */
static bool held_any(cp_machine *machine, const char *dir, const char *names) {
    CP_EACH_WORD(machine->arena, name, names) {
        const char *path = cp_join(machine->arena, dir, name);
        if (cp_map_get(cp_bare_dirs(machine), path))
            continue;
        if (holds_any(machine, dir, name))
            return true;
        if (cp_disk_listing(machine, path)->type == CP_FILE_ABSENT)
            cp_map_add(machine->arena, cp_bare_dirs(machine), path, path);
    }
    return false;
}

/* A site directory is shown as searched even if it is bare. Bazel and its like make thousands of
 * them, and then only the environment's own is. */
void cp_wheel_places(cp_stage *stage) {
    enum {
        MOST_USUAL_ENTRIES = 32
    };
    cp_machine *machine = stage->machine;
    const cp_python *python = cp_python_of(machine);
    bool is_crowded = python->path.count > MOST_USUAL_ENTRIES;
    CP_EACH(const char, dir, &python->path) {
        bool is_site = cp_is_site_dir(dir) &&
                       (!is_crowded || (python->prefix && cp_is_below(dir, python->prefix)));
        if (is_site || (is_crowded ? held_any : holds_any)(machine, dir, stage->wheel_dirs))
            cp_add_place(stage, CP_LAYOUT_WHEEL, dir);
    }
}
