/* Environment markers: the condition after the semicolon of a requirement. */
#ifndef CP_MARKER_H
#define CP_MARKER_H

#include "base/vector.h"

/* In this order, `and` is the least of its sides and `or` the greatest. */
typedef enum cp_truth {
    CP_FALSE,
    CP_UNSURE,
    CP_TRUE,
} cp_truth;

/* What markers may ask of the interpreter. Files do not show everything: NULL is unknown. */
typedef struct cp_marker_values {
    const char *python_version;
    const char *python_full_version;
    const char *os_name, *sys_platform, *platform_system, *platform_machine;
    const char *implementation_name, *platform_python_implementation;
} cp_marker_values;

/* `extra` is a canonical name, or "" for none. A malformed marker is CP_UNSURE. */
cp_truth cp_marker_holds(cp_arena *arena, const char *marker, const cp_marker_values *values,
                         const char *extra);

bool cp_is_marker(cp_arena *arena, const char *marker);

/* The canonical names that a marker, which may be NULL, may compare `extra` with. */
cp_vector cp_extras_in_marker(cp_arena *arena, const char *marker);

#endif
