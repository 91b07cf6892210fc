/* Variables whose values mislead the programs that take them literally. */
#include "doctor/doctor.h"
#include "sources/python.h"

static void check_override(cp_doctor *doctor, cp_search *search) {
    const cp_candidate *override = cp_override_of(doctor->resolver, search);
    if (override && override->flaw)
        CP_FLAG(doctor, CP_BAD_OVERRIDE, CUPATH_ERROR,
                cp_format(doctor->arena, "%s=%s cannot be used: %s.", override->variable,
                          override->path, override->reason),
                {override->path}, cp_fix_set(doctor->arena, override->variable, NULL));
}

/* The first copy in `place` of any of the toolkit's components, sound or not. */
static cp_candidate *first_in(cp_doctor *doctor, const cp_place *place) {
    for (size_t index = 0; index < cp_component_count; index++) {
        cp_query query = {.component = &cp_components[index]};
        cp_vector copies = query.component->product->flags & CP_TOOLKIT
                               ? cp_scan(doctor->machine, query, place)
                               : (cp_vector){0};
        if (copies.count)
            return copies.items[0];
    }
    return NULL;
}

static cp_candidate *first_in_toolkit(cp_doctor *doctor, const char *root) {
    cp_stage stage = {.machine = doctor->machine, .source = CUPATH_SOURCE_CUDA_HOME};
    if (root)
        cp_add_toolkit(&stage, root);
    CP_EACH(const cp_place, place, &stage.places) {
        cp_candidate *found = first_in(doctor, place);
        if (found)
            return found;
    }
    return NULL;
}

/* The installation that a variable stands for, or NULL. */
static const char *home_meant(cp_doctor *doctor, const char *variable, bool is_toolkit) {
    cp_vector roots = {0};
    cp_homes_meant(doctor->machine, cp_getenv(doctor->machine, variable), &roots);
    CP_EACH(const char, root, &roots) {
        if (!is_toolkit || first_in_toolkit(doctor, root))
            return root;
    }
    return NULL;
}

/* A usable copy from an installation that a home variable can name, of the set's major. */
static cp_candidate *copy_with_home(cp_doctor *doctor, const cp_search *search) {
    CP_EACH(cp_candidate, copy, &search->candidates) {
        int major = cp_major_of(doctor->machine, copy);
        if (!copy->flaw && (!major || major == doctor->major) &&
            cp_root_of(doctor->machine, copy) && !cp_site_of(doctor->machine, copy))
            return copy;
    }
    return NULL;
}

static void check_home(cp_doctor *doctor, const char *variable, const cp_search *lead) {
    cp_arena *arena = doctor->arena;
    const char *value = cp_getenv(doctor->machine, variable);
    if (!value)
        return;
    const char *literal = cp_is_absolute(value) ? cp_disk_tidy(doctor->machine, value) : NULL;
    if (literal && cp_disk_unreachable(doctor->machine, literal))
        return;
    const char *meant = home_meant(doctor, variable, lead->component->product->flags & CP_TOOLKIT);
    if (!meant) {
        const cp_fix *fix = cp_fix_home(doctor->machine, variable, copy_with_home(doctor, lead));
        const char *problem = !literal                                   ? "is not an absolute path"
                              : cp_disk_is_dir(doctor->machine, literal) ? "holds no installation"
                                                                         : "is not a directory";
        CP_FLAG(doctor, CP_STALE_HOME, CUPATH_WARNING,
                cp_format(arena, "%s is '%s', which %s.", variable, value, problem), {value},
                fix ? fix : cp_fix_set(arena, variable, NULL));
    } else if (!cp_disk_is_same(doctor->machine, literal, meant)) {
        CP_FLAG(doctor, CP_MISTYPED_PATH, CUPATH_WARNING,
                cp_format(arena, "%s is '%s', which cupath reads as %s, but other tools will not.",
                          variable, value, meant),
                {meant}, cp_fix_set(arena, variable, meant));
    }
}

/* Two copies of one release serve alike. */
static bool are_different_toolkits(cp_doctor *doctor, cp_candidate *a, cp_candidate *b) {
    return a && b &&
           cp_version_differs(cp_installation_release(doctor->machine, a),
                              cp_installation_release(doctor->machine, b));
}

static const char *toolkit_label(cp_doctor *doctor, const char *dir, const cp_candidate *member) {
    return cp_format(
        doctor->arena, "CUDA %s (%s)",
        cp_version_text(doctor->arena, cp_installation_release(doctor->machine, member)), dir);
}

static void check_homes_agree(cp_doctor *doctor) {
    const char *path = home_meant(doctor, "CUDA_PATH", true);
    const char *home = home_meant(doctor, "CUDA_HOME", true);
    cp_candidate *first = first_in_toolkit(doctor, path), *second = first_in_toolkit(doctor, home);
    if (are_different_toolkits(doctor, first, second))
        CP_FLAG(doctor, CP_TOOLKIT_CONFLICT, CUPATH_WARNING,
                cp_format(doctor->arena, "CUDA_PATH names %s, but CUDA_HOME names %s.",
                          toolkit_label(doctor, path, first), toolkit_label(doctor, home, second)),
                {path, home}, cp_fix_set(doctor->arena, "CUDA_HOME", path),
                .note = "Some tools read one and some the other.");
}

static cp_candidate *runtime_in(cp_doctor *doctor, const char *dir) {
    cp_query query = {.component = cp_component_named(CUPATH_LIB, "cudart")};
    cp_vector copies = cp_copies_in(doctor->machine, query, CP_LAYOUT_LIBRARIES, dir);
    return cp_at(&copies, 0);
}

static void check_library_path_agrees(cp_doctor *doctor) {
    cp_arena *arena = doctor->arena;
    const char *variable = cp_getenv(doctor->machine, "CUDA_PATH") ? "CUDA_PATH" : "CUDA_HOME";
    const char *home = home_meant(doctor, variable, true);
    cp_candidate *own = first_in_toolkit(doctor, home);
    CP_EACH(const char, dir, cp_library_path(doctor->machine)) {
        cp_candidate *runtime = own ? runtime_in(doctor, dir) : NULL;
        if (!runtime || cp_site_of(doctor->machine, runtime) ||
            !cp_is_usable(doctor->resolver, runtime))
            continue;
        if (are_different_toolkits(doctor, own, runtime))
            CP_FLAG(doctor, CP_TOOLKIT_CONFLICT, CUPATH_WARNING,
                    cp_format(arena,
                              "%s names %s, but " CP_LIBRARY_PATH
                              " leads to %s, so programs are built with one and run on the other.",
                              variable, toolkit_label(doctor, home, own),
                              toolkit_label(doctor, dir, runtime)),
                    {home, dir},
                    own->component->kind == CUPATH_LIB
                        ? cp_fix_list(doctor->machine, CP_LIBRARY_PATH, cp_parent(arena, own->path),
                                      dir)
                        : cp_fix_home(doctor->machine, variable, runtime));
        return;
    }
}

/* The directory of CUDA libraries that an entry misses by quotes, spaces, `~` or one level. */
static const char *library_dir_meant(cp_doctor *doctor, const char *entry) {
    const char *path = cp_unwrap_value(doctor->machine, entry);
    if (!cp_is_absolute(path) ||
        (cp_is_absolute(entry) && runtime_in(doctor, cp_disk_tidy(doctor->machine, entry))))
        return NULL;
    path = cp_disk_tidy(doctor->machine, path);
    if (cp_library_of_file(cp_basename(path)))
        return cp_parent(doctor->arena, path);
    CP_EACH_WORD(doctor->arena, below,
                 CP_PER_OS(". lib64 lib", ". bin " CP_WINDOWS_ARCH " bin/" CP_WINDOWS_ARCH)) {
        const char *dir = cp_join(doctor->arena, path, below);
        if (runtime_in(doctor, dir))
            return dir;
    }
    return NULL;
}

static void check_library_path_entries(cp_doctor *doctor) {
    const char *list = cp_getenv(doctor->machine, CP_LIBRARY_PATH);
    CP_EACH_FIELD(doctor->arena, entry, list, CP_PER_OS(":;", ";")) {
        const char *meant = library_dir_meant(doctor, entry);
        if (meant && !cp_contains(cp_library_path(doctor->machine), meant))
            CP_FLAG(doctor, CP_MISTYPED_PATH, CUPATH_WARNING,
                    cp_format(doctor->arena,
                              CP_LIBRARY_PATH
                              " has the entry '%s', where the loader finds no CUDA.",
                              entry),
                    {meant}, cp_fix_list(doctor->machine, CP_LIBRARY_PATH, meant, entry),
                    .note = cp_format(doctor->arena, "The libraries are in %s.", meant));
    }
}

static void check_interpreter(cp_doctor *doctor) {
    const cp_python *python = cp_python_of(doctor->machine);
    if (python->is_shim && doctor->resolver->config->sources & 1U << CUPATH_SOURCE_WHEEL)
        CP_FLAG(doctor, CP_PYTHON_SHIM, CUPATH_NOTE,
                cp_format(doctor->arena,
                          "%s is a script that starts some other Python, whose wheels were not "
                          "searched.",
                          python->executable),
                {python->executable},
                cp_fix_shell(doctor->arena, "cupath doctor --python \"$(" CP_PYTHON_COMMAND
                                            " -c 'import sys; print(sys.executable)')\""),
                .advice = "Name the real one with --python.");
}

void cp_check_variable_values(cp_doctor *doctor) {
    CP_EACH(cp_search, search, &doctor->searches) {
        check_override(doctor, search);
        const char *homes =
            search_index ? search->component->product->home_variables : "CUDA_PATH CUDA_HOME";
        CP_EACH_WORD(doctor->arena, variable, homes) {
            check_home(doctor, variable, search);
        }
    }
    check_homes_agree(doctor);
    check_library_path_agrees(doctor);
    check_library_path_entries(doctor);
    check_interpreter(doctor);
}
