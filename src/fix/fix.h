/* The commands that mend this machine. Each is NULL where there is none. */
#ifndef CP_FIX_H
#define CP_FIX_H

#include "facts/facts.h"
#include "fix/action.h"

/* ---- installers.c ---- */

/* Installs or removes packages with the pip or uv that manages `site`. NULL stands for the
 * interpreter's own. `options` is a list of words, or NULL. */
const cp_fix *cp_fix_pip(cp_machine *machine, const char *site, cp_action_type type,
                         const char *options, cp_vector packages);
const cp_fix *cp_fix_conda(cp_machine *machine, const char *prefix, const char *options,
                           cp_vector packages);
/* Installs a package of the distribution, by its Debian or its Red Hat name. The latter is NULL
 * where the package is known to be a deb. */
const cp_fix *cp_fix_system_package(cp_machine *machine, const char *options, const char *deb,
                                    const char *rpm);

const cp_fix *cp_fix_as_root(cp_machine *machine, cp_vector command);
/* The command with sudo in front, where the machine has that. */
cp_vector cp_as_root(cp_machine *machine, cp_vector command);

/* ---- reinstall.c ---- */

const cp_fix *cp_fix_reinstall_wheel(cp_machine *machine, const cp_package *wheel);

/* Reinstalls the wheel, conda package or deb that holds this file. */
const cp_fix *cp_fix_reinstall(cp_machine *machine, const cp_candidate *candidate);

/* ---- install.c ---- */

/* The conda environment that holds it, or NULL. */
const char *cp_conda_prefix_of(cp_machine *machine, const cp_candidate *candidate);

/* Installs each cp_component of a toolkit release: X.Y, or the newest of X. They go where `beside`
 * is if a package manager owns that, else into the interpreter's environment. It may be NULL. */
const cp_fix *cp_fix_install_all(cp_machine *machine, const cp_vector *components,
                                 cp_version release, const cp_candidate *beside);
const cp_fix *cp_fix_install(cp_machine *machine, const cp_component *component, cp_version release,
                             const cp_candidate *beside);

static inline cp_version cp_any_release_of(int major) {
    return (cp_version){1, {major}};
}

/* ---- search_paths.c ---- */

/* Sets a list of directories anew, with `first` at its front and without `dropped`. Either may be
 * NULL. */
const cp_fix *cp_fix_list(cp_machine *machine, const char *variable, const char *first,
                          const char *dropped);

/* Makes the loader pass over the file `bad`, and take `good` if that is not NULL. */
const cp_fix *cp_fix_loader(cp_machine *machine, const char *bad, const cp_candidate *good);

/* Points a variable at the installation around `good`. */
const cp_fix *cp_fix_home(cp_machine *machine, const char *variable, const cp_candidate *good);

#endif
