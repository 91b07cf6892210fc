/* cupath_check(). */
#include "check/check.h"

#include "api/check_frameworks.h"
#include "api/context.h"

struct cupath_forecast {
    cp_result *owner;
    cupath_report report;
    cp_vector files, summaries;
    size_t count;
};

static void run_check(cp_check *check, const char *const *paths, cupath_forecast *forecast) {
    cp_arena *arena = &forecast->owner->arena;
    for (; *paths; paths++)
        cp_gather(check, *paths);
    forecast->count = check->subjects.count;
    check->gpus = cp_gpus_to_judge(check->resolver);
    check->driver = cp_driver_branch(check->resolver);
    cp_examine_subjects(check);
    cp_judge_named_frameworks(check);
    cp_report_problems(check);
    bool has_cuda = false;
    CP_EACH(const cp_subject, subject, &check->subjects) {
        has_cuda |= cp_uses_cuda(subject);
        cp_push(arena, &forecast->files, cp_tree_of(subject, arena));
    }
    CP_EACH(const cp_unit, unit, &check->units) {
        has_cuda |= unit->framework.is_known;
        if (unit->is_named || unit->subjects.count)
            cp_push(arena, &forecast->summaries, cp_summary_of(check, unit, arena));
    }
    if (!has_cuda && !cupath_report_count(check->report, CUPATH_ERROR) &&
        !cupath_report_count(check->report, CUPATH_WARNING))
        cp_report_add(check->report, &cp_check_codes[CP_PROBLEM_NO_CUDA], CUPATH_NOTE,
                      forecast->count ? "Nothing here links, names or carries any of CUDA. A name "
                                        "that is put together at run time cannot be seen."
                                      : "There is no program or shared library here.");
}

cupath_status cupath_check(cupath_context *context, const char *const *paths,
                           cupath_progress progress, void *data, cupath_forecast **forecast,
                           char **error) {
    cp_resolver resolver;
    cp_call_begin(&resolver, context, forecast);
    if (!paths || !*paths)
        cp_fail(resolver.arena, CUPATH_BAD_ARGUMENT, "there is no path to check");
    cupath_forecast *made = cp_call_result(&resolver, sizeof *made);
    if (made && paths) {
        made->report.arena = &made->owner->arena;
        cp_check check = {.resolver = &resolver,
                          .report = &made->report,
                          .progress = progress,
                          .progress_data = data,
                          .loader = {.machine = resolver.machine,
                                     .working_dir = cp_working_dir(resolver.machine)}};
        run_check(&check, paths, made);
    }
    return cp_call_end(&resolver, made, (void *)forecast, error);
}

void cupath_forecast_free(cupath_forecast *forecast) {
    if (forecast)
        cp_result_release(forecast->owner);
}

const cupath_report *cupath_forecast_report(const cupath_forecast *forecast) {
    return &forecast->report;
}

const cupath_node *cupath_forecast_file(const cupath_forecast *forecast, size_t index) {
    return cp_at(&forecast->files, index);
}

const cupath_summary *cupath_forecast_summary(const cupath_forecast *forecast, size_t index) {
    return cp_at(&forecast->summaries, index);
}

size_t cupath_forecast_count(const cupath_forecast *forecast) {
    return forecast->count;
}
