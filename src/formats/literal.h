/* Quoted strings, as JSON and Python write them. */
#ifndef CP_LITERAL_H
#define CP_LITERAL_H

#include "base/arena.h"

/* What follows the string that starts at `text`. NULL if none starts there, or it has no end. */
const char *cp_skip_literal(const char *text);

/* The same, and stores the string's value in UTF-8. */
const char *cp_take_literal(cp_arena *arena, const char *text, const char **value);

#endif
