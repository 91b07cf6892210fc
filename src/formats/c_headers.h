/* What NVIDIA's C headers say, read as text with no preprocessor. */
#ifndef CP_C_HEADERS_H
#define CP_C_HEADERS_H

#include "base/map.h"
#include "base/vector.h"
#include "base/version.h"

enum {
    CP_LARGEST_HEADER = 16 << 20
};

/* The version that a header's `macros` spell, in the notation of cp_product.version_macros. */
cp_version cp_macros_version(cp_arena *arena, const char *header, const char *macros);

/* Whether the start of a header defines each of those macros on a whole line. */
bool cp_defines_all(cp_arena *arena, const char *header, const char *macros);

/* Start from all zeros. */
typedef struct cp_function_names {
    cp_vector names;
    cp_map seen;
} cp_function_names;

/* Adds each function that a program which includes `header` can come to need, under any macros.
 * Their names are `prefix` and then a capital letter, as in cuInit. */
void cp_header_functions(cp_arena *arena, const char *header, const char *prefix,
                         cp_function_names *functions);

/* The newest major versions that nvcc accepts, from crt/host_config.h. Each is 0 if not stated. */
typedef struct cp_compiler_bounds {
    int gcc, clang;
} cp_compiler_bounds;

cp_compiler_bounds cp_header_compiler_bounds(const char *host_config);

/* The newest glibc whose math.h agrees with crt/math_functions.h; unknown if no limit shows. */
cp_version cp_header_glibc_bound(const char *math_functions);

#endif
