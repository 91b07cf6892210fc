#include "hit.h"

static void print_path(const char *path) {
    if (cli_is_terminal(stdout))
        cli_put(&(cli_terminal){.stream = stdout}, CLI_PLAIN, path);
    else
        fputs(path, stdout); /* A script needs the exact bytes. */
    putchar('\n');
}

static int run(const cli_call *call) {
    cupath_kind kind;
    cupath_hit *hit;
    char *error;
    cupath_status status = cli_kind(call, &kind, &error);
    if (status == CUPATH_OK)
        status = cupath_find(call->context, kind, call->operands[call->operand_count - 1],
                             cli_value(call, "--arch"), &hit, &error);
    if (status != CUPATH_OK)
        return cli_fail(status, error);

    if (call->json) {
        record_hit(&(record_writer){0}, NULL, hit);
    } else {
        print_path(cupath_hit_path(hit));
    }
    cupath_hit_free(hit);
    return CLI_FINE;
}

const cli_command cli_find_command = {
    .name = "find",
    .operands = "KIND NAME",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "Print the path of a lib, header, tool, static or bitcode.",
    .description = "Print the path of one component; for headers, the directory to include. "
                   "Nothing is loaded.\n\n" CLI_KIND_AND_NAME_HELP "\n\nExamples:\n"
                   "  cupath find lib nvrtc\n"
                   "  cupath find nvcc\n"
                   "  cupath find header cudart --cuda 12\n"
                   "  cupath find bitcode nvshmem_device --arch sm_90",
    .options = cli_component_options,
    .run = run,
};
