/* Follows EnvManager in Poetry's utils/env/env_manager.py. */
#include "sources/poetry.h"

#include "base/sha256.h"
#include "formats/requirement.h"
#include "formats/toml.h"
#include "sources/python.h"

static const char *value_in(cp_machine *machine, const char *dir, const char *file,
                            const char *key) {
    cp_arena *arena = machine->arena;
    cp_vector entries = cp_toml_read(
        arena, dir ? cp_disk_text(machine, cp_join(arena, dir, file), CP_LARGEST_SETTINGS) : NULL);
    return cp_toml_value(&entries, key);
}

/* Poetry's directory in the one that `variable` names, or else in `usual` of the user's home. */
static const char *own_dir(cp_machine *machine, const char *variable, const char *usual) {
    const char *base = cp_getenv_path(machine, variable);
    const char *home = cp_getenv_path(machine, CP_PER_OS("HOME", "USERPROFILE"));
    base = base || !home ? base : cp_join(machine->arena, home, usual);
    return base ? cp_join(machine->arena, base, "pypoetry") : NULL;
}

static const char *setting(cp_machine *machine, const char *project, const char *variable,
                           const char *key) {
    const char *dir = cp_getenv_path(machine, "POETRY_CONFIG_DIR");
    if (!dir)
        dir = own_dir(machine, CP_PER_OS("XDG_CONFIG_HOME", "APPDATA"), ".config");
    const char *value = cp_getenv(machine, variable);
    value = value ? value : value_in(machine, project, "poetry.toml", key);
    value = value ? value : value_in(machine, dir, "config.toml", key);
    return value ? cp_unwrap_value(machine, value) : NULL;
}

static const char *environments_dir(cp_machine *machine, const char *project) {
    cp_arena *arena = machine->arena;
    const char *path = setting(machine, project, "POETRY_VIRTUALENVS_PATH", "virtualenvs/path");
    const char *in_cache = path ? cp_after(path, "{cache-dir}") : "/virtualenvs";
    if (!in_cache)
        return cp_typed_path(machine, path);
    const char *cache = setting(machine, project, "POETRY_CACHE_DIR", "cache-dir");
    if (cache)
        return cp_typed_path(machine, cp_concat(arena, cache, in_cache, ""));
    cache = own_dir(machine, CP_PER_OS("XDG_CACHE_HOME", "LOCALAPPDATA"), ".cache");
    return cache ? cp_concat(arena, cache, CP_PER_OS("", "/Cache"), in_cache) : NULL;
}

/* The project's name, and the start of its path's hash in base 64. */
static const char *stem_of(cp_machine *machine, const char *dir, const cp_vector *manifest) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    cp_arena *arena = machine->arena;
    const char *name = cp_toml_value(manifest, "project/name");
    name = name ? name : cp_toml_value(manifest, "tool/poetry/name");
    name = cp_replace_char(arena, cp_canonical_name(arena, name ? name : "non-package-mode"), ' ',
                           '_');
    char *path = (char *)cp_copy(arena, cp_native_path(arena, cp_disk_real_path(machine, dir)));
    for (char *at = path; *at; at++)
        *at = CP_PER_OS(*at, cp_lower(*at));
    cp_digest digest = cp_sha256(path);
    uint64_t bits = (uint64_t)digest.words[0] << 32 | digest.words[1];
    char hash[9] = "";
    for (int index = 0; index < 8; index++)
        hash[index] = digits[bits >> (58 - (6 * index)) & 63];
    return cp_format(arena, "%.42s-%s", name, hash);
}

/* `poetry env use` records its choice. Without one, Poetry goes by the Python on PATH. */
static const char *chosen_version(cp_machine *machine, const char *parent, const char *stem) {
    const char *chosen =
        value_in(machine, parent, "envs.toml", cp_concat(machine->arena, stem, "/minor", ""));
    const char *path = chosen ? NULL : cp_python_on_path(machine, CP_PYTHON_COMMAND);
    cp_python python;
    if (path && cp_python_inspect(machine, path, &python))
        return cp_after(cp_basename(cp_disk_real_path(machine, python.executable)), "python");
    return chosen;
}

const char *cp_poetry_environment(cp_machine *machine, const char *dir, const cp_vector *manifest) {
    cp_arena *arena = machine->arena;
    const char *inside = cp_join(arena, dir, ".venv");
    const char *may_be_inside =
        setting(machine, dir, "POETRY_VIRTUALENVS_IN_PROJECT", "virtualenvs/in-project");
    if (cp_disk_is_dir(machine, inside) &&
        !(may_be_inside && cp_is_among(may_be_inside, "false False 0")))
        return inside;
    const char *parent = environments_dir(machine, dir), *stem = stem_of(machine, dir, manifest);
    if (!parent)
        return NULL;
    const char *start = cp_concat(arena, stem, "-py", "");
    cp_vector names = {0};
    CP_EACH(const char, name, cp_disk_list(machine, parent)) {
        cp_push(arena, &names, cp_after(name, start) ? name : NULL);
    }
    cp_sort_highest_first(&names);
    const char *version = names.count > 1 ? chosen_version(machine, parent, stem) : NULL;
    const char *name = cp_concat(arena, start, version ? version : "", "");
    name = cp_contains(&names, name) ? name : cp_at(&names, 0);
    return name ? cp_join(arena, parent, name) : NULL;
}
