#include "findings.h"
#include "forecast.h"
#include "meter.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

static void show_progress(void *meter, size_t done, size_t total) {
    if (cli_meter_is_due(meter))
        cli_meter_show(meter, total ? cli_format("Checking file %zu of %zu", done + 1, total)
                                    : cli_format("Listing: %zu files so far", done));
}

/* The library reads only regular files, so this reads standard input, or the pipe that a shell
 * gives for <(pip freeze). */
static bool is_stream(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

static cupath_status check_lists(const cli_call *call, cupath_forecast **forecast, char **error) {
    const char **paths = cli_values(call, "-r");
    char *input = NULL;
    size_t size = 0;
    for (const char **path = paths; *path && !input; path++) {
        FILE *stream = !is_stream(*path) ? NULL : (*path)[1] ? fopen(*path, "rb") : stdin;
        if (!stream)
            continue;
        input = cli_resize(NULL, CUPATH_LARGEST_LIST + 1, 1);
        size = fread(input, 1, CUPATH_LARGEST_LIST + 1, stream);
        if (stream != stdin)
            fclose(stream);
        *path = "-";
    }
    cupath_status status =
        cupath_check_requirements(call->context, paths, input, size, forecast, error);
    free(input);
    free((void *)paths);
    return status;
}

static int run(const cli_call *call) {
    bool has_lists = cli_value(call, "-r") != NULL;
    if (has_lists == (call->operand_count > 0)) {
        cli_error(has_lists ? "check takes either FILE... or -r, which comes before each list"
                            : "check needs FILE... or -r; see 'cupath check --help'");
        return CLI_USAGE;
    }
    cli_meter line = cli_meter_start();
    cupath_forecast *forecast;
    char *error;
    cupath_status status = has_lists
                               ? check_lists(call, &forecast, &error)
                               : cupath_check(call->context, (const char *const *)call->operands,
                                              cli_is_terminal(stderr) ? show_progress : NULL, &line,
                                              &forecast, &error);
    cli_meter_end(&line);
    if (status != CUPATH_OK)
        return cli_fail(status, error);
    if (call->json)
        record_forecast(&(record_writer){0}, forecast);
    else
        cli_forecast_print(forecast, cli_value(call, "--tree") != NULL, has_lists);
    int exit_status = cli_findings_status(cupath_forecast_report(forecast));
    cupath_forecast_free(forecast);
    return exit_status;
}

const cli_command cli_check_command = {
    .name = "check",
    .operands = "FILE...",
    .max_operands = SIZE_MAX,
    .summary = "Say whether a program or package will run on this GPU.",
    .description = "Follow the loader's rules for each FILE, without running anything, and check "
                   "that its kernels and its CUDA runtime suit the GPUs and the driver. Report "
                   "what is wrong and how to fix it. FILE is a program, a shared library, a "
                   "wheel or .conda, a directory of them, an object, static library, cubin, "
                   "fatbin or PTX file, or the name of an installed Python package.",
    .options =
        (const cli_option[]){
            {"-r", "FILE",
             .help = "Judge a requirement list instead, with nothing installed. - is standard "
                     "input. May be repeated.",
             .repeats = true},
            {"--tree", NULL, .help = "Draw every CUDA library, not only those with problems."},
            CLI_IGNORE_OPTION,
            {0}},
    .run = run,
};
