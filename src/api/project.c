#include "api/project.h"

#include "judge/problem.h"
#include "sources/python.h"

static const cp_project *project_here(cp_machine *machine) {
    const cp_config *config = machine->config;
    return config->python || config->hosted || config->root || cp_os_is_privileged()
               ? NULL
               : cp_project_around(machine, cp_working_dir(machine));
}

static const cp_project *implied_project(cp_machine *machine) {
    const cp_project *project = project_here(machine);
    return project && !cp_has_active_environment(machine) ? project : NULL;
}

static void enter(cp_resolver *call, const cp_project *project) {
    cp_arena *arena = call->arena;
    cp_config config = *call->config;
    const char *environment = project ? project->environment : NULL;
    if (!project)
        return;
    /* pixi's environments bring compilers and native programs, which count once they are active. */
    if (environment && project->manager == CP_PIXI) {
        const char *path = cp_config_value(&config, "PATH");
        config = cp_config_with(arena, &config, "CONDA_PREFIX", environment);
        config = cp_config_with(
            arena, &config, "PATH",
            cp_concat(arena, cp_join(arena, environment, CP_PER_OS("bin", "Library/bin")),
                      CP_PATH_LIST_SEPARATOR, path ? path : ""));
    }
    cp_python python;
    if (environment && cp_python_inspect(call->machine, environment, &python))
        config.python = environment;
    config.project = project;
    const cp_config *kept = cp_duplicate(arena, &config, sizeof config);
    if (kept)
        call->config = call->machine->config = kept;
}

const cp_project *cp_enter_project(cp_resolver *call, bool runs_code) {
    const cp_project *project = implied_project(call->machine);
    if (project && project->environment && !runs_code)
        enter(call, project);
    return project;
}

/* uv exports the project whichever environment is active, and its first lines say so. */
void cp_enter_project_of_list(cp_resolver *call, const char *input, size_t size) {
    enum {
        HEADER = 100
    };
    const char *start = input ? cp_copy_n(call->arena, input, size < HEADER ? size : HEADER) : "";
    enter(call, strstr(start, " uv export") ? project_here(call->machine)
                                            : implied_project(call->machine));
}

void cp_report_project(cp_resolver *call, const cp_project *project, cupath_report *report) {
    cp_arena *arena = call->arena;
    if (!project || arena->fault)
        return;
    cp_problem note = {CP_PROJECT_ENVIRONMENT, CUPATH_NOTE, .paths = {project->environment}};
    if (!project->environment) {
        note.reason =
            cp_format(arena,
                      "The project in %s has no environment of its own, so this report is not "
                      "about it.",
                      project->root);
        note.advice = cp_format(arena, "Make one with `%s`.", cp_command_that_makes(project));
        note.alternative = "Judge its list with `cupath check -r`.";
    } else if (call->config->project) {
        note.reason = cp_format(
            arena, "No environment is active, so this is for that of the project in %s: %s.",
            project->root, project->environment);
    } else {
        note.reason =
            cp_format(arena,
                      "--probe runs what it judges, so it leaves out the environment of the "
                      "project in %s.",
                      project->root);
        note.advice = "If you trust that, name it.";
        note.fix =
            cp_fix_run(arena, CP_LIST(arena, "cupath", "doctor", "--probe", "--python", "."));
    }
    cp_report_problem(report, &note);
}
