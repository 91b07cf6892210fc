/* Views in the user's cache directory or, where that cannot hold them, in a temporary one. */
#include "loader/loader.h"
#include "os/writing.h"
#include "resolve/choice.h"
#include "view/places.h"

static const char *absolute_variable(cp_machine *machine, const char *name) {
    const char *value = cp_getenv(machine, name);
    if (value && !cp_is_absolute(value))
        value = cp_unwrap_value(machine, value);
    return value && cp_is_absolute(value) ? cp_disk_tidy(machine, value) : NULL;
}

/* Best first. In a container or under sudo, HOME is often missing, read-only or somebody else's. */
static cp_vector caches_of(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    const char *base = absolute_variable(machine, "XDG_CACHE_HOME");
    const char *home = base ? NULL : absolute_variable(machine, CP_PER_OS("HOME", "LOCALAPPDATA"));
    if (home && cp_disk_is_dir(machine, home))
        base = cp_join(arena, home, CP_PER_OS(".cache", "."));
    cp_vector caches = CP_LIST(arena, base ? cp_join(arena, base, "cupath") : NULL);
    cp_extend(arena, &caches, cp_os_fallback_caches(arena));
    return caches;
}

/* Of the directory behind any links. */
static cp_owner owner_of(cp_arena *arena, const char *dir) {
    const char *real = cp_os_read_link(arena, dir) ? cp_os_real_path(arena, dir) : dir;
    return real ? cp_os_owner(arena, real) : CP_OWNER_NONE;
}

static void refuse(cp_arena *arena, const char *dir, const char *reason) {
    cp_fail(arena, CUPATH_IO_ERROR, cp_phrase(arena, "cannot keep views in %s: %s", dir, reason));
}

/* Whoever can change a view chooses the code that this user runs. */
static void require_own(cp_arena *arena, const char *dir) {
    if (cp_os_owner(arena, dir) != CP_OWNER_USER || owner_of(arena, dir) != CP_OWNER_USER)
        refuse(arena, dir, "it belongs to another user");
}

/* Faults unless views can be read from there. Returns whether it exists. */
static bool check_cache(cp_arena *arena, const char *cache) {
    /* The loader splits its path at these, and expands these names, and no quoting stops it. */
    CP_EACH_WORD(arena, special,
                 CP_PATH_LIST_SEPARATOR " ; $ORIGIN $LIB $PLATFORM ${ORIGIN} ${LIB} ${PLATFORM}") {
        if (strstr(cache, special))
            refuse(arena, cache, cp_format(arena, "a search path cannot hold its '%s'", special));
    }
    const char *base = cp_parent(arena, cache);
    cp_owner owner = owner_of(arena, base);
    if ((owner == CP_OWNER_NONE ? owner_of(arena, cp_parent(arena, base)) : owner) ==
        CP_OWNER_OTHER)
        refuse(arena, cache, "it belongs to another user");
    if (cp_os_owner(arena, cache) == CP_OWNER_NONE)
        return false;
    require_own(arena, cache);
    cp_os_make_private(arena, cache);
    return !arena->fault;
}

static void open_cache(cp_arena *arena, const char *cache) {
    if (!check_cache(arena, cache) && !arena->fault) {
        cp_make_dirs(arena, cache, true);
        check_cache(arena, cache);
    }
}

/* A cache that fails is no fault of the call while another may serve. So each attempt has an arena
 * of its own, and this keeps the first reason. Returns whether the attempt succeeded. */
static bool end_attempt(cp_arena *attempt, cp_arena *arena, const char **reason) {
    cupath_status fault = attempt->fault;
    if (fault == CUPATH_NO_MEMORY)
        cp_fail(arena, fault, "out of memory");
    if (fault && !*reason)
        *reason = cp_copy(arena, attempt->fault_message);
    cp_arena_free(attempt);
    *attempt = (cp_arena){0};
    return !fault;
}

/* Returns the cache that took the view, or NULL after a fault. */
static const char *place_view(cp_arena *arena, const cp_vector *caches, const cp_identity *identity,
                              const cp_tree *tree, cp_view *view) {
    const char *reason = NULL;
    cp_arena attempt = {0};
    CP_EACH(const char, cache, caches) {
        open_cache(&attempt, cache);
        if (!end_attempt(&attempt, arena, &reason))
            continue;
        view->path = cp_copy(arena, cp_place_in_cache(&attempt, cache, identity, tree));
        if (!end_attempt(&attempt, arena, &reason))
            view->path = cp_copy(arena, cp_find_in_cache(&attempt, cache, identity, tree));
        if (view->path)
            require_own(&attempt, view->path);
        if (end_attempt(&attempt, arena, &reason) && view->path) {
            if (cache_index && cp_getenv(tree->machine, "XDG_CACHE_HOME"))
                cp_push(arena, &view->warnings,
                        cp_phrase(arena, "%s; using %s in place of XDG_CACHE_HOME", reason, cache));
            return arena->fault ? NULL : cache;
        }
    }
    cp_fail(arena, CUPATH_IO_ERROR,
            cp_phrase(arena, "%s; set XDG_CACHE_HOME to a directory that can hold views",
                      reason ? reason : "there is no cache directory"));
    return NULL;
}

/* Puts a sealed tree in `home`, or else in a cache. It is named by its content and never changes,
 * so a command can run on it for as long as it likes. NULL, with a reason, if there is no room. */
static const char *place_tree(cp_arena *arena, const char *home, const cp_vector *caches,
                              const cp_tree *tree, const char **reason) {
    cp_arena attempt = {0};
    cp_vector parents = CP_LIST(arena, home);
    cp_extend(arena, &parents, *caches);
    CP_EACH(const char, parent, &parents) {
        const char *dir = cp_join(arena, parent, tree->name);
        if (parent_index)
            open_cache(&attempt, parent);
        cp_os_make_dir(&attempt, parent, false);
        cp_tree_write(&attempt, tree, dir);
        if (end_attempt(&attempt, arena, reason))
            return dir;
    }
    return NULL;
}

/* Returns its directory, or NULL if the loader cannot use it. It is beside the view, so that every
 * node which sees one sees both, and it stays when the view is removed. */
static const char *place_auditor(cp_machine *machine, const char *cache, const char **reason) {
    enum {
        LONGEST_DIR = 220 /* glibc skips an entry of LD_AUDIT from 255 bytes on. */
    };
    cp_arena *arena = machine->arena;
    if (!cp_can_use_auditor(machine))
        return NULL;
    cp_tree tree = cp_auditor_tree(machine);
    const char *home = cp_join(arena, cache, "auditors");
    const char *dir = arena->fault ? NULL : place_tree(arena, home, &(cp_vector){0}, &tree, reason);
    return dir && strlen(dir) <= LONGEST_DIR && cp_os_allows_code(dir) ? dir : NULL;
}

static bool has_same(const cp_tree *tree, const cp_entry *entry) {
    const cp_entry *other = cp_map_get(&tree->by_name, entry->name);
    return other && cp_equal(other->text, entry->text);
}

/* Whether the command gets all the links of `usual`, and so can use the view's own directory. */
static bool gets_all(const cp_loader_path *path, const cp_tree *usual) {
    CP_EACH(const cp_entry, entry, &usual->entries) {
        if (!has_same(&path->all, entry))
            return false;
    }
    return true;
}

/* Sets the view's library directories. Returns false if there is no room for some. */
static bool place_libraries(const cp_loader_path *path, const cp_tree *usual, bool has_auditor,
                            const cp_vector *caches, cp_view *view) {
    /* The auditor lets only a directory with the usual name yield. */
    const char *const dirs[] = {"first", cp_view_library_dir};
    cp_arena *arena = usual->machine->arena;
    cp_tree own = {.machine = usual->machine};
    bool uses_view = gets_all(path, usual);
    CP_EACH(const cp_entry, entry, &path->all.entries) {
        if (entry->type != CP_ENTRY_LINK)
            continue;
        if (has_auditor && has_same(&path->first, entry))
            cp_tree_add(&own, entry->type, cp_join(arena, dirs[0], cp_basename(entry->name)),
                        entry->text);
        if (!uses_view || !has_same(usual, entry))
            cp_tree_add(&own, entry->type, entry->name, entry->text);
    }
    cp_tree_seal(&own);
    const char *reason = NULL, *home = cp_join(arena, view->path, cp_commands_dir);
    const char *dir =
        own.entries.count && !arena->fault ? place_tree(arena, home, caches, &own, &reason) : "";
    for (size_t index = 0; index < CP_COUNT(dirs); index++) {
        if (dir && cp_map_get(&own.by_name, dirs[index]))
            cp_push(arena, &view->library_dirs, cp_join(arena, dir, dirs[index]));
    }
    if (uses_view && !CP_IS_WINDOWS)
        cp_push(arena, &view->library_dirs, cp_join(arena, view->path, cp_view_library_dir));
    if (!dir)
        cp_push(arena, &view->warnings,
                cp_phrase(arena, "%s, so the command may lack some libraries", reason));
    return dir != NULL;
}

static cp_vector directories_of(cp_arena *arena, const cp_view *view, const cp_tree *tree) {
    cp_vector dirs = CP_LIST(arena, view->path, cp_join(arena, view->path, cp_manifest_name));
    CP_EACH(const cp_entry, entry, &tree->entries) {
        if (entry->type == CP_ENTRY_DIR)
            cp_push(arena, &dirs, cp_join(arena, view->path, entry->name));
    }
    CP_EACH(const char, dir, &view->library_dirs) {
        cp_push_unique(arena, &dirs, dir);
    }
    return dirs;
}

static void make_view(cp_resolver *resolver, const cp_command *command,
                      const cp_program_needs *needs, const cp_vector *caches, const cp_memo *memo,
                      const cp_vector *machines, cp_view *view) {
    cp_arena *arena = resolver->arena;
    cp_contents contents;
    if (!cp_view_gather(&contents, resolver, true))
        return;
    cp_warn_of_lost_tools(&contents);
    cp_identity identity = cp_identity_of(resolver);
    *view = (cp_view){.major = identity.major,
                      .has_stub_sonames =
                          cp_map_get(&contents.tree.by_name, CP_VIEW_STUB_SONAMES) != NULL};
    const char *cache =
        arena->fault ? NULL : place_view(arena, caches, &identity, &contents.tree, view);
    if (!cache)
        return;
    const char *failure = NULL, *auditor = place_auditor(resolver->machine, cache, &failure);
    if (failure)
        cp_push(arena, &view->warnings,
                cp_phrase(arena,
                          "%s, so a program may get the view's libraries in place of its own",
                          failure));
    cp_tree usual = {.machine = resolver->machine};
    cp_link_libraries(&contents, &usual);
    cp_loader_path path = cp_loader_path_for(&contents, command, needs, auditor != NULL);
    view->notes = contents.notes;
    cp_extend(arena, &view->warnings, contents.warnings);
    bool is_whole = place_libraries(&path, &usual, auditor != NULL, caches, view);
    cp_vector made = directories_of(arena, view, &contents.tree);
    /* With no fallback to watch over, no process need pay for it. */
    if (auditor && path.all.entries.count > path.first.entries.count) {
        view->auditor = cp_join(arena, auditor, "$PLATFORM/" CP_AUDITOR_NAME);
        cp_push(arena, &made,
                cp_format(arena, "%s/%s/" CP_AUDITOR_NAME, auditor, cp_native_processor()->name));
    }
    if (is_whole && !failure && !arena->fault)
        cp_memo_keep(memo, cache, machines, &made, view);
    cp_prune_cache(cache, identity.host);
}

/* In resolvers of its own, so that the memo rests on nothing but the search. */
static void search_anew(cp_resolver *outer, const cp_command *command, const cp_vector *caches,
                        const cp_memo *memo, cp_view *view) {
    cp_config config = *outer->config, preferring;
    cp_resolver *resolver = cp_resolver_within(outer, &config);
    if (!resolver)
        return;
    cp_resolver *usual = resolver;
    resolver->machine->reads_widely = true;
    cp_vector machines = {0};
    cp_push(outer->arena, &machines, resolver->machine);
    cp_program_needs needs = cp_needs_of_command(resolver->machine, command);
    config = cp_config_for(outer->config, &(cp_program_needs){.python = needs.python});
    /* A program of the usual major shares the usual view. */
    if (needs.major && !config.cuda && cp_evidence_of(resolver)->major != needs.major) {
        preferring = cp_config_for(outer->config, &needs);
        resolver = cp_resolver_within(outer, &preferring);
        cp_push(outer->arena, &machines, resolver ? resolver->machine : NULL);
    }
    if (resolver && !outer->arena->fault)
        make_view(resolver, command, &needs, caches, memo, &machines, view);
    cp_machine_end(usual->machine);
    if (resolver && resolver != usual)
        cp_machine_end(resolver->machine);
}

static bool recall(cp_machine *machine, const cp_vector *caches, const cp_memo *memo,
                   cp_view *view) {
    const char *reason = NULL;
    cp_arena attempt = {0};
    CP_EACH(const char, cache, caches) {
        bool is_there = check_cache(&attempt, cache);
        if (end_attempt(&attempt, machine->arena, &reason) && is_there &&
            cp_memo_recall(machine, cache, memo, view))
            return true;
    }
    return false;
}

void cp_view_in_cache(cp_resolver *resolver, const char *const *words, cp_view *view) {
    cp_machine *machine = resolver->machine;
    cp_vector caches = caches_of(machine);
    cp_command command = cp_read_command(machine, words);
    cp_memo memo = cp_memo_for(machine, cp_at(&caches, 0), &command);
    if (!recall(machine, &caches, &memo, view))
        search_anew(resolver, &command, &caches, &memo, view);
    view->runs_cmake = command.runs_cmake;
}
