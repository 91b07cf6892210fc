/* A context's insides, for the files that implement the public calls. */
#ifndef CP_API_CONTEXT_H
#define CP_API_CONTEXT_H

#include "api/cache.h"

#include <cupath/find.h>

struct cupath_context {
    cp_arena arena;
    cp_config config;
    bool follows_process;    /* Its environment is a copy of the process's. */
    size_t stated_variables; /* How many entries from --env come before that copy. */
    cp_cache cache;
};

/* Fills in the configuration. Faults go to the machine's arena or the context's. */
void cp_configure(cp_machine *machine, cupath_context *context, const cupath_options *given);

/* The same for the options that describe a machine. `root` comes first, since the rest read files.
 */
void cp_configure_root(cp_machine *machine, cupath_context *context, const char *root);
void cp_configure_hardware(cp_machine *machine, cupath_context *context,
                           const cupath_options *options);
void cp_configure_ignored(cp_machine *machine, cupath_context *context, const char *const *lists);
/* Why a call cannot do `action` with these options, or NULL. */
const char *cp_refusal_to_act(cp_arena *arena, const cp_config *config, const char *action);
/* Makes that the call's fault. */
void cp_require_own_machine(cp_resolver *call, const char *action);

/* Starts a public call that has a result pointer. With a NULL context or `result`, the resolver has
 * a fault and this returns false. The resolver must be ended either way. */
bool cp_call_begin(cp_resolver *resolver, const cupath_context *context, const void *result);
/* The same for a call that can judge several nodes. */
bool cp_fleet_call_begin(cp_resolver *resolver, const cupath_context *context, const void *result);

/* A zeroed result of `size` bytes whose first member is its `cp_result *`; NULL after a fault. */
void *cp_call_result(cp_resolver *resolver, size_t size);
/* Ends the call. Stores `made`, which is from cp_call_result(), at `out`, or after a fault frees it
 * and stores NULL. */
cupath_status cp_call_end(cp_resolver *resolver, void *made, void *out, char **error);

#endif
