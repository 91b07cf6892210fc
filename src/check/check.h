/* A check's steps: gather the files, map each as the loader would, list what fails, word that. */
#ifndef CP_CHECK_H
#define CP_CHECK_H

#include "catalog/nvidia_names.h"
#include "check/problems.h"
#include "report/report.h"

extern const cp_code cp_check_codes[];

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
    cp_map clients, run_loaders;
} cp_check;

/* ---- gather.c ---- */

/* Appends a subject for each binary that `path` stands for, or reports why there is none. */
void cp_gather(cp_check *check, const char *path);

/* Equal for two names of one file. */
const char *cp_file_key(cp_arena *arena, cp_file_info info);

/* ---- clients.c ---- */

/* Sets the subject's client and preloading. */
void cp_find_client(cp_subject *subject);

/* A map for the subject as its package would load it, with nothing in it yet. */
cp_link_map cp_new_map_for(cp_subject *subject, const cp_loader *loader);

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
