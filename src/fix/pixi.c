/* A pixi workspace lists its own channels, and changes only through its manifest. */
#include "facts/distribution.h"
#include "fix/fix.h"
#include "formats/settings.h"

const char *cp_pixi_workspace_of(cp_machine *machine, const char *prefix) {
    return prefix ? cp_strip_elements(machine->arena, prefix, ".pixi/envs/*") : NULL;
}

/* pixi has none of pip's or conda's options. It reinstalls by name, and only its manifest can name
 * an index. */
const cp_fix *cp_fix_pixi(cp_machine *machine, const char *prefix, cupath_action action,
                          const char *options) {
    cp_arena *arena = machine->arena;
    bool is_reinstall = cp_is_among("--force-reinstall", options);
    bool is_conda = cp_equal(action.tool, "conda");
    if (!is_reinstall && cp_is_among("--index-url", options))
        return NULL;
    const char *verb = action.type == CP_REMOVE ? "remove" : is_reinstall ? "reinstall" : "add";
    action.tool = "pixi";
    action.command =
        CP_LIST(arena, "pixi", verb, "--manifest-path", cp_pixi_workspace_of(machine, prefix),
                is_reinstall || is_conda ? NULL : "--pypi",
                cp_is_among("--force", options) ? "--no-install" : NULL);
    if (is_reinstall)
        cp_extend(arena, &action.command, CP_LIST(arena, "--environment", cp_basename(prefix)));
    CP_EACH(const char, package, &action.packages) {
        cp_push(arena, &action.command,
                is_reinstall ? cp_copy_n(arena, package, strcspn(package, "=")) : package);
    }
    return cp_fix_of(arena, action);
}

/* That of the pixi which last changed the environment. */
static cp_version pixi_version(cp_machine *machine, const char *prefix) {
    enum {
        LARGEST_STATE = 1 << 16
    };
    const char *state =
        cp_disk_text(machine, cp_join(machine->arena, prefix, "conda-meta/pixi"), LARGEST_STATE);
    const char *value = cp_setting(machine->arena, state, "\"pixi_version\"", ':');
    return cp_version_parse(value ? cp_after(value, "\"") : NULL);
}

const cp_fix *cp_fix_pixi_cuda(cp_machine *machine, const char *prefix, int major) {
    static const cp_version first_with_platforms = {2, {0, 71}};
    cp_arena *arena = machine->arena;
    const char *workspace = cp_pixi_workspace_of(machine, prefix);
    const char *cuda = cp_format(arena, "%d", major);
    if (!workspace)
        return NULL;
    if (cp_version_older(pixi_version(machine, prefix), first_with_platforms))
        return cp_fix_run(arena, CP_LIST(arena, "pixi", "workspace", "system-requirements", "add",
                                         "--manifest-path", workspace, "cuda", cuda));
    const cp_conda_record *python = cp_conda_package(machine, prefix, "python");
    return python && python->subdir
               ? cp_fix_run(arena, CP_LIST(arena, "pixi", "workspace", "platform", "edit",
                                           "--manifest-path", workspace, "--no-install",
                                           python->subdir, "--cuda", cuda))
               : NULL;
}
