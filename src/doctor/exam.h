/* One run of doctor: rules that turn a survey's facts into findings. */
#ifndef CP_EXAM_H
#define CP_EXAM_H

#include "base/shell.h"
#include "doctor/codes.h"
#include "facts/facts.h"
#include "loader/loader.h"
#include "report/report.h"
#include "resolve/choice.h"
#include "resolve/verdict.h"

typedef struct cp_exam {
    cp_survey *survey;
    cp_arena *arena; /* The survey's, as is the machine. */
    cp_machine *machine;
    cupath_report *report;
    cp_vector searches; /* One for each component. Each candidate in it is judged. */
    int major;          /* The set's, or 0. */
    cp_map repairs;     /* For each wheel that has lost files, by name: what brings them back. */
} cp_exam;

/* Any member but the first three may be left out. */
typedef struct cp_flagged {
    cp_doctor_code code;
    cupath_severity severity;
    const char *message;
    const char *paths[2];
    const char *fix;
} cp_flagged;

/* ---- exam.c ---- */

/* Judges the copies of every component, and then applies every rule. */
void cp_examine(cp_exam *exam, cp_survey *survey, cupath_report *report);

cupath_finding *cp_flag(cupath_report *report, const cp_flagged *finding);
#define CP_FLAG(exam, ...) cp_flag((exam)->report, &(cp_flagged){__VA_ARGS__})

cp_search *cp_exam_search(cp_exam *exam, cupath_kind kind, const char *name);

/* The chosen copy, unless it is of another major than the set. */
cp_candidate *cp_member_of_set(cp_exam *exam, cupath_kind kind, const char *name);

/* Whether a program that asks the loader for its name gets this copy. */
bool cp_is_loaders_pick(cp_exam *exam, const cp_candidate *library);

/* Whether it lies in a wheel or a conda environment, whose programs use it whatever else exists. */
bool cp_is_packaged(const cp_candidate *candidate);

/* As in "nvrtc 12.9.86 (PATH)". */
const char *cp_named_with_path(cp_exam *exam, cp_candidate *candidate);

/* ---- The rules, a file for each ---- */

void cp_check_variable_names(cp_exam *exam);
void cp_check_variable_values(cp_exam *exam);
void cp_check_wheels(cp_exam *exam);
void cp_check_files(cp_exam *exam);
void cp_check_driver(cp_exam *exam);
void cp_check_majors(cp_exam *exam);
void cp_check_fit(cp_exam *exam);
void cp_check_parts(cp_exam *exam);
void cp_check_compilers(cp_exam *exam);

#endif
