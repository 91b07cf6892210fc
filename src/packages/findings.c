#include "packages/findings.h"

#include "judge/judge.h"
#include "packages/remedy.h"
#include "report/outcome.h"

/* Sentences on the other libraries with such a problem, and on packages that only follow. */
static cp_vector also_affected(cp_arena *arena, const cp_merged *merged) {
    const cp_problem *lead = merged->lead;
    cp_vector libraries = {0}, packages = {0}, sentences = {0};
    CP_EACH(const cp_problem, problem, &merged->followers) {
        const cp_subject *subject = problem->subject;
        if (subject != lead->subject && subject && subject->is_package)
            cp_push_unique(arena, &packages, subject->distribution->name);
        else if (subject == lead->subject && problem->package_code == lead->package_code &&
                 problem->soname && !(lead->soname && cp_equal(problem->soname, lead->soname)))
            cp_push_unique(arena, &libraries, problem->soname);
    }
    if (libraries.count)
        cp_push(
            arena, &sentences,
            cp_concat(arena, "The same problem holds for ", cp_first_few(arena, &libraries), "."));
    if (packages.count)
        cp_push(arena, &sentences,
                cp_concat(arena, "The problem also affects ", cp_first_few(arena, &packages), "."));
    return sentences;
}

/* The one feature that is lost, or NULL. */
static const char *feature_lost_by(const cp_problem *problem) {
    return problem->proof == CP_PROVEN && problem->subject->readiness == CUPATH_PACKAGE_FAILS
               ? cp_feature_served_by(problem->subject)
               : NULL;
}

static const char *outcome_of(const cp_problem *problem) {
    cupath_readiness readiness = problem->subject->readiness;
    if (problem->proof != CP_PROVEN)
        return "may fail";
    return readiness == CUPATH_PACKAGE_CPU       ? "will run on the CPU"
           : readiness == CUPATH_PACKAGE_UNKNOWN ? "would fail on a GPU"
           : problem->reach == CP_AT_START       ? "cannot be loaded"
                                                 : "cannot use the GPU";
}

/* The verdict above it gives the outcome, unless that is `unknown`. */
static const char *cause_of(const cp_problem *lead) {
    const cp_subject *package = lead->subject;
    const char *label = cp_distribution_label(package->arena, package->distribution);
    const char *reason = cp_full_reason(lead), *rest = cp_after(reason, "it ");
    if (package->readiness == CUPATH_PACKAGE_UNKNOWN)
        return cp_format(package->arena, "%s %s: %s.", label, outcome_of(lead), reason);
    return cp_format(package->arena, "%s%s %s.", label, rest ? "" : ":", rest ? rest : reason);
}

static cupath_finding *report_package(cupath_report *report, const cp_merged *merged) {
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
    const char *feature = feature_lost_by(lead);
    cp_vector notes = CP_LIST(arena, lead->note);
    cp_extend(arena, &notes, also_affected(arena, merged));
    cp_push(arena, &notes,
            feature ? cp_concat(arena, "It is needed only for ", feature, ".") : NULL);
    cp_wording words = {cause_of(lead),
                        cp_format(arena, "%s%s %s: %s.",
                                  cp_distribution_label(arena, package->distribution), build,
                                  outcome_of(lead), cp_full_reason(lead)),
                        cp_join_all(arena, &notes, " "), remedy.advice, remedy.alternatives};
    return cp_report_problem_as(
        report,
        &(cp_problem){lead->package_code, merged->severity, .paths = {lead->paths[0]}, remedy.fix},
        words);
}

bool cp_report_merged(cupath_report *report, const cp_merged *merged) {
    const cp_subject *package = merged->lead->subject;
    if (package && !(cp_is_installed(package) && cp_counts(merged->lead)))
        return false;
    cp_problem whole = *merged->lead;
    whole.severity = merged->severity;
    cupath_finding *finding =
        package ? report_package(report, merged) : cp_report_problem(report, &whole);
    CP_EACH(const cp_problem, follower, &merged->followers) {
        if (follower->subject == package || !follower->subject)
            cp_finding_add_path(finding, follower->paths[0]);
    }
    cp_finding_add_path(finding, package ? package->distribution->info : NULL);
    return true;
}
