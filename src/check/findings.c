/* Problems as findings. */
#include "packages/findings.h"

#include "check/check.h"
#include "judge/gate.h"
#include "view/tree.h"

/* A build under cupath run records the view's directory. It works until that is cleaned away. */
static void check_run_path(cp_check *check, const cp_inspection *file) {
    cp_vector dirs = cp_run_path_dirs(check->machine, &file->binary, file->path);
    CP_EACH(const char, dir, &dirs) {
        if (!cp_is_inside_tree(dir))
            continue;
        CP_FLAG(check, CP_PROBLEM_RUN_PATH_IN_CACHE, CUPATH_NOTE,
                cp_format(check->arena,
                          "The %s of %s leads into cupath's cache (%s), which other users and "
                          "machines lack and which may be removed. To ship the file, copy its "
                          "libraries with cupath bundle.",
                          file->binary.runpath ? "RUNPATH" : "RPATH", file->path, dir),
                {file->path});
        return;
    }
}

static void report_files(cp_check *check, cupath_report *report, const cp_merged *merged) {
    const cp_problem *lead = merged->lead;
    cp_vector users =
        CP_LIST(check->arena, lead->need->object ? lead->need->object->file->path : NULL);
    cp_map seen = {0};
    CP_EACH(const cp_problem, problem, &merged->followers) {
        const char *user = problem->need->object ? problem->need->object->file->path : NULL;
        if (user && cp_map_add(check->arena, &seen, user, user) &&
            !(users.count && cp_equal(user, users.items[0])))
            cp_push(check->arena, &users, user);
    }
    cp_problem whole = cp_word_problem(check, lead, users.count > 1 ? users.count - 1 : 0);
    whole.severity = merged->severity;
    whole.more_paths = users;
    if (whole.severity == CUPATH_NOTE)
        whole.fix = NULL;
    cp_report_problem(report, &whole);
}

static const char *name_without_version(cp_arena *arena, const cp_unit *unit) {
    const cp_distribution *package = unit->distribution;
    return package && cp_equal(unit->name, cp_distribution_label(arena, package)) ? package->name
                                                                                  : unit->name;
}

void cp_report_units(cp_check *check, cupath_report *report) {
    cp_gate gate = {.judge = check->judge, .report = report};
    bool has_cuda = false;
    CP_EACH(const cp_unit, unit, &check->units) {
        if (!unit->subject)
            continue;
        cp_check_builders_paths(check, unit);
        cp_gate_add(&gate, name_without_version(check->arena, unit), unit->subject);
        has_cuda |= unit->subject->uses_cuda;
        cp_extend(check->arena, &check->problems, unit->subject->problems);
        cp_extend(check->arena, &check->problems, unit->subject->others);
        CP_EACH(const cp_attempt, attempt, &unit->subject->attempts) {
            check_run_path(check, attempt->file);
        }
    }
    cp_vector all = cp_merge_problems(check->judge, &check->problems);
    CP_EACH(const cp_merged, merged, &all) {
        cp_gate_weigh(&gate, merged);
        if (!cp_report_merged(report, merged))
            report_files(check, report, merged);
    }
    cp_gate_close(&gate);
    if (!has_cuda && !cupath_report_count(report, CUPATH_ERROR) &&
        !cupath_report_count(report, CUPATH_WARNING))
        cp_report_add(report, &cp_problem_codes[CP_PROBLEM_NO_CUDA], CUPATH_NOTE,
                      check->is_of_lists
                          ? "The list names no package that is known to use CUDA. A "
                            "list that pip freeze or uv export wrote also shows what "
                            "its packages require."
                      : check->file_count
                          ? "No file here links or opens a CUDA library, or holds GPU code. cupath "
                            "cannot see a library name that a program builds at run time."
                          : "There is no program or shared library here.");
}
