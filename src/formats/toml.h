/* TOML, as pyproject.toml and the settings of Python's tools have it. */
#ifndef CP_TOML_H
#define CP_TOML_H

#include "base/vector.h"

/* A value, or the heading of a table, whose value is "". */
typedef struct cp_toml_entry {
    const char *key;   /* With slashes, and a number for each item of a list: tool/uv/index/0/url */
    const char *value; /* A string's content, or else the value as it is written. */
} cp_toml_entry;

/* Each cp_toml_entry before the first mistake. `text` may be NULL. */
cp_vector cp_toml_read(cp_arena *arena, const char *text);

/* The value of the first entry whose key matches one of a list of patterns, or NULL. */
const char *cp_toml_value(const cp_vector *entries, const char *patterns);

/* Whether there is an entry with this key, or below it. */
bool cp_toml_has(const cp_vector *entries, const char *key);

#endif
