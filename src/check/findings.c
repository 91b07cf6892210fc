/* Problems as findings. */
#include "check/check.h"
#include "view/tree.h"

/* Problems that read the same but for the file that has them. */
typedef struct group {
    const cp_subject *subject;
    const cp_problem *problem;
    cp_wording words;
    cp_vector users;
    cp_map seen;
} group;

typedef struct groups {
    cp_vector all;
    cp_map by_text;
} groups;

/* A detail speaks of its own file as "it". On the line of another file, that takes its name. */
static const char *in_brief(cp_arena *arena, const cp_subject *subject, const cp_problem *problem) {
    if (problem->binding) {
        const char *label = cp_problem_label(problem);
        return cp_format(arena, "%s (%s)", problem->binding->name,
                         label ? label : "left to the package");
    }
    bool is_own = subject->unit->path && cp_equal(subject->unit->path, problem->user->file->path);
    const char *rest = is_own ? NULL : cp_after(problem->detail, "it ");
    return rest ? cp_concat(arena, cp_basename(problem->user->file->path), " ", rest)
                : problem->detail;
}

static void add_problem(cp_subject *subject, cp_problem *problem, groups *found) {
    cp_arena *arena = subject->check->resolver->arena;
    if (problem->kind == CP_PROBLEM_SUPPLIED) {
        /* These need no word: a package's own search at run time, and an extension's run path. */
        if (!subject->preloading ||
            (problem->binding->is_at_run_time && subject->preloading == CP_PRELOADING_KNOWN))
            return;
        if (subject->preloading != CP_PRELOADING_KNOWN &&
            problem->binding->need != CP_NEED_OPTIONAL)
            problem->severity = CUPATH_WARNING;
    }
    cp_wording words = cp_word_problem(subject, problem, cp_excuse(subject, problem));
    cp_unit *unit = subject->unit;
    if (problem->severity > unit->severity) {
        unit->severity = problem->severity;
        unit->problem = in_brief(arena, subject, problem);
    }
    const char *key = cp_format(arena, "%d %s %s", problem->severity, words.singular, words.text);
    group *shared = cp_map_get(&found->by_text, key);
    if (!shared) {
        shared = CP_MAKE(arena, group, .subject = subject, .problem = problem, .words = words);
        cp_map_add(arena, &found->by_text, key, shared);
        cp_push(arena, &found->all, shared);
    }
    const char *user = problem->user->file->path;
    if (shared && cp_map_add(arena, &shared->seen, user, user))
        cp_push(arena, &shared->users, user);
}

static void report_group(cp_check *check, const group *shared) {
    const cp_problem *problem = shared->problem;
    const cp_object *provider = problem->binding ? problem->binding->provider : NULL;
    size_t others = shared->users.count - 1;
    cupath_finding *finding = cp_report_add(
        check->report, &cp_check_codes[problem->kind], problem->severity, "%s %s %s",
        problem->user->file->path,
        others ? cp_format(check->resolver->arena, "and %zu more %s", others, shared->words.plural)
               : shared->words.singular,
        shared->words.text);
    cp_finding_add_path(finding, provider ? provider->file->path : NULL);
    CP_EACH(const char, user, &shared->users) {
        cp_finding_add_path(finding, user);
    }
    /* A framework has one fix for all its faults. */
    if (problem->severity != CUPATH_NOTE && !shared->subject->unit->framework.verdict)
        cp_finding_set_fix(finding, cp_fix_for_problem(shared->subject, problem));
}

/* A build under cupath run records the view's directory. It works until that is cleaned away. */
static void report_run_path(cp_check *check, const cp_inspection *file) {
    cp_vector dirs = cp_run_path_dirs(check->resolver->machine, &file->binary, file->path);
    CP_EACH(const char, dir, &dirs) {
        if (!cp_is_inside_tree(dir))
            continue;
        cupath_finding *finding = cp_report_add(
            check->report, &cp_check_codes[CP_PROBLEM_RUN_PATH_IN_CACHE], CUPATH_NOTE,
            "The %s of %s leads into cupath's cache (%s), which other users and machines lack and "
            "which may be removed. To ship the file, copy its libraries with cupath bundle.",
            file->binary.runpath ? "RUNPATH" : "RPATH", file->path, dir);
        cp_finding_add_path(finding, file->path);
        return;
    }
}

void cp_report_problems(cp_check *check) {
    groups found = {0};
    CP_EACH(cp_subject, subject, &check->subjects) {
        /* No library fixes a GPU or a driver, so these come first. */
        CP_EACH(cp_problem, problem, &subject->gpu_problems) {
            if (problem->kind != CP_PROBLEM_SLOW_START || !cp_has_error(&subject->problems))
                add_problem(subject, problem, &found);
        }
        CP_EACH(cp_problem, problem, &subject->problems) {
            add_problem(subject, problem, &found);
        }
        report_run_path(check, subject->file);
    }
    CP_EACH(const group, shared, &found.all) {
        report_group(check, shared);
    }
}

void cp_note_lack_of_cuda(cp_check *check, size_t file_count) {
    bool has_cuda = false;
    CP_EACH(const cp_subject, subject, &check->subjects) {
        has_cuda |= cp_uses_cuda(subject);
    }
    CP_EACH(const cp_unit, unit, &check->units) {
        has_cuda |= unit->framework.is_known;
    }
    if (!has_cuda && !cupath_report_count(check->report, CUPATH_ERROR) &&
        !cupath_report_count(check->report, CUPATH_WARNING))
        cp_report_add(check->report, &cp_check_codes[CP_PROBLEM_NO_CUDA], CUPATH_NOTE,
                      file_count
                          ? "No file here links or opens a CUDA library, or holds GPU code. cupath "
                            "cannot see a library name that a program builds at run time."
                          : "There is no program or shared library here.");
}
