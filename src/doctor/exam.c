#include "doctor/exam.h"

cp_search *cp_exam_search(cp_exam *exam, cupath_kind kind, const char *name) {
    /* Only after a fault. Nothing writes to a search that has made its choice of none. */
    static const cp_search nothing = {.component = cp_components, .has_choice = true};
    cp_search *search = kind == CUPATH_LIB && cp_equal(name, "cuda")
                            ? cp_driver_search(exam->survey)
                            : cp_search_for(exam->survey, cp_component_named(kind, name));
    return search ? search : (cp_search *)&nothing;
}

static void judge_components(cp_exam *exam) {
    for (size_t index = 0; index < cp_component_count && !exam->arena->fault; index++) {
        const cp_component *component = &cp_components[index];
        cp_search *search = cp_exam_search(exam, component->kind, component->name);
        cp_judge_all(exam->survey, search);
        cp_push(exam->arena, &exam->searches, search);
    }
}

void cp_examine(cp_exam *exam, cp_survey *survey, cupath_report *report) {
    /* Wheels come before files, which use their repairs. */
    static void (*const rules[])(cp_exam *) = {
        cp_check_variable_names, cp_check_variable_values, cp_check_driver, cp_check_wheels,
        cp_check_files,          cp_check_majors,          cp_check_fit,    cp_check_parts,
        cp_check_compilers,
    };
    *exam = (cp_exam){
        .survey = survey, .arena = survey->arena, .machine = survey->machine, .report = report};
    exam->major = cp_evidence_of(survey)->major;
    judge_components(exam);
    for (size_t index = 0; index < CP_COUNT(rules) && !exam->arena->fault; index++)
        rules[index](exam);
}

cupath_finding *cp_flag(cupath_report *report, const cp_flagged *finding) {
    cupath_finding *added = cp_report_add(report, &cp_doctor_codes[finding->code],
                                          finding->severity, "%s", finding->message);
    for (size_t index = 0; index < CP_COUNT(finding->paths); index++)
        cp_finding_add_path(added, finding->paths[index]);
    cp_finding_set_fix(added, finding->fix);
    return added;
}

cp_candidate *cp_member_of_set(cp_exam *exam, cupath_kind kind, const char *name) {
    cp_candidate *choice = cp_exam_search(exam, kind, name)->choice;
    int major = choice ? cp_major_of(exam->machine, choice) : 0;
    return major && exam->major && major != exam->major ? NULL : choice;
}

bool cp_is_loaders_pick(cp_exam *exam, const cp_candidate *library) {
    const cp_inspection *pick = library->component->kind == CUPATH_LIB
                                    ? cp_loader_gives(exam->machine, cp_basename(library->path))
                                    : NULL;
    return pick && cp_disk_is_same(exam->machine, pick->path, library->path);
}

bool cp_is_packaged(const cp_candidate *candidate) {
    return candidate->source == CUPATH_SOURCE_WHEEL || candidate->source == CUPATH_SOURCE_CONDA;
}

const char *cp_named_with_path(cp_exam *exam, cp_candidate *candidate) {
    return cp_format(exam->arena, "%s (%s)", cp_label_of(exam->machine, candidate),
                     candidate->path);
}
