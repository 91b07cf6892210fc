/* The commands that fix this machine. Each is NULL where there is none. */
#ifndef CP_FIX_H
#define CP_FIX_H

#include "facts/facts.h"
#include "fix/action.h"
#include "sources/installed.h"

/* ---- requirements.c: an obstacle is a phrase that names a package and what it requires ---- */

/* Narrows each requirement, given as text, to what the installed packages allow. */
const char *cp_obstacle_to_install(cp_machine *machine, cp_vector *packages);
const char *cp_obstacle_to_removal(cp_machine *machine, const cp_vector *packages);
/* Adds the versions of each cp_demand to a requirement. Returns one that leaves none, or NULL. */
const cp_demand *cp_narrow(cp_machine *machine, cp_requirement *requirement,
                           const cp_vector *demands);
/* Whether the wheel of this name has the same files for every major, as cuDNN's has. */
bool cp_may_have_twins(cp_machine *machine, const char *name);
/* Each installed cp_distribution that has the files of the wheel of this name, for another major.
 */
cp_vector cp_twins_of(cp_machine *machine, const char *name);

/* ---- conda.c ---- */

const cp_fix *cp_fix_conda(cp_machine *machine, const char *prefix, const char *options,
                           cp_vector packages);
/* What the solver must hear of the driver before it offers builds for CUDA up to `major`. */
const cp_fix *cp_fix_conda_driver(cp_machine *machine, const char *prefix, int major);
/* Removes packages that only pin another's build, and leaves all that depends on them. */
const cp_fix *cp_fix_conda_unpin(cp_machine *machine, const char *prefix, cp_vector names);
/* `-c` and the channel that these packages, or else the environment's CUDA, came from. One whose
 * address may hold a credential is left to conda's own configuration. `prefix` may be NULL. */
cp_vector cp_conda_channel_options(cp_machine *machine, const char *prefix,
                                   const cp_vector *packages);

/* ---- conda_pins.c ---- */

/* `specs`, with what frees each pin of the user's that their `cuda-version` would contradict. */
cp_vector cp_with_pins_freed(cp_machine *machine, const char *prefix, const cp_vector *specs);

/* ---- pixi.c ---- */

/* The directory of the pixi workspace whose environment this is, or NULL. */
const char *cp_pixi_workspace_of(cp_machine *machine, const char *prefix);
/* Does in such an environment what the action's tool would do with these options. */
const cp_fix *cp_fix_pixi(cp_machine *machine, const char *prefix, cupath_action action,
                          const char *options);
/* pixi picks builds for the driver that its manifest declares, whichever the machine has. This
 * declares one for that major. NULL outside a workspace. */
const cp_fix *cp_fix_pixi_cuda(cp_machine *machine, const char *prefix, int major);

/* ---- project.c ---- */

/* Installs or removes packages in `site`, through the project that manages it if there is one. NULL
 * stands for the interpreter's own. `options` is a list of pip's words, or NULL. What the installed
 * packages require is added to each requirement, and a change that would break one of theirs is
 * refused. */
const cp_fix *cp_fix_pip(cp_machine *machine, const char *site, cp_action_type type,
                         const char *options, cp_vector packages);
/* For a caller that has held the change against the requirements itself. */
const cp_fix *cp_fix_pip_unchecked(cp_machine *machine, const char *site, cp_action_type type,
                                   const char *options, cp_vector packages);

/* ---- installers.c ---- */

/* The same in the environment alone, with its pip or uv. */
const cp_fix *cp_fix_environment(cp_machine *machine, const char *site, cp_action_type type,
                                 const char *options, cp_vector packages);
/* Completes the action's command with the options and its packages. */
const cp_fix *cp_fix_with_packages(cp_arena *arena, cupath_action action, const char *options);
/* Installs a package of the distribution, by its Debian or its Red Hat name. The latter is NULL
 * where the package is known to be a deb. */
const cp_fix *cp_fix_system_package(cp_machine *machine, const char *options, const char *deb,
                                    const char *rpm);

const cp_fix *cp_fix_as_root(cp_machine *machine, cp_vector command);
/* The command with sudo in front, where the machine has that. */
cp_vector cp_as_root(cp_machine *machine, cp_vector command);

/* ---- hints.c: a line for a failed search. `option` may be NULL ---- */

const char *cp_wheel_hint(cp_machine *machine, const char *wheel, const char *option);
const char *cp_pip_hint(cp_machine *machine, cp_vector requirements, const char *option);
const char *cp_conda_hint(cp_machine *machine, cp_vector specs);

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

/* A variable's list of directories, with `first` at its front and without `dropped`. Either may be
 * NULL. */
const char *cp_list_with(cp_machine *machine, const char *variable, const cp_vector *first,
                         const cp_vector *dropped);
/* Sets the variable to that, for at most one directory of each. NULL if it is so already. */
const cp_fix *cp_fix_list(cp_machine *machine, const char *variable, const char *first,
                          const char *dropped);

/* Makes the loader pass over the file `bad`, and take `good` if that is not NULL. */
const cp_fix *cp_fix_loader(cp_machine *machine, const char *bad, const cp_candidate *good);

/* Points a variable at the installation around `good`. */
const cp_fix *cp_fix_home(cp_machine *machine, const char *variable, const cp_candidate *good);

#endif
