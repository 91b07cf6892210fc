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

/* One printable line of those that are not empty, or NULL. */
static const char *paragraph_of(cp_arena *arena, cp_vector sentences) {
    cp_vector kept = {0};
    CP_EACH(const char, sentence, &sentences) {
        cp_push(arena, &kept, *sentence ? sentence : NULL);
    }
    return kept.count ? cp_phrase(arena, "%s", cp_join_all(arena, &kept, " ")) : NULL;
}

/* What a reader must know of a fix before running it, or of its absence. */
static const char *caution_about(cp_arena *arena, const cp_fix *fix) {
    if (fix && fix->obstacle)
        return cp_format(arena, "The usual fix would break another package: %s.", fix->obstacle);
    cp_vector replaced = cp_replaced_by(arena, fix);
    return replaced.count
               ? cp_format(arena, "The fix replaces %s.", cp_list_in_words(arena, &replaced, "and"))
               : NULL;
}

/* Advice stands in for a fix that has no command, and is a note on one that has. */
static void set_words(cupath_finding *finding, cp_wording words, const cp_fix *fix) {
    cp_arena *arena = finding->arena;
    const char *caution = caution_about(arena, fix);
    const char *advice = paragraph_of(arena, CP_LIST(arena, words.advice));
    cp_vector others = {0};
    CP_EACH(const char, each, &words.alternatives) {
        const char *alternative = cp_phrase(arena, "%s", each);
        if (!advice && !finding->line) {
            advice = alternative;
        } else if (*alternative) {
            cp_push(arena, &finding->alternatives, alternative);
            cp_push(arena, &others,
                    cp_format(arena, "Or %c%s", cp_lower(*alternative), alternative + 1));
        }
    }
    finding->cause = cp_phrase(arena, "%s", words.cause);
    finding->advice = finding->line ? NULL : advice;
    finding->note =
        paragraph_of(arena, CP_LIST(arena, caution, finding->line ? advice : NULL, words.note));
    cp_vector all =
        CP_LIST(arena, words.opening ? words.opening : words.cause, words.note, caution, advice);
    cp_extend(arena, &all, others);
    finding->message = paragraph_of(arena, all);
}

cupath_finding *cp_report_worded(cupath_report *report, const cp_code *code,
                                 cupath_severity severity, cp_wording words, const cp_fix *fix) {
    cp_arena *arena = report->arena;
    cupath_finding *finding =
        CP_MAKE(arena, cupath_finding, arena, report, code, severity, .host = report->host,
                .fix = cp_fix_copy(arena, fix),
                .is_ignored = report->is_ignoring || cp_contains(&report->ignored, code->name));
    if (!finding)
        return NULL;
    finding->line = cp_report_fix_text(report, finding->fix);
    set_words(finding, words, fix);
    if (arena->fault || !finding->message)
        return NULL;
    cupath_finding *earlier = cp_map_get(&report->messages, finding->message);
    if (report->raised)
        cp_push(arena, report->raised, earlier ? earlier : finding);
    if (!cp_map_add(arena, &report->messages, finding->message, finding))
        return NULL;
    cp_push(arena, &report->by_severity[severity], finding);
    return finding;
}

cupath_finding *cp_report_add(cupath_report *report, const cp_code *code, cupath_severity severity,
                              const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cp_wording words = {.cause = cp_vformat(report->arena, format, arguments)};
    va_end(arguments);
    return cp_report_worded(report, code, severity, words, NULL);
}

void cp_finding_add_path(cupath_finding *finding, const char *path) {
    if (finding && path)
        cp_push_unique(finding->arena, &finding->paths,
                       cp_native_path(finding->arena, cp_copy(finding->arena, path)));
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

const char *cupath_finding_cause(const cupath_finding *finding) {
    return finding->cause;
}

const char *cupath_finding_advice(const cupath_finding *finding) {
    return finding->advice;
}

const char *cupath_finding_alternative(const cupath_finding *finding, size_t index) {
    return cp_at(&finding->alternatives, index);
}

const char *cupath_finding_note(const cupath_finding *finding) {
    return finding->note;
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
