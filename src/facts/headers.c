/* The version that a product's headers state in their macros. */
#include "facts/facts.h"
#include "formats/c_headers.h"

/* Nearly every header has its macros within the short read. The long one costs over 20 us more. */
static cp_version read_header_version(cp_machine *machine, const char *macros, const char *path) {
    enum {
        SHORT_READ = 7168,
        LONG_READ = 65536
    };
    char start[SHORT_READ + 1] = "";
    cp_input input;
    if (cp_disk_open(machine, path, &input)) {
        cp_input_read(&input, 0, start, input.size < SHORT_READ ? (size_t)input.size : SHORT_READ);
        cp_input_close(&input);
    }
    const char *text = cp_defines_all(machine->arena, start, macros)
                           ? start
                           : cp_disk_text(machine, path, LONG_READ);
    return cp_macros_version(machine->arena, text ? text : "", macros);
}

static cp_version version_in(cp_machine *machine, const char *macros, const char *path) {
    const cp_version *known = cp_disk_recall(machine, macros, path);
    if (known)
        return *known;
    cp_version version = read_header_version(machine, macros, path);
    cp_disk_remember(machine, macros, path, cp_duplicate(machine->arena, &version, sizeof version));
    return version;
}

cp_version cp_header_version(cp_machine *machine, const cp_product *product, const char *include) {
    if (!product->version_macros)
        return (cp_version){0};
    CP_EACH_WORD(machine->arena, header, product->version_headers) {
        cp_version version =
            version_in(machine, product->version_macros, cp_join(machine->arena, include, header));
        if (version.count)
            return version;
    }
    return (cp_version){0};
}

cp_version cp_header_version_below(cp_machine *machine, const cp_product *product, cp_layout layout,
                                   const char *root, cp_version expected) {
    cp_arena *arena = machine->arena;
    CP_EACH_WORD(arena, dir, cp_for_processor(machine, cp_layout_dirs(layout, CUPATH_HEADER))) {
        cp_version stated = cp_header_version(machine, product, cp_join(arena, root, dir));
        if (stated.count && !cp_version_differs(stated, expected))
            return stated;
    }
    return (cp_version){0};
}
