/* The files that unpacking would leave. No name or link leads out of a tree. */
#ifndef ARCHIVE_TREE_H
#define ARCHIVE_TREE_H

#include "scan.h"

/* Appends a copy of `draft` for the archive's `path`, and returns it. NULL for the top itself, and
 * after a fault. */
cp_member *list_member(cp_arena *arena, ar_reading *reading, ar_listing *list, const char *path,
                       cp_member draft);

/* An empty tree, or NULL after a fault. */
cp_member *tree_new(ar_reading *reading);
cp_member *tree_child(const ar_reading *reading, const cp_member *dir, const char *name,
                      size_t length);
/* The member at `path` after following every link, or NULL. */
cp_member *tree_find(ar_reading *reading, cp_member *top, const char *path);

/* Puts the members in their places, over what is there. */
void tree_add(ar_reading *reading, cp_member *top, ar_listing members);
/* Removes what a layer's whiteouts name, and takes those out of the list. */
void tree_white_out(ar_reading *reading, cp_member *top, ar_listing *members);

#endif
