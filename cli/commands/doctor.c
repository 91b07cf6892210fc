#include "diagnosis.h"
#include "findings.h"
#include "hit.h"
#include "meter.h"
#include "probe.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int show(const cli_call *call, const cupath_diagnosis *diagnosis) {
    const cupath_report *report = cupath_diagnosis_report(diagnosis);
    if (call->json) {
        record_diagnosis(&(record_writer){0}, diagnosis);
    } else {
        cli_terminal out = cli_terminal_of(stdout);
        cli_diagnosis_print(&out, diagnosis, cli_value(call, "--verbose") != NULL);
    }
    return cli_findings_status(report);
}

typedef struct probing {
    int seconds; /* From --timeout, or 0. */
    int error;   /* The errno of a child that could not be started, or 0. */
    cli_probe last;
} probing;

/* Only a terminal gets the line, since it is redrawn. */
static cli_meter show_progress(const char *subject) {
    cli_meter line = cli_meter_start();
    char *name = cli_printable(subject);
    if (cli_is_terminal(stderr))
        cli_meter_show(&line, cli_format("Probing %.60s...", name));
    cupath_string_free(name);
    return line;
}

static int fail_to_start(int number) {
    char *message = cli_format("cannot start the probe: %s", strerror(number));
    cli_error(message);
    free(message);
    return CLI_PROBLEM;
}

static const char *probe_package(void *data, const char *package, const char *const *command,
                                 bool *timed_out) {
    probing *probes = data;
    cli_meter line = show_progress(package);
    int seconds = probes->seconds ? probes->seconds : CUPATH_PACKAGE_PROBE_SECONDS;
    probes->error = cli_probe_package(command, seconds, &probes->last) ? 0 : errno;
    cli_meter_end(&line);
    *timed_out = probes->last.timed_out;
    return probes->error ? NULL : probes->last.output;
}

static int probe_drivers(cupath_diagnosis *diagnosis, probing *probes) {
    int seconds = probes->seconds ? probes->seconds : CUPATH_PROBE_SECONDS;
    const char *driver;
    for (size_t i = 0; (driver = cupath_diagnosis_probe_target(diagnosis, i)); i++) {
        cli_meter line = show_progress("the driver");
        probes->error = cli_probe_driver(driver, seconds, &probes->last) ? 0 : errno;
        cli_meter_end(&line);
        if (probes->error)
            return fail_to_start(probes->error);
        char *error;
        cupath_status status = cupath_diagnosis_add_probe(diagnosis, i, probes->last.output,
                                                          probes->last.timed_out, &error);
        if (status != CUPATH_OK)
            return cli_fail(status, error);
    }
    return CLI_FINE;
}

static int run(const cli_call *call) {
    enum {
        MOST_SECONDS = 86400
    };
    const char *limit = cli_value(call, "--timeout");
    char *rest = NULL;
    long seconds = limit ? strtol(limit, &rest, 10) : 0;
    if (limit && (seconds < 1 || seconds > MOST_SECONDS || (*rest && strcmp(rest, "s") != 0)))
        return cli_usage_error("--timeout takes whole seconds, from 1 to 86400, not", limit, NULL);

    cupath_diagnosis *diagnosis;
    char *error;
    static probing probes;
    probes.seconds = (int)seconds;
    bool is_probing = cli_value(call, "--probe") != NULL;
    cupath_status status = cupath_doctor_probing(call->context, is_probing ? probe_package : NULL,
                                                 &probes, &diagnosis, &error);
    if (probes.error) {
        cupath_string_free(error);
        return fail_to_start(probes.error);
    }
    if (status != CUPATH_OK)
        return cli_fail(status, error);
    int outcome = is_probing ? probe_drivers(diagnosis, &probes) : CLI_FINE;
    if (outcome == CLI_FINE)
        outcome = show(call, diagnosis);
    cupath_diagnosis_free(diagnosis);
    return outcome;
}

#define TEXT_OF(number) #number
#define TEXT(macro) TEXT_OF(macro)
#define PACKAGE_SECONDS TEXT(CUPATH_PACKAGE_PROBE_SECONDS)
#define DRIVER_SECONDS TEXT(CUPATH_PROBE_SECONDS)

static const cli_option options[] = {
    {"--verbose", NULL,
     .help = "Also show every package, the installations and the components that will be used."},
    {"--probe", NULL,
     .help = "Also import each package, use the GPU and call the driver, in child processes."},
    {"--timeout", "SECONDS",
     .help = "How long --probe waits for each. Default: " PACKAGE_SECONDS
             " for a package, and " DRIVER_SECONDS " for the driver."},
    CLI_IGNORE_OPTION,
    {0},
};

const cli_command cli_doctor_command = {
    .name = "doctor",
    .summary = "Say whether each package can use the GPU, and how to fix it. The default.",
    .description =
        "Give each installed Python package that uses CUDA a verdict, and then each problem's "
        "cause and a line to paste. Without such a package, show the installations and what will "
        "be used. An error means that something cannot use the GPU or do its job, "
        "and makes the exit status 1. A warning means that a common use will fail or "
        "fall back to the CPU. With --gpu or --node, the exit status is 0 only if every "
        "package is ready. Nothing is loaded or run without --probe.",
    .options = options,
    .run = run,
};
