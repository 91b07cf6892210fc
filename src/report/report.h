/* Builds a cupath_report. Every string is copied into the report's arena. */
#ifndef CP_REPORT_H
#define CP_REPORT_H

#include "base/map.h"
#include "base/message.h"
#include "fix/action.h"
#include "machine/machine.h"

#include <cupath/report.h>

/* The manual's list of codes is made from these. A name is unique and never changes. */
typedef struct cp_code {
    const char *name; /* NULL ends a table. */
    const char *cause, *remedy;
} cp_code;

struct cupath_finding {
    cp_arena *arena;
    const cupath_report *report;
    const cp_code *code;
    cupath_severity severity;
    const char *message, *line, *host;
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

/* Adds a finding after those of its severity. Returns NULL after a fault and for a message that the
 * report has already; the next two functions accept that. */
cupath_finding *cp_report_add(cupath_report *report, const cp_code *code, cupath_severity severity,
                              const char *format, ...) CP_PRINTF(4, 5);

/* Ignores NULL and repeats. */
void cp_finding_add_path(cupath_finding *finding, const char *path);

/* NULL leaves the finding without a fix. */
void cp_finding_set_fix(cupath_finding *finding, const cp_fix *fix);

#endif
