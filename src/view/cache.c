/* Views in the user's cache directory, named by content. One never changes, so a program can run on
 * it for as long as it likes. */
#include "os/writing.h"
#include "view/places.h"

static const char *absolute_variable(cp_machine *machine, const char *name) {
    const char *value = cp_getenv(machine, name);
    if (value && !cp_is_absolute(value))
        value = cp_unwrap_value(machine, value);
    return value && cp_is_absolute(value) ? cp_disk_tidy(machine, value) : NULL;
}

/* Of the directory behind any links. */
static cp_owner owner_of(cp_arena *arena, const char *dir) {
    const char *real = cp_os_real_path(arena, dir);
    return real ? cp_os_owner(arena, real) : CP_OWNER_NONE;
}

/* In a container or under sudo, HOME is often missing, read-only or somebody else's. */
static const char *cache_in_home(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    const char *home = absolute_variable(machine, CP_PER_OS("HOME", "LOCALAPPDATA"));
    const char *base = home ? cp_join(arena, home, CP_PER_OS(".cache", ".")) : NULL;
    const char *nearest = base && cp_disk_is_dir(machine, base) ? base : home;
    return nearest && cp_os_is_writable(arena, nearest) &&
                   owner_of(arena, nearest) != CP_OWNER_OTHER
               ? cp_join(arena, base, "cupath")
               : cp_os_fallback_cache(arena);
}

static void refuse(cp_arena *arena, const char *dir, const char *reason) {
    cp_fail(arena, CUPATH_IO_ERROR,
            cp_phrase(arena, "cannot keep views in %s: %s; set XDG_CACHE_HOME to another directory",
                      dir, reason));
}

/* Whoever can change a view chooses the code that this user runs. */
static void require_own(cp_arena *arena, const char *dir) {
    cp_owner owner = cp_os_owner(arena, dir);
    if (owner != CP_OWNER_NONE && (owner != CP_OWNER_USER || owner_of(arena, dir) != CP_OWNER_USER))
        refuse(arena, dir, "it belongs to another user");
}

/* The loader splits its path at these, and expands these names, and no quoting stops it. */
static bool fits_in_loader_path(cp_arena *arena, const char *dir) {
    CP_EACH_WORD(arena, special,
                 CP_PATH_LIST_SEPARATOR " ; $ORIGIN $LIB $PLATFORM ${ORIGIN} ${LIB} ${PLATFORM}") {
        if (strstr(dir, special)) {
            refuse(arena, dir, cp_format(arena, "a search path cannot hold its '%s'", special));
            return false;
        }
    }
    return true;
}

static const char *open_cache(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    const char *base = absolute_variable(machine, "XDG_CACHE_HOME");
    const char *cache = base ? cp_join(arena, base, "cupath") : cache_in_home(machine);
    if (base && owner_of(arena, base) == CP_OWNER_OTHER)
        refuse(arena, base, "it belongs to another user");
    if (fits_in_loader_path(arena, cache))
        cp_make_dirs(arena, cache, true);
    require_own(arena, cache);
    cp_os_make_private(arena, cache);
    return cache;
}

static const char *program_of(cp_machine *machine, const char *command) {
    if (!command || !*command)
        return NULL;
    return cp_basename(command) != command ? cp_given_path(machine, command)
                                           : cp_which(machine, command);
}

/* In a resolver of its own, so that the memo rests on nothing but the search. */
static void search_anew(cp_resolver *outer, const cp_program_needs *needs, const cp_memo *memo,
                        cp_view *view) {
    cp_arena *arena = outer->arena;
    cp_config config = cp_config_for(outer->config, needs);
    cp_resolver *resolver = cp_resolver_within(outer, &config);
    if (!resolver)
        return;
    cp_contents contents;
    if (cp_view_gather(&contents, resolver, needs, view)) {
        view->path = cp_join(arena, memo->cache, contents.tree.name);
        require_own(arena, view->path);
        cp_tree_write(&contents.tree, view->path);
    }
    if (!arena->fault)
        cp_memo_keep(memo, &contents, view);
    cp_machine_end(resolver->machine);
}

void cp_view_in_cache(cp_resolver *resolver, const char *command, cp_view *view) {
    const char *cache = open_cache(resolver->machine);
    cp_program_needs needs = cp_needs_of_program(resolver, program_of(resolver->machine, command));
    cp_memo memo = cp_memo_for(resolver, cache, &needs);
    if (cp_memo_recall(resolver, &memo, view))
        require_own(resolver->arena, view->path);
    else
        search_anew(resolver, &needs, &memo, view);
}
