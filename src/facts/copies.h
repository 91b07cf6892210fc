/* The files of one component in one place. Nothing here judges them. */
#ifndef CP_COPIES_H
#define CP_COPIES_H

#include "catalog/layouts.h"
#include "facts/inspect.h"

/* One copy of a component. */
typedef struct cp_candidate {
    const cp_component *component;
    const char *path; /* The answer: for headers, the directory. */
    const char *file; /* What is examined: for headers, the file that marks the directory. */
    const char *root; /* The installation that it was found in; NULL in a plain directory. */
    cupath_source source;
    const char *variable;
    struct cp_candidate *whole; /* For a run-time part, its library. */

    /* Read these through facts.h, which fills them in. */
    bool has_version, has_major, has_parts;
    const char *version;
    int major;
    cp_vector parts;

    /* Its verdict, which resolve/ alone writes. */
    enum {
        CP_UNJUDGED,
        CP_BEING_JUDGED,
        CP_ASSUMED_USABLE,
        CP_JUDGED
    } progress;
    cp_flaw flaw;
    const char *reason;
    const cp_component *lacking; /* With CP_FLAW_DEPENDENCY, the NVIDIA library at fault. */
    const char *lacking_foreign; /* Or the soname of another maker's, even deep down. */
    const cp_vector *misfits;
} cp_candidate;

/* Copies are compared in pairs, and so are the architectures in a message. */
enum {
    CP_MOST_COPIES = 256
};

/* What to look for. Any field but the first may be NULL. */
typedef struct cp_query {
    const cp_component *component;
    const char *file_name;   /* Narrows a library to this name and its longer versions. */
    const char *arch;        /* For bitcode, as in "90a". */
    cp_vector *other_arches; /* Gets those of bitcode that was passed over, as in "sm_90". */
} cp_query;

/* NULL only after a fault. */
cp_candidate *cp_candidate_new(cp_machine *machine, const cp_component *component, const char *path,
                               cupath_source source);
const cp_binary *cp_binary_of(cp_machine *machine, const cp_candidate *candidate);
/* A library's soname, or else its file name. */
const char *cp_soname_of(cp_machine *machine, const cp_candidate *candidate);
/* Appends a copy. More than CP_MOST_COPIES are a fault. */
void cp_push_copy(cp_arena *arena, cp_vector *copies, cp_candidate *copy);
/* Whether a library of this file name would answer the query. */
bool cp_query_accepts(const cp_query *query, const char *file_name);
/* The copies below a root of that layout, best name first. CP_LAYOUT_LIBRARIES is one directory. */
cp_vector cp_copies_in(cp_machine *machine, cp_query query, cp_layout layout, const char *root);
/* The names in a directory or, if it may be entered but not listed, the known ones of `library` and
 * its parts that are there. */
cp_vector cp_names_beside(cp_machine *machine, const char *dir, const cp_component *library);
/* The entries of a site directory's `nvidia`. */
const cp_vector *cp_toolkit_wheels_in(cp_machine *machine, const char *site);

#endif
