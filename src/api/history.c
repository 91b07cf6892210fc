#include "api/history.h"

#include "machine/recall.h"
#include "report/miss.h"

#include <stdlib.h>

enum {
    MOST_SEARCHES = 16, /* Then it starts anew, so that memory stays small. */
    TIME_TO_INSTALL_MS = 1000
};

struct cp_history {
    cp_arena arena; /* Of all the searches. During one, the resolver has it. */
    cp_machine *last;
    int searches;
    cp_map misses;
    cp_bare_dirs bare_dirs;
    int64_t bare_since_ms; /* The end of the search that found the first of them, or 0. */
    int64_t start_ns;
};

typedef struct miss {
    const char *message;
    uint64_t process;
    cp_vector stamps;
} miss;

static cp_history *swap(cupath_context *context, cp_history *history) {
    cp_os_lock();
    cp_history *old = context->history;
    context->history = history;
    cp_os_unlock();
    return old;
}

static void free_history(cp_history *history) {
    if (!history)
        return;
    if (history->last)
        cp_machine_end(history->last);
    cp_arena_free(&history->arena);
    cp_arena_free(&history->bare_dirs.arena);
    free(history);
}

void cp_history_clear(cupath_context *context) {
    free_history(swap(context, NULL));
}

/* The process keeps running the file that it loaded, whatever becomes of the path. */
static void keep_loaded_files(cp_machine *machine) {
    CP_EACH(const cp_module, module, cp_modules(machine)) {
        const cp_module *before = cp_module_named(machine->earlier, module->soname);
        if (before && before->address == module->address && module->address)
            cp_disk_assume_unchanged(machine, module->path);
    }
}

cp_history *cp_history_take(cupath_context *context, cp_resolver *resolver) {
    cp_history *history = swap(context, NULL);
    if (!history && (history = calloc(1, sizeof *history)) == NULL) {
        cp_fail(resolver->arena, CUPATH_NO_MEMORY, "out of memory");
        return NULL;
    }
    *resolver->arena = history->arena;
    history->arena = (cp_arena){0};
    history->start_ns = cp_os_now_ns();
    resolver->machine->earlier = history->last;
    resolver->machine->will_be_recalled = true;
    resolver->machine->bare_dirs = &history->bare_dirs;
    if (history->last) {
        history->last->arena = resolver->arena;
        resolver->machine->mapping = history->last->mapping;
        history->last->mapping = (cp_mapping){0};
        keep_loaded_files(resolver->machine);
    }
    return history;
}

cupath_status cp_history_end(cupath_context *context, cp_history *history, cp_resolver *resolver,
                             char **error) {
    if (!history)
        return cp_resolver_end(resolver, error);
    cp_arena *arena = resolver->arena;
    if (!history->bare_since_ms && history->bare_dirs.paths.count)
        history->bare_since_ms = cp_os_ticks_ms();
    cupath_status status = arena->fault;
    history->last = cp_duplicate(arena, resolver->machine, sizeof *history->last);
    arena->fault = status;
    bool is_kept = (!status || status == CUPATH_NOT_FOUND) && history->last &&
                   ++history->searches < MOST_SEARCHES;
    if (is_kept) {
        resolver->machine->mapping = (cp_mapping){0}; /* The copy has it now. */
        history->arena = *arena;
        history->arena.fault = CUPATH_OK;
        *arena = (cp_arena){.fault = status, .fault_message = arena->fault_message};
    } else {
        *history =
            (cp_history){.bare_dirs = history->bare_dirs, .bare_since_ms = history->bare_since_ms};
    }
    cp_resolver_end(resolver, error);
    free_history(swap(context, history));
    return status;
}

static const char *key_of(cp_arena *arena, const cp_question *question) {
    return cp_format(arena, "%d %s\n%s", question->kind, question->name,
                     question->arch ? question->arch : "");
}

bool cp_history_repeats_miss(cupath_context *context, const cp_question *question, char **error) {
    cp_history *history = swap(context, NULL);
    cp_resolver check;
    cp_resolver_begin(&check, &context->config);
    const miss *kept = history && history->misses.count
                           ? cp_map_get(&history->misses, key_of(check.arena, question))
                           : NULL;
    bool holds = kept && kept->message && !cp_history_forget_bare_dirs(history) &&
                 kept->process == cp_hash_process(check.machine) &&
                 cp_stamps_hold(check.machine, &kept->stamps);
    holds = !cp_resolver_end(&check, NULL) && holds;
    if (holds && error)
        *error = cp_export_string(kept->message);
    if (history)
        free_history(swap(context, history));
    return holds;
}

void cp_history_fail_with_miss(cp_history *history, cp_resolver *resolver,
                               const cp_question *question, cp_search *search) {
    cp_arena *arena = resolver->arena;
    cp_machine *machine = resolver->machine;
    miss fresh = {.process = cp_hash_process(machine)};
    bool is_lasting = cp_list_stamps(machine, history->start_ns, cp_is_known_sound, &fresh.stamps);
    const char *key = key_of(arena, question);
    miss *kept = cp_map_get(&history->misses, key);
    if (!kept && (kept = CP_NEW(arena, miss)) != NULL)
        cp_map_add(arena, &history->misses, key, kept);
    cp_fail_with_miss(resolver, search);
    fresh.message = is_lasting && arena->fault == CUPATH_NOT_FOUND ? arena->fault_message : NULL;
    if (kept)
        *kept = fresh;
}

bool cp_history_forget_bare_dirs(cp_history *history) {
    if (!history || !history->bare_since_ms ||
        cp_os_ticks_ms() - history->bare_since_ms < TIME_TO_INSTALL_MS)
        return false;
    cp_arena_free(&history->bare_dirs.arena);
    history->bare_dirs = (cp_bare_dirs){0};
    history->bare_since_ms = 0;
    history->misses = (cp_map){0};
    return true;
}
