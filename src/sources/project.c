#include "sources/project.h"

#include "facts/facts.h"
#include "formats/settings.h"
#include "formats/toml.h"
#include "sources/poetry.h"
#include "sources/python.h"

const cp_vector *cp_manifest_in(cp_machine *machine, const char *dir) {
    static const cp_vector none = {0};
    cp_arena *arena = machine->arena;
    const cp_vector *known = cp_map_get(cp_memory(machine, "manifests"), dir);
    if (!known) {
        const char *path = cp_join(arena, dir, "pyproject.toml");
        cp_vector entries = cp_toml_read(arena, cp_disk_text(machine, path, CP_LARGEST_SETTINGS));
        known = cp_duplicate(arena, &entries, sizeof entries);
        cp_map_add(arena, cp_memory(machine, "manifests"), dir, known);
    }
    return known ? known : &none;
}

static bool has_file(cp_machine *machine, const char *dir, const char *name) {
    return cp_disk_is_file(machine, cp_join(machine->arena, dir, name));
}

static const char *as_environment(cp_machine *machine, const char *dir) {
    cp_python python;
    return dir && cp_disk_is_dir(machine, dir) &&
                   (cp_python_inspect(machine, dir, &python) || cp_is_conda_prefix(machine, dir))
               ? dir
               : NULL;
}

/* A project that moved between the two keeps both locks, and then its environment tells. */
static bool prefers_poetry(cp_machine *machine, const char *dir, const cp_vector *manifest) {
    cp_arena *arena = machine->arena;
    if (!has_file(machine, dir, "uv.lock"))
        return true;
    const char *own = as_environment(machine, cp_poetry_environment(machine, dir, manifest));
    const char *settings =
        cp_disk_text(machine, cp_join(arena, dir, ".venv/pyvenv.cfg"), CP_LARGEST_SETTINGS);
    return own && !cp_setting(arena, settings, "uv", '=');
}

static cp_manager manager_in(cp_machine *machine, const char *dir) {
    const cp_vector *manifest = cp_manifest_in(machine, dir);
    bool is_pixi = has_file(machine, dir, "pixi.toml") || cp_toml_has(manifest, "tool/pixi");
    if (is_pixi && cp_disk_is_dir(machine, cp_join(machine->arena, dir, ".pixi/envs")))
        return CP_PIXI;
    if (manifest->count && has_file(machine, dir, "poetry.lock") &&
        prefers_poetry(machine, dir, manifest))
        return CP_POETRY;
    if (manifest->count && has_file(machine, dir, "uv.lock"))
        return CP_UV;
    return is_pixi && !has_file(machine, dir, ".venv/pyvenv.cfg") ? CP_PIXI : CP_NO_MANAGER;
}

static const char *environment_in(cp_machine *machine, const char *dir, cp_manager manager) {
    cp_arena *arena = machine->arena;
    if (manager == CP_POETRY)
        return cp_poetry_environment(machine, dir, cp_manifest_in(machine, dir));
    if (manager == CP_PIXI) {
        const char *parent = cp_join(arena, dir, ".pixi/envs");
        const cp_vector *names = cp_disk_list(machine, parent);
        return cp_join(arena, parent, names->count == 1 ? names->items[0] : "default");
    }
    const char *named = manager == CP_UV ? cp_getenv(machine, "UV_PROJECT_ENVIRONMENT") : NULL;
    if (!named)
        return cp_join(arena, dir, ".venv");
    return cp_disk_tidy(machine, cp_is_absolute(named) ? named : cp_join_typed(arena, dir, named));
}

static cp_vector listed_dirs(cp_machine *machine, const char *root, const char *key) {
    cp_vector dirs = {0};
    CP_EACH(const cp_toml_entry, entry, cp_manifest_in(machine, root)) {
        if (cp_match(key, entry->key))
            cp_disk_glob(machine, root, cp_normalize(machine->arena, entry->value), &dirs);
    }
    return dirs;
}

cp_vector cp_members_of(cp_machine *machine, const cp_project *project) {
    cp_vector members = CP_LIST(machine->arena, project->root);
    cp_vector listed = listed_dirs(machine, project->root, "tool/uv/workspace/members/#");
    cp_vector excluded = listed_dirs(machine, project->root, "tool/uv/workspace/exclude/#");
    CP_EACH(const char, dir, &listed) {
        if (project->manager == CP_UV && !cp_contains(&excluded, dir))
            cp_push_unique(machine->arena, &members, dir);
    }
    return members;
}

const cp_project *cp_project_around(cp_machine *machine, const char *dir) {
    cp_arena *arena = machine->arena;
    const char *nearest = NULL;
    for (const char *last = ""; dir && !cp_equal(dir, last) && !arena->fault;
         last = dir, dir = cp_parent(arena, dir)) {
        cp_project found = {manager_in(machine, dir), dir, .member = dir};
        found.environment = as_environment(machine, environment_in(machine, dir, found.manager));
        if (found.manager || found.environment) {
            cp_vector members = cp_members_of(machine, &found);
            found.member = nearest && cp_contains(&members, nearest) ? nearest : dir;
            return cp_duplicate(arena, &found, sizeof found);
        }
        nearest = nearest || !cp_manifest_in(machine, dir)->count ? nearest : dir;
    }
    return NULL;
}

const char *cp_command_that_makes(const cp_project *project) {
    return project->manager == CP_UV       ? "uv sync"
           : project->manager == CP_POETRY ? "poetry install"
                                           : "pixi install";
}

bool cp_has_active_environment(cp_machine *machine) {
    const char *conda = cp_getenv_path(machine, "CONDA_PREFIX");
    const char *name = conda ? cp_config_value(machine->config, "CONDA_DEFAULT_ENV") : NULL;
    return as_environment(machine, cp_getenv_path(machine, "VIRTUAL_ENV")) ||
           (as_environment(machine, conda) && !(name && cp_equal(name, "base")));
}
