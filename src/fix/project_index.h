/* Makes a uv or Poetry project take some packages, and only those, from an index of builds. */
#ifndef CP_PROJECT_INDEX_H
#define CP_PROJECT_INDEX_H

#include "fix/action.h"
#include "fix/manifest.h"

/* The manifest's name for the index at `address`, or else a new one after this package. */
const char *cp_index_name(cp_machine *machine, const char *dir, const char *address,
                          const char *package);

/* Declares it in uv's manifest, unless that has it. */
const cp_fix *cp_fix_uv_index(cp_machine *machine, const char *dir, const char *name,
                              const char *address);

/* Whether `uv add --index` would give the package the wrong source, or none. */
bool cp_needs_written_source(cp_machine *machine, const char *dir, const char *package);

/* The refusal where a command would lose the package's other sources. */
const cp_fix *cp_fix_by_hand(cp_arena *arena, const char *dir, const char *package);

/* Writes its source anew, once it has been removed. Other systems keep the index that they had. */
const cp_fix *cp_fix_uv_source(cp_machine *machine, const char *dir, const char *package,
                               const char *index);

#endif
