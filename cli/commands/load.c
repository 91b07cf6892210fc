#include "hit.h"

/* A failure does not stop the names after it, as with ls(1). */
static int run(const cli_call *call) {
    cli_terminal out = cli_terminal_of(stdout);
    record_writer json = {0};
    int worst = CLI_FINE;
    if (call->json) {
        record_open_map(&json, NULL);
        record_open_list(&json, "components");
    }
    for (char **name = call->operands; *name; name++) {
        cupath_hit *hit;
        char *error;
        cupath_status status = cupath_load(call->context, *name, &hit, &error);
        if (status != CUPATH_OK) {
            int failure = cli_fail(status, error);
            worst = failure > worst ? failure : worst;
        } else if (call->json) {
            record_hit(&json, NULL, hit);
        } else {
            cli_hit_tree(&out, hit);
        }
        cupath_hit_free(hit);
    }
    if (call->json) {
        record_close(&json);
        record_close(&json);
    }
    return worst;
}

const cli_command cli_load_command = {
    .name = "load",
    .operands = "NAME...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Really load libraries, and print what was loaded.",
    .description = "Load libraries into one process, in the order given, each after its "
                   "dependencies and run-time parts, and print what was loaded.\n\nExample:\n"
                   "  cupath load nvrtc nvJitLink",
    .run = run,
};
