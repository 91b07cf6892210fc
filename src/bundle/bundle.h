/* A directory with copies of the NVIDIA libraries that some programs need. */
#ifndef CP_BUNDLE_H
#define CP_BUNDLE_H

#include "resolve/resolver.h"

#include <cupath/bundle.h>

typedef struct cp_bundled {
    const char *name;   /* In the directory. */
    const char *source; /* The path to copy or, for a second name, the name that it links to. */
    bool is_link;
    uint64_t size;
    int major; /* 0 if unknown. */
    cp_version version;
    cp_vector users; /* The file names of the programs that need it. */
} cp_bundled;

typedef struct cp_bundle {
    const char *dir;
    cp_vector programs; /* Absolute paths. */
    cp_vector files;    /* Of cp_bundled. */
    cp_map by_name;
    cp_vector notes;
} cp_bundle;

/* ---- selection.c ---- */

/* Adds a program or a library, and what it needs. `made` has the path of each earlier copy in the
 * directory, which is no source for a new one. */
void cp_bundle_add(cp_resolver *outer, cp_bundle *bundle, const char *path, const cp_map *made);

/* ---- advice.c ---- */

/* Notes which programs would not find the written bundle by themselves. */
void cp_bundle_advise(cp_resolver *outer, cp_bundle *bundle);

/* ---- record.c ---- */

/* One file that cupath made, and one program that it is for. */
typedef struct cp_bundle_line {
    const char *name, *fingerprint, *user;
    int major;
} cp_bundle_line;

/* Each cp_bundle_line of the directory's record whose file is still as it was made. */
cp_vector cp_bundle_read(cp_arena *arena, const char *dir);
void cp_bundle_record(cp_arena *arena, const char *dir, const cp_vector *lines);

/* What tells one content from another, or NULL if nothing has that name. A link is followed only
 * with `follows`. */
const char *cp_fingerprint(cp_arena *arena, const char *path, bool follows);
const char *cp_fingerprint_of_link(cp_arena *arena, const char *target);

/* ---- copying.c ---- */

void cp_bundle_write(cp_machine *machine, cp_bundle *bundle, cupath_progress progress, void *data);

#endif
