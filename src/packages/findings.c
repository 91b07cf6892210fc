#include "packages/findings.h"

#include "judge/judge.h"
#include "packages/remedy.h"

/* As a sentence: the other libraries with a problem of the same kind, and the packages that only
 * follow this one. */
static const char *also_affected(cp_arena *arena, const cp_merged *merged) {
    enum {
        MOST_NAMED = 10
    };
    const cp_problem *lead = merged->lead;
    cp_vector names = {0};
    CP_EACH(const cp_problem, problem, &merged->followers) {
        const char *name = NULL;
        if (problem->subject == lead->subject && problem->package_code == lead->package_code)
            name = problem->soname;
        else if (problem->subject != lead->subject && problem->subject &&
                 problem->subject->is_package)
            name = problem->subject->distribution->name;
        if (name && names.count < MOST_NAMED && !(lead->soname && cp_equal(name, lead->soname)))
            cp_push_unique(arena, &names, name);
    }
    return names.count
               ? cp_concat(arena, " The same goes for ", cp_join_all(arena, &names, ", "), ".")
               : "";
}

static const char *outcome_of(const cp_problem *problem) {
    cupath_readiness readiness = problem->subject->readiness;
    const char *feature = cp_feature_served_by(problem->subject);
    if (feature && problem->proof == CP_PROVEN && readiness == CUPATH_PACKAGE_FAILS)
        return cp_concat(problem->subject->arena, "cannot serve ", feature, "");
    if (problem->proof != CP_PROVEN)
        return "may fail";
    return readiness == CUPATH_PACKAGE_CPU       ? "will run on the CPU"
           : readiness == CUPATH_PACKAGE_UNKNOWN ? "would fail on a GPU"
           : problem->reach == CP_AT_START       ? "cannot be loaded"
                                                 : "cannot use the GPU";
}

static cp_problem finding_of_package(const cp_merged *merged) {
    const cp_problem *lead = merged->lead;
    const cp_subject *package = lead->subject;
    cp_arena *arena = package->arena;
    cp_remedy remedy =
        cp_remedy_for(lead->cause && lead->cause->subject ? lead->cause->subject : package,
                      &package->judge->packages);
    const char *build =
        package->release.count
            ? cp_concat(arena, " (CUDA ", cp_version_text(arena, package->release), ")")
            : "";
    return (cp_problem){lead->package_code,
                        .reason = cp_format(arena, "%s%s %s: %s.%s%s%s",
                                            cp_distribution_label(arena, package->distribution),
                                            build, outcome_of(lead), cp_full_reason(lead),
                                            also_affected(arena, merged), remedy.advice ? " " : "",
                                            remedy.advice ? remedy.advice : ""),
                        {lead->paths[0]},
                        remedy.fix};
}

bool cp_report_merged(cupath_report *report, const cp_merged *merged) {
    const cp_subject *package = merged->lead->subject;
    if (package && !(cp_is_installed(package) && cp_counts(merged->lead)))
        return false;
    cp_problem whole = package ? finding_of_package(merged) : *merged->lead;
    whole.severity = merged->severity;
    cupath_finding *finding = cp_report_problem(report, &whole);
    CP_EACH(const cp_problem, follower, &merged->followers) {
        if (follower->subject == package || !follower->subject)
            cp_finding_add_path(finding, follower->paths[0]);
    }
    cp_finding_add_path(finding, package ? package->distribution->info : NULL);
    return true;
}
