/* A fix as typed actions, and the one place that turns them into a line for a shell. */
#ifndef CP_ACTION_H
#define CP_ACTION_H

#include "base/vector.h"

#include <cupath/report.h>
#include <stdint.h>

typedef enum cp_action_type {
    CP_INSTALL,
    CP_REMOVE,
    CP_SET,
    CP_RUN,
    CP_SHELL,
} cp_action_type;

/* See the public accessors for what each field means. */
struct cupath_action {
    cp_action_type type;
    const char *tool;
    const char *place; /* The site directory or prefix that packages go into, or NULL. */
    cp_vector packages;
    const char *variable, *value;
    cp_vector command;
    cp_vector replaces;
};

/* Each action runs if the one before it succeeds. NULL stands for no fix. */
typedef struct cp_fix {
    cp_vector actions;
    const char *obstacle; /* If set there are no actions, because they would break this. */
    uint64_t majors;      /* A bit for each CUDA major that it installs components of. */
} cp_fix;

const cp_fix *cp_fix_of(cp_arena *arena, cupath_action action);
/* `value` is NULL to unset the variable. */
const cp_fix *cp_fix_set(cp_arena *arena, const char *variable, const char *value);
const cp_fix *cp_fix_run(cp_arena *arena, cp_vector command);
/* Runs the shell commands that `command` prints. */
const cp_fix *cp_fix_eval(cp_arena *arena, cp_vector command);
/* For what needs the shell itself, such as `eval`. `line` is quoted already. */
const cp_fix *cp_fix_shell(cp_arena *arena, const char *line);
/* The same fix, which may be NULL, marked as one that installs components of that major. */
const cp_fix *cp_fix_for_major(cp_arena *arena, const cp_fix *fix, int major);
bool cp_installs_major(const cp_fix *fix, int major);
/* The same fix, which may be NULL, marked as one that replaces the frameworks of these names. */
const cp_fix *cp_fix_replacing(cp_arena *arena, const cp_fix *fix, cp_vector names);
/* The names that any of its actions is marked with. `fix` may be NULL. */
cp_vector cp_replaced_by(cp_arena *arena, const cp_fix *fix);
const cp_fix *cp_fix_refused(cp_arena *arena, const char *obstacle);
/* Either may be NULL. If one is refused, so is the whole. */
const cp_fix *cp_fix_then(cp_arena *arena, const cp_fix *first, const cp_fix *second);

/* These two give NULL for NULL. The copy's paths are as the platform writes them. */
const cp_fix *cp_fix_copy(cp_arena *arena, const cp_fix *fix);
const char *cp_fix_line(cp_arena *arena, const cp_fix *fix);

#endif
