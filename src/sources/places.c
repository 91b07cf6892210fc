#include "sources/places.h"

#include "base/message.h"

/* The sources that cupath guesses at mostly lead back to a toolkit that it has searched. */
static bool is_known_toolkit(cp_stage *stage, const char *root) {
    cp_machine *machine = stage->machine;
    if (stage->source >= CUPATH_SOURCE_INFERRED &&
        cp_disk_is_among(machine, &machine->toolkits, root))
        return true;
    cp_push(machine->arena, &machine->toolkits, root);
    return false;
}

void cp_add_place(cp_stage *stage, cp_layout layout, const char *root) {
    enum {
        MOST_PLACES = 4096
    };
    cp_arena *arena = stage->machine->arena;
    if (arena->fault || (layout == CP_LAYOUT_TOOLKIT && is_known_toolkit(stage, root)))
        return;
    if (stage->places.count == MOST_PLACES)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena, "the source %s is over the limit of %d directories at %s",
                          cupath_source_name(stage->source), MOST_PLACES, root));
    cp_place *place = CP_NEW(arena, cp_place);
    if (place)
        *place = (cp_place){stage->source, layout, root, stage->variable, stage->product};
    cp_push(arena, &stage->places, place);
}

const cp_vector *cp_toolkit_wheels_in(cp_machine *machine, const char *site) {
    return cp_disk_list(machine, cp_join(machine->arena, site, cp_toolkit_wheels_dir));
}
