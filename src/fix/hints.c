/* What a failed search suggests. Programs probe for optional libraries, so a miss must stay cheap:
 * only the frameworks' requirements are read. */
#include "fix/fix.h"
#include "sources/python.h"

const char *cp_pip_hint(cp_machine *machine, cp_vector requirements, const char *option) {
    cp_arena *arena = machine->arena;
    const cp_fix *fix = cp_fix_pip_unchecked(machine, NULL, CP_INSTALL, option, requirements);
    for (size_t index = 0; fix && index < fix->actions.count; index++) {
        const cupath_action *action = fix->actions.items[index];
        if (action->type == CP_INSTALL && !cp_equal(action->tool, "pip"))
            return cp_phrase(arena, "With %s:  %s", action->tool, cp_fix_line(arena, fix));
    }
    cupath_action plain = {.packages = requirements, .command = CP_LIST(arena, "pip", "install")};
    return cp_phrase(arena, "With pip:  %s",
                     cp_fix_line(arena, cp_fix_with_packages(arena, plain, option)));
}

const char *cp_wheel_hint(cp_machine *machine, const char *wheel, const char *option) {
    cp_arena *arena = machine->arena;
    cp_requirement requirement = {.name = wheel};
    cp_vector demands = cp_demands_on(machine, wheel, true);
    cp_narrow(machine, &requirement, &demands);
    const char *text = cp_requirement_text(arena, &requirement);
    cp_vector twins = cp_twins_of(machine, wheel);
    CP_EACH(const cp_distribution, twin, &twins) {
        cp_vector users = cp_demands_on(machine, twin->name, true);
        const cp_demand *user = cp_at(&users, 0);
        if (user)
            return cp_phrase(arena,
                             "Its wheel, %s, would overwrite the %s that %s uses: install it in "
                             "another environment.",
                             wheel, twin->name, user->by->name);
    }
    return cp_pip_hint(machine, CP_LIST(arena, text), option);
}

const char *cp_conda_hint(cp_machine *machine, cp_vector specs) {
    cp_arena *arena = machine->arena;
    const char *prefix = cp_python_of(machine)->prefix;
    if (!cp_is_conda_prefix(machine, prefix))
        prefix = cp_getenv_path(machine, "CONDA_PREFIX");
    if (cp_pixi_workspace_of(machine, prefix))
        return cp_phrase(arena, "With pixi:  %s",
                         cp_fix_line(arena, cp_fix_conda(machine, prefix, NULL, specs)));
    cp_vector command = CP_LIST(arena, "conda", "install");
    cp_extend(arena, &command, cp_conda_channel_options(machine, prefix, &specs));
    const char *line = cp_fix_line(arena, cp_fix_run(arena, command));
    return cp_phrase(arena, "With conda:  %s %s", line ? line : "",
                     cp_join_all(arena, &specs, " "));
}
