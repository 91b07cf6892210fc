/* cupath_verify() and cupath_verify_bytes(). */
#include "api/context.h"
#include "lock/snapshot.h"
#include "os/host.h"

#include <cupath/lock.h>

struct cupath_comparison {
    cp_result *owner;
    cupath_report report;
    int rank;
    size_t count;
};

/* MPI's come first: under mpirun inside a Slurm job, SLURM_PROCID is the launcher's own. */
static int rank_of(cp_resolver *resolver) {
    CP_EACH_WORD(resolver->arena, name, "OMPI_COMM_WORLD_RANK PMIX_RANK PMI_RANK SLURM_PROCID") {
        const char *value = cp_getenv(resolver->machine, name);
        if (value && cp_match("#", value))
            return cp_version_parse(value).number[0];
    }
    return -1;
}

static void refuse(cp_resolver *resolver, const char *name, const char *reason) {
    cp_fail(resolver->arena, CUPATH_BAD_ARGUMENT,
            cp_phrase(resolver->arena, "cannot read %s on %s: %s", name,
                      cp_os_host_name(resolver->arena), reason));
}

static cupath_comparison *compare(cp_resolver *resolver, const char *name, cp_lock lock) {
    if (lock.reason)
        refuse(resolver, name, lock.reason);
    cupath_comparison *made = cp_call_result(resolver, sizeof *made);
    if (made) {
        cp_result *result = made->owner;
        const char *host = cp_os_host_name(&result->arena);
        *made = (cupath_comparison){.owner = result,
                                    .report = {.arena = &result->arena, .host = host},
                                    .rank = rank_of(resolver),
                                    .count = lock.entries.count};
        cp_report_differences(resolver, &lock, &made->report);
        /* Among a job's ranks, even a failure must say whose it is. */
        cp_arena *arena = resolver->arena;
        if (arena->fault && arena->fault != CUPATH_NO_MEMORY) {
            const char *message = cp_phrase(arena, "on %s, %s", host, arena->fault_message);
            arena->fault_message = *message ? message : arena->fault_message;
        }
    }
    return made;
}

static bool begin(cp_resolver *resolver, cupath_context *context, const void *lock,
                  cupath_comparison **comparison) {
    bool is_begun = cp_call_begin(resolver, context, (void *)comparison);
    if (!lock)
        cp_fail(resolver->arena, CUPATH_BAD_ARGUMENT, "the lock is NULL");
    return is_begun && lock;
}

cupath_status cupath_verify(cupath_context *context, const char *path,
                            cupath_comparison **comparison, char **error) {
    cp_resolver resolver;
    cupath_comparison *made =
        begin(&resolver, context, path, comparison)
            ? compare(&resolver, path, cp_lock_from_file(resolver.arena, path))
            : NULL;
    return cp_call_end(&resolver, made, (void *)comparison, error);
}

cupath_status cupath_verify_bytes(cupath_context *context, const void *lock, size_t size,
                                  cupath_comparison **comparison, char **error) {
    cp_resolver resolver;
    cupath_comparison *made =
        begin(&resolver, context, lock, comparison)
            ? compare(&resolver, "the lock", cp_lock_read(resolver.arena, lock, size))
            : NULL;
    return cp_call_end(&resolver, made, (void *)comparison, error);
}

void cupath_comparison_free(cupath_comparison *comparison) {
    if (comparison)
        cp_result_release(comparison->owner);
}

const cupath_report *cupath_comparison_report(const cupath_comparison *comparison) {
    return &comparison->report;
}

const char *cupath_comparison_host(const cupath_comparison *comparison) {
    return comparison->report.host;
}

int cupath_comparison_rank(const cupath_comparison *comparison) {
    return comparison->rank;
}

size_t cupath_comparison_count(const cupath_comparison *comparison) {
    return comparison->count;
}
