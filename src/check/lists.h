/* A check of requirement lists. */
#ifndef CP_LISTS_H
#define CP_LISTS_H

#include "check/check.h"
#include "judge/listed.h"

/* ---- picks.c ---- */

/* The package of this canonical name. One that the list lacks is added, with no bounds. NULL only
 * after a fault. */
cp_listed *cp_listed_named(cp_arena *arena, cp_list *list, const char *name);

/* Adds the frameworks that its extensions and plugins require. */
void cp_add_required(cp_arena *arena, cp_list *list);

/* Works out what an installer would take. Gives each cp_listed that gets a verdict, a host before
 * its extensions. */
cp_vector cp_pick_builds(cp_machine *machine, cp_list *list);

/* ---- lists.c ---- */

/* What the lists say. It holds for any driver and GPU. */
typedef struct cp_lists {
    cp_vector packages; /* From cp_pick_builds(). */
    cp_vector problems; /* With the files and their lines. */
    size_t file_count;
} cp_lists;

/* `paths` ends with NULL. "-" stands for the `size` bytes of `input`. */
cp_lists cp_read_lists(cp_machine *machine, const char *const *paths, const void *input,
                       size_t size);

/* Makes the units those of their packages, judged on the node in hand. */
void cp_set_units_of_lists(cp_check *check, const cp_lists *lists);

#endif
