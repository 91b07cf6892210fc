#include "load/load.h"

typedef struct loading {
    cp_arena *arena;
    cp_map handles, reasons; /* By soname. */
} loading;

static const char *load_step(loading *work, const cp_step *step);

/* These two return why it failed, or NULL. */
static const char *load_anew(loading *work, const cp_step *step) {
    cp_arena *arena = work->arena;
    CP_EACH(const cp_step, earlier, &step->before) {
        const char *reason = load_step(work, earlier);
        if (reason && !earlier->is_optional)
            return reason;
    }
    const cp_candidate *library = step->library;
    const char *words = "";
    CP_EACH(const char, path, &step->preloads) {
        if (!cp_os_load(arena, path, 0, &words))
            return cp_phrase(arena, "the loader refused %s: %s", path, words);
    }
    /* By soname, which still names it after its file has been replaced or the directory changed. */
    void *handle =
        step->is_loaded
            ? cp_os_load(arena, step->soname, CP_LOAD_ONLY_PIN, &words)
            : cp_os_load(arena, library->path,
                         library->component->flags & CP_DEEPBIND ? CP_LOAD_DEEPBIND : 0, &words);
    if (!handle)
        return cp_phrase(arena, "the loader refused %s: %s", library->path, words);
    cp_map_add(arena, &work->handles, step->soname, handle);
    return NULL;
}

static const char *load_step(loading *work, const cp_step *step) {
    const char *reason = step->reason ? step->reason : cp_map_get(&work->reasons, step->soname);
    if (!reason && !cp_map_get(&work->handles, step->soname) &&
        (reason = load_anew(work, step)) != NULL)
        cp_map_add(work->arena, &work->reasons, step->soname, reason);
    return reason;
}

const char *cp_load_failure(cp_arena *arena, const cp_step *root, const char *reason) {
    return cp_phrase(arena, "cannot load %s: %s", root->library->component->name, reason);
}

cp_map cp_load(cp_arena *arena, const cp_vector *roots) {
    loading work = {.arena = arena};
    CP_EACH(const cp_step, root, roots) {
        /* A plan that was made after a fault may name the wrong files. */
        const char *reason = arena->fault ? NULL : load_step(&work, root);
        if (reason)
            cp_fail(arena, CUPATH_LOAD_FAILED, cp_load_failure(arena, root, reason));
    }
    return work.handles;
}
