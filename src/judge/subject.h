/* What is judged, and what it needs. */
#ifndef CP_SUBJECT_H
#define CP_SUBJECT_H

#include "fix/fix.h"
#include "judge/entry_points.h"
#include "judge/problem.h"
#include "machine/archive.h"
#include "resolve/choice.h"

#include <cupath/doctor.h>

/* One machine and the subjects on it. A change is tried with a new one, on a changed config. */
typedef struct cp_judge {
    cp_resolver *resolver;
    cp_machine *machine;
    cp_arena *arena;
    cp_vector gpus, deciding_gpus; /* From cp_distinct_gpus() and cp_deciding_gpus(). */
    cp_vector problems;            /* The machine's own, with its driver and GPUs. */
    cp_vector packages;            /* Each installed cp_subject, from cp_judge_packages(). */
    cp_map by_name;                /* The same, by their distributions' names. */
    bool has_packages;
    cp_vector refuted;                 /* Each cp_problem that a probe proved wrong. */
    const struct cp_stated_node *node; /* The one that all this is about, or NULL. */
} cp_judge;

/* An installed package, a directory of Python's modules that no installer recorded, or a file. */
typedef struct cp_subject {
    cp_judge *judge;
    cp_resolver *resolver;
    cp_machine *machine;
    cp_arena *arena;

    cp_distribution *distribution;  /* Whose Python loads its files. NULL outside any package. */
    const cp_framework *row;        /* Empty, not NULL, where the catalog lists no such package. */
    const struct cp_listed *listed; /* Where a requirement list only names it. */
    bool is_package;                /* It is all of an installed distribution. */
    bool is_named_file;  /* The user asked about this very file, so none of it is spare. */
    bool is_asked_about; /* The user asked about this package by name, so it is no helper. */
    cp_package_contents contents;
    const char *host_module; /* The framework that it imports first, or NULL. */
    struct cp_subject *host; /* NULL also where that is not installed. */
    bool links_to_host;
    cp_version release; /* Of CUDA: X.Y, X or unknown. */

    cp_vector needs;
    size_t judged_needs;
    cp_vector attempts; /* A cp_attempt for each entry point. */
    cp_vector binaries; /* Each cp_inspection of its own code that a usual use loads. */
    cp_map loaded;      /* The cp_inspection that answers to each name, once it is imported. */
    bool uses_cuda;
    bool is_ignored; /* --ignore names it. Only the gate sets and reads this. */

    cp_vector problems; /* Those that bear on the verdict, each once. */
    cp_vector others;   /* Repeats of those, doubts, and problems of optional features. */
    cupath_readiness readiness;
    const cp_problem *explained_by; /* What leads the finding that gives its reason, or NULL. */
    const char *reason;             /* NULL where it is ready and there is nothing to add. */
} cp_subject;

typedef struct cp_need cp_need;

/* Judges one kind of need. The problem has no reason where the need is met. */
typedef cp_problem cp_need_kind(const cp_subject *subject, const cp_need *need);

struct cp_need {
    cp_need_kind *kind; /* NULL for an entry point, which stands for all that loading it needs. */
    cp_reach reach;
    cp_proof proof;
    const char *feature; /* What the user would miss, where that is worth a warning; else NULL. */

    /* Each kind says which of these it takes. */
    const cp_entry_point *entry;
    const struct cp_attempt *attempt;
    const cp_binding *binding;
    const cp_object *object;
    const cp_gpu *gpu;
    int major;
    const cp_subject *other;
    const cp_sought *sought;
    const cp_demand *demand;
};

static inline void cp_add_need(cp_arena *arena, cp_vector *needs, cp_need need) {
    cp_push(arena, needs, cp_duplicate(arena, &need, sizeof need));
}

/* The load of one entry point. It becomes the subject's only if that variant is the one used. */
typedef struct cp_attempt {
    cp_subject *subject;
    cp_need need; /* The entry point's. */
    cp_inspection *file;
    cp_link_map map;
    cp_vector name_lists; /* From cp_map_opened_names(). */
    int major;
    bool is_listed; /* The catalog names this entry point, and says what it opens. */
    bool uses_cuda;
    cp_vector binaries, needs, problems;
    const struct cp_attempt *original; /* The same load on an earlier node, or NULL. */
} cp_attempt;

/* Whether it is a package in an environment, and not an archive by itself. That one has no
 * neighbours to need, and its findings are for its makers, file by file. */
static inline bool cp_is_installed(const cp_subject *subject) {
    return subject->is_package && !cp_is_lone_archive(subject->machine->config);
}

static inline int cp_major_of_package(const cp_subject *package) {
    return package->release.number[0];
}

/* The problem that gives it its verdict, or NULL. */
static inline const cp_problem *cp_first_problem(const cp_subject *subject) {
    const cp_problem *first = NULL;
    CP_EACH(const cp_problem, problem, &subject->problems) {
        int order = !first                           ? -1
                    : problem->proof != first->proof ? (int)problem->proof - (int)first->proof
                    : problem->package_code != first->package_code
                        ? (int)problem->package_code - (int)first->package_code
                        : (int)problem->reach - (int)first->reach;
        if (order < 0)
            first = problem;
    }
    return first;
}

#endif
