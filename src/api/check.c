/* cupath_check(). */
#include "check/check.h"

#include "api/context.h"
#include "resolve/choice.h"

struct cupath_forecast {
    cp_result *owner;
    cupath_report report;
    cp_vector files;
    size_t count;
};

static bool uses_cuda(const cp_subject *subject) {
    CP_EACH(const cp_binding, binding, &subject->map.bindings) {
        if (cp_is_nvidia_name(binding->name))
            return true;
    }
    return cp_is_nvidia_name(subject->file->path);
}

/* A library that another loads inherits its RPATH and its loaded names, and may count on them. So
 * of a directory's files, those that nothing asks for come first, and the rest only if unreached.
 */
static cp_vector outermost_first(cp_check *check) {
    cp_arena *arena = check->resolver->arena;
    cp_map needed = {0};
    cp_vector first = {0}, later = {0};
    CP_EACH(const cp_subject, subject, &check->subjects) {
        CP_EACH(const char, name, &subject->file->binary.needed) {
            cp_map_add(arena, &needed, name, name);
        }
    }
    CP_EACH(const cp_subject, subject, &check->subjects) {
        const char *soname = subject->file->binary.soname;
        bool is_needed = cp_map_get(&needed, soname ? soname : cp_basename(subject->file->path));
        cp_push(arena, is_needed && !subject->is_named ? &later : &first, subject);
    }
    CP_EACH(const cp_subject, subject, &later) {
        cp_push(arena, &first, subject);
    }
    return first;
}

/* A name such as libcusolver.so.11 fits two majors, so the copy that is installed decides. */
static int major_of_missing(const cp_subject *subject) {
    cp_resolver *resolver = subject->check->resolver;
    CP_EACH(const cp_problem, problem, &subject->problems) {
        const char *name = problem->binding->name;
        const cp_component *row =
            problem->kind == CP_PROBLEM_MISSING ? cp_library_of_file(name) : NULL;
        cp_candidate *copy =
            row && row->product->flags & CP_TOOLKIT
                ? cp_choose(resolver, cp_search_for_request(resolver, CUPATH_LIB, name, NULL))
                : NULL;
        if (copy)
            return cp_major_of(resolver->machine, copy);
    }
    return 0;
}

static bool has_fatal(const cp_vector *problems) {
    CP_EACH(const cp_problem, problem, problems) {
        if (cp_is_fatal(problem) && problem->binding->need == CP_NEED_CERTAIN)
            return true;
    }
    return false;
}

static void note_major(cp_subject *subject) {
    subject->major = cp_major_of_root(&subject->map);
    subject->major = subject->major ? subject->major : major_of_missing(subject);
    if (subject->client && subject->major && !has_fatal(&subject->problems) &&
        !cp_cannot_run(subject->check->resolver, subject->major))
        subject->client->working_major = subject->major;
}

/* Leaves in `subjects` those that have something to show. */
static void examine_subjects(cp_check *check) {
    cp_arena *arena = check->resolver->arena;
    cp_vector all = outermost_first(check);
    cp_map reached = {0};
    check->subjects = (cp_vector){0};
    CP_EACH(cp_subject, subject, &all) {
        if (check->progress)
            check->progress(check->progress_data, subject_index, all.count);
        if (!subject->is_named &&
            cp_map_get(&reached, cp_file_key(arena, cp_disk_info(check->resolver->machine,
                                                                 subject->file->path))))
            continue;
        subject->map = cp_new_map_for(subject, &check->loader);
        subject->problems = cp_link_problems(check->resolver, &subject->map, subject->file);
        if (arena->fault || !(subject->is_named || uses_cuda(subject)))
            continue;
        CP_EACH(const cp_object, object, &subject->map.objects) {
            cp_map_add(arena, &reached, cp_file_key(arena, object->info), object);
        }
        note_major(subject);
        cp_push(arena, &check->subjects, subject);
    }
}

static void run_check(cp_check *check, const char *const *paths, cupath_forecast *forecast) {
    cp_arena *arena = &forecast->owner->arena;
    for (; *paths; paths++)
        cp_gather(check, *paths);
    forecast->count = check->subjects.count;
    examine_subjects(check);
    cp_report_problems(check);
    bool has_cuda = false;
    CP_EACH(const cp_subject, subject, &check->subjects) {
        has_cuda |= uses_cuda(subject);
        cupath_node *tree = cp_tree_of(subject, arena);
        if (tree && (subject->is_named || cupath_node_dependency(tree, 0)))
            cp_push(arena, &forecast->files, tree);
    }
    if (!has_cuda && !cupath_report_count(check->report, CUPATH_ERROR) &&
        !cupath_report_count(check->report, CUPATH_WARNING))
        cp_report_add(check->report, &cp_check_codes[CP_PROBLEM_NO_CUDA], CUPATH_NOTE,
                      forecast->count ? "Nothing here asks the loader for a CUDA library. One that "
                                        "is linked statically or opened at run time cannot be seen."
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

size_t cupath_forecast_count(const cupath_forecast *forecast) {
    return forecast->count;
}
