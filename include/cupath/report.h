/** @file
 * Findings: what is wrong, and how to fix it. */
#ifndef CUPATH_REPORT_H
#define CUPATH_REPORT_H

#include <cupath/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Findings, worst first. A report is borrowed from the result that holds it, and so is everything
 * that it returns. */
typedef struct cupath_report cupath_report;

/** One thing that is wrong or worth knowing. */
typedef struct cupath_finding cupath_finding;

/** One step of a fix. */
typedef struct cupath_action cupath_action;

/** How much a finding matters. */
typedef enum cupath_severity {
    CUPATH_NOTE = 0,    /**< Worth knowing; nothing is broken. */
    CUPATH_WARNING = 1, /**< cupath avoids it, but other programs may fail on it. */
    CUPATH_ERROR = 2    /**< It cannot work at all. */
} cupath_severity;

/** Finding number `index`, or NULL past the last. */
CUPATH_API const cupath_finding *cupath_report_finding(const cupath_report *report, size_t index);

/** How many findings have this severity. */
CUPATH_API size_t cupath_report_count(const cupath_report *report, cupath_severity severity);

/** Whether it passes, which the command shows by exit status 0: there is no error but those that
 * the option `ignore` names, and no cupath_report_shortfall(). */
CUPATH_API bool cupath_report_ok(const cupath_report *report);

/** With the option `gpu` or `node`, a doctor's or a check's report passes only if every verdict is
 * `ready`, helpers and `ignore` aside, and there was some use of CUDA to judge. This is the
 * sentence on what is lacking, or NULL. */
CUPATH_API const char *cupath_report_shortfall(const cupath_report *report);

/** The name of node number `index` as the options gave it, or NULL past the last. */
CUPATH_API const char *cupath_report_node(const cupath_report *report, size_t index);

/** Verdict number `index` on node number `node`, such as `ready`, or NULL past the last. Stores the
 * name of its package or file, where `name` is not NULL. Every node has the same names. */
CUPATH_API const char *cupath_report_verdict(const cupath_report *report, size_t node, size_t index,
                                             const char **name);

/** The finding's stable code, such as `stub-library`. */
CUPATH_API const char *cupath_finding_code(const cupath_finding *finding);

/** How much it matters. */
CUPATH_API cupath_severity cupath_finding_severity(const cupath_finding *finding);

/** What is wrong, on one printable line. It holds all that the next four functions give apart. */
CUPATH_API const char *cupath_finding_message(const cupath_finding *finding);

/** The cause alone, in one sentence. */
CUPATH_API const char *cupath_finding_cause(const cupath_finding *finding);
/** What to do, in words, where there is no cupath_finding_fix(); or NULL. */
CUPATH_API const char *cupath_finding_advice(const cupath_finding *finding);
/** Other way out number `index`, in words, or NULL past the last. */
CUPATH_API const char *cupath_finding_alternative(const cupath_finding *finding, size_t index);
/** What else to know of the fix and the cause, such as which other packages it affects; or NULL. */
CUPATH_API const char *cupath_finding_note(const cupath_finding *finding);

/** Path number `index` of the files at fault, unescaped, or NULL past the last. */
CUPATH_API const char *cupath_finding_path(const cupath_finding *finding, size_t index);

/** One printable line to paste into a shell, or NULL if no command would help. With a `root`,
 * the lines to add to its Dockerfile, with newlines between. */
CUPATH_API const char *cupath_finding_fix(const cupath_finding *finding);

/** The same fix as data: step number `index`, or NULL past the last. */
CUPATH_API const cupath_action *cupath_finding_action(const cupath_finding *finding, size_t index);
/** The machine that it is about, or NULL where the call does not name one. In a fleet, the first
 * few nodes that have it, or NULL if all do. */
CUPATH_API const char *cupath_finding_host(const cupath_finding *finding);
/** Whether the option `ignore` names it, so that it has no say in cupath_report_ok(). */
CUPATH_API bool cupath_finding_is_ignored(const cupath_finding *finding);

/** `install` or `remove` for packages, `set` for a variable, `run` for a command, or `shell` for a
 * line that only a shell can run. */
CUPATH_API const char *cupath_action_type(const cupath_action *action);
/** The package manager, such as `pip`, `uv`, `conda` or `apt`; NULL for the other types. */
CUPATH_API const char *cupath_action_tool(const cupath_action *action);
/** Package number `index` as that manager spells it, such as `nvidia-nvvm==13.0.*`, or NULL past
 * the last. */
CUPATH_API const char *cupath_action_package(const cupath_action *action, size_t index);
/** Name number `index` of the frameworks, such as `torch`, that this step removes or exchanges for
 * another release or build; NULL past the last. A step that only adds packages has none. */
CUPATH_API const char *cupath_action_replaces(const cupath_action *action, size_t index);
/** The variable that is set, or NULL for the other types. */
CUPATH_API const char *cupath_action_variable(const cupath_action *action);
/** The variable's new value, or NULL to unset it. For `shell`, the line. */
CUPATH_API const char *cupath_action_value(const cupath_action *action);
/** Word number `index` of the command that installs, removes or runs, unquoted; NULL past the last.
 */
CUPATH_API const char *cupath_action_word(const cupath_action *action, size_t index);

/** The word for `severity`, such as `warning`; NULL past the last. */
CUPATH_API const char *cupath_severity_name(cupath_severity severity);

/** Code number `index` of all that a finding can have, or NULL past the last. Stores a static
 * sentence on its cause and one on its remedy, where those pointers are not NULL. */
CUPATH_API const char *cupath_code_at(size_t index, const char **cause, const char **remedy);
/** A static example of the problem with code number `index`, or NULL past the last. */
CUPATH_API const char *cupath_code_example(size_t index);

#ifdef __cplusplus
}
#endif
#endif
