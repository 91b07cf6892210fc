/* cupath_check(). */

#include "check/check.h"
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
    forecast->count = check->file_count;
    cp_examine_units(check);
    cp_report_units(check, &forecast->report);
    CP_EACH(const cp_unit, unit, &check->units) {
        if (!unit->subject)
            continue;
        cp_push(arena, &forecast->summaries, cp_summary_of(unit, arena));
        CP_EACH(const cp_attempt, attempt, &unit->subject->attempts) {
            cp_push(arena, &forecast->files, cp_tree_of(attempt, arena));
        }
    }
    cp_check_end(check);
}

cupath_status cupath_check(cupath_context *context, const char *const *paths,
                           cupath_progress progress, void *data, cupath_forecast **forecast,
                           char **error) {
    cp_resolver resolver;
    cp_call_begin(&resolver, context, forecast);
    if (!paths || !*paths)
        cp_fail(resolver.arena, CUPATH_BAD_ARGUMENT, "there is no path to check");
    cupath_forecast *made = cp_call_result(&resolver, sizeof *made);
    cp_judge *judge = made && paths ? cp_judge_new(&resolver) : NULL;
    if (judge) {
        made->report = cp_report_for(&made->owner->arena, resolver.config);
        cp_check check = {judge, resolver.machine, resolver.arena, progress, .progress_data = data};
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
