/* A context's earlier searches, whose work the next one need not repeat. */
#ifndef CP_API_HISTORY_H
#define CP_API_HISTORY_H

#include "api/cache.h"

typedef struct cp_history cp_history;

/* Gives a resolver that has just begun the context's history, which no other thread then has.
 * NULL if memory is short. Ending it and forgetting accept that. */
cp_history *cp_history_take(cupath_context *context, cp_resolver *resolver);
/* Ends the resolver as cp_resolver_end() does, but keeps its work for the next search. */
cupath_status cp_history_end(cupath_context *context, cp_history *history, cp_resolver *resolver,
                             char **error);
void cp_history_clear(cupath_context *context);

/* Whether this question missed before, and nothing that the search read has changed since. If so,
 * stores its message. */
bool cp_history_repeats_miss(cupath_context *context, const cp_question *question, char **error);
/* Fails the call with the miss of `search`, and remembers that. */
void cp_history_fail_with_miss(cp_history *history, cp_resolver *resolver,
                               const cp_question *question, cp_search *search);
/* Forgets the bare directories on a long sys.path if there has been time to install a wheel in one.
 * True if so: a miss may then be wrong. */
bool cp_history_forget_bare_dirs(cp_history *history);

#endif
