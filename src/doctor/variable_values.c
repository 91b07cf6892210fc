/* Variables whose values mislead the programs that take them literally. */
#include "doctor/exam.h"
#include "fix/fix.h"
#include "loader/loader.h"
#include "sources/python.h"

static void check_override(cp_exam *exam, cp_search *search) {
    const cp_candidate *override = cp_override_of(exam->survey, search);
    if (override && override->flaw)
        CP_FLAG(exam, CP_BAD_OVERRIDE, CUPATH_ERROR,
                cp_format(exam->arena, "%s=%s cannot be used: %s.", override->variable,
                          override->path, override->reason),
                {override->path}, cp_shell_set(exam->arena, override->variable, NULL));
}

/* The first copy in `place` of any of the toolkit's components, sound or not. */
static cp_candidate *first_in(cp_exam *exam, const cp_place *place) {
    for (size_t index = 0; index < cp_component_count; index++) {
        cp_query query = {.component = &cp_components[index]};
        cp_vector copies = query.component->product->flags & CP_TOOLKIT
                               ? cp_scan(exam->machine, query, place)
                               : (cp_vector){0};
        if (copies.count)
            return copies.items[0];
    }
    return NULL;
}

static cp_candidate *first_in_toolkit(cp_exam *exam, const char *root) {
    cp_stage stage = {.machine = exam->machine, .source = CUPATH_SOURCE_CUDA_HOME};
    if (root)
        cp_add_toolkit(&stage, root);
    CP_EACH(const cp_place, place, &stage.places) {
        cp_candidate *found = first_in(exam, place);
        if (found)
            return found;
    }
    return NULL;
}

/* The installation that a variable stands for, or NULL. */
static const char *home_meant(cp_exam *exam, const char *variable, bool is_toolkit) {
    cp_vector roots = {0};
    cp_homes_meant(exam->machine, cp_getenv(exam->machine, variable), &roots);
    CP_EACH(const char, root, &roots) {
        if (!is_toolkit || first_in_toolkit(exam, root))
            return root;
    }
    return NULL;
}

/* A usable copy from an installation that a home variable can name, of the set's major. */
static cp_candidate *copy_with_home(cp_exam *exam, const cp_search *search) {
    CP_EACH(cp_candidate, copy, &search->candidates) {
        int major = cp_major_of(exam->machine, copy);
        if (!copy->flaw && (!major || major == exam->major) && cp_root_of(exam->machine, copy) &&
            !cp_site_of(exam->machine, copy))
            return copy;
    }
    return NULL;
}

static void check_home(cp_exam *exam, const char *variable, const cp_search *lead) {
    cp_arena *arena = exam->arena;
    const char *value = cp_getenv(exam->machine, variable);
    if (!value)
        return;
    const char *literal = cp_is_absolute(value) ? cp_disk_tidy(exam->machine, value) : NULL;
    const char *meant = home_meant(exam, variable, lead->component->product->flags & CP_TOOLKIT);
    if (!meant) {
        const char *fix = cp_fix_home(exam->machine, variable, copy_with_home(exam, lead));
        const char *problem = !literal                                 ? "is not an absolute path"
                              : cp_disk_is_dir(exam->machine, literal) ? "holds no installation"
                                                                       : "is not a directory";
        CP_FLAG(exam, CP_STALE_HOME, CUPATH_WARNING,
                cp_format(arena, "%s is '%s', which %s.", variable, value, problem), {value},
                fix ? fix : cp_shell_set(arena, variable, NULL));
    } else if (!cp_disk_is_same(exam->machine, literal, meant)) {
        CP_FLAG(exam, CP_MISTYPED_PATH, CUPATH_WARNING,
                cp_format(arena, "%s is '%s'. cupath reads that as %s, but other tools will not.",
                          variable, value, meant),
                {meant}, cp_shell_set(arena, variable, meant));
    }
}

/* Two copies of one release serve alike. */
static bool are_different_toolkits(cp_exam *exam, cp_candidate *a, cp_candidate *b) {
    return a && b &&
           cp_version_differs(cp_installation_release(exam->machine, a),
                              cp_installation_release(exam->machine, b));
}

static const char *toolkit_label(cp_exam *exam, const char *dir, const cp_candidate *member) {
    return cp_format(exam->arena, "CUDA %s (%s)",
                     cp_version_text(exam->arena, cp_installation_release(exam->machine, member)),
                     dir);
}

static void check_homes_agree(cp_exam *exam) {
    const char *path = home_meant(exam, "CUDA_PATH", true);
    const char *home = home_meant(exam, "CUDA_HOME", true);
    cp_candidate *first = first_in_toolkit(exam, path), *second = first_in_toolkit(exam, home);
    if (are_different_toolkits(exam, first, second))
        CP_FLAG(exam, CP_TOOLKIT_CONFLICT, CUPATH_WARNING,
                cp_format(exam->arena,
                          "CUDA_PATH names %s, but CUDA_HOME names %s. Some tools read one and "
                          "some the other.",
                          toolkit_label(exam, path, first), toolkit_label(exam, home, second)),
                {path, home}, cp_shell_set(exam->arena, "CUDA_HOME", path));
}

static cp_candidate *runtime_in(cp_exam *exam, const char *dir) {
    cp_query query = {.component = cp_component_named(CUPATH_LIB, "cudart")};
    cp_vector copies = cp_copies_in(exam->machine, query, CP_LAYOUT_LIBRARIES, dir);
    return cp_at(&copies, 0);
}

static void check_library_path_agrees(cp_exam *exam) {
    cp_arena *arena = exam->arena;
    const char *variable = cp_getenv(exam->machine, "CUDA_PATH") ? "CUDA_PATH" : "CUDA_HOME";
    const char *home = home_meant(exam, variable, true);
    cp_candidate *own = first_in_toolkit(exam, home);
    CP_EACH(const char, dir, cp_library_path(exam->machine)) {
        cp_candidate *runtime = own ? runtime_in(exam, dir) : NULL;
        if (!runtime || cp_site_of(exam->machine, runtime) || !cp_is_usable(exam->survey, runtime))
            continue;
        if (are_different_toolkits(exam, own, runtime))
            CP_FLAG(
                exam, CP_TOOLKIT_CONFLICT, CUPATH_WARNING,
                cp_format(arena,
                          "%s names %s, but " CP_LIBRARY_PATH " leads to %s. Programs are built "
                          "with one and run on the other.",
                          variable, toolkit_label(exam, home, own),
                          toolkit_label(exam, dir, runtime)),
                {home, dir},
                own->component->kind == CUPATH_LIB
                    ? cp_fix_list(exam->machine, CP_LIBRARY_PATH, cp_parent(arena, own->path), dir)
                    : cp_fix_home(exam->machine, variable, runtime));
        return;
    }
}

/* The directory of CUDA libraries that an entry misses by quotes, spaces, `~` or one level. */
static const char *library_dir_meant(cp_exam *exam, const char *entry) {
    const char *path = cp_unwrap_value(exam->machine, entry);
    if (!cp_is_absolute(path) ||
        (cp_is_absolute(entry) && runtime_in(exam, cp_disk_tidy(exam->machine, entry))))
        return NULL;
    path = cp_disk_tidy(exam->machine, path);
    if (cp_library_of_file(cp_basename(path)))
        return cp_parent(exam->arena, path);
    CP_EACH_WORD(exam->arena, below,
                 CP_PER_OS(". lib64 lib", ". bin " CP_WINDOWS_ARCH " bin/" CP_WINDOWS_ARCH)) {
        const char *dir = cp_join(exam->arena, path, below);
        if (runtime_in(exam, dir))
            return dir;
    }
    return NULL;
}

static void check_library_path_entries(cp_exam *exam) {
    const char *list = cp_getenv(exam->machine, CP_LIBRARY_PATH);
    CP_EACH_FIELD(exam->arena, entry, list, CP_PER_OS(":;", ";")) {
        const char *meant = library_dir_meant(exam, entry);
        if (meant && !cp_contains(cp_library_path(exam->machine), meant))
            CP_FLAG(exam, CP_MISTYPED_PATH, CUPATH_WARNING,
                    cp_format(exam->arena,
                              CP_LIBRARY_PATH
                              " has the entry '%s', where the loader finds no CUDA. "
                              "The libraries are in %s.",
                              entry, meant),
                    {meant}, cp_fix_list(exam->machine, CP_LIBRARY_PATH, meant, entry));
    }
}

static void check_visible_devices(cp_exam *exam) {
    const char *value = cp_getenv_raw(exam->machine, "CUDA_VISIBLE_DEVICES");
    /* The driver reads indexes and UUIDs, and stops at the first that is neither. */
    if (value && !cp_is_digit(*cp_trim(exam->arena, value)) && !cp_after(value, "GPU-") &&
        !cp_after(value, "MIG-"))
        CP_FLAG(
            exam, CP_HIDDEN_GPUS, CUPATH_NOTE,
            cp_format(exam->arena, "CUDA_VISIBLE_DEVICES is '%s', which hides every GPU.", value),
            .fix = cp_shell_set(exam->arena, "CUDA_VISIBLE_DEVICES", NULL));
}

static void check_interpreter(cp_exam *exam) {
    const cp_python *python = cp_python_of(exam->machine);
    if (python->is_shim && exam->survey->config->sources & 1U << CUPATH_SOURCE_WHEEL)
        CP_FLAG(exam, CP_PYTHON_SHIM, CUPATH_NOTE,
                cp_format(exam->arena,
                          "%s is a script that starts some other Python, whose wheels were not "
                          "searched. Name that one with --python.",
                          python->executable),
                {python->executable},
                "cupath doctor --python \"$(" CP_PYTHON_COMMAND
                " -c 'import sys; print(sys.executable)')\"");
}

void cp_check_variable_values(cp_exam *exam) {
    CP_EACH(cp_search, search, &exam->searches) {
        check_override(exam, search);
        const char *homes =
            search_index ? search->component->product->home_variables : "CUDA_PATH CUDA_HOME";
        CP_EACH_WORD(exam->arena, variable, homes) {
            check_home(exam, variable, search);
        }
    }
    check_homes_agree(exam);
    check_library_path_agrees(exam);
    check_library_path_entries(exam);
    check_visible_devices(exam);
    check_interpreter(exam);
}
