/* What goes wrong with the libraries that the loader would map. */
#include "check/problems.h"

#include "catalog/nvidia_names.h"
#include "resolve/choice.h"

bool cp_is_fatal(const cp_problem *problem) {
    return problem->kind < CP_PROBLEM_NO_DRIVER;
}

cupath_severity cp_severity_of(cp_certainty need) {
    return need == CP_NEED_CERTAIN  ? CUPATH_ERROR
           : need == CP_NEED_LIKELY ? CUPATH_WARNING
                                    : CUPATH_NOTE;
}

static cp_problem judge_driver(cp_resolver *resolver, cp_candidate *driver) {
    const char *reason =
        cp_is_usable(resolver, driver) ? cp_driver_misfit(resolver, driver) : driver->reason;
    return (cp_problem){.kind = CP_PROBLEM_WRONG_DRIVER, .detail = reason};
}

static int major_wanted_by(cp_machine *machine, const cp_inspection *file) {
    const cp_candidate *user = cp_as_nvidia_library(machine, file);
    if (user)
        return cp_evident_major(machine, user);
    user = cp_candidate_new(machine, cp_row_for(machine->arena, file->path), file->path,
                            CUPATH_SOURCE_SYSTEM);
    return user ? cp_evident_major(machine, user) : 0;
}

/* The loader would not notice: 12 and 13 both have a libcusparse.so.12. */
static cp_problem judge_major(cp_resolver *resolver, const cp_binding *binding,
                              cp_candidate *library) {
    const cp_product *product = library->component->product;
    int wanted = product->flags & CP_NUMBERED_AS_CUDA
                     ? 0
                     : major_wanted_by(resolver->machine, binding->user->file);
    int major = wanted ? cp_evident_major(resolver->machine, library) : 0;
    if (!major || major == wanted)
        return (cp_problem){0};
    return (cp_problem){.kind = CP_PROBLEM_MIXED_MAJORS,
                        .detail = cp_format(resolver->arena, "CUDA %d, not %d", major, wanted)};
}

/* A problem without a detail is none. */
static cp_problem judge(cp_resolver *resolver, const cp_link_map *map, const cp_binding *binding) {
    bool is_cuda = cp_is_nvidia_name(binding->name);
    if (binding->is_left_out)
        return (cp_problem){0};
    if (!binding->provider) {
        bool lacks_driver =
            cp_is_driver_file_name(cp_basename(binding->name)) && !cp_expects_driver(resolver);
        return (cp_problem){.kind = lacks_driver ? CP_PROBLEM_NO_DRIVER : CP_PROBLEM_MISSING,
                            .detail = ""};
    }
    const cp_inspection *file = binding->provider->file;
    const char *detail;
    /* Other makers' symbols may come from whatever program loads the file. */
    cp_link_error error =
        cp_link_error_of(map, binding, is_cuda && !binding->is_at_run_time, &detail);
    if (error != CP_LINK_REFUSED && is_cuda &&
        (file->flaw == CP_FLAW_STUB || cp_lies_among_stubs(resolver->machine, file->path)))
        return (cp_problem){.kind = CP_PROBLEM_STUB, .detail = ""};
    if (error)
        return (cp_problem){.kind = error == CP_LINK_REFUSED      ? CP_PROBLEM_REFUSED
                                    : error == CP_LINK_NO_VERSION ? CP_PROBLEM_VERSION
                                                                  : CP_PROBLEM_SYMBOL,
                            .detail = detail};
    cp_candidate *library = is_cuda ? cp_as_nvidia_library(resolver->machine, file) : NULL;
    if (!library)
        return (cp_problem){0};
    cp_problem problem = library->component->product->flags & CP_DRIVER
                             ? judge_driver(resolver, library)
                             : judge_major(resolver, binding, library);
    if (!problem.detail && binding->is_off_path)
        return (cp_problem){.kind = CP_PROBLEM_SUPPLIED, .detail = ""};
    return problem;
}

static cupath_severity severity_of(const cp_problem *problem) {
    if (!cp_is_fatal(problem))
        return CUPATH_NOTE;
    cupath_severity severity = cp_severity_of(problem->binding->need);
    bool is_sure = !problem->binding->is_doubtful && problem->kind != CP_PROBLEM_MIXED_MAJORS;
    return severity == CUPATH_ERROR && !is_sure ? CUPATH_WARNING : severity;
}

cp_vector cp_link_problems(cp_resolver *resolver, cp_link_map *map, cp_inspection *file) {
    cp_vector problems = {0}, lists = {0};
    cp_map_file(map, file);
    cp_map_opened_names(resolver, map, &lists);
    size_t next_list = 0;
    CP_EACH(const cp_binding, binding, &map->bindings) {
        cp_problem found = judge(resolver, map, binding);
        const cp_name_list *list = cp_at(&lists, next_list);
        if (list && list->binding == binding) {
            next_list++;
            if (!found.detail)
                found = (cp_problem){.kind = CP_PROBLEM_ALTERNATIVE, .detail = ""};
            if (found.kind == CP_PROBLEM_ALTERNATIVE || !binding->provider)
                found.other_names = list->others;
            found.needs_all_names = list->needs_all;
        }
        if (!found.detail)
            continue;
        found.binding = binding;
        found.user = binding->user;
        found.severity = severity_of(&found);
        cp_push(resolver->arena, &problems, cp_duplicate(resolver->arena, &found, sizeof found));
    }
    return problems;
}
