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

static void refuse(cp_resolver *resolver, const char *name, const char *problem) {
    cp_fail(resolver->arena, CUPATH_BAD_ARGUMENT,
            cp_phrase(resolver->arena, "cannot read %s on %s: %s", name,
                      cp_os_host_name(resolver->arena), problem));
}

static cupath_comparison *compare(cp_resolver *resolver, const char *name, const void *bytes,
                                  size_t size) {
    cp_lock lock = cp_lock_read(resolver->arena, bytes, size);
    if (lock.problem)
        refuse(resolver, name, lock.problem);
    cupath_comparison *made = cp_call_result(resolver, sizeof *made);
    if (made) {
        cp_result *result = made->owner;
        const char *host = cp_os_host_name(&result->arena);
        *made = (cupath_comparison){.owner = result,
                                    .report = {.arena = &result->arena, .host = host},
                                    .rank = rank_of(resolver),
                                    .count = lock.entries.count};
        cp_report_differences(resolver, &lock.entries, &made->report);
        /* Among a job's ranks, even a failure must say whose it is. */
        cp_arena *arena = resolver->arena;
        if (arena->fault && arena->fault != CUPATH_NO_MEMORY) {
            const char *message = cp_phrase(arena, "on %s, %s", host, arena->fault_message);
            arena->fault_message = *message ? message : arena->fault_message;
        }
    }
    return made;
}

static cupath_comparison *compare_with_file(cp_resolver *resolver, const char *path) {
    static const char *const problems[] = {
        [CP_FILE_ABSENT] = "it does not exist",
        [CP_FILE_FORBIDDEN] = "this user may not read it",
        [CP_FILE_REGULAR] = "it shrank while it was read",
        [CP_FILE_DIRECTORY] = "it is a directory",
        [CP_FILE_OTHER] = "it is a pipe or a device; pass - to read standard input"};
    cp_arena *arena = resolver->arena;
    const void *bytes = NULL;
    size_t size = 0;
    cp_input input;
    if (cp_input_open(&input, arena, cp_typed_path(resolver->machine, path), NULL)) {
        size = input.size > CUPATH_LARGEST_LOCK ? CUPATH_LARGEST_LOCK + 1 : (size_t)input.size;
        bytes = cp_input_slice(&input, 0, size);
        cp_input_close(&input);
    }
    if (!bytes)
        refuse(resolver, path, problems[input.opened.info.type]);
    return bytes ? compare(resolver, path, bytes, size) : NULL;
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
        begin(&resolver, context, path, comparison) ? compare_with_file(&resolver, path) : NULL;
    return cp_call_end(&resolver, made, (void *)comparison, error);
}

cupath_status cupath_verify_bytes(cupath_context *context, const void *lock, size_t size,
                                  cupath_comparison **comparison, char **error) {
    cp_resolver resolver;
    cupath_comparison *made = begin(&resolver, context, lock, comparison)
                                  ? compare(&resolver, "the lock", lock, size)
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
