/* Reads a context's options, and the variables that stand in for them. */
#include "api/root.h"
#include "sources/container.h"
#include "sources/project.h"
#include "sources/python.h"

/* The first entry of a name counts, so --env comes first. */
static void copy_environment(cp_machine *machine, cupath_context *context,
                             const cupath_options *options) {
    cp_arena *keep = &context->arena;
    cp_config *config = &context->config;
    size_t count = 0;
    while (options->env && options->env[count])
        count++;
    while (count-- > 0) {
        const char *entry = options->env[count];
        size_t length = strcspn(entry, "=");
        if (!length || !entry[length])
            cp_fail(machine->arena, CUPATH_BAD_ARGUMENT,
                    cp_phrase(machine->arena, "--env takes NAME=VALUE, not '%s'", entry));
        cp_push(keep, &config->environment, cp_copy(keep, entry));
    }
    context->stated_variables = config->environment.count;
    context->follows_process = !options->environment && !options->root;
    const char *const *entries =
        context->follows_process ? cp_os_environment(keep) : options->environment;
    for (; entries && *entries; entries++)
        cp_push(keep, &config->environment, cp_copy(keep, *entries));
    if (config->root)
        cp_add_container_variables(machine, context);
    CP_EACH(const char, entry, &config->environment) {
        const char *name = cp_after(entry, "CUPATH_");
        for (cupath_kind kind = 0; name && cupath_kind_name(kind); kind++)
            config->has_overrides |= cp_after_any_case(name, cupath_kind_name(kind)) != NULL;
    }
    const char *debug = cp_getenv(machine, "CUPATH_DEBUG");
    config->debug = debug && !cp_equal(debug, "0");
}

static void parse_cuda(cp_machine *machine, cupath_context *context, const char *option) {
    cp_config *config = &context->config;
    const char *given = option ? option : cp_getenv(machine, "CUPATH_CUDA");
    config->cuda_origin = option ? "--cuda" : "CUPATH_CUDA";
    const char *text = given ? cp_unwrap_value(machine, given) : "";
    if (!*text && !option)
        return;
    config->cuda_range = cp_parse_cuda_range(machine->arena, text, config->cuda_origin);
    config->cuda_range.text = cp_copy(&context->arena, config->cuda_range.text);
    config->cuda = cp_only_major(&config->cuda_range);
}

static void copy_directories(cp_machine *machine, cupath_context *context,
                             const char *const *dirs) {
    for (; dirs && *dirs; dirs++) {
        const char *rest = cp_after(*dirs, "$ORIGIN");
        rest = rest ? rest : cp_after(*dirs, "${ORIGIN}");
        /* Whoever starts a setuid program chooses its working directory, and by a link its path. */
        if (cp_os_is_privileged() && !cp_is_absolute(*dirs))
            continue;
        const char *program = rest ? cp_program_path(machine) : NULL;
        if (rest && !program)
            continue;
        const char *dir =
            rest ? cp_concat(machine->arena, cp_parent(machine->arena, program), rest, "") : *dirs;
        cp_push(&context->arena, &context->config.directories,
                cp_copy(&context->arena, cp_typed_path(machine, dir)));
        context->config.sources |= 1U << CUPATH_SOURCE_DIRECTORY;
    }
}

static unsigned source_bit(cp_arena *arena, const char *word, const char *origin) {
    cp_vector names = {0};
    for (cupath_source source = 0; cupath_source_name(source); source++) {
        const char *name = cupath_source_name(source);
        size_t at = 0;
        while (name[at] && (word[at] == '_' ? '-' : cp_lower(word[at])) == name[at])
            at++;
        if (!name[at] && (!word[at] || cp_equal_any_case(word + at, "s")))
            return 1U << source;
        cp_push(arena, &names, name);
    }
    cp_fail(arena, CUPATH_BAD_ARGUMENT,
            cp_phrase(arena, "%s has the unknown source '%s'; the sources are %s", origin, word,
                      cp_join_all(arena, &names, ", ")));
    return 0;
}

static void parse_sources(cp_machine *machine, cp_config *config, const char *option) {
    const char *text = option ? option : cp_getenv(machine, "CUPATH_SOURCES");
    CP_EACH_FIELD(machine->arena, word, text, ",:; \t\r\n\"'") {
        config->sources |=
            source_bit(machine->arena, word, option ? "--sources" : "CUPATH_SOURCES");
    }
    if (option && !config->sources)
        cp_fail(machine->arena, CUPATH_BAD_ARGUMENT, "--sources names no source");
    if (!config->sources)
        config->sources = CP_ALL_SOURCES;
}

/* The working directory stands for the project around it. Any other must hold the project itself.
 * Gives `dir` if there is none. */
static const char *environment_of_project(cp_machine *machine, const char *dir,
                                          const char *origin) {
    const cp_project *project =
        cp_disk_is_dir(machine, dir) ? cp_project_around(machine, dir) : NULL;
    if (!project ||
        !(cp_equal(project->member, dir) || cp_disk_is_same(machine, dir, cp_working_dir(machine))))
        return dir;
    if (!project->environment)
        cp_fail(machine->arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(machine->arena,
                          "%s names the project in %s, which has no environment yet; run '%s'",
                          origin, project->root, cp_command_that_makes(project)));
    return project->environment ? project->environment : dir;
}

static const char *locate_python(cp_machine *machine, const char *option, const char *origin) {
    cp_arena *arena = machine->arena;
    const char *path = cp_after(option, "~/") ? cp_unwrap_value(machine, option) : option;
    const char *found =
        *path && cp_basename(path) == path ? cp_python_on_path(machine, path) : NULL;
    cp_python python;
    /* An environment is often named env, as a command is. */
    if (found && !cp_python_inspect(machine, found, &python))
        found = NULL;
    bool is_version = cp_match("#", path) || cp_match("#.#", path) || cp_match("#.#t", path);
    if (!found && is_version && !cp_disk_is_dir(machine, cp_typed_path(machine, path)) &&
        (found = cp_python_on_path(machine, cp_concat(arena, "python", path, ""))) == NULL)
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena, "--python %s means python%s, which is not on PATH", path, path));
    path = found ? found : cp_typed_path(machine, path);
    if (*option && cp_is_absolute(path) && !cp_python_inspect(machine, path, &python))
        path = environment_of_project(machine, path, origin);
    if (!*option || !cp_is_absolute(path) || !cp_python_inspect(machine, path, &python))
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena, "%s names neither an interpreter nor an environment: '%s'", origin,
                          option));
    else if (python.is_shim)
        cp_fail(arena, CUPATH_BAD_ARGUMENT,
                cp_phrase(arena,
                          "%s is a script that starts some other Python; give --python what this "
                          "prints:  " CP_PYTHON_COMMAND " -c 'import sys; print(sys.executable)'",
                          path));
    return path;
}

/* The archive, the directory and the extension modules of Python's standard library. */
static bool is_standard_library(const char *const *entry) {
    const char *name = cp_basename(*entry);
    const char *modules = entry[1] ? cp_after(entry[1], *entry) : NULL;
    return cp_match("python3#*.zip", name) || cp_equal(name, "lib-dynload") ||
           (modules && cp_equal(modules, "/lib-dynload"));
}

/* Python puts the working directory on its path unasked, and anyone may have written there. */
static void copy_python_path(cp_machine *machine, cp_arena *keep, cp_config *config,
                             const char *const *entries) {
    const char *working_dir = cp_working_dir(machine);
    for (; *entries; entries++) {
        if (!cp_is_absolute(*entries) || is_standard_library(entries))
            continue;
        const char *dir = cp_disk_tidy(machine, *entries);
        if (working_dir && cp_equal(dir, working_dir) && !cp_is_site_dir(dir)) {
            cp_vector asked = {0};
            cp_absolute_entries(machine, cp_getenv(machine, "PYTHONPATH"), CP_PATH_LIST_SEPARATOR,
                                &asked);
            if (!cp_contains(&asked, dir))
                continue;
        }
        cp_push(keep, &config->python_path, cp_copy(keep, dir));
    }
}

static const char *copy_absolute(cp_machine *machine, cp_arena *keep, const char *path) {
    return path && cp_is_absolute(path) ? cp_copy(keep, cp_disk_tidy(machine, path)) : NULL;
}

void cp_configure(cp_machine *machine, cupath_context *context, const cupath_options *given) {
    cupath_options options = {0};
    if (given)
        memcpy(&options, given, given->size < sizeof options ? given->size : sizeof options);
    if (given && given->size < sizeof given->size)
        cp_fail(machine->arena, CUPATH_BAD_ARGUMENT, "the options' size is not set");
    cp_config *config = &context->config;
    cp_arena *keep = &context->arena;
    config->asks_once = options.asks_once;
    config->should_stop = options.should_stop;
    config->should_stop_data = options.should_stop_data;
    config->on_reading = options.on_reading;
    config->on_reading_data = options.on_reading_data;
    if (options.root)
        cp_configure_root(machine, context, options.root);
    copy_environment(machine, context, &options);
    if (keep->fault || machine->arena->fault)
        return;
    cp_configure_hardware(machine, context, &options);
    cp_configure_ignored(machine, context, options.ignore);
    parse_cuda(machine, context, options.cuda);
    parse_sources(machine, config, options.sources);
    copy_directories(machine, context, options.directories);
    const char *python = options.python ? options.python : cp_getenv(machine, "CUPATH_PYTHON");
    if (python) {
        config->python = cp_copy(
            keep, locate_python(machine, python, options.python ? "--python" : "CUPATH_PYTHON"));
        config->names_python = true;
    } else if (options.root) {
        config->python = cp_copy(keep, cp_start_of(machine)->python);
    } else if (options.python_path) {
        config->hosted = true;
        copy_python_path(machine, keep, config, options.python_path);
        config->python_prefix = copy_absolute(machine, keep, options.python_prefix);
        config->python_executable = copy_absolute(machine, keep, options.python_executable);
    }
}
