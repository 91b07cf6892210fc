/* Text for people. Whatever a path holds, it cannot break a line or steer a terminal. */
#ifndef CP_MESSAGE_H
#define CP_MESSAGE_H

#include "base/text.h"
#include "base/vector.h"

/* As cupath_printable(). Applying it twice changes nothing more. */
const char *cp_printable(cp_arena *arena, const char *text);

/* One printable line, with paths as the platform writes them. */
const char *cp_phrase(cp_arena *arena, const char *format, ...) CP_PRINTF(2, 3);

const char *cp_join_all(cp_arena *arena, const cp_vector *strings, const char *separator);

/* As in "a, b and c", with `last` in place of "and". */
const char *cp_list_in_words(cp_arena *arena, const cp_vector *strings, const char *last);

/* A copy for the caller of a public function to free with cupath_string_free(), or NULL. */
char *cp_export_string(const char *text);

#endif
