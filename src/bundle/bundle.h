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
    cp_vector users; /* Those that need it, by their names in the record. */
} cp_bundled;

typedef struct cp_bundle_program {
    const char *path;
    bool has_needs, links_cupath;
} cp_bundle_program;

typedef struct cp_bundle {
    const char *dir;
    cp_vector programs; /* Of cp_bundle_program. */
    cp_vector users;    /* The record's name for each program and component of this call. */
    int major;          /* That of the first program which has one. */
    cp_vector files;    /* Of cp_bundled. */
    cp_map by_name;
    cp_map unmet;      /* The names of libraries that are needed and have no source here. */
    cp_vector removed; /* Names. */
    cp_vector notes;
} cp_bundle;

/* ---- operands.c ---- */

/* Adds the programs, libraries and components that `words` name. They end with NULL. */
void cp_bundle_select(cp_resolver *outer, cp_bundle *bundle, const char *const *words);

/* ---- selection.c ---- */

/* Adds for `user` what a sound binary needs, and the binary itself if it is NVIDIA's. `major` is
 * the CUDA to prefer where the binary shows none, or 0. Returns the one that was preferred. */
int cp_bundle_add(cp_resolver *outer, cp_bundle *bundle, cp_inspection *file, const char *user,
                  int major);

/* ---- advice.c ---- */

/* Notes which programs would not find the written bundle by themselves. */
void cp_bundle_advise(cp_resolver *outer, cp_bundle *bundle);

/* ---- record.c ---- */

/* One file that cupath made, and one program or component that it is for. */
typedef struct cp_bundle_line {
    const char *name, *fingerprint, *user;
    int major;
    cp_version version;
} cp_bundle_line;

/* Each cp_bundle_line of the directory's record whose file is still as it was made. */
cp_vector cp_bundle_read(cp_arena *arena, const char *dir);
void cp_bundle_record(cp_arena *arena, const char *dir, const cp_vector *lines);

/* Whether `path` leads to a file that cupath copied into this bundle or any other. */
bool cp_is_bundled_copy(cp_machine *machine, const char *path);

/* The way from one directory to another, as in "./lib" or "../lib". Both may be absent. It is
 * absolute if they are on different drives. */
const char *cp_way_between(cp_machine *machine, const char *from, const char *to);

/* What tells one content from another, or NULL if nothing has that name. A link is followed only
 * with `follows`. */
const char *cp_fingerprint(cp_arena *arena, const char *path, bool follows);
const char *cp_fingerprint_of_link(cp_arena *arena, const char *target);

/* ---- plan.c ---- */

typedef struct cp_bundle_plan {
    cp_vector old, lines; /* Of cp_bundle_line: the record now, and as it will be. */
    cp_vector to_write;   /* Of cp_bundled. */
    cp_vector newer;      /* Of cp_bundled: those whose newer copy stays, for other programs. */
    cp_vector to_remove;  /* Names. */
    cp_vector notes;
    uint64_t size; /* Of what is to be written. */
} cp_bundle_plan;

/* What it takes to bring the directory up to date. Faults if that would lose something. */
cp_bundle_plan cp_plan_bundle(cp_machine *machine, const cp_bundle *bundle);

/* ---- copying.c ---- */

void cp_bundle_write(cp_machine *machine, cp_bundle *bundle, cupath_progress progress, void *data);

#endif
