/* Conda's match specifications, in the form that records use: "NAME [VERSIONS [BUILD]]". */
#ifndef CP_CONDA_MATCH_H
#define CP_CONDA_MATCH_H

#include "base/arena.h"

typedef struct cp_conda_match {
    const char *name;
    const char *versions; /* As in ">=12.4,<13|11.8.*"; "*" for any. */
} cp_conda_match;

/* Also reads what people type, as in "cuda-version=12.9". */
cp_conda_match cp_conda_match_parse(cp_arena *arena, const char *text);

/* Terms in parentheses and regular expressions allow every version. */
bool cp_conda_versions_allow(cp_arena *arena, const char *versions, const char *version);

#endif
