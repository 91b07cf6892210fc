/* Places that do not answer. Every program that searches one may wait for it. */
#include "doctor/doctor.h"

static const char search_paths[] = CP_PER_OS("LD_LIBRARY_PATH PATH PYTHONPATH", "PATH PYTHONPATH");

static cp_vector entries_of(cp_machine *machine, const char *variable) {
    cp_vector entries = {0};
    cp_absolute_entries(machine, cp_getenv(machine, variable), CP_PATH_LIST_SEPARATOR, &entries);
    return entries;
}

/* Sets each search path anew that leads into the place, and appends its name. */
static const cp_fix *leave_out(cp_machine *machine, const cp_unreachable *place, cp_vector *names) {
    const cp_fix *fix = NULL;
    CP_EACH_WORD(machine->arena, variable, search_paths) {
        cp_vector kept = {0};
        CP_EACH_FIELD(machine->arena, entry, cp_getenv(machine, variable), CP_PATH_LIST_SEPARATOR) {
            const cp_unreachable *cause =
                cp_is_absolute(entry) ? cp_disk_unreachable(machine, cp_disk_tidy(machine, entry))
                                      : NULL;
            if (cause == place)
                cp_push_unique(machine->arena, names, variable);
            if (!cause)
                cp_push(machine->arena, &kept, entry);
        }
        if (cp_contains(names, variable))
            fix = cp_fix_then(
                machine->arena, fix,
                cp_fix_set(machine->arena, variable,
                           kept.count ? cp_join_all(machine->arena, &kept, CP_PATH_LIST_SEPARATOR)
                                      : NULL));
    }
    return fix;
}

/* The home variable that leads into the place and so hides a choice, or NULL. */
static const char *home_in(cp_doctor *doctor, const cp_unreachable *place) {
    CP_EACH(const cp_search, search, &doctor->searches) {
        if (search->unreachable &&
            cp_disk_unreachable(doctor->machine, search->unreachable->root) == place)
            return search->unreachable->variable;
    }
    return NULL;
}

void cp_check_reach(cp_doctor *doctor) {
    cp_arena *arena = doctor->arena;
    CP_EACH_WORD(arena, variable, search_paths) {
        cp_vector entries = entries_of(doctor->machine, variable);
        CP_EACH(const char, entry, &entries) {
            cp_disk_info(doctor->machine, entry);
        }
    }
    CP_EACH(const cp_unreachable, place, &doctor->machine->unreachable) {
        cp_vector names = {0};
        const cp_fix *fix = leave_out(doctor->machine, place, &names);
        const char *home = home_in(doctor, place);
        const char *sequel =
            home ? cp_format(arena,
                             "%s leads there, so cupath cannot tell what it would have chosen.",
                             home)
            : names.count
                ? cp_format(arena, "%s leads there. cupath skips it, as the loader and Python do.",
                            cp_list_in_words(arena, &names, "and"))
                : "cupath skips it.";
        CP_FLAG(doctor, CP_UNREACHABLE_PLACE, home ? CUPATH_ERROR : CUPATH_WARNING,
                cp_format(arena, "%s cannot be reached: %s.", place->path, place->reason),
                {place->path}, cp_fix_then(arena, home ? cp_fix_set(arena, home, NULL) : NULL, fix),
                .note = sequel);
    }
}
