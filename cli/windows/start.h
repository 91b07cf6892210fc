/* What the command's Windows files share. */
#ifndef CLI_WINDOWS_START_H
#define CLI_WINDOWS_START_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* New strings, for free(). */
wchar_t *cli_widen(const char *text);
char *cli_narrow(const wchar_t *text);

/* Gives the console back the code page that it had. */
void cli_restore_console(void);

/* Starts `program` with inherited handles; it ends when this process does. NULL on failure.
 * `directory` is NULL for the working directory. */
HANDLE cli_start(const wchar_t *program, const char *command_line, const wchar_t *directory,
                 STARTUPINFOW *startup);

/* Windows cannot fork, so the probe's child is this program, started with this argument. */
#define CLI_PROBE_ARGUMENT "--probe-child"
int cli_probe_as_child(const char *driver);

#endif
