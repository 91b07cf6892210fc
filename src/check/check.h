/* A check's steps: gather the files into subjects, ask the judge, and present what it finds. */
#ifndef CP_CHECK_H
#define CP_CHECK_H

#include "catalog/nvidia_names.h"
#include "facts/gpu.h"
#include "judge/judge.h"

/* What gets one line of the answer: a package, a directory of plug-ins, or another file. */
typedef struct cp_unit {
    const char *name;
    cp_judge *judge;               /* That of the environment which it is in. */
    cp_distribution *distribution; /* NULL outside Python packages. */
    bool is_named, is_file;
    bool is_plugin_dir;  /* Its files are the plug-ins of one program. */
    cp_vector files;     /* Each cp_inspection that was gathered for it. */
    cp_subject *subject; /* NULL where it has nothing to show. */
} cp_unit;

typedef struct cp_check {
    cp_judge *judge;
    cp_machine *machine;
    cp_arena *arena;
    cupath_progress progress;
    void *progress_data;
    cp_vector units;
    size_t file_count;
    bool is_of_lists;
    cp_vector problems; /* With the operands themselves. */
    cp_map units_by_key, judges_by_site, judges_under_run;
    cp_vector other_judges; /* Each but `judge`. Their machines must be ended. */
    cp_vector archives;     /* Each cp_archive that they read, to be released. */
} cp_check;

/* ---- walk.c ---- */

/* The path of each file below `dir` that may be a program, a library or a package's archive. */
cp_vector cp_binaries_below(cp_check *check, const char *dir);

bool cp_may_be_binary(cp_machine *machine, const char *path);

/* Reports that a path cannot be checked. */
void cp_cannot_check(cp_check *check, cupath_severity severity, const char *path,
                     const char *reason);

/* ---- units.c ---- */

/* A judge for a changed copy of the machine. NULL only after a fault. */
cp_judge *cp_judge_for(cp_check *check, cp_config config);

/* Brings every judge to the node that the first one's resolver is on. */
void cp_check_follow_node(cp_check *check);

/* Lets go of what the check holds outside its arena. */
void cp_check_end(cp_check *check);

/* The unit with this key, which is made from `draft` if there is none. */
cp_unit *cp_unit_for(cp_check *check, const char *key, cp_unit draft);
/* The unit that a file or directory belongs to: its Python package, else its own if it is a file.
 * A file that is named has its own all the same. NULL for a directory outside any package. */
cp_unit *cp_unit_at(cp_check *check, const char *path, bool is_named);
cp_unit *cp_unit_of_package(cp_check *check, cp_judge *judge, cp_distribution *distribution,
                            const char *name);
/* Adds a unit for each installed package of a site directory that has to do with CUDA. */
void cp_add_units_of_site(cp_check *check, const char *site);

/* ---- archives.c ---- */

/* This host's path of the wheel or conda package that an operand names, or NULL. Under a root it
 * may be the host's own, to be judged against that root. */
const char *cp_archive_named(cp_check *check, const char *typed);
/* Adds the unit of a wheel or conda package, or reports why there is none. Returns the path of each
 * of its files that may be a binary, on the machine of that unit's judge. */
cp_vector cp_open_archive(cp_check *check, const char *path, cp_unit **unit);
/* Flags the run paths in such a unit that only its builder has. */
void cp_check_builders_paths(cp_check *check, const cp_unit *unit);

/* ---- gather.c ---- */

/* Adds the units and files that `typed` stands for, or reports why there are none. */
void cp_gather(cp_check *check, const char *typed);

/* ---- examine.c ---- */

/* Gives each unit its subject, with a verdict. */
void cp_examine_units(cp_check *check);

/* The subject that is one file, as its package would load it if it has one. */
cp_subject *cp_subject_of_file(cp_judge *judge, cp_distribution *distribution,
                               const cp_inspection *file);

/* ---- run_trial.c ---- */

/* What cupath run would make of a problem with a library. */
typedef struct cp_under_run {
    const char *fixed_by;   /* The file that it would supply, or NULL. */
    const cp_problem *next; /* What would fail then, or NULL. */
    const cp_fix *command;  /* Where it fixes the problem and brings no other. */
} cp_under_run;

cp_under_run cp_try_run(cp_check *check, const cp_problem *problem);

/* ---- fixes.c ---- */

/* The CUDA major for which a file asks for a library of this name, or 0. */
int cp_major_asked_by(const cp_problem *problem, const char *name);

/* What installs or repairs the library of a file's problem, or NULL. */
const cp_fix *cp_fix_library(const cp_problem *problem);

/* ---- wording.c ---- */

/* In a word or two. NULL for what is not a problem. */
const char *cp_problem_label(const cp_problem *problem);

/* The finding for a problem that this file has, and `others` more. */
cp_problem cp_word_problem(cp_check *check, const cp_problem *problem, size_t others);

/* ---- findings.c ---- */

/* Reports the problems of all units, each cause once. */
void cp_report_units(cp_check *check, cupath_report *report);

/* ---- tree.c, summary.c: each result is in `arena` ---- */

/* NULL where it would show nothing. */
cupath_node *cp_tree_of(const cp_attempt *attempt, cp_arena *arena);
cupath_summary *cp_summary_of(const cp_unit *unit, cp_arena *arena);

typedef struct cp_gpu_result {
    int gpu;
    cupath_gpu_fit fit;
} cp_gpu_result;

/* For the public accessors: the GPU of cp_gpu_result number `index`, or 0 past the last. */
int cp_gpu_result_at(const cp_vector *results, size_t index, cupath_gpu_fit *fit);

#endif
