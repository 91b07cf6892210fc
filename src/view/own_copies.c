/* The libraries that programs and Python packages bring with them. They mostly reach those through
 * a RUNPATH, which LD_LIBRARY_PATH outranks, so a view must not put the same names there. */
#include "loader/link_map.h"
#include "sources/python.h"
#include "view/contents.h"

typedef struct finder {
    cp_machine *machine;
    const cp_map *not_own;
    cp_map listed, copies;
} finder;

static void add_dir(finder *state, const char *dir) {
    cp_arena *arena = state->machine->arena;
    if (!cp_map_add(arena, &state->listed, dir, dir) || cp_is_inside_tree(dir))
        return;
    CP_EACH(const char, name, cp_disk_list(state->machine, dir)) {
        if (!strstr(name, ".so") ||
            (state->not_own &&
             cp_map_get(state->not_own,
                        cp_join(arena, cp_disk_real_path(state->machine, dir), name))))
            continue;
        cp_vector *paths = cp_map_get(&state->copies, name);
        if (!paths && (paths = CP_NEW(arena, cp_vector)) != NULL)
            cp_map_add(arena, &state->copies, name, paths);
        if (paths)
            cp_push(arena, paths, cp_join(arena, dir, name));
    }
}

static void add_dirs(finder *state, const char *base, const char *patterns) {
    cp_vector dirs = {0};
    CP_EACH_WORD(state->machine->arena, pattern, patterns) {
        cp_disk_glob(state->machine, base, pattern, &dirs);
    }
    CP_EACH(const char, dir, &dirs) {
        add_dir(state, dir);
    }
}

/* Plugins, which no dependency names, keep their libraries in one of a few places. */
static void add_surroundings(finder *state, const char *program) {
    cp_arena *arena = state->machine->arena;
    const char *dir = cp_parent(arena, cp_disk_link_target(state->machine, program));
    if (cp_is_among(dir, "/bin /sbin /usr/bin /usr/sbin /usr/local/bin"))
        return;
    const char *prefix = cp_strip_elements(arena, dir, "bin");
    add_dirs(state, dir, ".");
    add_dirs(state, prefix ? prefix : dir, "lib lib64");
}

static void add_run_paths(finder *state, const char *program) {
    cp_machine *machine = state->machine;
    cp_link_map map = {.loader = {.machine = machine}};
    cp_map_file(&map, cp_inspect(machine, CUPATH_LIB, program));
    CP_EACH(const cp_object, object, &map.objects) {
        /* The run path of a copy that the loader happens to find is not the program's choice. */
        bool is_own = object == map.root || !cp_library_of_file(cp_basename(object->file->path));
        cp_vector dirs = cp_run_path_dirs(machine, &object->file->binary, object->importer.path);
        CP_EACH(const char, dir, is_own ? &dirs : NULL) {
            add_dir(state, dir);
        }
    }
}

bool cp_has_other_packages(cp_machine *machine, const char *site) {
    static const char idle[] = "nvidia pip setuptools pkg_resources wheel cupath";
    CP_EACH(const char, name, site ? cp_disk_list(machine, site) : NULL) {
        if (*name != '_' && (!strchr(name, '.') || cp_ends_with(name, ".so")) &&
            !cp_is_among(name, idle))
            return true;
    }
    return false;
}

/* Installing a package changes its site directory, so that alone stands for all that is read here.
 */
static void add_package_dirs(finder *state, const char *site) {
    cp_machine *machine = state->machine;
    const cp_vector *names = cp_disk_list(machine, site);
    size_t read_before = machine->paths_read.count;
    CP_EACH(const char, name, names) {
        if (!strchr(name, '.'))
            add_dirs(state, cp_join(machine->arena, site, name), "lib");
    }
    machine->paths_read.count = read_before;
}

static void add_environment(finder *state, const char *prefix, const cp_vector *sites,
                            bool with_packages) {
    cp_machine *machine = state->machine;
    if (cp_is_conda_prefix(machine, prefix))
        add_dirs(state, prefix, "lib");
    CP_EACH(const char, site, sites) {
        if (!cp_has_other_packages(machine, site))
            continue;
        add_dirs(state, site, "nvidia/*/lib torch/lib paddle/libs");
        if (with_packages) {
            add_dirs(state, site, "*.libs");
            add_package_dirs(state, site);
        }
    }
}

cp_map cp_own_copies(cp_machine *machine, const cp_command *command, bool with_packages) {
    finder state = {.machine = machine, .not_own = command->not_own};
    CP_EACH(const char, program, &command->programs) {
        add_run_paths(&state, program);
        add_surroundings(&state, program);
    }
    CP_EACH(const char, script, &command->scripts) {
        add_surroundings(&state, script);
    }
    CP_EACH(const char, path, &command->pythons) {
        cp_python python;
        if (cp_python_inspect(machine, path, &python))
            add_environment(&state, python.prefix, &python.sites, with_packages);
    }
    if (command->prefers_set)
        return state.copies;
    /* Any command may start the interpreter that the view is for. */
    const cp_python *usual = cp_python_of(machine);
    add_environment(&state, usual->prefix, &usual->path, with_packages);
    return state.copies;
}
