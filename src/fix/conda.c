/* Installs into a conda environment with the tool that made it, from the channel that it uses. */
#include "facts/distribution.h"
#include "fix/fix.h"
#include "formats/conda_match.h"

const char *cp_pixi_workspace_of(cp_machine *machine, const char *prefix) {
    return prefix ? cp_strip_elements(machine->arena, prefix, ".pixi/envs/*") : NULL;
}

static const char *conda_program(cp_machine *machine) {
    CP_EACH_WORD(machine->arena, name, "conda mamba micromamba") {
        if (cp_which(machine, name))
            return name;
    }
    CP_EACH_WORD(machine->arena, variable, "CONDA_EXE MAMBA_EXE") {
        const char *path = cp_getenv(machine, variable);
        if (path)
            return path;
    }
    return "conda";
}

static const char *channel_of(cp_machine *machine, const char *prefix, const char *name) {
    const cp_conda_record *record = cp_conda_package(machine, prefix, name);
    return record ? cp_conda_channel(machine->arena, record) : NULL;
}

/* That of the environment's CUDA. cuda-version comes last: every channel has a copy of it. */
static const char *cuda_channel(cp_machine *machine, const char *prefix) {
    const char *channel = NULL;
    for (size_t index = 0; !channel && index < cp_component_count; index++) {
        const cp_product *product = cp_components[index].product;
        CP_EACH_WORD(machine->arena, name, product->flags & CP_TOOLKIT ? product->conda : NULL) {
            channel = channel ? channel : channel_of(machine, prefix, name);
        }
    }
    CP_EACH_WORD(machine->arena, name, "cudatoolkit cuda-version") {
        channel = channel ? channel : channel_of(machine, prefix, name);
    }
    return channel ? channel : "conda-forge";
}

cp_vector cp_conda_channels(cp_machine *machine, const char *prefix, const cp_vector *packages) {
    cp_arena *arena = machine->arena;
    cp_vector channels = {0};
    CP_EACH(const char, spec, packages) {
        const char *name = cp_conda_match_parse(arena, spec).name;
        const char *channel =
            cp_equal(name, "cuda-version") ? NULL : channel_of(machine, prefix, name);
        cp_push_unique(arena, &channels, channel ? channel : cuda_channel(machine, prefix));
    }
    return channels;
}

/* A pixi workspace lists its own channels, and changes only through its manifest. */
static const cp_fix *with_pixi(cp_arena *arena, const char *prefix, const char *workspace,
                               bool is_reinstall, cp_vector packages) {
    cupath_action action = {
        .type = CP_INSTALL, .tool = "pixi", .place = prefix, .packages = packages};
    action.command =
        CP_LIST(arena, "pixi", is_reinstall ? "reinstall" : "add", "--manifest-path", workspace);
    if (is_reinstall)
        cp_extend(arena, &action.command, CP_LIST(arena, "--environment", cp_basename(prefix)));
    CP_EACH(const char, spec, &packages) {
        cp_push(arena, &action.command,
                is_reinstall ? cp_conda_match_parse(arena, spec).name : spec);
    }
    return cp_fix_of(arena, action);
}

const cp_fix *cp_fix_conda(cp_machine *machine, const char *prefix, const char *options,
                           cp_vector packages) {
    cp_arena *arena = machine->arena;
    const char *workspace = cp_pixi_workspace_of(machine, prefix);
    if (workspace)
        return with_pixi(arena, prefix, workspace, cp_is_among("--force-reinstall", options),
                         packages);
    cupath_action action = {
        .type = CP_INSTALL, .tool = "conda", .place = prefix, .packages = packages};
    action.command = CP_LIST(arena, conda_program(machine), "install", "-y", "-p", prefix);
    cp_vector channels = cp_conda_channels(machine, prefix, &packages);
    CP_EACH(const char, channel, &channels) {
        cp_extend(arena, &action.command, CP_LIST(arena, "-c", channel));
    }
    return cp_fix_with_packages(arena, action, options);
}
