/* Commands for people to paste: into a POSIX shell or, on Windows, into PowerShell. Each result is
 * one printable line, whatever went into it. */
#ifndef CP_SHELL_H
#define CP_SHELL_H

#include "base/message.h"

/* `text` as one word, quoted only where it must be. */
const char *cp_shell_word(cp_arena *arena, const char *text);

/* The same for the word that starts a command. */
const char *cp_shell_program(cp_arena *arena, const char *path);

/* The command that sets a variable or, for NULL, removes it. */
const char *cp_shell_set(cp_arena *arena, const char *name, const char *value);

/* The command that sets a variable to the value of `source`, which it does not show, and then
 * `suffix`. `source` is an identifier. */
const char *cp_shell_set_from(cp_arena *arena, const char *name, const char *source,
                              const char *suffix);

/* Runs `second` if `first` succeeds. Either may be NULL. */
const char *cp_shell_then(cp_arena *arena, const char *first, const char *second);

#endif
