/* Whether each installed Python package that uses CUDA can use the GPU, and what would fix it. */
#ifndef CP_PACKAGES_H
#define CP_PACKAGES_H

#include "fix/fix.h"
#include "report/report.h"
#include "resolve/choice.h"

#include <cupath/doctor.h>

/* A verdict's reason is that of the first kind that it has. These index cp_packages_codes. */
typedef enum cp_fault_kind {
    CP_FAULT_OVERWRITTEN, /* Another distribution replaced its files. */
    CP_FAULT_DAMAGED,     /* A file of its own is gone, or cannot be loaded. */
    CP_FAULT_HOST,        /* The framework that it extends is absent, or not ready. */
    CP_FAULT_CPU_BUILD,
    CP_FAULT_MISMATCH, /* It was built for another release of its framework. */
    CP_FAULT_GPU,
    CP_FAULT_DRIVER,
    CP_FAULT_NO_LIBRARY,
    CP_FAULT_WRONG_LIBRARY,
    CP_FAULT_NO_HEADERS,
    CP_FAULT_NO_DRIVER,
    CP_FAULT_KIND_COUNT,
    CP_UNMET_REQUIREMENT = CP_FAULT_KIND_COUNT, /* A finding, but no proof of a fault. */
} cp_fault_kind;

extern const cp_code cp_packages_codes[];

/* Any member but the first two may be left out. */
typedef struct cp_fault {
    cp_fault_kind kind;
    const char *reason;
    bool stops_import; /* It shows on a machine with no GPU too. */
    const char *path;  /* The file at fault. */
    /* For a library: what it asks for, and the files that must be able to link to it. */
    const cp_component *library;
    const char *soname;
    cp_inspection *user;
    cp_version least;
    /* For an overwritten file: whose it was, and whose it is. */
    cp_distribution *victim, *culprit;
    int needed_driver;
} cp_fault;

typedef struct cp_judged {
    cp_resolver *resolver;
    cp_machine *machine;
    cp_arena *arena;
    const char *library_path; /* In place of the environment's, or NULL. */

    cp_distribution *distribution;
    const cp_framework *row; /* Empty, not NULL, for a package that the catalog does not list. */
    struct cp_judged *host;  /* The framework that it imports first, or NULL. */
    bool links_to_host;
    cp_version release;  /* Of CUDA: X.Y, X or unknown. */
    cp_vector binaries;  /* Each cp_inspection of its own that a usual use loads. */
    cp_map loaded;       /* The cp_inspection that answers to each name, once it is imported. */
    cp_vector libraries; /* Each cp_candidate of NVIDIA's among those. */

    cp_vector faults;
    const char *doubt;  /* What the files do not show, or NULL. */
    const char *remark; /* Worth knowing of a package that is ready, or NULL. */
    cupath_readiness readiness;
    const char *reason;
} cp_judged;

/* ---- subjects.c ---- */

/* What a package is, whatever machine it is on. */
typedef struct cp_cuda_package {
    const cp_distribution *distribution;
    cp_version release;
    const cp_inspection *binary; /* The one that tells its builds apart, or NULL. */
} cp_cuda_package;

/* A cp_cuda_package for each framework, and for each other package that uses CUDA. */
cp_vector cp_cuda_packages(cp_machine *machine);

/* ---- judge.c ---- */

/* Each cp_judged: the catalog's frameworks in its order, and then the others by name. */
cp_vector cp_judge_packages(cp_resolver *resolver, const char *library_path);

/* The fault that gives it its verdict, or NULL. */
const cp_fault *cp_first_fault(const cp_judged *package);

/* ---- remedy.c ---- */

typedef struct cp_remedy {
    const cp_fix *fix;  /* NULL if there is no command. */
    const char *advice; /* Sentences, or NULL. */
} cp_remedy;

/* For all the faults of one of `packages`, and at no cost to the others. */
cp_remedy cp_remedy_for(const cp_judged *package, const cp_vector *packages);

#endif
