/* Finds the problems of every file that was gathered. */
#include "check/check.h"
#include "resolve/choice.h"

bool cp_uses_cuda(const cp_subject *subject) {
    cp_machine *machine = subject->check->resolver->machine;
    CP_EACH(const cp_binding, binding, &subject->map.bindings) {
        if (cp_is_nvidia_name(binding->name))
            return true;
    }
    CP_EACH(const cp_object, object, &subject->map.objects) {
        if (cp_as_nvidia_library(machine, object->file) ||
            cp_gpu_code_of(machine, object->file)->sets.count ||
            cp_static_runtime_of(machine, object->file) ||
            cp_opened_names_of(machine, object->file)->count)
            return true;
    }
    return false;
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
    cp_extend(arena, &first, later);
    return first;
}

/* A name such as libcusolver.so.11 fits two majors, so the copy that is installed decides. */
static int major_of_missing(const cp_subject *subject) {
    cp_resolver *resolver = subject->check->resolver;
    CP_EACH(const cp_problem, problem, &subject->problems) {
        const char *name = problem->binding->name;
        const cp_component *row =
            problem->kind == CP_PROBLEM_MISSING && !problem->binding->is_at_run_time
                ? cp_library_of_file(name)
                : NULL;
        cp_candidate *copy =
            row && row->product->flags & CP_TOOLKIT
                ? cp_choose(resolver, cp_search_for_request(resolver, CUPATH_LIB, name, NULL))
                : NULL;
        if (copy)
            return cp_major_of(resolver->machine, copy);
    }
    return 0;
}

bool cp_has_error(const cp_vector *problems) {
    CP_EACH(const cp_problem, problem, problems) {
        if (problem->severity == CUPATH_ERROR || problem->kind == CP_PROBLEM_MIXED_MAJORS)
            return true;
    }
    return false;
}

static void judge_on_gpus(cp_subject *subject) {
    cp_resolver *resolver = subject->check->resolver;
    subject->major = cp_major_of_root(&subject->map);
    subject->major = subject->major ? subject->major : major_of_missing(subject);
    subject->gpu_problems = cp_gpu_problems(resolver, &subject->map, subject->major);
    if (subject->client && !cp_has_error(&subject->problems) &&
        !cp_has_error(&subject->gpu_problems))
        cp_push(resolver->arena, &subject->client->working, subject);
}

void cp_examine_subjects(cp_check *check) {
    cp_arena *arena = check->resolver->arena;
    cp_vector all = outermost_first(check);
    cp_map reached = {0};
    check->subjects = (cp_vector){0};
    CP_EACH(cp_subject, subject, &all) {
        if (check->progress)
            check->progress(check->progress_data, subject_index, all.count);
        cp_file_info info = cp_disk_info(check->resolver->machine, subject->file->path);
        const cp_unit *reacher = cp_map_get(&reached, cp_file_key(arena, info));
        /* A package's line rests on its own files, whoever else loads them. */
        if (!subject->is_named && reacher &&
            (reacher == subject->unit || !(subject->client || subject->unit->is_named)))
            continue;
        subject->map = cp_new_map_for(subject, &check->loader);
        subject->problems = cp_link_problems(check->resolver, &subject->map, subject->file);
        if (arena->fault || !(subject->is_named || cp_uses_cuda(subject)))
            continue;
        CP_EACH(const cp_object, object, &subject->map.objects) {
            cp_map_add(arena, &reached, cp_file_key(arena, object->file->info), subject->unit);
        }
        judge_on_gpus(subject);
        cp_push(arena, &check->subjects, subject);
        cp_push(arena, &subject->unit->subjects, subject);
    }
}
