#include "api/cache.h"

#include "base/checksum.h"
#include "loader/loader.h"
#include "machine/stamps.h"
#include "report/miss.h"
#include "sources/python.h"

/* It lives in the memory of its `owner`, which the cache holds. */
typedef struct cp_answer {
    struct cp_answer *next;
    cp_result *owner;
    cp_question question;
    cupath_hit *hit;
    const char *miss; /* The message, if there is no hit. */
    cp_vector stamps;
    uint64_t process;    /* A hash of the NVIDIA libraries that were loaded. */
    uint64_t generation; /* Of the loader, when that hash was last seen to hold; or 0. */
} cp_answer;

typedef struct origin {
    cupath_source source;
    const char *variable;
} origin;

static uint64_t hash_process(cp_machine *machine) {
    uint64_t hash = CP_EMPTY_CHECKSUM;
    CP_EACH(const cp_module, module, cp_modules(machine)) {
        if (cp_looks_like_nvidia(module->soname))
            hash = cp_checksum_add(hash, module->path, strlen(module->path));
    }
    return hash;
}

static cp_answer **link_to(cp_cache *cache, const cp_question *asked) {
    cp_answer **link = &cache->answers;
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

static bool still_holds(cp_answer *answer, uint64_t checked_generation, const cp_config *config) {
    /* A loaded library stays. */
    if (answer->question.is_load && answer->hit)
        return true;
    cp_resolver check;
    cp_resolver_begin(&check, config);
    uint64_t generation = cp_os_loader_generation();
    bool is_new = generation != checked_generation;
    bool holds = (!is_new || hash_process(check.machine) == answer->process) &&
                 cp_stamps_hold(check.machine, &answer->stamps);
    if (cp_resolver_end(&check, NULL) != CUPATH_OK || !holds)
        return false;
    cp_os_lock();
    answer->generation = generation;
    cp_os_unlock();
    return true;
}

bool cp_cache_get(cp_cache *cache, const cp_config *config, const cp_question *question,
                  cupath_hit **hit, char **error) {
    cp_os_lock();
    cp_answer *answer = *link_to(cache, question);
    uint64_t generation = answer ? answer->generation : 0;
    if (answer)
        answer->owner->holders++;
    cp_os_unlock();
    bool holds = answer && still_holds(answer, generation, config);
    *hit = holds ? answer->hit : NULL;
    if (holds && error)
        *error = answer->miss ? cp_export_string(answer->miss) : NULL;
    if (answer && !*hit)
        cp_result_release(answer->owner);
    return holds;
}

/* Copies `draft` into its owner's memory, which no other thread can reach yet, and keeps that in
 * place of any earlier answer. */
static void put(cp_cache *cache, cp_answer draft) {
    cp_arena *arena = &draft.owner->arena;
    cp_vector stamps = {0};
    CP_EACH(const cp_stamp, stamp, &draft.stamps) {
        cp_push(arena, &stamps, CP_MAKE(arena, cp_stamp, cp_copy(arena, stamp->path), stamp->info));
    }
    draft.stamps = stamps;
    draft.miss = cp_copy(arena, draft.miss);
    draft.question.name = cp_copy(arena, draft.question.name);
    draft.question.arch = cp_copy(arena, draft.question.arch);
    cp_answer *answer = cp_duplicate(arena, &draft, sizeof draft);
    if (!answer || arena->fault)
        return;
    cp_os_lock();
    cp_answer **link = link_to(cache, &answer->question), *replaced = *link;
    answer->next = replaced ? replaced->next : NULL;
    answer->owner->holders++;
    *link = answer;
    cp_os_unlock();
    cp_result_release(replaced ? replaced->owner : NULL);
}

/* Fills in what the answer rests on. False if it cannot or will not be checked later. */
static bool find_grounds(cp_machine *machine, const char *file, cp_answer *draft) {
    static const cp_map nothing = {0};
    if (machine->config->asks_once)
        return false;
    bool is_from_wheel = draft->hit && draft->hit->source <= CUPATH_SOURCE_WHEEL;
    cp_grounds grounds = {file, is_from_wheel ? cp_bare_dirs(machine) : &nothing,
                          cp_is_known_sound};
    draft->process = hash_process(machine);
    return cp_list_stamps(machine, &grounds, &draft->stamps) && !machine->arena->fault;
}

void cp_cache_put_hit(cp_cache *cache, cp_resolver *resolver, const cp_question *question,
                      const cp_candidate *choice, cupath_hit *hit) {
    cp_answer draft = {.owner = hit->owner, .question = *question, .hit = hit};
    if (question->is_load ||
        find_grounds(resolver->machine, cp_is_loaded(choice) ? NULL : choice->file, &draft))
        put(cache, draft);
}

/* The advice in the message reads further files, on which the miss itself does not rest. */
void cp_cache_put_miss(cp_cache *cache, cp_resolver *resolver, const cp_question *question,
                       cp_search *search) {
    cp_answer draft = {.question = *question};
    if (!resolver->machine->unreachable.count && find_grounds(resolver->machine, NULL, &draft))
        draft.owner = cp_result_new(resolver);
    cp_fail_with_miss(resolver, search);
    draft.miss = resolver->arena->fault_message;
    if (draft.owner && resolver->arena->fault == CUPATH_NOT_FOUND)
        put(cache, draft);
    cp_result_release(draft.owner);
}

static cp_lasting *swap_lasting(cp_cache *cache, cp_lasting *lasting) {
    cp_os_lock();
    cp_lasting *old = cache->lasting;
    cache->lasting = lasting;
    cp_os_unlock();
    return old;
}

static void free_lasting(cp_lasting *lasting) {
    if (lasting)
        cp_arena_free(&lasting->arena);
}

void cp_cache_begin(cp_cache *cache, cp_resolver *resolver) {
    if (resolver->config->asks_once)
        return;
    cp_lasting *lasting = swap_lasting(cache, NULL);
    if (lasting)
        *resolver->arena = lasting->arena;
    else
        lasting = CP_NEW(resolver->arena, cp_lasting);
    resolver->machine->lasting = lasting;
    resolver->machine->start_ns = cp_os_now_ns();
}

cupath_status cp_cache_end(cp_cache *cache, cp_resolver *resolver, char **error) {
    enum {
        MOST_SEARCHES = 32 /* Then it starts anew, since the arena keeps all their work. */
    };
    cp_arena *arena = resolver->arena;
    cp_lasting *lasting = resolver->machine->lasting;
    bool is_whole = arena->fault == CUPATH_OK || arena->fault == CUPATH_NOT_FOUND;
    if (!lasting || !is_whole || ++lasting->searches == MOST_SEARCHES)
        return cp_resolver_end(resolver, error);
    lasting->arena = *arena;
    lasting->arena.fault = CUPATH_OK;
    *arena = (cp_arena){.fault = arena->fault, .fault_message = arena->fault_message};
    cupath_status status = cp_resolver_end(resolver, error);
    free_lasting(swap_lasting(cache, lasting));
    return status;
}

void cp_cache_clear(cp_cache *cache) {
    cp_os_lock();
    cp_cache old = *cache;
    *cache = (cp_cache){0};
    cp_os_unlock();
    for (cp_answer *answer = old.answers, *next; answer; answer = next) {
        next = answer->next;
        cp_result_release(answer->owner);
    }
    free_lasting(old.lasting);
    cp_arena_free(&old.loads_arena);
}

void cp_cache_note_loads(cp_cache *cache, cp_arena *arena, const cp_vector *steps) {
    cp_arena *keep = &cache->loads_arena;
    cp_os_lock();
    CP_EACH(const cp_step, step, steps) {
        const cp_candidate *library = step->library;
        if (!step->is_loaded && !cp_map_get(&cache->own_loads, library->path))
            cp_map_add(keep, &cache->own_loads, cp_copy(keep, library->path),
                       CP_MAKE(keep, origin, library->source, cp_copy(keep, library->variable)));
    }
    if (keep->fault)
        cp_fail(arena, keep->fault, keep->fault_message);
    keep->fault = CUPATH_OK;
    cp_os_unlock();
}

void cp_cache_trace_source(cp_cache *cache, const char *path, cupath_hit *hit) {
    cp_os_lock();
    const origin *load = hit ? cp_map_get(&cache->own_loads, path) : NULL;
    if (load) {
        hit->source = load->source;
        hit->variable = cp_copy(&hit->owner->arena, load->variable);
    }
    cp_os_unlock();
}
