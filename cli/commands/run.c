#include "view.h"

#include "terminal.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

/* Unless the user asked for something by an option, the command may well need no view. */
static void warn_of_no_view(char *error) {
    const char *reason = error ? error : "there is no view";
    char *line =
        cli_format("running the command without a view: %.*s", (int)strcspn(reason, "\n"), reason);
    cli_error(line);
    free(line);
    cupath_string_free(error);
}

static int run(const cli_call *call) {
    cupath_view *view;
    char *error;
    if (call->json)
        return cli_usage_error("run prints nothing of its own, so it does not take", "--json",
                               NULL);
    cupath_status status =
        cupath_view_for_command(call->context, (const char *const *)call->operands, &view, &error);
    if (status == CUPATH_OK)
        cli_view_warn(view);
    else if ((status == CUPATH_NOT_FOUND || status == CUPATH_IO_ERROR) && !call->option_count)
        warn_of_no_view(error);
    else
        return cli_fail(status, error);
    int exit_status = cli_execute(view, call->operands);
    cupath_view_free(view);
    return exit_status;
}

const cli_command cli_run_command = {
    .name = "run",
    .operands = "-- COMMAND...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_command_line = true,
    .summary = "Run a command with the chosen CUDA as its toolkit.",
    .description =
        "Run a command with CUDA_HOME, PATH and the compiler's and the loader's search paths "
        "leading to a view: a tree of links to the components that cupath chooses, laid out as a "
        "CUDA Toolkit and kept in the user's cache directory. The command keeps the libraries that "
        "it already finds, and gets the view's for the rest. Its own dependencies pick the CUDA "
        "major, unless --cuda does. --gpu tells PyTorch's and CMake's builds which GPUs to compile "
        "for, as they need on a machine with none. The exit status is the command's, or 127 if it "
        "is not found "
        "and 126 if it cannot be started.\n\n"
        "Examples:\n"
        "  cupath run --gpu A100,H100 -- cmake -B build\n"
        "  cmake --build build\n"
        "  cupath run -- build/program",
    .run = run,
};
