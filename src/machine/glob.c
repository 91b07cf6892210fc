/* Paths that match a pattern. */
#include "machine/disk.h"

/* A directory that may be entered but not listed still answers to names such as cuda and cu13. */
static void guess_matches(cp_machine *machine, const char *dir, const char *pattern,
                          cp_vector *names) {
    enum {
        HIGHEST_NUMBER = 20
    };
    const char *plain = cp_copy_n(machine->arena, pattern, strcspn(pattern, "*"));
    for (int number = strchr(plain, '#') ? 0 : HIGHEST_NUMBER; number <= HIGHEST_NUMBER; number++) {
        const char *name = cp_fill_number(machine->arena, plain, number);
        if (*name && cp_match(pattern, name) &&
            cp_disk_has_entry(machine, cp_join(machine->arena, dir, name)))
            cp_push(machine->arena, names, name);
    }
}

void cp_disk_glob(cp_machine *machine, const char *base, const char *pattern, cp_vector *paths) {
    cp_arena *arena = machine->arena;
    /* An absolute pattern, which needs no base, may then have come back empty. */
    if (arena->fault)
        return;
    if (cp_is_absolute(pattern)) {
        base = "/";
        pattern++;
    }
    const char *element = strpbrk(pattern, "#*");
    if (!element) {
        cp_push(arena, paths, cp_join(arena, base, pattern));
        return;
    }
    while (element > pattern && element[-1] != '/')
        element--;
    if (element > pattern)
        base = cp_join(arena, base, cp_copy_n(arena, pattern, (size_t)(element - 1 - pattern)));
    const char *rest = element;
    element = cp_next_field(arena, &rest, "/");

    cp_vector matches = {0};
    CP_EACH(const char, name, cp_disk_list(machine, base)) {
        if (cp_match(element, name))
            cp_push(arena, &matches, name);
    }
    if (cp_disk_listing(machine, base)->type == CP_FILE_FORBIDDEN)
        guess_matches(machine, base, element, &matches);
    cp_sort_highest_first(&matches);
    CP_EACH(const char, name, &matches) {
        cp_disk_glob(machine, cp_join(arena, base, name), *rest ? rest + 1 : ".", paths);
    }
}
