/* Who reaches a problem in a binary of a package that the catalog does not list. Its Python tells,
 * and is read only once there is a problem. */
#include "judge/needs.h"
#include "judge/python.h"

cp_when cp_when_loaded(const cp_attempt *attempt) {
    const cp_subject *package = attempt->subject;
    bool is_unlisted = cp_is_installed(package) && !package->contents.are_listed;
    return is_unlisted && attempt->need.entry && !attempt->need.entry->loads.count
               ? cp_when_imported(package->machine, package->distribution, attempt->file->path)
               : CP_RUNS_UNSEEN;
}

/* Whether the package goes on without this binary, on the CPU. */
static bool is_spared(const cp_attempt *attempt, cp_when when) {
    const cp_package_contents *contents = &attempt->subject->contents;
    bool is_back_end = when != CP_RUNS_ALWAYS && !cp_is_module_name(attempt->file->path) &&
                       strstr(cp_basename(attempt->file->path), "cuda");
    return contents->can_stay_on_cpu && attempt->uses_cuda && (when == CP_RUNS_GUARDED || is_back_end);
}

void cp_settle_reach(const cp_need *need, cp_problem *problem) {
    const cp_attempt *attempt = need->attempt;
    problem->reach = need->reach > problem->reach ? need->reach : problem->reach;
    problem->proof = !problem->code ? CP_OPEN : need->proof > problem->proof ? need->proof : problem->proof;
    if (!attempt || !attempt->need.entry || !cp_counts(problem))
        return;
    const cp_package_contents *contents = &attempt->subject->contents;
    cp_when when = cp_when_loaded(attempt);
    if (attempt->need.entry == contents->plain_module && when != CP_RUNS_ALWAYS)
        problem->reach = CP_IN_A_FEATURE;
    if (when == CP_RUNS_ALWAYS && problem->reach == CP_AT_START && need->binding && !need->binding->is_doubtful &&
        attempt->need.entry->variants.count == 1)
        problem->proof = CP_PROVEN;
    bool lacks_driver = contents->only_opens_driver && need->binding && need->binding->is_at_run_time;
    if (cp_is_fatal(problem) && (is_spared(attempt, when) || lacks_driver)) {
        problem->leaves_cpu = true;
        problem->reach = CP_ON_THE_GPU;
    }
}
