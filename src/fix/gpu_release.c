#include "fix/gpu_release.h"

#include "catalog/hardware.h"
#include "catalog/library_support.h"

const cp_fix *cp_fix_release_for_gpu(cp_machine *machine, const cp_candidate *library, int gpu) {
    cp_arena *arena = machine->arena;
    library = library && library->whole ? library->whole : library;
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
