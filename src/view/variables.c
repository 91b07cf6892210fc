#include "view/variables.h"

#include "formats/address.h"
#include "loader/loader.h"
#include "machine/gpus.h"
#include "os/writing.h"

/* Each keeps its earlier value under another name, since that may be where the set came from. */
static const struct {
    const char *name, *saved;
} homes[] = {{"CUDA_HOME", "CUPATH_OUTER_CUDA_HOME"}, {"CUDA_PATH", "CUPATH_OUTER_CUDA_PATH"}};

/* The compiler's own search paths get the view last, so that a build which names its own headers
 * and libraries keeps them. */
static const struct {
    const char *name, *dirs, *when_unset;
    bool comes_last;
} lists[] = {
    {"PATH", "bin", cp_os_default_path, false},
    /* FindCUDAToolkit would take a libcudart in /usr/lib before the one beside nvcc. */
    {"CMAKE_PREFIX_PATH", ".", NULL, false},
#ifndef _WIN32
    {"LD_LIBRARY_PATH", NULL, NULL, false},
    {"LD_AUDIT", NULL, NULL, true},
    {"C_INCLUDE_PATH", CP_VIEW_DETOUR "/include", NULL, true},
    {"CPLUS_INCLUDE_PATH", CP_VIEW_DETOUR "/include " CP_VIEW_DETOUR "/include/cccl", NULL, true},
    {"LIBRARY_PATH", CP_VIEW_DETOUR "/lib64 " CP_VIEW_DETOUR "/lib64/stubs", NULL, true},
    {"PKG_CONFIG_PATH", "lib64/pkgconfig", NULL, true},
#endif
};

static bool is_outside_views(cp_arena *arena, const char *entry) {
    return !cp_is_inside_tree(cp_portable_path(arena, entry));
}

static bool leads_somewhere(cp_arena *arena, const char *entry) {
    return !*entry || cp_os_stat(arena, cp_portable_path(arena, entry)).type >= CP_FILE_REGULAR;
}

/* Those that are kept stay exactly as they are, empty ones too. */
static const char *entries_of(cp_arena *arena, const char *list,
                              bool (*is_kept)(cp_arena *, const char *entry)) {
    cp_vector kept = {0};
    for (const char *end = list; *end; list = end + 1) {
        end = list + strcspn(list, CP_PATH_LIST_SEPARATOR);
        const char *entry = cp_copy_n(arena, list, (size_t)(end - list));
        if (is_kept(arena, entry))
            cp_push(arena, &kept, entry);
    }
    return cp_join_all(arena, &kept, CP_PATH_LIST_SEPARATOR);
}

cp_config cp_config_outside_views(cp_arena *arena, const cp_config *config) {
    cp_config outside = *config;
    /* The first entry of a name is the one that counts. */
    outside.environment = (cp_vector){0};
    outside.in_front = outside.fallbacks = NULL;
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
                    cp_concat(arena, lists[index].name, "=",
                              entries_of(arena, value, is_outside_views)));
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

static void add_list(cp_arena *arena, const cp_config *config, const cp_view *view, size_t row,
                     cp_vector *variables) {
    const char *earlier = cp_config_value(config, lists[row].name);
    cp_vector dirs = {0}, entries = {0};
    if (cp_equal(lists[row].name, CP_LIBRARY_PATH))
        cp_extend(arena, &dirs, view->library_dirs);
    if (cp_equal(lists[row].name, "LD_AUDIT"))
        cp_push(arena, &dirs, view->auditor);
    CP_EACH_WORD(arena, dir, lists[row].dirs) {
        cp_push(arena, &dirs, cp_join(arena, view->path, dir));
    }
    /* An address may hold a credential. Its pieces name no directory, so no search misses them. */
    if (earlier && !cp_equal(earlier, cp_with_public_addresses(arena, earlier)))
        earlier = entries_of(arena, earlier, leads_somewhere);
    /* An empty entry would stand for the working directory. */
    earlier = earlier ? earlier : lists[row].when_unset;
    earlier = earlier && *earlier ? earlier : NULL;
    cp_push(arena, &entries, lists[row].comes_last ? earlier : NULL);
    CP_EACH(const char, dir, &dirs) {
        cp_push(arena, &entries, cp_native_path(arena, dir));
    }
    cp_push(arena, &entries, lists[row].comes_last ? NULL : earlier);
    /* A variable that is set may still hold an outer view. */
    if (entries.count || cp_config_variable(config, lists[row].name))
        add_variable(arena, variables, lists[row].name,
                     cp_join_all(arena, &entries, CP_PATH_LIST_SEPARATOR));
}

/* So that every cupath below, the drop-in too, makes the same choice. */
static void add_options(cp_arena *arena, const cp_config *config, cp_vector *variables) {
    if (cp_cuda_asked_for(arena, config))
        add_variable(arena, variables, "CUPATH_CUDA", cp_cuda_asked_for(arena, config));
    if (config->sources != CP_ALL_SOURCES)
        add_variable(arena, variables, "CUPATH_SOURCES", cp_sources_text(arena, config->sources));
    if (config->names_python)
        add_variable(arena, variables, "CUPATH_PYTHON", cp_native_path(arena, config->python));
}

/* Older releases of CMake do not tell the linker where the driver is when a program needs it only
 * through a library. CMake reads this variable once, when it configures. */
static void add_linker_flags(cp_arena *arena, const cp_config *config, const cp_view *view,
                             cp_vector *variables) {
    const char *earlier = cp_config_value(config, "LDFLAGS");
    const char *flag = cp_concat(arena, "-Wl,-rpath-link=", view->path, "/" CP_VIEW_STUB_SONAMES);
    if (view->runs_cmake && view->has_stub_sonames &&
        !strpbrk(view->path, ", \t\n\"'\\$`()&|<>*?#") && !(earlier && strstr(earlier, flag)))
        add_variable(arena, variables, "LDFLAGS",
                     earlier ? cp_concat(arena, earlier, " ", flag) : flag);
}

/* CMake adds PTX to a plain number by itself. */
static const char *architectures_of(cp_arena *arena, const cp_config *config, const char *point) {
    cp_vector words = {0};
    CP_EACH(const cp_gpu, gpu, &config->gpus) {
        cp_push_unique(arena, &words,
                       cp_format(arena, "%d%s%d%s", gpu->architecture / 10, point,
                                 gpu->architecture % 10, *point && gpu->wants_ptx ? "+PTX" : ""));
    }
    return cp_join_all(arena, &words, ";");
}

/* Builds on a machine with no GPU cannot find out what to compile for. */
void cp_gpu_variables(cp_arena *arena, const cp_config *config, cp_vector *variables) {
    /* Its words are the values that cupath gave, which a later --gpu may replace. */
    static const char given_variable[] = "CUPATH_GIVEN_ARCHS";
    const cp_variable asked[] = {{"TORCH_CUDA_ARCH_LIST", architectures_of(arena, config, ".")},
                                 {"CUDAARCHS", architectures_of(arena, config, "")}};
    if (!config->gpus.count)
        return;
    cp_vector given = {0};
    for (size_t index = 0; index < CP_COUNT(asked); index++) {
        const char *earlier = cp_config_value(config, asked[index].name);
        if (earlier && !cp_is_among(earlier, cp_config_value(config, given_variable)))
            continue;
        add_variable(arena, variables, asked[index].name, asked[index].value);
        cp_push(arena, &given, asked[index].value);
    }
    add_variable(arena, variables, given_variable, cp_join_all(arena, &given, " "));
}

void cp_view_variables(cp_arena *arena, const cp_config *config, const cp_view *view,
                       cp_vector *variables) {
    for (size_t index = 0; index < CP_COUNT(homes); index++) {
        const char *outer = cp_config_value(config, homes[index].name);
        add_variable(arena, variables, homes[index].name, cp_native_path(arena, view->path));
        if (outer || cp_config_value(config, homes[index].saved))
            add_variable(arena, variables, homes[index].saved,
                         cp_with_public_addresses(arena, outer ? outer : ""));
    }
    for (size_t row = 0; row < CP_COUNT(lists); row++)
        add_list(arena, config, view, row, variables);
    add_linker_flags(arena, config, view, variables);
    add_options(arena, config, variables);
    cp_gpu_variables(arena, config, variables);
}
