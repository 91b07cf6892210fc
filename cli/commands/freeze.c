#include "command.h"
#include "json.h"

#include <stdio.h>

static int run(const cli_call *call) {
    char *lock, *error;
    cupath_status status = cupath_freeze(call->context, &lock, &error);
    if (status != CUPATH_OK)
        return cli_fail(status, error);
    if (call->json) {
        record_writer json = {0};
        record_open_map(&json, NULL);
        record_text(&json, "lock", lock);
        record_close(&json);
    } else {
        fputs(lock, stdout);
    }
    cupath_string_free(lock);
    return CLI_FINE;
}

const cli_command cli_freeze_command = {
    .name = "freeze",
    .summary = "Print a lock: the driver, GPUs and CUDA versions here.",
    .description = "Print the GPUs, and the names, versions and build identities of the driver, "
                   "every chosen component and the packages that use CUDA, for 'cupath verify' to "
                   "compare other machines with. The lock holds no path.",
    .run = run,
};
