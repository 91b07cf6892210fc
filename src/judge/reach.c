/* Who reaches a problem in a binary of a package that the catalog does not list. Its Python tells,
 * and is read only once there is a problem. */
#include "judge/needs.h"
#include "judge/preloads.h"
#include "judge/python.h"

static cp_when when_loaded(const cp_attempt *attempt) {
    const cp_subject *package = attempt->subject;
    bool is_unlisted = cp_is_installed(package) && !package->contents.are_listed;
    return is_unlisted && attempt->need.entry && !attempt->need.entry->loads.count
               ? cp_when_imported(package->machine, package->distribution, attempt->file->path)
               : CP_RUNS_UNSEEN;
}

bool cp_is_promised(const cp_subject *package, const cp_component *library, const char *name) {
    const cp_demand *demand = cp_demand_for_library(package, library);
    return (demand && !demand->is_optional && demand->asker == package->distribution) ||
           (cp_is_named_for_gpu(package->distribution->name) &&
            cp_is_among(library->name, "cublas cudnn") && !cp_file_name_version(name).count);
}

/* One module among several that lacks a library for one feature is the module for that feature. */
static bool is_for_one_feature(const cp_need *need, const cp_problem *problem, cp_when when) {
    const cp_subject *subject = need->attempt->subject;
    const cp_binding *binding = need->binding;
    const cp_entry_point *entry = need->attempt->need.entry;
    if (!binding || subject->contents.are_listed || subject->contents.entry_points.count < 2 ||
        cp_is_driver_file_name(binding->name) || (entry && entry->loads.count) ||
        (when == CP_RUNS_ALWAYS && !binding->is_at_run_time))
        return false;
    if (!problem->library)
        return need->attempt->need.proof != CP_PROVEN;
    return !binding->provider && !cp_is_among(problem->library->name, cp_basic_libraries) &&
           !cp_is_promised(subject, problem->library, binding->name);
}

/* Whether the package goes on without this binary, on the CPU. */
static bool is_spared(const cp_attempt *attempt, cp_when when) {
    const cp_package_contents *contents = &attempt->subject->contents;
    bool is_back_end = when != CP_RUNS_ALWAYS && !cp_is_module_name(attempt->file->path) &&
                       strstr(cp_basename(attempt->file->path), "cuda");
    return contents->can_stay_on_cpu && attempt->uses_cuda &&
           (when == CP_RUNS_GUARDED || is_back_end);
}

void cp_settle_reach(const cp_need *need, cp_problem *problem) {
    const cp_attempt *attempt = need->attempt;
    problem->reach = need->reach > problem->reach ? need->reach : problem->reach;
    problem->proof = !problem->code                 ? CP_OPEN
                     : need->proof > problem->proof ? need->proof
                                                    : problem->proof;
    if (!attempt || !cp_counts(problem))
        return;
    const cp_package_contents *contents = &attempt->subject->contents;
    cp_when when = when_loaded(attempt);
    bool is_plain = attempt->need.entry && attempt->need.entry == contents->plain_module;
    if ((is_plain && when != CP_RUNS_ALWAYS) || is_for_one_feature(need, problem, when)) {
        problem->reach = CP_IN_A_FEATURE;
        return;
    }
    if (when == CP_RUNS_ALWAYS && problem->reach == CP_AT_START && need->binding &&
        !need->binding->is_doubtful && attempt->need.entry->variants.count == 1)
        problem->proof = CP_PROVEN;
    bool lacks_back_end =
        contents->has_gpu_as_back_end && need->binding && need->binding->is_at_run_time;
    if (cp_is_fatal(problem) && (is_spared(attempt, when) || lacks_back_end)) {
        problem->leaves_cpu = true;
        problem->reach = CP_ON_THE_GPU;
    }
}
