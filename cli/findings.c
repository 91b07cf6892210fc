#include "findings.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

enum {
    INDENT = 2
};

static void print_finding(const cli_terminal *out, const cupath_finding *finding) {
    static const cli_style styles[] = {
        [CUPATH_NOTE] = CLI_BOLD, [CUPATH_WARNING] = CLI_YELLOW, [CUPATH_ERROR] = CLI_RED};
    cupath_severity severity = cupath_finding_severity(finding);
    const char *host = cupath_finding_host(finding);
    char *label = cli_format(" [%s]%s%s: ", cupath_finding_code(finding), host ? " on " : "",
                             host ? host : "");
    size_t column = cli_put(out, styles[severity], cupath_severity_name(severity));
    column += cli_put(out, CLI_PLAIN, label);
    free(label);
    cli_wrap(out, column, INDENT, cupath_finding_message(finding));
    if (!cupath_finding_fix(finding))
        return;
    for (const char *rest = cupath_finding_fix(finding); *rest;) {
        int length = (int)strcspn(rest, "\n");
        char *line = cli_format("%.*s", length, rest);
        cli_pad(out, INDENT);
        cli_put(out, CLI_DIM, rest == cupath_finding_fix(finding) ? "Fix:  " : "      ");
        cli_put(out, CLI_GREEN, line);
        fputc('\n', out->stream);
        free(line);
        rest += length + (rest[length] != '\0');
    }
}

void cli_findings_print(const cli_terminal *out, const cupath_report *report) {
    const cupath_finding *finding;
    for (size_t i = 0; (finding = cupath_report_finding(report, i)); i++)
        print_finding(out, finding);
}

void cli_findings_total(const cli_terminal *out, const cupath_report *report) {
    const char *separator = "";
    for (int severity = CUPATH_ERROR; severity >= CUPATH_WARNING; severity--) {
        size_t count = cupath_report_count(report, (cupath_severity)severity);
        if (count == 0)
            continue;
        fprintf(out->stream, "%s%zu %s%s", separator, count,
                cupath_severity_name((cupath_severity)severity), count == 1 ? "" : "s");
        separator = ", ";
    }
    /* A note names a problem, although a harmless one, if it has a fix or says that something does
     * not fit. */
    bool names_problem = false;
    const cupath_finding *finding;
    for (size_t i = 0; (finding = cupath_report_finding(report, i)); i++)
        names_problem |=
            cupath_finding_fix(finding) || strstr(cupath_finding_code(finding), "-misfit");
    cli_put(out, *separator || names_problem ? CLI_PLAIN : CLI_GREEN,
            *separator      ? "."
            : names_problem ? "No errors or warnings."
                            : "No problems found.");
    fputc('\n', out->stream);
}

int cli_findings_status(const cupath_report *report) {
    return cupath_report_count(report, CUPATH_ERROR) ? CLI_PROBLEM : CLI_FINE;
}
