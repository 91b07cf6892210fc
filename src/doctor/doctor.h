/* One run of doctor: rules that turn a resolver's facts into findings. */
#ifndef CP_DOCTOR_H
#define CP_DOCTOR_H

#include "doctor/codes.h"
#include "fix/fix.h"
#include "machine/gpus.h"
#include "packages/packages.h"

typedef struct cp_compile_state {
    bool is_ready;
    const char *reason; /* What compiles, or what stops it. */
    const cp_fix *fix;  /* Where there is no nvcc, and so no finding to hold the fix. */
} cp_compile_state;

typedef struct cp_doctor {
    cp_resolver *resolver;
    cp_arena *arena; /* The resolver's, as is the machine. */
    cp_machine *machine;
    cupath_report *report;
    cp_vector searches; /* One for each component. Each candidate in it is judged. */
    int major;          /* The set's, or 0. */
    cp_map repairs;     /* For each wheel that has lost files, by name: what brings them back. */
    cp_vector packages; /* Of cp_judged. */
    /* The files, and the names of missing ones, that a package's finding is about. */
    cp_vector explained, explained_names;
    cp_compile_state compile;
} cp_doctor;

/* Any member but the first three may be left out. */
typedef struct cp_flagged {
    cp_doctor_code code;
    cupath_severity severity;
    const char *message;
    const char *paths[2];
    const cp_fix *fix;
} cp_flagged;

/* ---- doctor.c ---- */

/* Judges the copies of every component, and then applies every rule. */
void cp_run_rules(cp_doctor *doctor, cp_resolver *resolver, cupath_report *report);

cupath_finding *cp_flag(cupath_report *report, const cp_flagged *finding);
/* NULL where a package's finding is about the same file: that one says who suffers. */
cupath_finding *cp_flag_unexplained(cp_doctor *doctor, const cp_flagged *finding);
#define CP_FLAG(doctor, ...) cp_flag_unexplained((doctor), &(cp_flagged){__VA_ARGS__})

cp_search *cp_doctor_search(cp_doctor *doctor, cupath_kind kind, const char *name);

/* The chosen copy, unless it is of another major than the set. */
cp_candidate *cp_member_of_set(cp_doctor *doctor, cupath_kind kind, const char *name);

/* Whether a program that asks the loader for its name gets this copy. */
bool cp_is_loaders_pick(cp_doctor *doctor, const cp_candidate *library);

/* Whether it lies in a wheel or a conda environment, whose programs use it whatever else exists. */
bool cp_is_packaged(const cp_candidate *candidate);

/* As in "nvrtc 12.9.86 (PATH)". */
const char *cp_named_with_path(cp_doctor *doctor, cp_candidate *candidate);

/* Sentences to end a finding about a copy that was not chosen; else "". */
const char *cp_better_copy_note(cp_doctor *doctor, const cp_search *search,
                                const cp_candidate *copy);

/* ---- packages.c ---- */

bool cp_is_explained(cp_doctor *doctor, const char *path);
/* Whether it was installed for some package, whose verdict then speaks for it. */
bool cp_is_for_packages(cp_doctor *doctor, cp_candidate *copy);

/* ---- The rules, a file for each ---- */

void cp_check_variable_names(cp_doctor *doctor);
void cp_check_variable_values(cp_doctor *doctor);
void cp_check_packages(cp_doctor *doctor);
void cp_check_wheels(cp_doctor *doctor);
void cp_check_files(cp_doctor *doctor);
void cp_check_driver(cp_doctor *doctor);
void cp_check_majors(cp_doctor *doctor);
void cp_check_gpu_fit(cp_doctor *doctor);
void cp_check_fit(cp_doctor *doctor);
void cp_check_parts(cp_doctor *doctor);
void cp_check_compilers(cp_doctor *doctor);
void cp_check_reach(cp_doctor *doctor);

#endif
