/* What cupath run would change: the same judge, on the machine as it is under that command. */
#include "check/check.h"
#include "machine/nodes.h"
#include "sources/python.h"
#include "view/contents.h"

/* A program tells run its major by itself. For a library, the user must. */
static int major_to_ask_for(const cp_attempt *attempt) {
    int asked = attempt->subject->machine->config->cuda;
    return asked || cp_is_program(attempt->file) ? asked : attempt->major;
}

/* NULL for a library outside any package, which gets `cupath env`. */
static const char *program_of(const cp_attempt *attempt) {
    const char *python = cp_python_of(attempt->subject->machine)->executable;
    if (cp_is_program(attempt->file))
        return attempt->file->path;
    return !attempt->subject->distribution ? NULL : python ? python : CP_PYTHON_COMMAND;
}

/* With the options that this check was given, in whatever way. */
static const cp_fix *run_command(const cp_check *check, const cp_attempt *attempt) {
    const cp_config *config = check->machine->config;
    cp_arena *arena = check->arena;
    const char *program = program_of(attempt);
    cp_vector command = CP_LIST(arena, "cupath", program ? "run" : "env");
    int major = major_to_ask_for(attempt);
    if (major)
        cp_extend(arena, &command, CP_LIST(arena, "--cuda", cp_format(arena, "%d", major)));
    unsigned sources =
        config->sources & ~(1U << CUPATH_SOURCE_LOADED | 1U << CUPATH_SOURCE_OVERRIDE);
    if (config->sources != CP_ALL_SOURCES && sources)
        cp_extend(arena, &command, CP_LIST(arena, "--sources", cp_sources_text(arena, sources)));
    const char *python = config->python ? config->python : config->python_executable;
    if (python)
        cp_extend(arena, &command, CP_LIST(arena, "--python", python));
    if (!program)
        return cp_fix_eval(arena, command);
    cp_extend(arena, &command, CP_LIST(arena, "--", program));
    return cp_fix_run(arena, command);
}

static cp_judge *judge_under_run(cp_check *check, const cp_attempt *attempt) {
    cp_arena *arena = check->arena;
    const char *program = program_of(attempt);
    const char *key = cp_format(arena, "%d %s", major_to_ask_for(attempt), program ? program : "");
    cp_judge *judge = cp_map_get(&check->judges_under_run, key);
    if (judge)
        return judge;
    cp_config asked = *attempt->subject->machine->config;
    asked.cuda = major_to_ask_for(attempt);
    asked.cuda_origin = "--cuda";
    cp_machine outside = {.arena = arena, .config = &asked};
    cp_config config = cp_config_under_run(&outside, program);
    cp_machine_end(&outside);
    judge = cp_judge_for(check, config);
    cp_map_add(arena, &check->judges_under_run, key, judge);
    return judge;
}

static const cp_attempt *attempt_under_run(cp_check *check, const cp_attempt *before) {
    cp_judge *judge = judge_under_run(check, before);
    if (!judge)
        return NULL;
    cp_map *known = cp_memory(judge->machine, cp_key_on_node(judge->machine, "attempts"));
    const cp_attempt *after = cp_map_get(known, before->file->path);
    cp_subject *subject =
        after ? NULL : cp_subject_of_file(judge, before->subject->distribution, before->file);
    if (subject) {
        subject->is_named_file = true;
        after = cp_judge_file(subject, cp_inspect(judge->machine, CUPATH_LIB, before->file->path),
                              CP_AT_START);
        cp_map_add(check->arena, known, before->file->path, after);
    }
    return after;
}

static bool fails_on(const cp_attempt *attempt, const char *soname) {
    CP_EACH(const cp_problem, problem, &attempt->problems) {
        if (cp_is_fatal(problem) && cp_equal(problem->soname, soname))
            return true;
    }
    return false;
}

/* An image has no cupath to run, and gets the directories of the same libraries on its path. */
static const cp_fix *library_path_for(const cp_attempt *before, const cp_attempt *after) {
    cp_machine *machine = before->subject->machine;
    cp_vector dirs = {0};
    CP_EACH(const cp_binding, binding, &after->map.bindings) {
        const cp_object *was = cp_map_get(&before->map.by_name, binding->name);
        const char *path = binding->provider ? binding->provider->file->path : NULL;
        if (path && cp_is_nvidia_name(binding->name) &&
            !(was && cp_disk_is_same(machine, was->file->path, path)))
            cp_push_unique(machine->arena, &dirs, cp_parent(machine->arena, path));
    }
    return dirs.count ? cp_fix_set(machine->arena, CP_LIBRARY_PATH,
                                   cp_list_with(machine, CP_LIBRARY_PATH, &dirs, &(cp_vector){0}))
                      : NULL;
}

cp_under_run cp_try_run(cp_check *check, const cp_problem *problem) {
    const cp_attempt *before = problem->need->attempt, *after = attempt_under_run(check, before);
    if (!after || fails_on(after, problem->soname))
        return (cp_under_run){0};
    const cp_object *provider = cp_map_get(&after->map.by_name, problem->soname);
    cp_under_run result = {.fixed_by = provider ? provider->file->path
                                                : "other copies, which do not need it"};
    CP_EACH(const cp_problem, next, &after->problems) {
        if (!result.next && cp_is_fatal(next) && !fails_on(before, next->soname))
            result.next = next;
    }
    if (!result.next)
        result.command = check->machine->config->root ? library_path_for(before, after)
                                                      : run_command(check, before);
    return result;
}
