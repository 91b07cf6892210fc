/* The environment of what runs on a cached view, and the way back from it. */
#include "os/writing.h"
#include "resolve/choice.h"
#include "sources/python.h"
#include "view/contents.h"

/* Each keeps its earlier value under another name, since that may be where the set came from. */
static const struct {
    const char *name, *saved;
} homes[] = {{"CUDA_HOME", "CUPATH_OUTER_CUDA_HOME"}, {"CUDA_PATH", "CUPATH_OUTER_CUDA_PATH"}};

static const struct {
    const char *name, *dir, *when_unset;
} lists[] = {
    {"PATH", "bin", cp_os_default_path},
#ifndef _WIN32
    {"LD_LIBRARY_PATH", cp_view_library_dir, NULL},
#endif
    /* FindCUDAToolkit would take a libcudart in /usr/lib before the one beside nvcc. */
    {"CMAKE_PREFIX_PATH", ".", NULL},
};

/* The other entries stay exactly as they are, empty ones too. */
static const char *without_views(cp_arena *arena, const char *list) {
    cp_vector kept = {0};
    for (const char *end = list; *end; list = end + 1) {
        end = list + strcspn(list, CP_PATH_LIST_SEPARATOR);
        const char *entry = cp_copy_n(arena, list, (size_t)(end - list));
        if (!cp_is_inside_tree(cp_portable_path(arena, entry)))
            cp_push(arena, &kept, entry);
    }
    return cp_join_all(arena, &kept, CP_PATH_LIST_SEPARATOR);
}

cp_config cp_config_outside_views(cp_arena *arena, const cp_config *config) {
    cp_config outside = *config;
    /* The first entry of a name is the one that counts. */
    outside.environment = (cp_vector){0};
    for (size_t index = 0; index < CP_COUNT(homes); index++) {
        const char *value = cp_config_value(config, homes[index].name);
        const char *saved = cp_config_value(config, homes[index].saved);
        if (value && cp_is_inside_tree(cp_portable_path(arena, value)))
            cp_push(arena, &outside.environment,
                    cp_concat(arena, homes[index].name, "=", saved ? saved : ""));
    }
    for (size_t index = 0; index < CP_COUNT(lists); index++) {
        const char *value = cp_config_value(config, lists[index].name);
        if (value)
            cp_push(arena, &outside.environment,
                    cp_concat(arena, lists[index].name, "=", without_views(arena, value)));
    }
    CP_EACH(const char, entry, &config->environment) {
        cp_push(arena, &outside.environment, entry);
    }
    return outside;
}

static void add_variable(cp_arena *arena, cp_vector *variables, const char *name,
                         const char *value) {
    cp_push(arena, variables, CP_MAKE(arena, cp_variable, name, cp_copy(arena, value)));
}

void cp_view_variables(cp_arena *arena, const cp_config *config, const char *path,
                       cp_vector *variables) {
    for (size_t index = 0; index < CP_COUNT(homes); index++) {
        const char *outer = cp_config_value(config, homes[index].name);
        add_variable(arena, variables, homes[index].name, cp_native_path(arena, path));
        if (outer || cp_config_value(config, homes[index].saved))
            add_variable(arena, variables, homes[index].saved, outer ? outer : "");
    }
    for (size_t index = 0; index < CP_COUNT(lists); index++) {
        const char *rest = cp_config_value(config, lists[index].name);
        const char *dir = cp_native_path(arena, cp_join(arena, path, lists[index].dir));
        rest = rest ? rest : lists[index].when_unset;
        /* An empty entry would stand for the working directory. */
        add_variable(arena, variables, lists[index].name,
                     rest && *rest ? cp_concat(arena, dir, CP_PATH_LIST_SEPARATOR, rest) : dir);
    }
}

/* Another environment's view would come before the wheels that this one's packages were made for.
 */
static bool has_own_wheels(cp_machine *machine, const char *program) {
    const cp_config *config = machine->config;
    cp_python python = {0};
    if (config->python || !cp_after(cp_basename(program), "python") ||
        (config->python_executable && cp_equal(config->python_executable, program)) ||
        !cp_python_inspect(machine, program, &python) || python.is_shim)
        return false;
    CP_EACH(const char, site, &python.sites) {
        if (cp_toolkit_wheels_in(machine, site)->count)
            return true;
    }
    return false;
}

cp_config cp_config_for(const cp_config *config, const cp_program_needs *needs) {
    cp_config adjusted = *config;
    adjusted.preferred_cuda = needs->major;
    if (needs->python) {
        adjusted.python = needs->python;
        adjusted.hosted = false;
    }
    return adjusted;
}

cp_program_needs cp_needs_of_program(cp_resolver *resolver, const char *program) {
    cp_program_needs needs = {0};
    if (!program)
        return needs;
    CP_EACH(const char, soname,
            &cp_inspect(resolver->machine, CUPATH_TOOL, program)->binary.needed) {
        if (cp_looks_like_nvidia(soname) && cp_is_library_file_name(soname))
            cp_push(resolver->arena, &needs.sonames, soname);
    }
    needs.major = cp_major_needed_by(resolver->machine, program);
    needs.python = has_own_wheels(resolver->machine, program) ? program : NULL;
    return needs;
}

cp_map cp_view_libraries(cp_arena *arena, const cp_config *outside, const cp_program_needs *needs) {
    /* The search has its own memory, so that a caller who asks often keeps only the answers. */
    cp_config config = cp_config_for(outside, needs);
    cp_resolver resolver;
    cp_contents contents;
    cp_map paths = {0};
    cp_resolver_begin(&resolver, &config);
    cp_contents_gather(&contents, &resolver, needs);
    CP_EACH(const cp_entry, entry, &contents.tree.entries) {
        const char *name = cp_after(entry->name, cp_view_library_dir);
        if (name && entry->type == CP_ENTRY_LINK && !strchr(name + 1, '/'))
            cp_map_add(arena, &paths, cp_copy(arena, name + 1), cp_copy(arena, entry->text));
    }
    if (resolver.arena->fault)
        cp_fail(arena, resolver.arena->fault, cp_copy(arena, resolver.arena->fault_message));
    cp_resolver_end(&resolver, NULL);
    return paths;
}
