/* The child processes of --probe. Each platform has its own way. */
#ifndef CLI_PROBE_H
#define CLI_PROBE_H

#include <stdbool.h>

enum {
    CLI_PROBE_OUTPUT_SIZE = 1 << 18
};

typedef struct cli_probe {
    char output[CLI_PROBE_OUTPUT_SIZE]; /* The last of what the child wrote. */
    bool timed_out;
} cli_probe;

/* Each returns false, with errno set, if no child could be started. */

/* Calls cupath_probe(). */
bool cli_probe_driver(const char *driver, int seconds, cli_probe *probe);
/* Runs a command as cupath_child_runner describes. */
bool cli_probe_package(const char *const *command, int seconds, cli_probe *probe);

#endif
