/* The releases and CUDA builds that a framework's makers publish, and the choice among them. It
 * takes plain values, so nothing need be installed. Lists are as in catalog.h. */
#ifndef CP_BUILDS_H
#define CP_BUILDS_H

#include "base/vector.h"
#include "base/version.h"

enum cp_platform {
    CP_LINUX_X86_64 = 1U << 0,
    CP_LINUX_AARCH64 = 1U << 1, /* Arm servers, and the Jetsons that run their builds. */
    CP_WINDOWS_X86_64 = 1U << 2,
};

/* These two hold no pointers, which would cost time at every start. An absent text is empty. */
typedef struct cp_framework_release {
    char version[12];
    char pythons[48]; /* List of those that it has wheels for, as in "3.13 3.13t". */
    /* Where the framework has its own index: the build that PyPI has, and for which platforms. */
    char pypi_cuda[8];
    unsigned pypi_platforms;
    char cudnn[8];       /* The version that PyPI's build pins. */
    char companions[48]; /* List of NAME==VERSION: the packages that are built with it. */
} cp_framework_release;

typedef struct cp_framework_build {
    char first[12], end[12]; /* It exists from release `first` up to, but without, `end`. */
    char cuda[8];
    unsigned platforms;
    /* Each list ends with 0. Without `gpus`, it serves those that its CUDA does, but no Jetson. */
    short gpus[12];  /* What its machine code is for, as in sm_75. */
    short not_on[4]; /* GPUs that this code would serve, and something else in it does not. */
    char cudnn[8];   /* The major that it needs, where that is known. */
    bool needs_no_cudnn;
    char companions[48];       /* These take the place of the release's. */
    bool has_plain_companions; /* Their versions lack its tag, as in +cu128. */
} cp_framework_build;

typedef struct cp_node {
    int gpu, driver; /* As in sm_90, and a branch. 0 leaves either out of the question. */
} cp_node;

/* Where the user's installer looks. Zeroed, that is PyPI alone. */
typedef struct cp_indexes {
    bool has_mirror; /* Another index stands in for PyPI. */
    /* An index of one build of a framework, as in .../whl/cu126: its last word, and its address up
     * to that. The address is NULL where it may hold a credential. */
    const char *tag, *root;
} cp_indexes;

/* Any member but the first two may be left out. */
typedef struct cp_build_request {
    const struct cp_framework *row;
    unsigned platform;
    const char *python; /* As in "3.13t". */
    cp_vector nodes;    /* Each cp_node. A build must suit them all. */
    cp_vector clauses;  /* Each cp_clause that its version must meet. */
    cp_indexes indexes;
    const char *installed;     /* The version to stay near. Without one, the newest is best. */
    cp_version installed_cuda; /* That version's build for this CUDA is ruled out. */
} cp_build_request;

/* A run of releases of one build. */
typedef struct cp_build_choice {
    const cp_framework_build *build;
    const cp_framework_release *oldest, *newest;
    int side;        /* Negative if they come before the installed release, positive if after. */
    bool is_on_pypi; /* And the installer would take it from there. */
} cp_build_choice;

/* Whether the build has machine code that a GPU, as in sm_90, runs. */
bool cp_has_code_for(const cp_framework_build *build, int gpu);

/* Each cp_build_choice that exists and suits, the best first. */
cp_vector cp_suitable_builds(cp_arena *arena, const cp_build_request *request);

/* Whether a version is of a later X.Y than the framework's table has. */
bool cp_is_past_releases(const struct cp_framework *row, const char *version);

/* The choice as a specifier, as in ">=2.8,<2.11". */
const char *cp_range_of_choice(cp_arena *arena, const cp_build_choice *choice);

/* The choice that is this very version, with that release of CUDA. Its `newest` is NULL if the
 * table lacks the version, and its `build` if it lacks the build. */
cp_build_choice cp_published_as(const struct cp_framework *row, unsigned platform,
                                const char *version, cp_version cuda);

/* The version of a package, such as torchvision, that goes with the choice's newest; or NULL. */
const char *cp_companion_version(cp_arena *arena, const cp_build_choice *choice, const char *name);

/* As in cu126. */
const char *cp_tag_of(cp_arena *arena, cp_version cuda);

#endif
