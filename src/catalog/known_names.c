#include "catalog/known_names.h"

#include "base/text.h"
#include "catalog/hardware.h"

enum {
    FIRST_MAJOR = 11,
    LAST_MINOR = 9
};

/* Of cuDNN 9, and then of 8. */
static const char cudnn_parts[] =
    "graph ops cnn adv heuristic engines_precompiled engines_runtime_compiled "
    "ops_infer ops_train cnn_infer cnn_train adv_infer adv_train";

cp_vector cp_known_file_names(cp_arena *arena, const cp_component *library) {
    cp_vector names = {0};
    int last_major = cp_newest_major() + 1;
    if (CP_IS_WINDOWS)
        return names;
    cp_push(arena, &names, library->file);
    for (int major = 0; major <= last_major; major++)
        cp_push(arena, &names, cp_format(arena, "%s.%d", library->file, major));
    /* CUDA 11's sonames have a minor. */
    for (int minor = 0; minor <= LAST_MINOR && library->product->flags & CP_RELEASED_AS_CUDA;
         minor++)
        cp_push(arena, &names, cp_format(arena, "%s.%d.%d", library->file, FIRST_MAJOR, minor));
    if (!library->required_parts)
        return names;
    if (library->product->flags & CP_RELEASED_AS_CUDA) {
        for (int release = FIRST_MAJOR * 10; release <= last_major * 10 + LAST_MINOR; release++)
            cp_push(arena, &names,
                    cp_format(arena, "%s%d.%d", library->parts, release / 10, release % 10));
        return names;
    }
    CP_EACH_WORD(arena, part, cudnn_parts) {
        for (int major = 8; major <= 10; major++)
            cp_push(arena, &names, cp_format(arena, "%s%s.so.%d", library->parts, part, major));
    }
    return names;
}
