/* A view in a directory that the user names. */
#include "os/writing.h"
#include "report/miss.h"
#include "view/places.h"

static const char store_name[] = ".cupath-view";

const char *cp_given_path(cp_machine *machine, const char *path) {
    if (!cp_is_absolute(path) && !cp_working_dir(machine))
        cp_fail(machine->arena, CUPATH_IO_ERROR, "the working directory is gone");
    path = cp_typed_path(machine, path);
    if (!cp_is_absolute(path))
        cp_fail(machine->arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(machine->arena, "%s is on another drive; give its full path", path));
    return path;
}

bool cp_view_gather(cp_contents *contents, cp_resolver *resolver, bool is_cached) {
    if (cp_contents_choose(contents, resolver, is_cached)) {
        cp_contents_fill(contents);
        return !resolver->arena->fault;
    }
    cp_search *runtime = cp_search_for(resolver, cp_component_named(CUPATH_LIB, "cudart"));
    if (!resolver->arena->fault) {
        const char *message;
        cp_describe_miss(resolver, runtime, false, &message);
        cp_fail(resolver->arena, CUPATH_NOT_FOUND,
                cp_concat(resolver->arena, "there is no CUDA component to make a view of; ",
                          message, ""));
    }
    return false;
}

/* Returns whether it is a view already. */
static bool check_directory(cp_arena *arena, const char *dir, const char *store) {
    cp_vector names = {0};
    cp_os_list(arena, dir, &names);
    /* After the listing: another process makes the store before anything else. */
    bool is_view =
        cp_os_stat(arena, store).type == CP_FILE_DIRECTORY && !cp_os_read_link(arena, store);
    if (names.count && !is_view)
        cp_fail(arena, CUPATH_IO_ERROR,
                cp_phrase(arena, "%s is neither empty nor a view; name a new directory", dir));
    return is_view;
}

/* Also those that a killed process left. A failure here leaves litter but a good view. */
static void remove_old_trees(const char *store) {
    cp_arena arena = {0};
    cp_vector names = {0};
    const char *current = cp_os_read_link(&arena, cp_join(&arena, store, "current"));
    cp_os_list(&arena, store, &names);
    CP_EACH(const char, name, &names) {
        if (cp_is_tree_name(name) && !(current && cp_equal(name, current)))
            cp_tree_remove(&arena, cp_join(&arena, store, name));
    }
    cp_arena_free(&arena);
}

void cp_view_in_directory(cp_resolver *resolver, const char *dir, cp_view *view) {
    cp_arena *arena = resolver->arena;
    if (!dir || !*dir) {
        cp_fail(arena, CUPATH_BAD_ARGUMENT, "the view's directory has no name");
        return;
    }
    view->path = dir = cp_given_path(resolver->machine, dir);
    const char *store = cp_join(arena, dir, store_name), *lock_path = cp_join(arena, store, "lock");
    cp_file lock = {.handle = -1};
    /* The search may lead through the old view, which must hold still meanwhile. */
    bool is_held = check_directory(arena, dir, store) && cp_os_hold(arena, lock_path, &lock);
    cp_contents contents;
    if (cp_view_gather(&contents, resolver, false)) {
        view->major = cp_evidence_of(resolver)->major;
        view->notes = contents.notes;
        cp_make_dirs(arena, store, false);
        if (is_held || cp_os_hold(arena, lock_path, &lock)) {
            cp_switch_to(&contents.tree, dir, store);
            remove_old_trees(store);
        }
    }
    cp_os_release(&lock);
}
