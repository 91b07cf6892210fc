#include "sources/environments.h"

#include "sources/installed.h"
#include "sources/python.h"

/* Poetry's is the deepest usual one: /home/USER/.cache/pypoetry/virtualenvs/NAME. */
enum {
    DEEPEST = 7
};

/* These hold no environment that a program of the image would use. Tools such as pipx and uv keep
 * their own in some of them. */
static const char passed_over[] = "bin sbin lib lib64 include *-packages node_modules .git "
                                  "__pycache__ pkgs proc sys dev doc man locale archive-v# pipx";

typedef struct environment {
    const char *python;    /* An interpreter or an environment's directory. */
    const char *user_site; /* What `pip install --user` wrote, or NULL. */
} environment;

static bool has(cp_machine *machine, const char *dir, const char *name) {
    return cp_disk_has_entry(machine, cp_join(machine->arena, dir, name));
}

static void add_user_sites(cp_machine *machine, const char *base, cp_arena *keep,
                           cp_vector *found) {
    cp_vector sites = {0};
    cp_disk_glob(machine, base, "lib/python3.#*/site-packages", &sites);
    CP_EACH(const char, site, &sites) {
        const char *name = cp_basename(cp_parent(machine->arena, site));
        const char *python = cp_which(machine, name), *usual = cp_which(machine, "python3");
        const char *prefix = usual ? cp_strip_elements(machine->arena, usual, "bin/*") : NULL;
        if (!python && prefix && has(machine, cp_join(machine->arena, prefix, "lib"), name))
            python = usual;
        if (cp_disk_is_dir(machine, site))
            cp_push(keep, found,
                    CP_MAKE(keep, environment,
                            python ? cp_copy(keep, python) : cp_concat(keep, "/usr/bin/", name, ""),
                            cp_copy(keep, site)));
    }
}

/* Each directory gets a machine of its own, so that memory does not grow with the root. */
static void walk(cp_machine *outer, const char *dir, int depth, cp_arena *keep, cp_vector *found) {
    cp_arena arena = {0};
    cp_machine machine = {.arena = &arena, .config = outer->config};
    cp_vector names = *cp_disk_list(&machine, dir);
    bool has_bin =
        cp_contains(&names, "bin") && !cp_disk_read_link(&machine, cp_join(&arena, dir, "bin"));
    if (cp_contains(&names, "pyvenv.cfg") ||
        (has_bin && (has(&machine, dir, "bin/python3") || has(&machine, dir, "bin/python"))))
        cp_push(keep, found, CP_MAKE(keep, environment, .python = cp_copy(keep, dir)));
    if (cp_equal(cp_basename(dir), ".local"))
        add_user_sites(&machine, dir, keep, found);
    cp_sort_strings(&names);
    CP_EACH(const char, name, &names) {
        const char *path = cp_join(&arena, dir, name);
        if (depth < DEEPEST && !keep->fault && !cp_matches_any(passed_over, name) &&
            cp_disk_is_dir(&machine, path) && !cp_disk_read_link(&machine, path))
            walk(outer, path, depth + 1, keep, found);
    }
    cp_poll_interrupt(outer);
    if (arena.fault)
        cp_fail(keep, arena.fault, cp_copy(keep, arena.fault_message));
    cp_arena_free(&arena);
}

static cp_config config_for(cp_machine *machine, const environment *found) {
    cp_arena *arena = machine->arena;
    cp_config config = *machine->config;
    const char *site = found->user_site;
    config.hosted = site && !cp_disk_is_file(machine, found->python);
    config.python = config.hosted ? NULL : found->python;
    if (config.hosted) {
        config.python_executable = found->python;
        config.python_path = CP_LIST(arena, site);
    } else if (site) {
        const char *base = cp_strip_elements(arena, site, "lib/*/*");
        config.environment =
            CP_LIST(arena, cp_concat(arena, "PYTHONUSERBASE=", base ? base : "", ""));
        cp_extend(arena, &config.environment, machine->config->environment);
    }
    return config;
}

typedef enum holding {
    CUDA,
    PACKAGES,
    NOTHING_NEW
} holding;

/* Environments share site directories, as a venv may with its base. `seen` has those so far. */
static holding holding_of(cp_machine *machine, cp_map *seen) {
    holding most = NOTHING_NEW;
    CP_EACH(const cp_distribution, each, cp_distributions(machine)) {
        const char *info = cp_disk_real_path(machine, each->info);
        holding held = !cp_map_add(machine->arena, seen, info, info)                 ? NOTHING_NEW
                       : each->framework || cp_product_of_wheel(machine, each->name) ? CUDA
                       : cp_is_among(each->name, "pip setuptools wheel")             ? NOTHING_NEW
                                                                                     : PACKAGES;
        most = held < most ? held : most;
    }
    return most;
}

cp_vector cp_environments_of(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    cp_vector found = {0}, by_holding[NOTHING_NEW + 1] = {{0}};
    cp_map seen = {0};
    if (machine->config->root && !machine->config->names_python)
        walk(machine, "/", 0, arena, &found);
    holding own = found.count ? holding_of(machine, &seen) : CUDA;
    cp_push(arena, &by_holding[own], machine->config);
    CP_EACH(const environment, each, &found) {
        cp_config config = config_for(machine, each);
        const cp_config *kept = cp_duplicate(arena, &config, sizeof config);
        cp_machine other = {.arena = arena, .config = kept};
        holding held = kept ? holding_of(&other, &seen) : NOTHING_NEW;
        cp_push(arena, &by_holding[held], held == NOTHING_NEW ? NULL : kept);
        cp_machine_end(&other);
    }
    cp_extend(arena, &by_holding[CUDA], by_holding[PACKAGES]);
    cp_extend(arena, &by_holding[CUDA], by_holding[NOTHING_NEW]);
    return by_holding[CUDA];
}
