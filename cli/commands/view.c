#include "view.h"

#include "terminal.h"

#include <stdio.h>

void cli_view_warn(const cupath_view *view) {
    const char *warning;
    for (size_t i = 0; (warning = cupath_view_warning(view, i)); i++)
        cli_error(warning);
}

static int run(const cli_call *call) {
    cupath_view *view;
    char *script = NULL, *error;
    cupath_status status = cupath_view_make(call->context, call->operands[0], &view, &error);
    if (status == CUPATH_OK)
        status = cupath_view_script(view, NULL, &script, &error);
    if (status == CUPATH_OK && call->json) {
        record_view(&(record_writer){0}, view);
    } else if (status == CUPATH_OK) {
        fputs(script, stdout);
        const char *note;
        for (size_t i = 0; (note = cupath_view_note(view, i)); i++)
            cli_error(note);
    }
    cupath_string_free(script);
    cupath_view_free(view);
    return status == CUPATH_OK ? CLI_FINE : cli_fail(status, error);
}

const cli_command cli_view_command = {
    .name = "view",
    .operands = "DIR",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Make DIR a CUDA Toolkit of links to the chosen files.",
    .description = "Make DIR a tree of links to the components that cupath chooses, with the "
                   "layout of a CUDA Toolkit, for nvcc, CMake, Meson and builds that read "
                   "CUDA_HOME. DIR must be new, empty or an earlier view, which is replaced "
                   "atomically. Nothing that cupath did not make is changed. With --gpu, it prints "
                   "the commands that tell builds which GPUs to compile for.\n\n"
                   "Example:\n"
                   "  cupath view cuda && cuda/bin/nvcc kernel.cu",
    .run = run,
};
