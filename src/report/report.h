/* Builds a cupath_report. Every string is copied into the report's arena. */
#ifndef CP_REPORT_H
#define CP_REPORT_H

#include "base/map.h"
#include "base/message.h"
#include "fix/action.h"
#include "machine/machine.h"

#include <cupath/report.h>

/* A name is unique and never changes. It is held in place, since the loader would have to relocate
 * a pointer in every process. api/codes.c has the explanations. */
typedef struct cp_code {
    char name[32];
} cp_code;

/* What a finding says, in sentences. All but `cause` may be NULL or empty. */
typedef struct cp_wording {
    const char *cause;
    const char *opening;    /* A fuller `cause`, for a message that is read without the verdicts. */
    const char *note;       /* More about the cause and whom it affects. */
    const char *advice;     /* What to do, or what goes with the fix. */
    cp_vector alternatives; /* Each starts with a verb, as in "Update the driver." */
} cp_wording;

struct cupath_finding {
    cp_arena *arena;
    const cupath_report *report;
    const cp_code *code;
    cupath_severity severity;
    const char *message, *line, *host;
    const char *cause, *advice, *note;
    cp_vector alternatives;
    const cp_fix *fix;
    cp_vector paths;
    cp_vector nodes; /* The name of each that has it. */
    bool is_ignored;
};

/* A member of the result that hands it out. Start from {.arena = the result's}, or for
 * findings with fixes from cp_report_for(). */
struct cupath_report {
    cp_arena *arena;
    const char *host; /* Given to each finding that is added from now on. Not copied. */
    cp_vector by_severity[CUPATH_ERROR + 1];
    cp_map messages;
    bool is_for_image;      /* Its fixes are a Dockerfile's lines. */
    const char *image_user; /* May be NULL. */

    /* For doctor and check: see outcome.h. */
    cp_vector ignored;         /* The canonical names and the codes from --ignore. */
    bool is_ignoring;          /* As `host` is, for a finding about what is ignored. */
    bool is_strict;            /* GPUs are stated, so that only a yes passes. */
    bool has_cuda, is_partial; /* Something uses CUDA; some file could not be checked. */
    cp_vector nodes, names;    /* Those are the columns and the rows of the verdicts. */
    cp_map rows;
    struct cp_outcome *outcome; /* That of the node in hand, */
    cp_vector *raised;          /* and its findings, repeats included. */
    const char *shortfall;
};

cupath_report cp_report_for(cp_arena *arena, const cp_config *config);
/* The fix as this report's reader needs it, or NULL for none. */
const char *cp_report_fix_text(const cupath_report *report, const cp_fix *fix);

/* Adds a finding after those of its severity. `fix` may be NULL. Returns NULL after a fault and for
 * a message that the report has already; cp_finding_add_path() accepts that. */
cupath_finding *cp_report_worded(cupath_report *report, const cp_code *code,
                                 cupath_severity severity, cp_wording words, const cp_fix *fix);
/* The same for a cause alone. */
cupath_finding *cp_report_add(cupath_report *report, const cp_code *code, cupath_severity severity,
                              const char *format, ...) CP_PRINTF(4, 5);

/* Ignores NULL and repeats. */
void cp_finding_add_path(cupath_finding *finding, const char *path);

#endif
