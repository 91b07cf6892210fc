#include "records.h"

static void record_action(record_writer *writer, const cupath_action *action) {
    const char *text;
    record_open(writer, NULL, "Action");
    record_text(writer, "type", cupath_action_type(action));
    record_text(writer, "tool", cupath_action_tool(action));
    record_open_list(writer, "packages");
    for (size_t i = 0; (text = cupath_action_package(action, i)); i++)
        record_text(writer, NULL, text);
    record_close(writer);
    record_text(writer, "variable", cupath_action_variable(action));
    record_text(writer, "value", cupath_action_value(action));
    record_open_list(writer, "command");
    for (size_t i = 0; (text = cupath_action_word(action, i)); i++)
        record_text(writer, NULL, text);
    record_close(writer);
    record_open_list(writer, "replaces");
    for (size_t i = 0; (text = cupath_action_replaces(action, i)); i++)
        record_text(writer, NULL, text);
    record_close(writer);
    record_close(writer);
}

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
    const cupath_action *action;
    record_open_list(writer, "actions");
    for (size_t i = 0; (action = cupath_finding_action(finding, i)); i++)
        record_action(writer, action);
    record_close(writer);
    record_text(writer, "cause", cupath_finding_cause(finding));
    record_text(writer, "advice", cupath_finding_advice(finding));
    const char *alternative;
    record_open_list(writer, "alternatives");
    for (size_t i = 0; (alternative = cupath_finding_alternative(finding, i)); i++)
        record_text(writer, NULL, alternative);
    record_close(writer);
    record_text(writer, "note", cupath_finding_note(finding));
    if (cupath_finding_is_ignored(finding) || !record_is_json)
        record_flag(writer, "ignored", cupath_finding_is_ignored(finding));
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
