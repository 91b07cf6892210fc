#include "formats/address.h"
#include "machine/disk.h"

const char *cp_config_variable(const cp_config *config, const char *name) {
    CP_EACH(const char, entry, &config->environment) {
        const char *rest = cp_after(entry, name);
        if (rest && *rest == '=')
            return rest + 1;
    }
    return NULL;
}

const char *cp_config_value(const cp_config *config, const char *name) {
    const char *value = cp_config_variable(config, name);
    return value && *value ? value : NULL;
}

cp_config cp_config_with(cp_arena *arena, const cp_config *config, const char *name,
                         const char *value) {
    cp_config changed = *config;
    /* The first entry of a name is the one that counts. */
    changed.environment = CP_LIST(arena, cp_concat(arena, name, "=", value));
    cp_extend(arena, &changed.environment, config->environment);
    return changed;
}

const char *cp_getenv_raw(cp_machine *machine, const char *name) {
    cp_push_unique(machine->arena, &machine->variables_read, name);
    const char *value = cp_config_variable(machine->config, name);
    return value ? cp_with_public_addresses(machine->arena, value) : NULL;
}

const char *cp_getenv(cp_machine *machine, const char *name) {
    const char *value = cp_getenv_raw(machine, name);
    return value && *value ? value : NULL;
}

const char *cp_shown_variable(cp_machine *machine, const char *name) {
    /* Those that hold paths, versions or GPUs. Any other may hold a credential, as flags do. */
    static const char public_names[] =
        "*PATH *HOME *ROOT *PREFIX *_DIR *_EXE *_VERSION PYTHON* CUPATH_* CUDA* NVIDIA_* "
        "VIRTUAL_ENV LD_PRELOAD NVCC_CCBIN CC CXX CONDA_OVERRIDE_CUDA TORCH_CUDA_ARCH_LIST "
        "APPDATA USERPROFILE Program*";
    const char *value = cp_getenv_raw(machine, name);
    if (!value || !*value || cp_matches_any(public_names, name))
        return value;
    return cp_public_address(machine->arena, cp_config_variable(machine->config, name));
}

const char *cp_getenv_path(cp_machine *machine, const char *name) {
    const char *value = cp_getenv(machine, name);
    return value && cp_is_absolute(value) ? cp_disk_tidy(machine, value) : NULL;
}

const char *cp_unwrap_value(cp_machine *machine, const char *value) {
    static const char wrapping[] = " \t\r\n\"'";
    value += strspn(value, wrapping);
    size_t length = strlen(value);
    while (length && strchr(wrapping, value[length - 1]))
        length--;
    value = cp_copy_n(machine->arena, value, length);
    const char *home = cp_after(cp_portable_path(machine->arena, value), "~/")
                           ? cp_getenv(machine, CP_PER_OS("HOME", "USERPROFILE"))
                           : NULL;
    return home ? cp_join(machine->arena, home, value + 2) : value;
}

void cp_absolute_entries(cp_machine *machine, const char *list, const char *separators,
                         cp_vector *dirs) {
    cp_map seen = {0};
    CP_EACH_FIELD(machine->arena, entry, list, separators) {
        const char *dir = cp_is_absolute(entry) ? cp_disk_tidy(machine, entry) : NULL;
        if (dir && cp_map_add(machine->arena, &seen, dir, dir))
            cp_push(machine->arena, dirs, dir);
    }
}

/* Under a root that was given no PATH, the one that containers start with. */
static const char *command_path(cp_machine *machine) {
    const char *list = cp_getenv_raw(machine, "PATH");
    return list || !machine->config->root
               ? list
               : "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";
}

cp_vector cp_command_dirs(cp_machine *machine) {
    cp_vector dirs = {0};
    cp_absolute_entries(machine, command_path(machine), CP_PATH_LIST_SEPARATOR, &dirs);
    return dirs;
}

const char *cp_which(cp_machine *machine, const char *name) {
    const char *list = command_path(machine);
    if (!cp_ends_with(name, CP_PROGRAM_SUFFIX))
        name = cp_concat(machine->arena, name, CP_PROGRAM_SUFFIX, "");
    CP_EACH_FIELD(machine->arena, dir, list, CP_PATH_LIST_SEPARATOR) {
        if (!cp_is_absolute(dir))
            continue;
        const char *path = cp_join(machine->arena, cp_disk_tidy(machine, dir), name);
        if (cp_disk_is_executable(machine, path))
            return path;
    }
    return NULL;
}
