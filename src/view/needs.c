/* What a command asks of a view: its CUDA major, its sonames and its Python environment. */
#include "os/writing.h"
#include "resolve/choice.h"
#include "sources/python.h"
#include "view/contents.h"

static bool has_own_cuda(cp_machine *machine, const char *path) {
    cp_python python = {0};
    if (!cp_python_inspect(machine, path, &python) || python.is_shim)
        return false;
    CP_EACH(const char, site, &python.sites) {
        if (cp_toolkit_wheels_in(machine, site)->count)
            return true;
    }
    return cp_conda_version(machine, python.prefix, "cuda-version cudatoolkit").count > 0;
}

cp_program_needs cp_needs_of_command(cp_machine *machine, const cp_command *command) {
    const cp_config *config = machine->config;
    cp_program_needs needs = {0};
    CP_EACH(const char, program, &command->programs) {
        CP_EACH(const char, soname, &cp_inspect(machine, CUPATH_LIB, program)->binary.needed) {
            if (cp_looks_like_nvidia(soname) && cp_is_library_file_name(soname))
                cp_push_unique(machine->arena, &needs.sonames, soname);
        }
        needs.major = needs.major ? needs.major : cp_major_needed_by(machine, program);
    }
    if (config->python)
        return needs;
    CP_EACH(const char, python, &command->pythons) {
        /* A host knows its own sys.path best. */
        if (config->python_executable && cp_equal(config->python_executable, python))
            break;
        if (!needs.python && has_own_cuda(machine, python))
            needs.python = python;
    }
    return needs;
}

cp_config cp_config_for(const cp_config *config, const cp_program_needs *needs) {
    cp_config adjusted = *config;
    adjusted.preferred_cuda = needs->major;
    if (needs->python) {
        adjusted.python = needs->python;
        adjusted.hosted = false;
    }
    return adjusted;
}

cp_config cp_config_under_run(cp_machine *machine, const char *program) {
    cp_arena *arena = machine->arena;
    cp_config outside = cp_config_outside_views(arena, machine->config), config = outside;
    /* What this process has loaded means nothing to the one that would be started. */
    config.sources &= ~(1U << CUPATH_SOURCE_LOADED);
    cp_resolver resolver;
    cp_resolver_begin(&resolver, &config);
    cp_command command = cp_read_command(resolver.machine, (const char *[]){program, NULL});
    cp_program_needs needs = cp_needs_of_command(resolver.machine, &command);
    config = cp_config_for(&config, &needs);
    cp_contents contents;
    if (cp_contents_choose(&contents, &resolver, true)) {
        cp_loader_path path =
            cp_loader_path_for(&contents, &command, &needs, cp_can_use_auditor(machine));
        cp_map first = cp_tree_targets(arena, &path.first), all = cp_tree_targets(arena, &path.all);
        outside.in_front = cp_duplicate(arena, &first, sizeof first);
        outside.fallbacks = cp_duplicate(arena, &all, sizeof all);
    }
    if (contents.nvcc) {
        const char *bin = cp_parent(arena, contents.nvcc->path);
        const char *path = cp_config_value(&outside, "PATH");
        outside = cp_config_with(arena, &outside, "CUDA_HOME", cp_parent(arena, bin));
        outside = cp_config_with(
            arena, &outside, "PATH",
            cp_concat(arena, bin, CP_PATH_LIST_SEPARATOR, path ? path : cp_os_default_path));
    }
    /* With a mistake such as a bad override, `run` starts nothing, and so it improves nothing. */
    cupath_status fault = resolver.arena->fault;
    if (fault == CUPATH_NO_MEMORY || fault == CUPATH_IO_ERROR || fault == CUPATH_INTERRUPTED)
        cp_fail(arena, fault, cp_copy(arena, resolver.arena->fault_message));
    cp_resolver_end(&resolver, NULL);
    return fault ? *machine->config : outside;
}
