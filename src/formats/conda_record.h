/* What conda, mamba and pixi write about an installed package in conda-meta. */
#ifndef CP_CONDA_RECORD_H
#define CP_CONDA_RECORD_H

#include "base/vector.h"

typedef struct cp_conda_record {
    const char *name, *version, *build, *channel, *url, *subdir; /* Each may be NULL. */
    cp_vector depends, constrains; /* Match specifications, as text. */
    cp_vector files;               /* Relative to the prefix. */
} cp_conda_record;

/* Reads as far as the text is sound JSON, so the start of a large record gives its first fields.
 * True if that was all of it. */
bool cp_conda_record_read(cp_arena *arena, const char *json, cp_conda_record *record);

/* What to give `--channel` for more from the same place, or NULL if the record does not say. It is
 * "" where the address may hold a credential. */
const char *cp_conda_channel(cp_arena *arena, const cp_conda_record *record);

bool cp_conda_depends_on(cp_arena *arena, const cp_conda_record *record, const char *name);

#endif
