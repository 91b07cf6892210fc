/* Fixes the variables that tell other programs where to look. */
#include "facts/compat.h"
#include "fix/fix.h"
#include "loader/loader.h"

static bool names_dir(cp_machine *machine, const char *entry, const char *dir) {
    return cp_is_absolute(entry) ? cp_disk_is_same(machine, cp_disk_tidy(machine, entry), dir)
                                 : dir && cp_equal(entry, dir);
}

static bool names_any(cp_machine *machine, const char *entry, const cp_vector *dirs) {
    CP_EACH(const char, dir, dirs) {
        if (names_dir(machine, entry, dir))
            return true;
    }
    return false;
}

const char *cp_list_with(cp_machine *machine, const char *variable, const cp_vector *first,
                         const cp_vector *dropped) {
    cp_vector entries = {0};
    CP_EACH(const char, dir, first) {
        cp_push(machine->arena, &entries, dir);
    }
    CP_EACH_FIELD(machine->arena, entry, cp_getenv(machine, variable), CP_PATH_LIST_SEPARATOR) {
        if (!names_any(machine, entry, first) && !names_any(machine, entry, dropped))
            cp_push(machine->arena, &entries, entry);
    }
    return cp_join_all(machine->arena, &entries, CP_PATH_LIST_SEPARATOR);
}

const cp_fix *cp_fix_list(cp_machine *machine, const char *variable, const char *first,
                          const char *dropped) {
    cp_vector firsts = CP_LIST(machine->arena, first), others = CP_LIST(machine->arena, dropped);
    const char *list = cp_list_with(machine, variable, &firsts, &others);
    const char *old = cp_getenv(machine, variable);
    return old && cp_equal(old, list) ? NULL
                                      : cp_fix_set(machine->arena, variable, *list ? list : NULL);
}

const cp_fix *cp_fix_loader(cp_machine *machine, const char *bad, const cp_candidate *good) {
    cp_arena *arena = machine->arena;
    const char *dir = cp_parent(arena, bad), *name = cp_basename(dir);
    const char *good_dir = good ? cp_parent(arena, good->path) : NULL;
    if (good && names_dir(machine, dir, good_dir))
        return NULL;
    /* Any other directory may hold libraries that something needs, so it stays if it can. */
    bool is_spare = !good || cp_equal(name, "stubs") || cp_is_named_for_compat(arena, dir);
    bool drops = is_spare && cp_contains(cp_library_path(machine), dir);
    /* Programs find their own copy of anything but a driver that the loader cannot reach. */
    bool is_out_of_reach = good && good->component->product->flags & CP_DRIVER &&
                           good->source == CUPATH_SOURCE_STANDARD;
    if (drops && !is_out_of_reach)
        good_dir = NULL;
    return drops || good_dir ? cp_fix_list(machine, CP_LIBRARY_PATH, good_dir, drops ? dir : NULL)
                             : NULL;
}

const cp_fix *cp_fix_home(cp_machine *machine, const char *variable, const cp_candidate *good) {
    const char *root = good && !cp_site_of(machine, good) ? cp_root_of(machine, good) : NULL;
    return root ? cp_fix_set(machine->arena, variable, root) : NULL;
}
