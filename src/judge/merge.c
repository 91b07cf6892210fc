#include "judge/merge.h"

#include "judge/judge.h"

typedef struct merging {
    cp_judge *judge;
    cp_arena *arena;
    cp_map by_file, by_name; /* Packages' problems, by the file at fault and by the missing name. */
    cp_map by_text;          /* The first of the files' problems that read the same. */
    cp_map by_lead;
    cp_vector merged;
} merging;

static const char *key_of_file(const merging *all, const char *path) {
    cp_file_info info = cp_disk_info(all->judge->machine, path);
    return info.inode ? cp_file_key(all->arena, info) : path;
}

/* The machine's own problem with the driver that a package does not get. */
static const cp_problem *driver_problem_behind(const cp_problem *problem) {
    const cp_subject *package = problem->subject;
    CP_EACH(const cp_problem, own, &package->judge->problems) {
        bool is_same_driver = problem->code == CP_PROBLEM_MISSING ||
                              problem->code == CP_PROBLEM_NO_PTX_COMPILER ||
                              cp_disk_is_same(package->machine, own->paths[0], problem->paths[0]);
        if (own->severity == CUPATH_ERROR ||
            (own->severity == CUPATH_WARNING && own->paths[0] && is_same_driver))
            return own;
    }
    return NULL;
}

/* The fix for a framework that needs another build also replaces the packages that it requires. */
static const cp_problem *framework_problem_above(const cp_subject *package) {
    CP_EACH(const cp_subject, other, &package->judge->packages) {
        if (!other->row->names)
            break;
        const cp_problem *first = cp_first_problem(other);
        if (first && first->package_code >= CP_PACKAGE_HOST &&
            first->package_code <= CP_PACKAGE_OLD_DRIVER &&
            cp_framework_requires(package->machine, other->distribution,
                                  package->distribution->name))
            return first;
    }
    return NULL;
}

/* A package has one finding, and its fix is for all of that package's problems. */
static const cp_problem *cause_in_package(const cp_problem *problem) {
    const cp_subject *package = problem->subject;
    const cp_problem *first = cp_first_problem(package);
    if (problem != first)
        return first;
    if (problem->package_code == CP_PACKAGE_NO_DRIVER)
        return driver_problem_behind(problem);
    bool needs_other_build = problem->package_code == CP_PACKAGE_WRONG_GPU ||
                             problem->package_code == CP_PACKAGE_OLD_DRIVER;
    return needs_other_build && !package->row->names ? framework_problem_above(package) : NULL;
}

/* A package's finding about a file says who suffers, and so stands for the file's own. */
static const cp_problem *cause_of_copy(const merging *all, const cp_problem *problem) {
    const char *path = problem->paths[0];
    CP_EACH(const cp_problem, own, &all->judge->problems) {
        if (own == problem)
            return NULL;
    }
    const cp_problem *cause = path ? cp_map_get(&all->by_file, key_of_file(all, path)) : NULL;
    if (!cause && problem->soname)
        cause = cp_map_get(&all->by_name, problem->soname);
    if (!cause && path && (problem->soname || !cp_disk_is_file(all->judge->machine, path)))
        cause = cp_map_get(&all->by_name, cp_basename(path));
    return cause;
}

static const cp_problem *cause_of(merging *all, const cp_problem *problem) {
    const cp_subject *subject = problem->subject;
    if (problem->is_refuted)
        return NULL;
    /* An extension that fails where its framework only stays on the CPU is news of its own. */
    if (problem->cause && subject && problem->cause->subject &&
        problem->severity > problem->cause->severity && problem->reach == CP_AT_START)
        return NULL;
    if (problem->cause &&
        (!subject || !subject->is_package || problem == cp_first_problem(subject)))
        return problem->cause;
    if (!subject)
        return cause_of_copy(all, problem);
    if (cp_is_installed(subject) && cp_counts(problem))
        return cause_in_package(problem);
    const char *key =
        cp_format(all->arena, "%d %d %s", problem->code, cp_counts(problem), problem->reason);
    return cp_map_add(all->arena, &all->by_text, key, problem) ? NULL
                                                               : cp_map_get(&all->by_text, key);
}

static void add(merging *all, const cp_problem *problem) {
    const cp_problem *lead = problem;
    for (const cp_problem *cause; (cause = cause_of(all, lead)) != NULL && cause != lead;)
        lead = cause;
    if (lead->is_refuted)
        return;
    const char *key = cp_format(all->arena, "%p", (const void *)lead);
    cp_merged *merged = cp_map_get(&all->by_lead, key);
    if (!merged) {
        merged = CP_MAKE(all->arena, cp_merged, lead, .severity = cp_weight_of(lead));
        cp_map_add(all->arena, &all->by_lead, key, merged);
        cp_push(all->arena, &all->merged, merged);
    }
    if (!merged || problem == lead)
        return;
    cp_push(all->arena, &merged->followers, problem);
    /* A cause matters as much as the worst that it does to another subject. */
    bool is_same_package =
        problem->subject == lead->subject && problem->subject && problem->subject->is_package;
    if (problem->subject && !is_same_package && cp_weight_of(problem) > merged->severity)
        merged->severity = cp_weight_of(problem);
}

cp_vector cp_merge_problems(cp_judge *judge, const cp_vector *problems) {
    merging all = {.judge = judge, .arena = judge->arena};
    /* What is said of a file falls with the refuted problem that would have stood for it. */
    cp_vector leads = {0};
    cp_extend(all.arena, &leads, *problems);
    cp_extend(all.arena, &leads, judge->refuted);
    CP_EACH(const cp_problem, problem, &leads) {
        const cp_subject *package = problem->subject;
        if (!package || !package->is_package || !cp_counts(problem) ||
            cp_weight_of(problem) == CUPATH_NOTE)
            continue;
        if (problem->paths[0])
            cp_map_add(all.arena, &all.by_file, key_of_file(&all, problem->paths[0]), problem);
        if (problem->soname)
            cp_map_add(all.arena, &all.by_name, problem->soname, problem);
    }
    CP_EACH(const cp_problem, problem, problems) {
        if (problem->code)
            add(&all, problem);
    }
    return all.merged;
}
