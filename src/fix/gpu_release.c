#include "fix/gpu_release.h"

#include "catalog/hardware.h"
#include "catalog/library_support.h"

/* The wheels that pin it and have its version are released with it, and so move with it. */
static const cp_fix *later_release(cp_machine *machine, const cp_candidate *library,
                                   cp_version least) {
    cp_arena *arena = machine->arena;
    const cp_package *wheel = cp_wheel_of(machine, library);
    if (!wheel)
        return NULL;
    cp_vector names = CP_LIST(arena, cp_canonical_name(arena, wheel->name)), requirements = {0};
    CP_EACH(const char, name, &names) {
        cp_vector demands = cp_demands_on(machine, name, false);
        CP_EACH(const cp_demand, demand, &demands) {
            if (cp_equal(demand->by->version, wheel->version))
                cp_push_unique(arena, &names, demand->by->name);
        }
        cp_push(arena, &requirements,
                cp_format(arena, "%s>=%s,<%d", name, cp_version_text(arena, least),
                          least.number[0] + 1));
    }
    return cp_fix_pip(machine, cp_site_of(machine, library), CP_INSTALL, NULL, requirements);
}

const cp_fix *cp_fix_release_for_gpu(cp_machine *machine, const cp_candidate *library, int gpu) {
    cp_arena *arena = machine->arena;
    library = library && library->whole ? library->whole : library;
    const cp_library_support *adding =
        library ? cp_support_that_adds(library->component->product, gpu) : NULL;
    if (adding)
        return later_release(machine, library, adding->since);
    const cp_library_support *dropping =
        library ? cp_support_that_drops(library->component->product, gpu) : NULL;
    const cp_package *wheel =
        dropping && dropping->since.count > 1 ? cp_wheel_of(machine, library) : NULL;
    if (!wheel || gpu < cp_requirements_of(wheel->number).oldest_gpu ||
        dropping->since.number[0] != cp_version_parse(wheel->version).number[0])
        return NULL;
    const char *requirement =
        cp_concat(arena, wheel->name, "<", cp_version_text(arena, dropping->since));
    return cp_fix_pip(machine, cp_site_of(machine, library), CP_INSTALL, NULL,
                      CP_LIST(arena, requirement));
}
