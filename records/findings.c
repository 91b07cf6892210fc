#include "records.h"

static void record_finding(record_writer *writer, const cupath_finding *finding) {
    const char *path;
    record_open(writer, NULL, "Finding");
    record_text(writer, "code", cupath_finding_code(finding));
    record_text(writer, "severity", cupath_severity_name(cupath_finding_severity(finding)));
    record_text(writer, "message", cupath_finding_message(finding));
    record_open_list(writer, "paths");
    for (size_t i = 0; (path = cupath_finding_path(finding, i)); i++)
        record_text(writer, NULL, path);
    record_close(writer);
    record_text(writer, "fix", cupath_finding_fix(finding));
    if (cupath_finding_host(finding) || !record_is_json)
        record_text(writer, "host", cupath_finding_host(finding));
    record_close(writer);
}

void record_findings(record_writer *writer, const cupath_report *report) {
    const cupath_finding *finding;
    record_open_list(writer, "findings");
    for (size_t i = 0; (finding = cupath_report_finding(report, i)); i++)
        record_finding(writer, finding);
    record_close(writer);
}
