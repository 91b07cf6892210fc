/* Installs into a conda environment with the tool that made it, from the channel that it uses. */
#include "catalog/relations.h"
#include "catalog/releases.h"
#include "facts/distribution.h"
#include "fix/fix.h"
#include "formats/conda_match.h"
#include "loader/link_map.h"

#include <limits.h>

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

/* That of the environment's CUDA. NULL if it has none. cuda-version comes last: every channel has a
 * copy of it. */
static const char *cuda_channel(cp_machine *machine, const char *prefix) {
    cp_vector names = {0};
    for (size_t index = 0; index < cp_component_count; index++) {
        if (cp_components[index].product->flags & CP_TOOLKIT)
            cp_push(machine->arena, &names, cp_components[index].product->conda);
    }
    cp_push(machine->arena, &names, "cudatoolkit cuda-version");
    CP_EACH_WORD(machine->arena, name, cp_join_all(machine->arena, &names, " ")) {
        const char *channel = channel_of(machine, prefix, name);
        if (channel)
            return channel;
    }
    return NULL;
}

static cp_vector channels_for(cp_machine *machine, const char *prefix, const cp_vector *packages) {
    cp_arena *arena = machine->arena;
    cp_vector channels = {0};
    CP_EACH(const char, spec, packages) {
        const char *name = cp_conda_match_parse(arena, spec).name;
        /* These only bound the others, whose channels have them. */
        bool is_bound = cp_is_among(name, cp_conda_bounds);
        const char *channel = is_bound ? NULL : channel_of(machine, prefix, name);
        channel = channel ? channel : cuda_channel(machine, prefix);
        if (channel || !is_bound || !channels.count)
            cp_push_unique(arena, &channels, channel ? channel : "conda-forge");
    }
    return channels;
}

cp_vector cp_conda_channel_options(cp_machine *machine, const char *prefix,
                                   const cp_vector *packages) {
    cp_arena *arena = machine->arena;
    cp_vector channels =
        prefix ? channels_for(machine, prefix, packages) : CP_LIST(arena, "conda-forge");
    cp_vector options = {0};
    CP_EACH(const char, channel, &channels) {
        if (*channel)
            cp_extend(arena, &options, CP_LIST(arena, "-c", channel));
    }
    return options;
}

/* Builds for CUDA depend on the virtual package __cuda, which conda takes from the driver that it
 * can load. */
static const cp_fix *state_driver(cp_machine *machine) {
    static const char variable[] = "CONDA_OVERRIDE_CUDA";
    const char *stated = machine->config->driver;
    if (!stated && (cp_getenv(machine, variable) ||
                    cp_loader_gives(machine, cp_component_named(CUPATH_LIB, "cuda")->file)))
        return NULL;
    cp_version release =
        cp_release_of_driver(stated ? cp_version_parse(stated).number[0] : INT_MAX);
    return release.count
               ? cp_fix_set(machine->arena, variable, cp_version_text(machine->arena, release))
               : NULL;
}

static const cp_fix *change(cp_machine *machine, const char *prefix, cp_action_type type,
                            const char *options, cp_vector packages) {
    cp_arena *arena = machine->arena;
    cupath_action action = {.type = type, .tool = "conda", .place = prefix, .packages = packages};
    if (cp_pixi_workspace_of(machine, prefix))
        return cp_fix_pixi(machine, prefix, action, options);
    action.command = CP_LIST(arena, conda_program(machine),
                             type == CP_INSTALL ? "install" : "remove", "-y", "-p", prefix);
    if (type == CP_INSTALL)
        cp_extend(arena, &action.command, cp_conda_channel_options(machine, prefix, &packages));
    return cp_fix_with_packages(arena, action, options);
}

const cp_fix *cp_fix_conda(cp_machine *machine, const char *prefix, const char *options,
                           cp_vector packages) {
    return change(machine, prefix, CP_INSTALL, options,
                  cp_with_pins_freed(machine, prefix, &packages));
}

const cp_fix *cp_fix_conda_driver(cp_machine *machine, const char *prefix, int major) {
    return cp_fix_then(machine->arena, cp_fix_pixi_cuda(machine, prefix, major),
                       state_driver(machine));
}

const cp_fix *cp_fix_conda_unpin(cp_machine *machine, const char *prefix, cp_vector names) {
    return names.count ? change(machine, prefix, CP_REMOVE, "--force", names) : NULL;
}
