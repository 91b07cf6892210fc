#include "hit.h"

static int run(const cli_call *call) {
    cupath_list *list;
    char *error;
    cupath_status status =
        cupath_load_all(call->context, (const char *const *)call->operands, &list, &error);
    cli_terminal out = cli_terminal_of(stdout);
    record_writer json = {0};
    if (call->json) {
        record_open_map(&json, NULL);
        record_open_list(&json, "components");
    }
    const cupath_hit *hit;
    for (size_t i = 0; list && (hit = cupath_list_at(list, i)); i++) {
        if (call->json)
            record_hit(&json, NULL, hit);
        else
            cli_hit_tree(&out, hit);
    }
    if (call->json) {
        record_close(&json);
        record_close(&json);
    }
    cupath_list_free(list);
    return status == CUPATH_OK ? CLI_FINE : cli_fail(status, error);
}

const cli_command cli_load_command = {
    .name = "load",
    .operands = "NAME...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "Really load libraries, and print what was loaded.",
    .description = "Load libraries into one process, in the order given, each after its "
                   "dependencies and run-time parts, and print what was loaded. They load as a "
                   "set: all of one CUDA major, or none.\n\nExample:\n"
                   "  cupath load nvrtc nvJitLink",
    .run = run,
};
