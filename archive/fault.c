#include "stream.h"

#include "base/text.h"

void refuse(cp_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!arena->fault)
        cp_fail(arena, CUPATH_IO_ERROR, cp_vformat(arena, format, arguments));
    va_end(arguments);
}
