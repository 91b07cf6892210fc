/* The one type of problem: a machine's, a file's or a package's. */
#ifndef CP_PROBLEM_H
#define CP_PROBLEM_H

#include "facts/distribution.h"
#include "report/report.h"

typedef enum cp_problem_code {
    CP_DOUBT, /* The files do not settle a need. That gives a reason, and no finding. */
#define CP_CODE(constant, ...) constant,
#include "judge/codes.h"
#undef CP_CODE
} cp_problem_code;

/* By cp_problem_code. The first has an empty name. */
extern const cp_code cp_problem_codes[];

/* Who reaches a need, the earliest first. */
typedef enum cp_reach {
    CP_AT_START,     /* Whoever imports or starts the subject. */
    CP_ON_THE_GPU,   /* Its usual use of the GPU. */
    CP_IN_A_FEATURE, /* One optional feature, or nobody. It has no say in the verdict. */
} cp_reach;

/* How sure the evidence is, the surest first. */
typedef enum cp_proof {
    CP_PROVEN,
    CP_LIKELY,
    CP_OPEN,
} cp_proof;

/* A rule about the machine gives the first five. A judge of a need gives a code and a reason, with
 * whichever details apply, and may weaken `reach` and `proof`. */
typedef struct cp_problem {
    cp_problem_code code;
    cupath_severity severity;
    const char *reason; /* A sentence for the machine, and a phrase for a subject. NULL if none. */
    const char *paths[2]; /* The file at fault comes first. */
    const cp_fix *fix;
    cp_vector more_paths;

    struct cp_subject *subject; /* NULL for the machine's. */
    const struct cp_need *need;
    cp_reach reach;
    cp_proof proof;
    bool leaves_cpu;                /* Its subject then goes on without the GPU. */
    cp_problem_code package_code;   /* The code where the subject is an installed package. */
    const struct cp_problem *cause; /* The problem that this one only follows from, or NULL. */
    bool is_refuted;                /* A probe has proved it wrong. */
    const char *note, *advice, *alternative; /* As in cp_wording. */

    /* For a library: what is asked for, and by which file. */
    const cp_component *library; /* NULL if it is not NVIDIA's, or is the driver's. */
    const char *soname;
    cp_inspection *user;
    cp_version least;
    /* For an overwritten file: whose it was, and whose it is. */
    cp_distribution *victim, *culprit;
    /* For the hardware. */
    int major;
    int needed_driver;  /* The oldest branch that would do, or 0. */
    bool is_compressed; /* It is the compression that needs that branch, and not the PTX. */
} cp_problem;

/* Appends a copy, and returns that. NULL only after a fault. */
cp_problem *cp_add_problem(cp_arena *arena, cp_vector *problems, const cp_problem *problem);
/* For a rule about the machine. `owner` has an `arena` and `problems`. */
#define CP_FLAG(owner, ...)                                                                        \
    cp_add_problem((owner)->arena, &(owner)->problems, &(cp_problem){.code = __VA_ARGS__})

/* Names one more file. `problem` may be NULL. */
void cp_add_path(cp_arena *arena, cp_problem *problem, const char *path);

/* Adds a finding with the problem's code, words, files and fix. */
cupath_finding *cp_report_problem(cupath_report *report, const cp_problem *problem);
/* The same in other words. */
cupath_finding *cp_report_problem_as(cupath_report *report, const cp_problem *problem,
                                     cp_wording words);

/* Whether it bears on its subject's verdict, and is more than a doubt. */
static inline bool cp_counts(const cp_problem *problem) {
    return problem->reach != CP_IN_A_FEATURE && problem->proof != CP_OPEN;
}

/* Whether it leaves a library of no use. */
static inline bool cp_is_fatal(const cp_problem *problem) {
    return problem->code >= CP_PROBLEM_MISSING && problem->code <= CP_PROBLEM_MIXED_MAJORS;
}

#endif
