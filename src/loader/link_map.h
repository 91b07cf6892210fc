/* The files that the loader would map for a program or a library, and what would go wrong. This is
 * the one walk over dependencies, and nothing is run for it. */
#ifndef CP_LINK_MAP_H
#define CP_LINK_MAP_H

#include "loader/loader.h"

typedef struct cp_object {
    cp_importer importer;
    cp_inspection *file;
    const char *route;
    const struct cp_binding *brought_by; /* NULL for the root. */
    bool is_loaded;                      /* It is in the process already, so its needs are met. */
    bool is_supplied;                    /* It is from `supply`. */
    int depth;
    cp_vector bindings; /* Of cp_binding, in the file's own order. */
} cp_object;

/* How sure it is that a file fails without a library. Surest first. */
typedef enum cp_certainty {
    CP_NEED_CERTAIN,
    CP_NEED_LIKELY,   /* Its name is among the file's strings. */
    CP_NEED_OPTIONAL, /* The same, but programs usually do without it. */
} cp_certainty;

/* One file's request for a library, and what answers it. */
typedef struct cp_binding {
    const char *name;
    cp_object *user;
    cp_object *provider; /* NULL if nothing does. */
    bool is_first;       /* This request brought the provider in. */
    bool is_doubtful;
    bool is_off_path;    /* The loader would find none, and the provider is from `supply`. */
    bool is_left_out;    /* By `supply`, or as part of a stated driver. That is no error. */
    bool is_at_run_time; /* The user opens it later. */
    cp_certainty need;   /* No surer than the need for its user. */
} cp_binding;

/* Set the first five, of which only the loader is needed, and zero the rest. */
typedef struct cp_link_map {
    cp_loader loader;
    /* The program that loads a library in a new process. */
    const cp_inspection *host;
    /* The path of a library that other means load in place of the loader's pick, "" to leave the
     * name out, or NULL to leave it to the loader. */
    const char *(*supply)(void *supplier, const cp_binding *request, const cp_pick *pick);
    /* The file that the process has loaded under this name before, or NULL. */
    cp_inspection *(*already_loaded)(void *supplier, const char *name);
    void *supplier;

    cp_object *root;
    cp_vector objects;  /* In the order of loading. */
    cp_vector bindings; /* Likewise. */
    cp_map by_name;
    size_t followed;
} cp_link_map;

/* ---- link_map.c ---- */

/* Whether an inspected file is a whole program, not a library. */
bool cp_is_program(const cp_inspection *file);
/* Why the loader would refuse this file as a library, or NULL. */
const char *cp_refusal(const cp_inspection *file);
/* Maps a sound file and all that it needs. `root` stays NULL only after a fault. */
void cp_map_file(cp_link_map *map, cp_inspection *file);
/* Maps what `user` opens by name at run time. NULL only after a fault. */
cp_binding *cp_map_opened(cp_link_map *map, cp_object *user, const char *name, cp_certainty need);
/* Whether that would find a file, or a stated driver. Nothing is mapped. */
bool cp_would_open(const cp_link_map *map, cp_object *user, const char *name);
/* How sure it is that the root needs this object. */
cp_certainty cp_certainty_of(const cp_object *object);

/* ---- symbols.c ---- */

typedef enum cp_link_error {
    CP_LINK_FINE,
    CP_LINK_NOT_FOUND,
    CP_LINK_REFUSED,
    CP_LINK_NO_VERSION,
    CP_LINK_NO_SYMBOL,
} cp_link_error;

/* What would go wrong with one request. Stores the reason, the version or the symbol in `detail`.
 * Symbols count only `with_symbols`, since their tables can be huge. */
cp_link_error cp_link_error_of(const cp_link_map *map, const cp_binding *binding, bool with_symbols,
                               const char **detail);

/* A symbol version that `user` needs from `soname` and `provider` does not define, or NULL. */
const char *cp_missing_version(cp_machine *machine, const cp_binary *user, const char *soname,
                               cp_inspection *provider);
/* The imports of `user` that are meant for `soname` and that `provider` lacks. Nearly always there
 * are none, and then no map is needed to know that it serves. */
const cp_vector *cp_imports_lacking(cp_machine *machine, cp_inspection *user, const char *soname,
                                    cp_inspection *provider);
/* The first of these imports that nothing in the map, or in a running process, defines; or NULL. */
const char *cp_undefined_among(const cp_link_map *map, const cp_vector *imports);

#endif
