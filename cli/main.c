#include "command.h"
#include "meter.h"
#include "terminal.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define ADDRESS(name) &cli_##name##_command,
const cli_command *const cli_commands[] = {CLI_COMMANDS(ADDRESS) NULL};

/* What plain `cupath` runs. */
static const cli_command *const default_command = &cli_doctor_command;

const cli_option cli_common_options[] = {
    {"--json", NULL, .help = "Print JSON."},
    {"--cuda", "MAJOR",
     .help = "Accept only these CUDA versions: 12, or 12,13, or '>=12.4'. Default: CUPATH_CUDA."},
    {"--sources", "LIST",
     .help = "Search only these, such as wheel,conda. Default: CUPATH_SOURCES."},
    {"--python", "PATH",
     .help = "Use the wheels of this interpreter, environment, project or version on PATH."},
    {"--root", "IMAGE",
     .help =
         "Judge this container image: an OCI layout, a tar of one, what 'docker save' writes, or a "
         "directory of its files. Paths are then the image's."},
    {"--env", "NAME=VALUE",
     .help = "Set a variable of the judged machine. With --root it gets none of yours. May be "
             "repeated.",
     .repeats = true},
    {"--driver", "VERSION", .help = "Judge for this driver, such as 575.57.08 or 575."},
    {"--gpu", "GPU",
     .help = "Judge or build for these GPUs: sm_90, 9.0 or H100; several with commas.",
     .repeats = true},
    {"--node", "FILE|GPU@DRIVER",
     .help = "Judge for this node: a lock that was made there, or a pair such as H100@580. doctor "
             "and check take several.",
     .repeats = true},
    {"--help", NULL, .help = "Show help, for one command if it is named. Also -h."},
    {"--version", NULL, .help = "Show the version. Also -V."},
    {0},
};

int cli_fail(cupath_status status, char *error) {
    cli_error(error ? error : cupath_status_text(status));
    cupath_string_free(error);
    return status == CUPATH_BAD_ARGUMENT || status == CUPATH_UNKNOWN_NAME ? CLI_USAGE : CLI_PROBLEM;
}

int cli_usage_error(const char *problem, const char *word, const char *suggestion) {
    char *shown = cli_printable(word);
    char *message = suggestion
                        ? cli_format("%s '%s'; did you mean '%s'?", problem, shown, suggestion)
                        : cli_format("%s '%s'; see 'cupath --help'", problem, shown);
    cli_error(message);
    free(message);
    cupath_string_free(shown);
    return CLI_USAGE;
}

/* All that was given for a repeated option, with commas between; for free(). NULL if absent. */
static char *joined_values(const cli_call *call, const char *name) {
    const char **values = cli_values(call, name);
    char *joined = NULL;
    for (const char **value = values; *value; value++) {
        char *longer = cli_format("%s%s%s", joined ? joined : "", joined ? "," : "", *value);
        free(joined);
        joined = longer;
    }
    free((void *)values);
    return joined;
}

static void show_reading(void *meter, const char *archive, double share) {
    cli_meter *line = meter;
    if (share >= 1) {
        cli_meter_end(line);
        *line = (cli_meter){0};
    } else if (line->due == 0) {
        *line = cli_meter_start();
    } else if (cli_meter_is_due(line) && cli_is_terminal(stderr)) {
        /* A line that wraps cannot be redrawn. */
        char *name = cli_printable(strrchr(archive, '/') ? strrchr(archive, '/') + 1 : archive);
        cli_meter_show(line, cli_format("Reading %.60s: %d%%", name, (int)(share * 100)));
        cupath_string_free(name);
    }
}

static int dispatch(cli_call *call) {
    if (cli_value(call, "--help")) {
        cli_help(call->command);
        return CLI_FINE;
    }
    if (cli_value(call, "--version")) {
        printf("cupath %s\n", cupath_version());
        return CLI_FINE;
    }
    if (!call->command)
        call->command = default_command;
    if (!cli_validate(call))
        return CLI_USAGE;

    const char **variables = cli_values(call, "--env");
    const char **nodes = cli_values(call, "--node"), **ignored = cli_values(call, "--ignore");
    char *gpus = joined_values(call, "--gpu");
    cli_meter line = {0};
    cupath_options options = {.size = sizeof options,
                              .cuda = cli_value(call, "--cuda"),
                              .sources = cli_value(call, "--sources"),
                              .python = cli_value(call, "--python"),
                              .root = cli_value(call, "--root"),
                              .env = variables,
                              .driver = cli_value(call, "--driver"),
                              .gpu = gpus,
                              .nodes = nodes,
                              .ignore = ignored,
                              .on_reading = show_reading,
                              .on_reading_data = &line,
                              .asks_once = true};
    char *error;
    cupath_status status = cupath_context_new(&options, &call->context, &error);
    free((void *)variables);
    free((void *)nodes);
    free((void *)ignored);
    free(gpus);
    return status == CUPATH_OK ? call->command->run(call) : cli_fail(status, error);
}

int main(int argc, char **argv) {
    cli_call call = {0};
    int status = cli_parse(argc, argv, &call) ? dispatch(&call) : CLI_USAGE;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "cupath: cannot write the output: %s\n", strerror(errno));
        if (status == CLI_FINE)
            status = CLI_PROBLEM;
    }
    cupath_context_free(call.context);
    free(call.options);
    free((void *)call.operands);
    return status;
}
