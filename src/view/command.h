/* The programs behind a command line, as far as its words and scripts show them. */
#ifndef CP_VIEW_COMMAND_H
#define CP_VIEW_COMMAND_H

#include "machine/disk.h"

/* Paths are absolute, and in the order in which the command names them. */
typedef struct cp_command {
    bool is_unknown; /* There is no command: the view is for a whole shell. */
    bool runs_cmake;
    cp_vector programs; /* Compiled programs, wrappers among them. */
    cp_vector scripts;
    cp_vector pythons; /* Interpreters, or the directories of their environments. */
    /* For a bundle, which ships what was built with and not what the loader happens to find. */
    bool prefers_set;
} cp_command;

/* `words` ends with NULL, and may itself be NULL. */
cp_command cp_read_command(cp_machine *machine, const char *const *words);

/* The same text for commands that differ only in words that name no program. */
const char *cp_command_text(cp_arena *arena, const cp_command *command);

#endif
