/* cupath_check(). */

#include "api/context.h"
#include "api/project.h"
#include "check/lists.h"
#include "judge/fleet.h"

struct cupath_forecast {
    cp_result *owner;
    cupath_report report;
    cp_vector files, summaries;
    size_t count;
};

/* What is shown of a unit: its summary and its trees on the first node where it does worst. */
typedef struct shown {
    cupath_readiness readiness;
    cupath_summary *summary;
    cp_vector trees;
} shown;

typedef struct checking {
    cp_check *check;
    cupath_forecast *forecast;
    const cp_lists *lists; /* NULL where files are checked. */
    size_t own_problems;   /* So many came with gathering, and hold for every node. */
    cp_vector shown;       /* For each unit. */
} checking;

static void keep_if_worse(const cp_unit *unit, shown *kept, cp_arena *arena) {
    if (!kept || !unit->subject || (kept->summary && unit->subject->readiness <= kept->readiness))
        return;
    *kept = (shown){unit->subject->readiness, .summary = cp_summary_of(unit, arena)};
    CP_EACH(const cp_attempt, attempt, &unit->subject->attempts) {
        cp_push(arena, &kept->trees, cp_tree_of(attempt, arena));
    }
}

static void check_node(void *data) {
    checking *all = data;
    cp_check *check = all->check;
    check->problems.count = all->own_problems;
    cp_check_follow_node(check);
    if (all->lists)
        cp_set_units_of_lists(check, all->lists);
    else
        cp_examine_units(check);
    cp_report_units(check, &all->forecast->report);
    for (size_t index = 0; index < check->units.count; index++) {
        if (index == all->shown.count)
            cp_push(check->arena, &all->shown, CP_NEW(check->arena, shown));
        keep_if_worse(check->units.items[index], cp_at(&all->shown, index),
                      &all->forecast->owner->arena);
    }
}

static void run_check(cp_check *check, const cp_lists *lists, cupath_forecast *forecast) {
    cp_arena *arena = &forecast->owner->arena;
    forecast->report = cp_report_for(arena, check->judge->resolver->config);
    forecast->count = check->file_count;
    checking all = {check, forecast, lists, .own_problems = check->problems.count};
    cp_judge_nodes(check->judge->resolver, &forecast->report, check_node, &all);
    CP_EACH(const shown, unit, &all.shown) {
        cp_push(arena, &forecast->summaries, unit->summary);
        cp_extend(arena, &forecast->files, unit->trees);
    }
    cp_check_end(check);
}

cupath_status cupath_check(cupath_context *context, const char *const *paths,
                           cupath_progress progress, void *data, cupath_forecast **forecast,
                           char **error) {
    cp_resolver resolver;
    cp_fleet_call_begin(&resolver, context, forecast);
    if (!paths || !*paths)
        cp_fail(resolver.arena, CUPATH_BAD_ARGUMENT, "there is no path to check");
    cupath_forecast *made = cp_call_result(&resolver, sizeof *made);
    const cp_project *project = made ? cp_enter_project(&resolver, false) : NULL;
    cp_judge *judge = made && paths ? cp_judge_new(&resolver) : NULL;
    if (judge) {
        cp_check check = {judge, resolver.machine, resolver.arena, progress, .progress_data = data};
        for (; *paths; paths++)
            cp_gather(&check, *paths);
        run_check(&check, NULL, made);
        cp_report_project(&resolver, project, &made->report);
    }
    return cp_call_end(&resolver, made, (void *)forecast, error);
}

cupath_status cupath_check_requirements(cupath_context *context, const char *const *paths,
                                        const void *input, size_t size, cupath_forecast **forecast,
                                        char **error) {
    cp_resolver resolver;
    cp_fleet_call_begin(&resolver, context, forecast);
    if (!paths || !*paths)
        cp_fail(resolver.arena, CUPATH_BAD_ARGUMENT, "there is no list to check");
    cupath_forecast *made = cp_call_result(&resolver, sizeof *made);
    if (made)
        cp_enter_project_of_list(&resolver, input, size);
    cp_judge *judge = made && paths ? cp_judge_new(&resolver) : NULL;
    if (judge) {
        cp_lists lists = cp_read_lists(resolver.machine, paths, input, size);
        cp_check check = {judge,
                          resolver.machine,
                          resolver.arena,
                          .file_count = lists.file_count,
                          .is_of_lists = true,
                          lists.problems};
        run_check(&check, &lists, made);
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
