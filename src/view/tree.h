/* A view's files as data, and the same on disk. */
#ifndef CP_VIEW_TREE_H
#define CP_VIEW_TREE_H

#include "formats/link_stub.h"
#include "machine/disk.h"

/* The values are the manifest's letters. */
typedef enum cp_entry_type {
    CP_ENTRY_DIR = 'd',
    CP_ENTRY_LINK = 'l',
    CP_ENTRY_FILE = 'f',
    CP_ENTRY_BINARY = 's',
    CP_ENTRY_IDENTITY = 'i', /* Only in a manifest: the file that a hard link is a name of. */
} cp_entry_type;

typedef struct cp_entry {
    cp_entry_type type;
    const char *name; /* Relative to the view. */
    const char *text; /* A link's target, a file's content or a binary's digest. */
    cp_bytes bytes;
} cp_entry;

/* Start from {.machine = ...}. */
typedef struct cp_tree {
    cp_machine *machine;
    cp_vector entries;
    cp_map by_name;
    const char *manifest, *name; /* From cp_tree_seal(). Equal trees have equal names. */
} cp_tree;

/* ---- tree.c ---- */

/* 16 hexadecimal digits that stand for `text`. */
const char *cp_digest(cp_arena *arena, const char *text);
const char *cp_digest_of_bytes(cp_arena *arena, cp_bytes bytes);

/* Adds an entry and the directories above it. The first to claim a name keeps it. */
void cp_tree_add(cp_tree *tree, cp_entry_type type, const char *name, const char *text);

void cp_tree_add_binary(cp_tree *tree, const char *name, cp_bytes bytes);

/* Adds DIR/NAME as a link to the file at `path`, and never to another view's link to it. `dir` is
 * empty for the top. */
void cp_tree_link(cp_tree *tree, const char *dir, const char *name, const char *path);

/* The same, but two directories of one name become one with the entries of both. */
void cp_tree_merge(cp_tree *tree, const char *dir, const char *name, const char *path);

/* The target of each link, by the link's file name, copied into `arena`. */
cp_map cp_tree_targets(cp_arena *arena, const cp_tree *tree);

bool cp_is_tree_name(const char *name);
bool cp_is_inside_tree(const char *path);

/* Faults because something that cupath did not make has that name. */
void cp_fail_taken(cp_arena *arena, const char *path);

/* ---- manifest.c ---- */

extern const char cp_manifest_name[];

/* Ends the adding. Sorts the entries, so that a directory comes before what it holds. */
void cp_tree_seal(cp_tree *tree);

/* An entry as one line of the manifest. */
const char *cp_manifest_line(cp_arena *arena, cp_entry_type type, const char *name,
                             const char *text);

typedef struct cp_manifest {
    bool is_newer; /* Its format is unknown, so it lists nothing. */
    cp_vector lines;
    cp_map has_line;
} cp_manifest;

cp_manifest cp_manifest_parse(cp_arena *arena, const char *text);
cp_manifest cp_manifest_read(cp_arena *arena, const char *dir);

/* The target in a link's line, or NULL for any other line. */
const char *cp_link_target_in(cp_arena *arena, const char *line);

/* Text without tabs or newlines, and different for different texts. */
const char *cp_escaped(cp_arena *arena, const char *text);
const char *cp_unescaped(cp_arena *arena, const char *text);

/* ---- store.c ---- */

/* The functions that write take the arena for their faults, which need not be the tree's. */

/* Makes whatever `dir` lacks of a sealed tree. Any number of processes may do so at once, and may
 * die at any point: each ends with the whole tree or a fault. */
void cp_tree_write(cp_arena *arena, const cp_tree *tree, const char *dir);

/* Turns whatever tree is in `dir` into this one, and changes only the entries that differ. The
 * caller keeps other writers away. Whatever a writer that died left is fixed too. */
void cp_tree_update(cp_arena *arena, const cp_tree *tree, const char *dir);

/* Whether `dir` has the tree's manifest, and something under each of its names. */
bool cp_tree_is_in(cp_arena *arena, const cp_tree *tree, const char *dir);

/* The name of an entry in `dir` that its manifest does not list, or NULL. */
const char *cp_foreign_entry(cp_arena *arena, const char *dir);

/* Faults, naming the view at `dir`, if replacing `old_tree` would lose something. */
void cp_check_old_tree(cp_arena *arena, const char *dir, const char *old_tree);

/* Removes what the manifest lists, and then `dir` if that was all. */
void cp_tree_remove(cp_arena *arena, const char *dir);

/* Makes a directory and those above it. */
void cp_make_dirs(cp_arena *arena, const char *path, bool is_private);

/* ---- links.c, one for each platform ---- */

/* Makes a link, and faults if something else has its name. */
void cp_make_own_link(cp_arena *arena, const char *path, const char *target);

/* What all the names of that file share, where links may be hard ones; else NULL. */
const char *cp_link_identity(cp_arena *arena, const char *path);

/* ---- switch.c, one for each platform ---- */

/* Makes `dir` show the tree. `store` is cupath's own directory inside it, and is held. */
void cp_switch_to(const cp_tree *tree, const char *dir, const char *store);

#endif
