#include "judge/problem.h"

const cp_code cp_problem_codes[] = {
    [CP_DOUBT] = {""},
#define CP_CODE(constant, code, ...) {code},
#include "judge/codes.h"
};

cp_problem *cp_add_problem(cp_arena *arena, cp_vector *problems, const cp_problem *problem) {
    cp_problem *copy = cp_duplicate(arena, problem, sizeof *problem);
    cp_push(arena, problems, copy);
    return copy;
}

void cp_add_path(cp_arena *arena, cp_problem *problem, const char *path) {
    if (problem)
        cp_push(arena, &problem->more_paths, path);
}

cupath_finding *cp_report_problem(cupath_report *report, const cp_problem *problem) {
    return cp_report_problem_as(
        report, problem,
        (cp_wording){problem->reason, .note = problem->note, .advice = problem->advice,
                     .alternatives = CP_LIST(report->arena, problem->alternative)});
}

cupath_finding *cp_report_problem_as(cupath_report *report, const cp_problem *problem,
                                     cp_wording words) {
    cupath_finding *finding = cp_report_worded(report, &cp_problem_codes[problem->code],
                                               problem->severity, words, problem->fix);
    cp_finding_add_path(finding, problem->paths[0]);
    cp_finding_add_path(finding, problem->paths[1]);
    CP_EACH(const char, path, &problem->more_paths) {
        cp_finding_add_path(finding, path);
    }
    return finding;
}
