#include "diagnosis.h"
#include "findings.h"
#include "hit.h"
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
        cli_diagnosis_print(&out, diagnosis);
        putchar('\n');
        cli_findings_print(&out, report);
        cli_findings_total(&out, report);
    }
    return cli_findings_status(report);
}

static int probe_drivers(cupath_diagnosis *diagnosis, int seconds) {
    char *error;
    cupath_status status = cupath_diagnosis_can_probe(diagnosis, &error);
    if (status != CUPATH_OK)
        return cli_fail(status, error);
    const char *driver;
    for (size_t i = 0; (driver = cupath_diagnosis_probe_target(diagnosis, i)); i++) {
        cli_probe probe;
        if (!cli_probe_driver(driver, seconds, &probe)) {
            char *message = cli_format("cannot start the probe: %s", strerror(errno));
            cli_error(message);
            free(message);
            return CLI_PROBLEM;
        }
        status = cupath_diagnosis_add_probe(diagnosis, i, probe.output, probe.timed_out, &error);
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
    long seconds = limit ? strtol(limit, &rest, 10) : CUPATH_PROBE_SECONDS;
    if (limit && (seconds < 1 || seconds > MOST_SECONDS || (*rest && strcmp(rest, "s") != 0)))
        return cli_usage_error("--timeout takes whole seconds, from 1 to 86400, not", limit, NULL);

    cupath_diagnosis *diagnosis;
    char *error;
    cupath_status status = cupath_doctor(call->context, &diagnosis, &error);
    if (status != CUPATH_OK)
        return cli_fail(status, error);
    int outcome = cli_value(call, "--probe") ? probe_drivers(diagnosis, (int)seconds) : CLI_FINE;
    if (outcome == CLI_FINE)
        outcome = show(call, diagnosis);
    cupath_diagnosis_free(diagnosis);
    return outcome;
}

#define TEXT_OF(number) #number
#define TEXT(macro) TEXT_OF(macro)

static const cli_option options[] = {
    {"--probe", NULL, "Also call the real driver, in a child process."},
    {"--timeout", "SECONDS", "How long --probe waits. Default: " TEXT(CUPATH_PROBE_SECONDS) "."},
    {NULL, NULL, NULL},
};

const cli_command cli_doctor_command = {
    .name = "doctor",
    .summary = "Say whether each package can use the GPU, and how to fix it. The default.",
    .description = "Give each installed Python package that uses CUDA a verdict. Show the driver, "
                   "the installations and what will be used, and then what is wrong, each with a "
                   "line to paste. An error means that something cannot use the GPU or do its job, "
                   "and makes the exit status 1. A warning means that a common use will fail or "
                   "fall back to the CPU. Nothing is loaded or run without --probe.",
    .options = options,
    .run = run,
};
