/* What cupath run would change, and the commands to suggest. */
#include "catalog/hardware.h"
#include "catalog/renamed.h"
#include "check/check.h"
#include "fix/gpu_release.h"
#include "resolve/choice.h"
#include "sources/python.h"
#include "view/contents.h"

/* A program tells run its major by itself. For a library, the user must. */
static int major_to_ask_for(const cp_subject *subject) {
    int asked = subject->check->resolver->config->cuda;
    return asked || cp_is_program(subject->file) ? asked : subject->major;
}

/* The loader as it is under the very command that run_command() suggests. Programs that need the
 * same share the whole set, unless `command` names one. */
static const cp_loader *loader_under_run(const cp_subject *subject, const cp_command *command) {
    cp_check *check = subject->check;
    cp_arena *arena = check->resolver->arena;
    cp_program_needs needs = cp_needs_of_program(
        check->resolver, cp_is_program(subject->file) ? subject->file->path : NULL);
    const char *key =
        cp_format(arena, "%d %d %s %s %s", major_to_ask_for(subject), needs.major,
                  command ? subject->file->path : "", cp_join_all(arena, &needs.sonames, " "),
                  needs.python ? needs.python : "");
    cp_loader *loader = cp_map_get(&check->run_loaders, key);
    if (loader)
        return loader;
    cp_config config = cp_config_outside_views(arena, check->resolver->config);
    config.cuda = major_to_ask_for(subject);
    config.cuda_origin = "--cuda";
    /* What this process has loaded means nothing to the one that would be started. */
    config.sources &= ~(1U << CUPATH_SOURCE_LOADED);
    bool is_sound = !arena->fault;
    cp_map libraries = cp_view_libraries(arena, &config, command, &needs);
    /* A mistake in the environment, such as a bad override, stops only that search. */
    if (arena->fault && arena->fault != CUPATH_NO_MEMORY && arena->fault != CUPATH_IO_ERROR &&
        is_sound) {
        check->run_failure = arena->fault_message;
        arena->fault = CUPATH_OK;
        return NULL;
    }
    const char *library_path = cp_config_variable(&config, CP_LIBRARY_PATH);
    loader = CP_MAKE(arena, cp_loader, .machine = check->resolver->machine,
                     .working_dir = check->loader.working_dir,
                     .in_front = cp_duplicate(arena, &libraries, sizeof libraries),
                     .library_path = library_path ? library_path : "");
    cp_map_add(arena, &check->run_loaders, key, loader);
    return loader;
}

static cp_map fatal_by_name(cp_arena *arena, const cp_vector *problems) {
    cp_map names = {0};
    CP_EACH(const cp_problem, problem, problems) {
        if (cp_is_fatal(problem))
            cp_map_add(arena, &names, problem->binding->name, problem);
    }
    return names;
}

/* Marks the problems that `loader` fixes. Returns whether it brings a new one. */
static bool try_loader(cp_subject *subject, const cp_loader *loader) {
    cp_arena *arena = subject->check->resolver->arena;
    if (!loader)
        return false;
    cp_link_map map = cp_new_map_for(subject, loader);
    cp_vector problems = cp_link_problems(subject->check->resolver, &map, subject->file);
    cp_map before = fatal_by_name(arena, &subject->problems),
           after = fatal_by_name(arena, &problems);
    const cp_problem *next = NULL;
    CP_EACH(const cp_problem, problem, &problems) {
        if (!next && cp_is_fatal(problem) && !cp_map_get(&before, problem->binding->name))
            next = problem;
    }
    CP_EACH(cp_problem, problem, &subject->problems) {
        const char *name = problem->binding->name;
        problem->fixed_by = NULL;
        if (!cp_is_fatal(problem) || cp_map_get(&after, name))
            continue;
        const cp_object *provider = cp_map_get(&map.by_name, name);
        problem->fixed_by = provider ? provider->file->path : "other copies, which do not need it";
        problem->next = next;
    }
    return next != NULL;
}

/* run lets a program keep the copies that it has. Working that out takes a search for each program,
 * so it is done only where the whole set would harm it. */
void cp_try_run(cp_subject *subject) {
    cp_arena *arena = subject->check->resolver->arena;
    if (subject->has_tried_run || subject->check->run_failure)
        return;
    subject->has_tried_run = true;
    if (try_loader(subject, loader_under_run(subject, NULL)) && cp_is_program(subject->file)) {
        cp_command command = {.programs = CP_LIST(arena, subject->file->path)};
        try_loader(subject, loader_under_run(subject, &command));
    }
}

/* Those that this check was given, in whatever way. */
static cp_vector options_for(const cp_subject *subject) {
    const cp_config *config = subject->check->resolver->config;
    cp_arena *arena = subject->check->resolver->arena;
    int major = major_to_ask_for(subject);
    cp_vector options = {0};
    if (major)
        options = CP_LIST(arena, "--cuda", cp_format(arena, "%d", major));
    unsigned sources =
        config->sources & ~(1U << CUPATH_SOURCE_LOADED | 1U << CUPATH_SOURCE_OVERRIDE);
    if (config->sources != CP_ALL_SOURCES && sources)
        cp_extend(arena, &options, CP_LIST(arena, "--sources", cp_sources_text(arena, sources)));
    const char *python = config->python ? config->python : config->python_executable;
    if (python)
        cp_extend(arena, &options, CP_LIST(arena, "--python", python));
    return options;
}

static const cp_fix *run_command(const cp_subject *subject) {
    cp_arena *arena = subject->check->resolver->arena;
    const char *program = cp_is_program(subject->file) ? subject->file->path : NULL;
    if (!program && subject->client)
        program =
            subject->client->interpreter ? subject->client->interpreter->path : CP_PYTHON_COMMAND;
    cp_vector command = CP_LIST(arena, "cupath", program ? "run" : "env");
    cp_extend(arena, &command, options_for(subject));
    if (!program)
        return cp_fix_eval(arena, command);
    cp_extend(arena, &command, CP_LIST(arena, "--", program));
    return cp_fix_run(arena, command);
}

static bool goes_by(cp_arena *arena, const cp_component *row, int major, const char *name) {
    const char *soname = cp_soname_for(arena, row, major, 0);
    return soname && cp_equal(soname, name);
}

int cp_major_asked_by(const cp_subject *subject, const char *name) {
    cp_arena *arena = subject->check->resolver->arena;
    const cp_component *row = cp_library_of_file(name);
    int major = cp_major_of_name(arena, name);
    if (major || subject->major || !row || !(row->product->flags & CP_TOOLKIT))
        return major ? major : subject->major;
    /* Two majors can share a name. The one that is here comes first, and then the newer. */
    int here = cp_major_to_install(subject->check->resolver);
    if (goes_by(arena, row, here, name))
        return here;
    for (major = cp_newest_major(); cp_requirements_of(major).major; major--) {
        if (goes_by(arena, row, major, name))
            return major;
    }
    return 0;
}

/* A renamed cuDNN has no parts beside it. Its wheel has them, and run puts them on the path. */
static const char *name_to_install(cp_machine *machine, const cp_problem *problem) {
    const cp_candidate *user = cp_as_nvidia_library(machine, problem->user->file);
    const char *name = problem->binding->name;
    if (!user || !user->component->parts || !problem->binding->is_at_run_time ||
        cp_library_of_file(name))
        return name;
    const char *own = cp_soname_of(machine, user),
               *original = cp_original_name(machine->arena, own);
    return original == own ? name : original;
}

const cp_fix *cp_fix_for_problem(const cp_subject *subject, const cp_problem *problem) {
    cp_resolver *resolver = subject->check->resolver;
    if (problem->kind == CP_PROBLEM_DROPPED_GPU)
        return cp_fix_release_for_gpu(resolver->machine,
                                      cp_as_nvidia_library(resolver->machine, problem->user->file),
                                      problem->gpu);
    if (!cp_is_fatal(problem))
        return NULL;
    if (problem->fixed_by)
        return problem->next ? NULL : run_command(subject);
    const cp_object *provider = problem->binding->provider;
    const char *name = name_to_install(resolver->machine, problem);
    const cp_component *library = cp_library_of_file(name);
    if (!library || library->product->flags & CP_DRIVER || problem->kind == CP_PROBLEM_STUB)
        return NULL;
    const cp_candidate *taken = provider
                                    ? cp_candidate_new(resolver->machine, library,
                                                       provider->file->path, CUPATH_SOURCE_SYSTEM)
                                    : NULL;
    if (problem->kind == CP_PROBLEM_REFUSED)
        return taken ? cp_fix_reinstall(resolver->machine, taken) : NULL;
    int major = cp_major_asked_by(subject, name);
    major = major ? major : cp_major_to_install(resolver);
    /* The newest cuDNN is no use to a file that asks for libcudnn.so.8. */
    cp_version asked = cp_file_name_version(name);
    if (!taken && asked.count &&
        !(library->product->flags & (CP_TOOLKIT | CP_SONAME_IS_NOT_VERSION))) {
        const char *wheel = cp_wheel_to_install(resolver->arena, library, major);
        return wheel ? cp_fix_pip(resolver->machine, NULL, CP_INSTALL, NULL,
                                  CP_LIST(resolver->arena, cp_format(resolver->arena, "%s==%d.*",
                                                                     wheel, asked.number[0])))
                     : NULL;
    }
    return cp_fix_install(resolver->machine, library, cp_any_release_of(major), taken);
}
