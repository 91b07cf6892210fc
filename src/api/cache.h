/* What a context remembers between calls: its answers, what its searches read in files, and which
 * libraries it loaded itself. */
#ifndef CP_API_CACHE_H
#define CP_API_CACHE_H

#include "result/hit.h"

/* All zeros is empty. It is under cp_os_lock(). */
typedef struct cp_cache {
    struct cp_answer *answers;
    cp_lasting *lasting; /* NULL while a search has it. */
    cp_map own_loads;    /* Where each library that it loaded came from, by path. */
    cp_arena loads_arena;
} cp_cache;

typedef struct cp_question {
    bool is_load;
    cupath_kind kind;
    const char *name, *arch;
} cp_question;

/* Gives the earlier answer, a hit or a miss, as the public call would. False if there is none, or
 * if a file that it rested on or the NVIDIA libraries in the process have changed. */
bool cp_cache_get(cp_cache *cache, const cp_config *config, const cp_question *question,
                  cupath_hit **hit, char **error);

/* Lends a resolver that has just begun what earlier searches read. It must end with cp_cache_end().
 */
void cp_cache_begin(cp_cache *cache, cp_resolver *resolver);

/* Each keeps the outcome of that resolver's search. The second also fails the call with the miss.
 */
void cp_cache_put_hit(cp_cache *cache, cp_resolver *resolver, const cp_question *question,
                      const cp_candidate *choice, cupath_hit *hit);
void cp_cache_put_miss(cp_cache *cache, cp_resolver *resolver, const cp_question *question,
                       cp_search *search);

/* Ends the resolver as cp_resolver_end() does, but keeps what it read for the next search. */
cupath_status cp_cache_end(cp_cache *cache, cp_resolver *resolver, char **error);

void cp_cache_clear(cp_cache *cache);

/* Notes the source of each library that these steps are about to load. */
void cp_cache_note_loads(cp_cache *cache, cp_arena *arena, const cp_vector *steps);
/* Gives a library that this context loaded earlier its original source in place of `loaded`. `hit`
 * may be NULL. */
void cp_cache_trace_source(cp_cache *cache, const char *path, cupath_hit *hit);

#endif
