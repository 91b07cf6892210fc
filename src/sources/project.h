/* A directory of the user's with an environment of its own: a .venv, Poetry's or pixi's. */
#ifndef CP_PROJECT_H
#define CP_PROJECT_H

#include "machine/disk.h"

typedef enum cp_manager {
    CP_NO_MANAGER, /* Nothing syncs the environment with a lock. */
    CP_UV,
    CP_POETRY,
    CP_PIXI,
} cp_manager;

typedef struct cp_project {
    cp_manager manager;
    const char *root;        /* It holds the lock. */
    const char *member;      /* `root`, or the member of its uv workspace where the search began. */
    const char *environment; /* NULL if it has not been made. */
} cp_project;

/* The nearest one from `dir` upwards, or NULL. `dir` may be NULL. Anyone may have written there, so
 * what loads or runs code takes its environment only if the user names it. */
const cp_project *cp_project_around(cp_machine *machine, const char *dir);

/* The cp_toml_entry list of the pyproject.toml in `dir`, which is empty if there is none. */
const cp_vector *cp_manifest_in(cp_machine *machine, const char *dir);

/* The directories of the project's manifests: its root, and the members of its workspace. */
cp_vector cp_members_of(cp_machine *machine, const cp_project *project);

/* What makes the environment of a project that has a manager. */
const char *cp_command_that_makes(const cp_project *project);

/* Whether the user has activated an environment. Conda's base is active unasked. */
bool cp_has_active_environment(cp_machine *machine);

#endif
