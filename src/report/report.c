#include "report/report.h"

#include "fix/dockerfile.h"
#include "machine/archive.h"

cupath_report cp_report_for(cp_arena *arena, const cp_config *config) {
    return (cupath_report){.arena = arena,
                           .is_for_image = config->root != NULL,
                           .image_user = cp_copy(arena, cp_image_settings_of(config)->user)};
}

const char *cp_report_fix_text(const cupath_report *report, const cp_fix *fix) {
    return report->is_for_image ? cp_fix_for_dockerfile(report->arena, fix, report->image_user)
                                : cp_fix_line(report->arena, fix);
}

cupath_finding *cp_report_add(cupath_report *report, const cp_code *code, cupath_severity severity,
                              const char *format, ...) {
    cp_arena *arena = report->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *message = cp_phrase(arena, "%s", cp_vformat(arena, format, arguments));
    va_end(arguments);
    cupath_finding *earlier = cp_map_get(&report->messages, message);
    cupath_finding *finding = earlier ? earlier : CP_NEW(arena, cupath_finding);
    if (report->raised)
        cp_push(arena, report->raised, finding);
    if (!finding || !cp_map_add(arena, &report->messages, message, finding))
        return NULL;
    *finding = (cupath_finding){.arena = arena,
                                .report = report,
                                .code = code,
                                .severity = severity,
                                .message = message,
                                .host = report->host,
                                .is_ignored = report->is_ignoring ||
                                              cp_contains(&report->ignored, code->name)};
    cp_push(arena, &report->by_severity[severity], finding);
    return finding;
}

void cp_finding_add_path(cupath_finding *finding, const char *path) {
    if (finding && path)
        cp_push_unique(finding->arena, &finding->paths,
                       cp_native_path(finding->arena, cp_copy(finding->arena, path)));
}

void cp_finding_set_fix(cupath_finding *finding, const cp_fix *fix) {
    if (!finding || !fix)
        return;
    if (fix->obstacle)
        finding->message =
            cp_phrase(finding->arena, "%s The usual fix would break another package: %s.",
                      finding->message, fix->obstacle);
    finding->fix = cp_fix_copy(finding->arena, fix);
    finding->line = cp_report_fix_text(finding->report, finding->fix);
}

const cupath_finding *cupath_report_finding(const cupath_report *report, size_t index) {
    for (size_t severity = CP_COUNT(report->by_severity); severity-- > 0;) {
        const cp_vector *findings = &report->by_severity[severity];
        if (index < findings->count)
            return cp_at(findings, index);
        index -= findings->count;
    }
    return NULL;
}

size_t cupath_report_count(const cupath_report *report, cupath_severity severity) {
    return cupath_severity_name(severity) ? report->by_severity[severity].count : 0;
}

const char *cupath_finding_code(const cupath_finding *finding) {
    return finding->code->name;
}

cupath_severity cupath_finding_severity(const cupath_finding *finding) {
    return finding->severity;
}

const char *cupath_finding_message(const cupath_finding *finding) {
    return finding->message;
}

const char *cupath_finding_path(const cupath_finding *finding, size_t index) {
    return cp_at(&finding->paths, index);
}

const char *cupath_finding_fix(const cupath_finding *finding) {
    return finding->line;
}

const cupath_action *cupath_finding_action(const cupath_finding *finding, size_t index) {
    return finding->fix ? cp_at(&finding->fix->actions, index) : NULL;
}

const char *cupath_finding_host(const cupath_finding *finding) {
    return finding->host;
}

bool cupath_finding_is_ignored(const cupath_finding *finding) {
    return finding->is_ignored;
}

const char *cupath_severity_name(cupath_severity severity) {
    static const char *const words[] = {"note", "warning", "error"};
    return (size_t)severity < CP_COUNT(words) ? words[severity] : NULL;
}
