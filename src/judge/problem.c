#include "judge/problem.h"

const cp_code cp_problem_codes[] = {
    [CP_DOUBT] = {0},
#define CP_CODE(constant, code, cause, remedy) {code, cause, remedy},
#include "judge/codes.h"
    {0},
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
    cupath_finding *finding = cp_report_add(report, &cp_problem_codes[problem->code],
                                            problem->severity, "%s", problem->reason);
    cp_finding_add_path(finding, problem->paths[0]);
    cp_finding_add_path(finding, problem->paths[1]);
    CP_EACH(const char, path, &problem->more_paths) {
        cp_finding_add_path(finding, path);
    }
    cp_finding_set_fix(finding, problem->fix);
    return finding;
}
