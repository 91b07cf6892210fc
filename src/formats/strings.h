/* What the string literals of a program or library show of its use of CUDA. */
#ifndef CP_STRINGS_H
#define CP_STRINGS_H

#include "formats/sections.h"

typedef struct cp_strings {
    /* The strings that end in a library's file name, from the name on, or whole where they are an
     * absolute path. The linker stores "libx.so" as the end of "cannot open libx.so". In Rust and
     * Go, also each name that other text follows. */
    cp_vector libraries;
    bool holds_cupath; /* So `libraries` has the names in cupath's catalog too. */
    bool has_static_runtime;
    int runtime_major; /* Of that runtime. 0 for one before CUDA 11.3. */
} cp_strings;

/* `is_wanted` gets each file name, and says whether to keep it. It takes a search of the sections
 * that hold literals, and a second where the runtime is linked in. An ELF file that cannot call
 * dlopen() may be skipped: it opens no library by name, and the runtime would need that call. */
cp_strings cp_read_strings(cp_input *input, const cp_binary *binary, const cp_vector *sections,
                           bool (*is_wanted)(const char *file_name));

/* The next few characters after the first literal that holds `start`, or NULL if none does. */
const char *cp_read_string_after(cp_input *input, const cp_vector *sections, const char *start);

/* Whether this function, which the binary imports, opens a library by name. */
bool cp_opens_libraries(const cp_binary *binary, const char *function);

#endif
