/* A check's steps: gather the files, map each as the loader would, list what fails, word that. */
#ifndef CP_CHECK_H
#define CP_CHECK_H

#include "loader/link_map.h"
#include "report/report.h"
#include "resolve/resolver.h"

#include <cupath/check.h>

/* Indexes cp_check_codes. */
typedef enum cp_problem_kind {
    CP_PROBLEM_MISSING,
    CP_PROBLEM_REFUSED,
    CP_PROBLEM_STUB,
    CP_PROBLEM_SYMBOL,
    CP_PROBLEM_VERSION,
    CP_PROBLEM_WRONG_DRIVER,
    CP_PROBLEM_MIXED_MAJORS,
    CP_PROBLEM_NO_DRIVER,
    CP_PROBLEM_SUPPLIED,
    CP_PROBLEM_CANNOT_RUN,
    CP_PROBLEM_BAD_FILE,
    CP_PROBLEM_NO_CUDA,
} cp_problem_kind;

extern const cp_code cp_check_codes[];

/* What goes wrong with one request for a library. */
typedef struct cp_problem {
    cp_problem_kind kind;
    const cp_binding *binding;
    const char *detail; /* The symbol, the version or the reason; else empty. */
    /* What cupath run would make of it. Set by cp_try_run(). */
    const char *mended_by;         /* The file that it would supply, or NULL. */
    const struct cp_problem *next; /* What would fail then, or NULL. */
} cp_problem;

/* How far a Python package sees to its libraries without the loader's search. */
typedef enum cp_preloading {
    CP_PRELOADING_NONE,
    CP_PRELOADING_LIKELY, /* Its source suggests that it does. */
    CP_PRELOADING_KNOWN,
} cp_preloading;

/* The top-level Python package that a file belongs to. */
typedef struct cp_client {
    const char *name, *site;
    cp_preloading preloading;
    bool ignores_toolkit;             /* It preloads only libraries outside the toolkit. */
    const cp_inspection *interpreter; /* NULL if unknown. */
    cp_map files;                     /* The paths of those that are being checked, by file name. */
    int working_major;                /* That of one of them with no problem, or 0. */
} cp_client;

/* A file to check. */
typedef struct cp_subject {
    struct cp_check *check;
    cp_inspection *file;
    bool is_named;     /* By the user; else it was found in a directory. */
    cp_client *client; /* NULL outside Python packages. */
    cp_preloading preloading;
    int major;
    cp_link_map map;
    cp_vector problems;
    bool has_tried_run;
} cp_subject;

typedef struct cp_check {
    cp_resolver *resolver;
    cupath_report *report;
    cupath_progress progress;
    void *progress_data;
    cp_loader loader;
    cp_vector subjects;
    cp_map clients, libraries, run_loaders;
} cp_check;

/* ---- gather.c ---- */

/* Appends a subject for each binary that `path` stands for, or reports why there is none. */
void cp_gather(cp_check *check, const char *path);

/* Equal for two names of one file. */
const char *cp_file_key(cp_arena *arena, cp_file_info info);

/* ---- clients.c ---- */

/* Sets the subject's client and preloading. */
void cp_find_client(cp_subject *subject);

/* For cp_link_map.supply: the copy that the subject's package would load, or NULL. */
const char *cp_supplied_by_client(void *supplier, const cp_binding *request, const cp_pick *pick);

/* ---- problems.c ---- */

/* Whether a library's name or path is one of NVIDIA's. */
bool cp_is_cuda_name(const char *name);

/* Maps the subject with `loader`, and appends a cp_problem for each request that goes wrong. */
void cp_find_problems(cp_subject *subject, const cp_loader *loader, cp_link_map *map,
                      cp_vector *problems);

/* Whether it keeps the file from loading or from working. */
bool cp_is_fatal(const cp_problem *problem);
bool cp_has_fatal(const cp_vector *problems);

/* ---- fixes.c ---- */

/* Maps the subject again as cupath run would start it, and marks the problems that this mends. */
void cp_try_run(cp_subject *subject);

/* The command to paste for a fatal problem, or NULL. */
const cp_fix *cp_fix_for_problem(const cp_subject *subject, const cp_problem *problem);

/* ---- wording.c ---- */

/* In a word or two. NULL for what is not a problem. */
const char *cp_problem_label(const cp_problem *problem);

/* Reports the problems of all subjects, each once however many files share it. */
void cp_report_problems(cp_check *check);

/* ---- tree.c ---- */

/* The subject's tree, in `arena`. */
cupath_node *cp_tree_of(const cp_subject *subject, cp_arena *arena);

#endif
