/* A check's steps: gather the files, map each as the loader would, list what fails, word that. */
#ifndef CP_CHECK_H
#define CP_CHECK_H

#include "loader/link_map.h"
#include "report/report.h"
#include "resolve/survey.h"

#include <cupath/check.h>

/* Indexes cp_check_codes. */
typedef enum cp_trouble_kind {
    CP_TROUBLE_MISSING,
    CP_TROUBLE_REFUSED,
    CP_TROUBLE_STUB,
    CP_TROUBLE_SYMBOL,
    CP_TROUBLE_VERSION,
    CP_TROUBLE_WRONG_DRIVER,
    CP_TROUBLE_MIXED_MAJORS,
    CP_TROUBLE_NO_DRIVER,
    CP_TROUBLE_SUPPLIED,
    CP_TROUBLE_CANNOT_RUN,
    CP_TROUBLE_BAD_FILE,
    CP_TROUBLE_NO_CUDA,
} cp_trouble_kind;

extern const cp_code cp_check_codes[];

/* What goes wrong with one request for a library. */
typedef struct cp_trouble {
    cp_trouble_kind kind;
    const cp_binding *binding;
    const char *detail; /* The symbol, the version or the reason; else empty. */
    /* What cupath run would make of it. Set by cp_try_run(). */
    const char *mended_by;         /* The file that it would supply, or NULL. */
    const struct cp_trouble *next; /* What would fail then, or NULL. */
} cp_trouble;

/* How far a Python package sees to its libraries without the loader's search. */
typedef enum cp_habit {
    CP_HABIT_NONE,
    CP_HABIT_LIKELY, /* Its source suggests that it does. */
    CP_HABIT_KNOWN,
} cp_habit;

/* The top-level Python package that a file belongs to. */
typedef struct cp_client {
    const char *name, *site;
    cp_habit habit;
    bool ignores_toolkit;             /* Its habit extends only to other libraries. */
    const cp_inspection *interpreter; /* NULL if unknown. */
    cp_map files;                     /* The paths of those that are being checked, by file name. */
    int working_major;                /* That of one of them with no trouble, or 0. */
} cp_client;

/* A file to check. */
typedef struct cp_subject {
    struct cp_check *check;
    cp_inspection *file;
    bool is_named;     /* By the user; else it was found in a directory. */
    cp_client *client; /* NULL outside Python packages. */
    cp_habit habit;
    int major;
    cp_link_map map;
    cp_vector troubles;
    bool has_tried_run;
} cp_subject;

typedef struct cp_check {
    cp_survey *survey;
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

/* Sets the subject's client and habit. */
void cp_find_client(cp_subject *subject);

/* For cp_link_map.supply: the copy that the subject's package would load, or NULL. */
const char *cp_supplied_by_client(void *supplier, const cp_binding *request, const cp_pick *pick);

/* ---- troubles.c ---- */

/* Whether a library's name or path is one of NVIDIA's. */
bool cp_is_cuda_name(const char *name);

/* The row for a library's name; never NULL but after a fault. */
const cp_component *cp_row_for(cp_survey *survey, const char *name);

/* Maps the subject with `loader`, and appends a cp_trouble for each request that goes wrong. */
void cp_find_troubles(cp_subject *subject, const cp_loader *loader, cp_link_map *map,
                      cp_vector *troubles);

/* Whether it keeps the file from loading or from working. */
bool cp_is_fatal(const cp_trouble *trouble);
bool cp_has_fatal(const cp_vector *troubles);

/* ---- remedies.c ---- */

/* Maps the subject again as cupath run would start it, and marks the troubles that this mends. */
void cp_try_run(cp_subject *subject);

/* The command to paste for a fatal trouble, or NULL. */
const char *cp_remedy_for(const cp_subject *subject, const cp_trouble *trouble);

/* ---- wording.c ---- */

/* In a word or two. NULL for what is not a problem. */
const char *cp_trouble_label(const cp_trouble *trouble);

/* Reports the troubles of all subjects, each once however many files share it. */
void cp_report_troubles(cp_check *check);

/* ---- tree.c ---- */

/* The subject's tree, in `arena`. */
cupath_node *cp_tree_of(const cp_subject *subject, cp_arena *arena);

#endif
