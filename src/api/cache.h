/* What a context remembers between calls: its hits, and which libraries it loaded itself. */
#ifndef CP_API_CACHE_H
#define CP_API_CACHE_H

#include "api/context.h"

typedef struct cp_question {
    bool is_load;
    cupath_kind kind;
    const char *name, *arch;
    uint64_t generation; /* Of the loader, from before the search. */
} cp_question;

/* Differs when other NVIDIA libraries are loaded. */
uint64_t cp_hash_process(cp_machine *machine);

/* A hit that the caller now holds, or NULL. The answer to a find lapses when its file changes or
 * another NVIDIA library enters the process; that to a load never does, since the library stays. */
cupath_hit *cp_cache_get(cupath_context *context, const cp_question *question);

/* Keeps `hit`, unless memory is short. Drops the finds that preferred another CUDA major. */
void cp_cache_put(cupath_context *context, cp_resolver *resolver, const cp_question *question,
                  const cp_candidate *choice, cupath_hit *hit);

void cp_cache_clear(cupath_context *context);

/* Notes the source of each library that these steps are about to load. */
void cp_cache_note_loads(cupath_context *context, cp_arena *arena, const cp_vector *steps);
/* Gives a library that this context loaded earlier its original source in place of `loaded`. `hit`
 * may be NULL. */
void cp_cache_trace_source(cupath_context *context, const char *path, cupath_hit *hit);

#endif
