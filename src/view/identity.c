/* A cached view belongs to an environment and its options, and not to what is installed there. So
 * it keeps its path, which build directories remember, as packages come and go. */
#include "loader/loader.h"
#include "machine/gpus.h"
#include "os/host.h"
#include "resolve/choice.h"
#include "sources/python.h"
#include "view/places.h"

static void add_variables(cp_machine *machine, const char *names, cp_vector *key) {
    CP_EACH_WORD(machine->arena, name, names) {
        const char *value = cp_getenv(machine, name);
        if (value)
            cp_push_unique(machine->arena, key, cp_concat(machine->arena, name, "=", value));
    }
}

static bool holds_nvidias(cp_machine *machine, const char *dir) {
    CP_EACH(const char, name, cp_disk_list(machine, dir)) {
        const cp_component *library = cp_looks_like_nvidia(name) ? cp_library_of_file(name) : NULL;
        if (library && !(library->product->flags & CP_DRIVER))
            return true;
    }
    return false;
}

/* Two shells with other search paths must not keep changing one view. But most entries of those
 * paths have nothing to do with CUDA, and do not count. */
static void add_search_paths(cp_machine *machine, const cp_identity *identity, cp_vector *key) {
    cp_arena *arena = machine->arena;
    cp_vector places = CP_LIST(arena, cp_which(machine, "nvcc"));
    CP_EACH(const char, dir, cp_library_path(machine)) {
        if (holds_nvidias(machine, dir))
            cp_push(arena, &places, dir);
    }
    CP_EACH(const char, dir, &cp_python_of(machine)->path) {
        if (cp_toolkit_wheels_in(machine, dir)->count)
            cp_push(arena, &places, cp_disk_real_path(machine, dir));
    }
    CP_EACH(const cp_module, module, cp_modules(machine)) {
        if (cp_library_of_file(cp_basename(module->soname)))
            cp_push(arena, &places, module->path);
    }
    CP_EACH(const char, place, &places) {
        if (!*identity->environment || !cp_is_below(place, identity->environment))
            cp_push(arena, key, place);
    }
}

static const char *key_of(cp_machine *machine, const cp_identity *identity) {
    cp_arena *arena = machine->arena;
    const cp_config *config = machine->config;
    cp_vector key =
        CP_LIST(arena, identity->environment,
                cp_format(arena, "%d %u", config->cuda ? config->cuda : config->preferred_cuda,
                          config->sources));
    cp_push(arena, &key, config->cuda ? NULL : config->cuda_range.text);
    CP_EACH(const cp_gpu, gpu, &config->gpus) {
        cp_push_unique(arena, &key, cp_format(arena, "sm_%d", gpu->architecture));
    }
    CP_EACH(const char, dir, &config->directories) {
        cp_push(arena, &key, dir);
    }
    /* Apptainer's images share the user's home, and each may have its own /opt/venv. */
    add_variables(machine,
                  "CUDA_HOME CUDA_PATH CONDA_PREFIX NVHPC_ROOT APPTAINER_CONTAINER "
                  "SINGULARITY_CONTAINER",
                  &key);
    for (size_t row = 0; row < cp_component_count; row++) {
        add_variables(machine, cp_components[row].product->home_variables, &key);
        if (config->has_overrides)
            add_variables(machine, cp_override_variable(arena, &cp_components[row]), &key);
    }
    add_search_paths(machine, identity, &key);
    return cp_digest(arena, cp_join_all(arena, &key, "\n"));
}

static const char *hardware_of(cp_resolver *resolver) {
    cp_arena *arena = resolver->arena;
    const char *driver = cp_driver_version(resolver);
    cp_vector facts = CP_LIST(arena, cp_processor_of(resolver->machine)->name, driver);
    /* Without a driver no GPU affects a choice, and the PCI bus is slow to read. */
    if (!driver)
        return cp_join_all(arena, &facts, " ");
    CP_EACH(const cp_gpu, gpu, cp_gpus_of(resolver->machine)) {
        cp_push_unique(arena, &facts, cp_format(arena, "sm_%d", gpu->architecture));
    }
    return cp_join_all(arena, &facts, " ");
}

cp_identity cp_identity_of(cp_resolver *resolver) {
    cp_machine *machine = resolver->machine;
    const cp_python *python = cp_python_of(machine);
    const char *conda = cp_getenv_path(machine, "CONDA_PREFIX");
    const char *environment = python->prefix ? python->prefix : conda;
    cp_identity identity = {
        .environment = environment ? cp_disk_real_path(machine, environment) : "",
        .host = cp_os_host_name(machine->arena),
        .hardware = hardware_of(resolver),
        .major = cp_evidence_of(resolver)->major,
    };
    cp_vector shared = CP_LIST(machine->arena, conda);
    cp_extend(machine->arena, &shared, python->path);
    /* The system's own interpreter has the whole of /usr for its prefix. */
    if (cp_is_conda_prefix(machine, environment))
        cp_push(machine->arena, &shared, environment);
    CP_EACH(const char, dir, &shared) {
        cp_push(machine->arena, &identity.shared_dirs, cp_disk_real_path(machine, dir));
    }
    identity.key = key_of(machine, &identity);
    return identity;
}
