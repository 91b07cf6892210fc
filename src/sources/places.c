#include "sources/places.h"

/* The sources that cupath guesses at mostly lead back to a toolkit that they have named already. */
static bool is_repeat(cp_stage *stage, cp_layout layout, const char *root) {
    if (stage->source < CUPATH_SOURCE_INFERRED || layout == CP_LAYOUT_LIBRARIES)
        return false;
    CP_EACH(const cp_place, place, &stage->places) {
        if (place->layout == layout && cp_disk_is_same(stage->machine, place->root, root))
            return true;
    }
    return false;
}

void cp_add_place(cp_stage *stage, cp_layout layout, const char *root) {
    enum {
        MOST_PLACES = 4096
    };
    cp_arena *arena = stage->machine->arena;
    if (arena->fault || is_repeat(stage, layout, root))
        return;
    if (stage->places.count == MOST_PLACES)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena, "the source %s is over the limit of %d directories at %s",
                          cupath_source_name(stage->source), MOST_PLACES, root));
    cp_push(arena, &stage->places,
            CP_MAKE(arena, cp_place, stage->source, layout, root, stage->variable, stage->product,
                    false));
}
