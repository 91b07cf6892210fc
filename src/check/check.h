/* A check's steps: gather the files, list each one's problems, word those, and sum them up. */
#ifndef CP_CHECK_H
#define CP_CHECK_H

#include "catalog/nvidia_names.h"
#include "check/problems.h"
#include "facts/distribution.h"
#include "machine/gpus.h"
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
    cp_vector working;                /* Each cp_subject of it that has no error. */
} cp_client;

/* What the catalog's row for a framework adds to its files. */
typedef struct cp_framework_verdict {
    bool is_known;
    int major;
    const char *verdict, *reason; /* The verdict is NULL where a usual use of it works. */
} cp_framework_verdict;

/* What gets one line of the answer: a package, or a file outside any. */
typedef struct cp_unit {
    const char *name;
    const char *path;              /* NULL for a package that was named. */
    cp_distribution *distribution; /* Set only for such a package. */
    cp_framework_verdict framework;
    bool is_named;
    cp_map files;       /* The path of each that was gathered for it. */
    cp_vector subjects; /* Those that use CUDA, and that no other of them loads. */
    /* The worst that was reported for it, in a few words; NULL if nothing was. */
    const char *problem;
    cupath_severity severity;
} cp_unit;

/* A file to check. */
typedef struct cp_subject {
    struct cp_check *check;
    cp_unit *unit;
    cp_inspection *file;
    bool is_named;     /* By the user; else it was found in a directory or a package. */
    cp_client *client; /* NULL outside Python packages. */
    cp_preloading preloading;
    const cp_inspection *extension; /* For a library that a wheel carries: what loads it. */
    int major;
    cp_link_map map;
    cp_vector problems, gpu_problems;
    bool has_tried_run;
    bool is_spare; /* Its package does without it, so it has no say in the package's line. */
} cp_subject;

typedef struct cp_check {
    cp_resolver *resolver;
    cupath_report *report;
    cupath_progress progress;
    void *progress_data;
    cp_loader loader;
    cp_vector gpus; /* As from cp_gpus_to_judge(). */
    int driver;     /* Its branch, or 0. */
    cp_vector units, subjects;
    cp_map clients, run_loaders, units_by_path;
    const char *run_failure; /* Why cupath run would not start, or NULL. */
} cp_check;

/* ---- walk.c ---- */

/* Equal for two names of one file. */
const char *cp_file_key(cp_arena *arena, cp_file_info info);

/* The path of each file below `dir` that may be a program or a library. `check` may be NULL; else
 * it gets the progress, and a finding for each directory that cannot be read. */
cp_vector cp_binaries_below(cp_machine *machine, const char *dir, cp_check *check);

/* Reports that a path cannot be checked. */
void cp_cannot_check(cp_check *check, cupath_severity severity, const char *path,
                     const char *reason);

/* ---- gather.c ---- */

/* Appends a subject for each binary that `typed` stands for, or reports why there is none. */
void cp_gather(cp_check *check, const char *typed);

/* ---- clients.c ---- */

/* Sets the subject's client, preloading and extension. */
void cp_find_client(cp_subject *subject);

/* A map for the subject as its package would load it, with nothing in it yet. */
cp_link_map cp_new_map_for(cp_subject *subject, const cp_loader *loader);

/* ---- examine.c ---- */

/* Finds each subject's problems, and keeps only those subjects that have something to show. */
void cp_examine_subjects(cp_check *check);

/* Whether one of these keeps its file from working. */
bool cp_has_error(const cp_vector *problems);

/* Whether it links, opens or carries anything of CUDA's. */
bool cp_uses_cuda(const cp_subject *subject);

/* ---- excuses.c ---- */

/* Lowers the severity of a problem that need not break the subject's package, and says why; or
 * returns NULL. */
const char *cp_excuse(cp_subject *subject, cp_problem *problem);

/* ---- fixes.c ---- */

/* Maps the subject again as cupath run would start it, and marks the problems that this fixes. */
void cp_try_run(cp_subject *subject);

/* The CUDA major for which the subject asks for a library of this name, or 0. */
int cp_major_asked_by(const cp_subject *subject, const char *name);

/* The command to paste for a problem, or NULL. */
const cp_fix *cp_fix_for_problem(const cp_subject *subject, const cp_problem *problem);

/* ---- wording.c ---- */

/* In a word or two. NULL for what is not a problem. */
const char *cp_problem_label(const cp_problem *problem);

/* A finding's message after the file's path: its verb, for one file and for several, and the rest.
 */
typedef struct cp_wording {
    const char *singular, *plural, *text;
} cp_wording;

/* `excuse` may be NULL. */
cp_wording cp_word_problem(cp_subject *subject, cp_problem *problem, const char *excuse);

/* ---- findings.c ---- */

/* Reports the problems of all subjects, each once however many files share it. */
void cp_report_problems(cp_check *check);
/* Says so if none of the files that were gathered uses CUDA, and nothing else is wrong. */
void cp_note_lack_of_cuda(cp_check *check, size_t file_count);

/* ---- tree.c, summary.c: each result is in `arena` ---- */

cupath_node *cp_tree_of(const cp_subject *subject, cp_arena *arena);
cupath_summary *cp_summary_of(cp_check *check, const cp_unit *unit, cp_arena *arena);

typedef struct cp_gpu_result {
    int gpu;
    cupath_gpu_fit fit;
} cp_gpu_result;

/* For the public accessors: the GPU of cp_gpu_result number `index`, or 0 past the last. */
int cp_gpu_result_at(const cp_vector *results, size_t index, cupath_gpu_fit *fit);

#endif
