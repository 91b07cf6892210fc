/* What a script says about the programs that it starts. Nothing here runs or expands anything. */
#ifndef CP_SCRIPTS_H
#define CP_SCRIPTS_H

#include "base/vector.h"

/* Appends the words of the script's `#!` line. False if it has none. */
bool cp_script_interpreter(cp_arena *arena, const char *script, cp_vector *words);

/* Appends a cp_vector of words for each simple command of a shell script, without their quotes. A
 * variable, or the output of a command, becomes one `$`: "$(dirname "$0")"/app gives `$/app`. */
void cp_shell_commands(cp_arena *arena, const char *script, cp_vector *commands);

#endif
