/* One run of doctor: rules that turn a resolver's facts into findings. */
#ifndef CP_DOCTOR_H
#define CP_DOCTOR_H

#include "judge/judge.h"

typedef struct cp_compile_state {
    bool is_ready;
    const char *reason; /* What compiles, or what stops it. */
    const cp_fix *fix;  /* Where there is no nvcc, and so no finding to hold the fix. */
} cp_compile_state;

typedef struct cp_doctor {
    cp_resolver *resolver;
    cp_arena *arena; /* The resolver's, as is the machine. */
    cp_machine *machine;
    cp_judge *judge;
    cp_vector problems; /* The judge's, and those that the rules find with copies and variables. */
    cp_vector searches; /* One for each component. Each candidate in it is judged. */
    int major;          /* The set's, or 0. */
    cp_map repairs;     /* For each wheel that has lost files, by name: what brings them back. */
    cp_vector packages; /* Of cp_subject. */
    cp_compile_state compile;
} cp_doctor;

/* ---- doctor.c ---- */

/* Judges the copies of every component, and then applies every rule. */
void cp_run_rules(cp_doctor *doctor, cp_resolver *resolver, cupath_report *report);

/* ---- copies.c ---- */

cp_search *cp_doctor_search(cp_doctor *doctor, cupath_kind kind, const char *name);

/* The tool of this name that the shell runs, or that lies in `dir` if that is not NULL. */
cp_candidate *cp_tool_at(cp_doctor *doctor, const char *name, const char *dir);

/* The chosen copy, unless it is of another major than the set. */
cp_candidate *cp_member_of_set(cp_doctor *doctor, cupath_kind kind, const char *name);

/* Sentences to end a finding about a copy that was not chosen; else "". */
const char *cp_better_copy_note(cp_doctor *doctor, const cp_search *search,
                                const cp_candidate *copy);

/* Whether it was installed for some package, whose verdict then speaks for it. */
bool cp_is_for_packages(cp_doctor *doctor, cp_candidate *copy);

/* ---- The rules, a file for each ---- */

void cp_check_variable_names(cp_doctor *doctor);
void cp_check_variable_values(cp_doctor *doctor);
void cp_check_packages(cp_doctor *doctor);
void cp_check_wheels(cp_doctor *doctor);
void cp_check_files(cp_doctor *doctor);
void cp_check_majors(cp_doctor *doctor);
void cp_check_gpu_fit(cp_doctor *doctor);
void cp_check_fit(cp_doctor *doctor);
void cp_check_parts(cp_doctor *doctor);
void cp_check_compilers(cp_doctor *doctor);
void cp_check_reach(cp_doctor *doctor);

#endif
