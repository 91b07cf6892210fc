#include "findings.h"

#include "text.h"

#include <stdlib.h>
#include <string.h>

enum {
    INDENT = 2,
    LABEL_WIDTH = 6
};

/* `text` may be NULL. */
static void print_prose(const cli_terminal *out, const char *label, const char *text) {
    if (!text)
        return;
    cli_pad(out, INDENT);
    cli_pad(out, LABEL_WIDTH - cli_put(out, CLI_DIM, label));
    cli_wrap(out, INDENT + LABEL_WIDTH, INDENT + LABEL_WIDTH, text);
}

static void print_fix(const cli_terminal *out, const char *fix) {
    for (const char *rest = fix; *rest;) {
        int length = (int)strcspn(rest, "\n");
        char *line = cli_format("%.*s", length, rest);
        cli_pad(out, INDENT);
        cli_pad(out, LABEL_WIDTH - (rest == fix ? cli_put(out, CLI_DIM, "Fix:") : 0));
        cli_put(out, CLI_GREEN, line);
        fputc('\n', out->stream);
        free(line);
        rest += length + (rest[length] != '\0');
    }
}

static void print_finding(const cli_terminal *out, const cupath_finding *finding, bool shows_fix) {
    static const cli_style styles[] = {
        [CUPATH_NOTE] = CLI_BOLD, [CUPATH_WARNING] = CLI_YELLOW, [CUPATH_ERROR] = CLI_RED};
    cupath_severity severity = cupath_finding_severity(finding);
    const char *host = cupath_finding_host(finding), *alternative;
    char *label =
        cli_format(" [%s]%s%s%s: ", cupath_finding_code(finding), host ? " on " : "",
                   host ? host : "", cupath_finding_is_ignored(finding) ? ", ignored" : "");
    size_t column = cli_put(out, styles[severity], cupath_severity_name(severity));
    column += cli_put(out, CLI_PLAIN, label);
    free(label);
    cli_wrap(out, column, INDENT, cupath_finding_cause(finding));
    if (shows_fix)
        print_fix(out, cupath_finding_fix(finding));
    print_prose(out, "Help:", cupath_finding_advice(finding));
    if (shows_fix || !cupath_finding_fix(finding))
        print_prose(out, "Note:", cupath_finding_note(finding));
    for (size_t i = 0; (alternative = cupath_finding_alternative(finding, i)); i++)
        print_prose(out, "Or:", alternative);
}

static bool is_fix_of_later(const cupath_report *report, size_t index, const char *fix) {
    const cupath_finding *later;
    while ((later = cupath_report_finding(report, ++index))) {
        if (cupath_finding_fix(later) && strcmp(cupath_finding_fix(later), fix) == 0)
            return true;
    }
    return false;
}

/* The nodes of a fleet fail in their own ways, and share the fix. It follows the last of them. */
void cli_findings_print(const cli_terminal *out, const cupath_report *report) {
    const cupath_finding *finding;
    for (size_t i = 0; (finding = cupath_report_finding(report, i)); i++) {
        const char *fix = cupath_finding_fix(finding);
        print_finding(out, finding,
                      fix && !(cli_is_fleet(report) && is_fix_of_later(report, i, fix)));
    }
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
    size_t ignored = 0;
    const cupath_finding *finding;
    for (size_t i = 0; (finding = cupath_report_finding(report, i)); i++) {
        names_problem |=
            cupath_finding_fix(finding) || strstr(cupath_finding_code(finding), "-misfit");
        ignored +=
            cupath_finding_is_ignored(finding) && cupath_finding_severity(finding) > CUPATH_NOTE;
    }
    const char *shortfall = cupath_report_shortfall(report);
    if (ignored)
        fprintf(out->stream, ", %zu ignored", ignored);
    if (*separator)
        fputs(shortfall ? ".\n" : ".", out->stream);
    if (shortfall)
        cli_put(out, CLI_RED, shortfall);
    else if (!*separator)
        cli_put(out, names_problem ? CLI_PLAIN : CLI_GREEN,
                names_problem ? "No errors or warnings." : "No problems found.");
    fputc('\n', out->stream);
}

cli_style cli_verdict_style(const char *verdict) {
    return strcmp(verdict, "fails") == 0   ? CLI_RED
           : strcmp(verdict, "ready") == 0 ? CLI_GREEN
                                           : CLI_YELLOW;
}

int cli_findings_status(const cupath_report *report) {
    return cupath_report_ok(report) ? CLI_FINE : CLI_PROBLEM;
}
