#include "catalog/known_names.h"

#include "base/text.h"
#include "catalog/hardware.h"
#include "catalog/nvidia_names.h"

enum {
    FIRST_MAJOR = 11,
    LAST_MINOR = 9
};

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
    for (const char *const *part = cp_cudnn_parts; *part; part++) {
        for (int major = 8; major <= 10; major++)
            cp_push(arena, &names, cp_format(arena, "lib%s.so.%d", *part, major));
    }
    return names;
}
