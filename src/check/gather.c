/* Turns the paths that a user names into the binaries to check. */
#include "check/check.h"

enum {
    DEEPEST = 100
};

static void reject(cp_check *check, cupath_severity severity, const char *path,
                   const char *reason) {
    cp_finding_add_path(cp_report_add(check->report, &cp_check_codes[CP_PROBLEM_BAD_FILE], severity,
                                      "Cannot check %s: %s.", path, reason),
                        path);
}

static void add_subject(cp_check *check, cp_inspection *file, bool is_named) {
    cp_subject *subject = CP_NEW(check->resolver->arena, cp_subject);
    if (!subject)
        return;
    *subject = (cp_subject){.check = check, .file = file, .is_named = is_named};
    cp_find_client(subject);
    cp_push(check->resolver->arena, &check->subjects, subject);
}

/* A package is mostly sources and data, which their names rule out without a look at the disk. */
static bool is_never_code(const char *name) {
    static const char suffixes[][12] = {"h",   "py",  "pyc", "pyi", "hpp",  "cuh",      "inl",
                                        "inc", "cpp", "cu",  "pxd", "pyx",  "txt",      "json",
                                        "md",  "a",   "o",   "git", "yaml", "dist-info"};
    const char *dot = strrchr(name, '.');
    for (size_t index = 0; dot && index < CP_COUNT(suffixes); index++) {
        if (dot[1] == suffixes[index][0] && cp_equal(dot + 1, suffixes[index]))
            return true;
    }
    return cp_equal(name, "__pycache__") || cp_equal(name, "include");
}

static void gather_file(cp_check *check, const char *path) {
    cp_resolver *resolver = check->resolver;
    bool is_library =
        cp_is_library_file_name(cp_basename(path)) || (CP_IS_WINDOWS && cp_ends_with(path, ".pyd"));
    if (!is_library && !cp_disk_is_executable(resolver->machine, path))
        return;
    cp_inspection *file = cp_inspect(resolver->machine, CUPATH_LIB, path);
    /* Linker scripts, stubs and builds for other processors lie in healthy directories. */
    if (file->binary.needed.count && file->flaw != CP_FLAW_STUB)
        add_subject(check, file, false);
    else if (file->flaw == CP_FLAW_TRUNCATED || (is_library && file->flaw == CP_FLAW_EMPTY))
        reject(check, CUPATH_ERROR, path, file->reason);
    else if (file->flaw == CP_FLAW_UNREADABLE || file->binary.form == CP_FORM_DAMAGED)
        reject(check, CUPATH_WARNING, path, file->reason);
}

const char *cp_file_key(cp_arena *arena, cp_file_info info) {
    return cp_format(arena, "%llx:%llx", (unsigned long long)info.device,
                     (unsigned long long)info.inode);
}

/* Links are followed, as trees of links need. `seen` ends their loops and repeats. */
static bool is_new(cp_arena *arena, cp_map *seen, cp_file_info info) {
    const char *key = cp_file_key(arena, info);
    return !info.inode || cp_map_add(arena, seen, key, key);
}

static void gather_dir(cp_check *check, const char *dir, cp_map *seen, int depth) {
    cp_resolver *resolver = check->resolver;
    cp_vector names = {0};
    if (depth > DEEPEST || cp_disk_listing(resolver->machine, dir)->type == CP_FILE_FORBIDDEN) {
        reject(check, depth ? CUPATH_WARNING : CUPATH_ERROR, dir,
               depth > DEEPEST ? "it lies over 100 directories deep" : "this user may not list it");
        return;
    }
    if (check->progress)
        check->progress(check->progress_data, check->subjects.count, 0);
    CP_EACH(const char, name, cp_disk_list(resolver->machine, dir)) {
        if (!is_never_code(name))
            cp_push(resolver->arena, &names, name);
    }
    cp_sort_strings(&names);
    CP_EACH(const char, name, &names) {
        const char *path = cp_join(resolver->arena, dir, name);
        cp_file_info info = cp_disk_info(resolver->machine, path);
        if (info.type == CP_FILE_DIRECTORY && is_new(resolver->arena, seen, info))
            gather_dir(check, path, seen, depth + 1);
        else if (info.type == CP_FILE_REGULAR && is_new(resolver->arena, seen, info))
            gather_file(check, path);
    }
}

static const char *why_unfit(cp_resolver *resolver, const cp_inspection *file) {
    if (file->flaw == CP_FLAW_STUB)
        return file->reason;
    if (cp_is_binary(&file->binary))
        return NULL;
    if (file->flaw != CP_FLAW_FORMAT || file->binary.form != CP_FORM_OTHER)
        return file->reason;
    const char *start = cp_disk_text(resolver->machine, file->path, 2);
    return (start && cp_equal(start, "#!")) || cp_ends_with(file->path, ".py")
               ? "it is a script; name the program that it starts or the package that it imports"
               : "it is neither a program nor a shared library";
}

static const char *path_meant(cp_check *check, const char *typed) {
    cp_machine *machine = check->resolver->machine;
    const char *path = cp_typed_path(machine, typed);
    bool is_command =
        cp_basename(typed) == typed && !(cp_is_absolute(path) && cp_disk_has_entry(machine, path));
    const char *command = is_command ? cp_which(machine, typed) : NULL;
    return command ? command : path;
}

void cp_gather(cp_check *check, const char *path) {
    cp_resolver *resolver = check->resolver;
    if (!*path) {
        cp_fail(resolver->arena, CUPATH_BAD_ARGUMENT, "a path to check is empty");
        return;
    }
    path = path_meant(check, path);
    if (cp_is_absolute(path) && cp_disk_is_dir(resolver->machine, path)) {
        cp_map seen = {0};
        is_new(resolver->arena, &seen, cp_disk_info(resolver->machine, path));
        gather_dir(check, path, &seen, 0);
        return;
    }
    cp_inspection *file = cp_inspect(resolver->machine, CUPATH_LIB, path);
    const char *reason = why_unfit(resolver, file);
    if (reason)
        reject(check, CUPATH_ERROR, path, reason);
    else
        add_subject(check, file, true);
}
