#include "api/cache.h"

#include "base/checksum.h"
#include "loader/loader.h"

struct cp_cached {
    struct cp_cached *next;
    cp_question question;
    uint64_t process; /* A hash of the NVIDIA libraries that were loaded. */
    int major;        /* The preferred one, or 0 if it played no part. */
    cupath_hit *hit;
    const char *file; /* The hit lapses when this file changes. NULL for one that is loaded. */
    cp_file_info info;
};

typedef struct origin {
    cupath_source source;
    const char *variable;
} origin;

uint64_t cp_hash_process(cp_machine *machine) {
    uint64_t hash = CP_EMPTY_CHECKSUM;
    CP_EACH(const cp_module, module, cp_modules(machine)) {
        if (cp_looks_like_nvidia(module->soname))
            hash = cp_checksum_add(hash, module->path, strlen(module->path));
    }
    return hash;
}

static struct cp_cached **link_to(cupath_context *context, const cp_question *asked) {
    struct cp_cached **link = &context->cache;
    for (; *link; link = &(*link)->next) {
        const cp_question *kept = &(*link)->question;
        if (kept->is_load == asked->is_load && kept->kind == asked->kind &&
            cp_equal(kept->name, asked->name) &&
            (kept->arch && asked->arch ? cp_equal(kept->arch, asked->arch)
                                       : kept->arch == asked->arch))
            break;
    }
    return link;
}

/* With `process` NULL, only a hit from this very generation of the loader will do. The entry lives
 * as long as its hit, which the caller now holds. */
static const struct cp_cached *take(cupath_context *context, const cp_question *question,
                                    const uint64_t *process, bool *is_kept) {
    cp_os_lock();
    struct cp_cached *entry = *link_to(context, question);
    *is_kept = entry != NULL;
    if (entry && process && entry->process == *process)
        entry->question.generation = question->generation;
    if (entry && entry->question.generation != question->generation)
        entry = NULL;
    if (entry)
        entry->hit->owner->holders++;
    cp_os_unlock();
    return entry;
}

cupath_hit *cp_cache_get(cupath_context *context, const cp_question *question) {
    bool is_kept;
    const struct cp_cached *entry = take(context, question, NULL, &is_kept);
    if (!is_kept || (entry && !entry->file))
        return entry ? entry->hit : NULL;
    cp_resolver resolver;
    cp_resolver_begin(&resolver, &context->config);
    if (!entry) {
        uint64_t process = cp_hash_process(resolver.machine);
        entry = resolver.arena->fault ? NULL : take(context, question, &process, &is_kept);
    }
    bool is_changed = entry && entry->file &&
                      !cp_is_unchanged(cp_disk_info(resolver.machine, entry->file), entry->info);
    cupath_hit *hit = entry ? entry->hit : NULL;
    if (!cp_resolver_end(&resolver, NULL) && !is_changed)
        return hit;
    cupath_hit_free(hit);
    return NULL;
}

static void release_entries(struct cp_cached *entry) {
    while (entry) {
        struct cp_cached *next = entry->next;
        cupath_hit_free(entry->hit);
        entry = next;
    }
}

void cp_cache_put(cupath_context *context, cp_resolver *resolver, const cp_question *question,
                  const cp_candidate *choice, cupath_hit *hit) {
    /* The entry lives in the hit's own memory, which no other thread can reach yet. */
    cp_arena *arena = &hit->owner->arena;
    struct cp_cached *fresh = CP_NEW(arena, struct cp_cached), *dropped = NULL;
    if (!fresh)
        return;
    *fresh = (struct cp_cached){NULL,
                                *question,
                                cp_hash_process(resolver->machine),
                                resolver->evidence ? resolver->evidence->major : 0,
                                hit,
                                NULL,
                                {0}};
    if (!question->is_load && !cp_is_loaded(choice)) {
        fresh->file = cp_copy(arena, choice->file);
        fresh->info = cp_disk_info(resolver->machine, choice->file);
    }
    fresh->question.name = cp_copy(arena, question->name);
    fresh->question.arch = cp_copy(arena, question->arch);
    if (arena->fault || resolver->arena->fault)
        return;
    cp_os_lock();
    const struct cp_cached *replaced = *link_to(context, question);
    for (struct cp_cached **link = &context->cache, *entry; (entry = *link) != NULL;) {
        bool is_outdated = !entry->question.is_load && entry->major && fresh->major &&
                           entry->major != fresh->major;
        if (entry != replaced && !is_outdated) {
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        entry->next = dropped;
        dropped = entry;
    }
    hit->owner->holders++;
    fresh->next = context->cache;
    context->cache = fresh;
    cp_os_unlock();
    release_entries(dropped);
}

void cp_cache_clear(cupath_context *context) {
    cp_os_lock();
    struct cp_cached *entries = context->cache;
    context->cache = NULL;
    context->own_loads = (cp_map){0};
    cp_arena_free(&context->loads_arena);
    cp_os_unlock();
    release_entries(entries);
}

void cp_cache_note_loads(cupath_context *context, cp_arena *arena, const cp_vector *steps) {
    cp_arena *keep = &context->loads_arena;
    cp_os_lock();
    CP_EACH(const cp_step, step, steps) {
        const cp_candidate *library = step->library;
        if (!step->is_loaded && !cp_map_get(&context->own_loads, library->path))
            cp_map_add(keep, &context->own_loads, cp_copy(keep, library->path),
                       CP_MAKE(keep, origin, library->source, cp_copy(keep, library->variable)));
    }
    if (keep->fault)
        cp_fail(arena, keep->fault, keep->fault_message);
    keep->fault = CUPATH_OK;
    cp_os_unlock();
}

void cp_cache_trace_source(cupath_context *context, const char *path, cupath_hit *hit) {
    cp_os_lock();
    const origin *load = hit ? cp_map_get(&context->own_loads, path) : NULL;
    if (load) {
        hit->source = load->source;
        hit->variable = cp_copy(&hit->owner->arena, load->variable);
    }
    cp_os_unlock();
}
