#include "view.h"

#include <stdio.h>

static int run(const cli_call *call) {
    cupath_view *view;
    char *script = NULL, *error;
    cupath_status status = cupath_view_cached(call->context, NULL, &view, &error);
    if (status == CUPATH_OK)
        status = cupath_view_script(view, cli_value(call, "--shell"), &script, &error);
    if (status == CUPATH_OK && call->json)
        record_view(&(record_writer){0}, view);
    else if (status == CUPATH_OK)
        fputs(script, stdout);
    if (status == CUPATH_OK && !call->json)
        cli_view_warn(view);
    cupath_string_free(script);
    cupath_view_free(view);
    return status == CUPATH_OK ? CLI_FINE : cli_fail(status, error);
}

static const cli_option options[] = {
    {"--shell", "sh|fish|powershell",
     .help = "The shell to write for. Default: sh; on Windows, powershell."},
    {0},
};

const cli_command cli_env_command = {
    .name = "env",
    .summary = "Print the shell commands that set up the chosen CUDA.",
    .description = "Print the commands that give a shell the variables that 'cupath run' sets. "
                   "Running them again replaces the earlier view.\n\nExamples:\n"
                   "  eval \"$(cupath env)\"\n"
                   "  cupath env --shell fish | source\n"
                   "  cupath env --shell powershell | Invoke-Expression",
    .options = options,
    .run = run,
};
