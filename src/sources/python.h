/* The interpreter whose wheels count, and its sys.path, worked out without running it. */
#ifndef CP_PYTHON_H
#define CP_PYTHON_H

#include "sources/machine.h"

#define CP_PYTHON_COMMAND CP_PER_OS("python3", "python")

enum {
    CP_LARGEST_SETTINGS = 1 << 20
};

typedef struct cp_python {
    const char *executable; /* NULL if there is none. */
    const char *prefix;     /* NULL likewise, and for a shim. */
    bool is_shim;           /* A script, whose interpreter only running it would reveal. */
    /* PYTHONPATH and the first site directory; all of sys.path where Python is the host. */
    cp_vector first_path;
    cp_vector sites, possible_sites; /* Through cp_python_sites(). */
    cp_vector later_path;            /* Through cp_python_later_path(). */
    bool has_later_path;
} cp_python;

/* Never NULL. */
cp_python *cp_python_of(cp_machine *machine);

/* The site directories that exist. */
const cp_vector *cp_python_sites(cp_machine *machine, cp_python *python);

/* The rest of sys.path. It costs a listing of each site directory, for the .pth files. */
const cp_vector *cp_python_later_path(cp_machine *machine, cp_python *python);

/* Fills in everything but PYTHONPATH for the interpreter, or the environment's directory, at
 * `path`. Returns false if it is neither. */
bool cp_python_inspect(cp_machine *machine, const char *path, cp_python *python);

/* Appends a site directory, if it exists and is new. Only the first is looked at right away. */
void cp_python_add_site(cp_machine *machine, cp_python *python, const char *site);

/* Appends an absolute entry to `path` as os.path.abspath() spells it, unless it was seen. */
void cp_python_add_entry(cp_arena *arena, const char *entry, cp_map *seen, cp_vector *path);

/* The prefix that the running program is installed in, or NULL. */
const char *cp_program_prefix(cp_machine *machine);

#endif
