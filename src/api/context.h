/* A context's insides, for the files that implement the public calls. */
#ifndef CP_API_CONTEXT_H
#define CP_API_CONTEXT_H

#include "resolve/resolver.h"

#include <cupath/find.h>

struct cupath_context {
    cp_arena arena;
    cp_config config;
    /* Both under cp_os_lock(). */
    struct cp_cached *cache;
    struct cp_own_load *own_loads;
};

/* Fills in the configuration. Faults go to the machine's arena or the context's. */
void cp_configure(cp_machine *machine, cupath_context *context, const cupath_options *given);

/* Starts a public call that has a result pointer. With a NULL context or `result`, the resolver has
 * a fault and this returns false. The resolver must be ended either way. */
bool cp_call_begin(cp_resolver *resolver, const cupath_context *context, const void *result);

#endif
