/* The interpreter whose wheels count, and its sys.path, worked out without running it. */
#ifndef CP_PYTHON_H
#define CP_PYTHON_H

#include "machine/disk.h"

#define CP_PYTHON_COMMAND CP_PER_OS("python3", "python")

enum {
    CP_LARGEST_SETTINGS = 1 << 20
};

typedef struct cp_python {
    const char *executable; /* NULL if there is none. */
    const char *prefix;     /* NULL likewise, and for a shim. */
    bool is_shim;           /* A script, whose interpreter only running it would reveal. */
    cp_vector sites;        /* The site directories that exist. Empty where Python is the host. */
    cp_vector path;         /* sys.path, less the standard library. Only from cp_python_of(). */
} cp_python;

/* Never NULL. */
const cp_python *cp_python_of(cp_machine *machine);

/* Fills in everything but `path` for the interpreter, or the environment's directory, at
 * `path`. Returns false if it is neither. */
bool cp_python_inspect(cp_machine *machine, const char *path, cp_python *python);

/* Where an interpreter has or would have Python.h. NULL if its files do not show that.
 */
const char *cp_python_header(cp_machine *machine, const cp_python *python);

/* The sys.path that an inspected interpreter would have, less the standard library. */
cp_vector cp_python_path(cp_machine *machine, const cp_python *python);

/* The directories of wheels that were absent from the entries of a very long sys.path. Later
 * searches of the context skip them, since such a path is Bazel's, and fixed. */
cp_map *cp_bare_dirs(cp_machine *machine);

/* The first interpreter of this name on PATH, or NULL. One that uvx or pipx made for a tool is
 * passed over. */
const char *cp_python_on_path(cp_machine *machine, const char *name);

/* The prefix that the running program is installed in, or NULL. */
const char *cp_program_prefix(cp_machine *machine);

#endif
