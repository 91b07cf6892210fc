/* What a child must import, and run, to try a package. */
#include "judge/probe.h"
#include "sources/python.h"

static const char child_program[] = {
#include "probe_child.py.inc"
    0};

static bool is_importable(const char *relative) {
    for (const char *at = relative; *at; at++) {
        if (!cp_is_in_identifier(*at) && *at != '/')
            return false;
    }
    return *relative && !cp_matches_any("test tests docs examples benchmarks setup", relative);
}

/* The module that a file below `top` is, or is the __init__.py of, as a path. Else NULL. */
static const char *module_at(cp_arena *arena, const char *top, const char *file) {
    const char *relative = cp_after(file, cp_concat(arena, top, "/", ""));
    if (!relative || !(cp_ends_with(file, ".py") || cp_is_module_name(file)))
        return NULL;
    const char *name = cp_basename(relative);
    size_t length = (size_t)(name - relative);
    length = length && cp_equal(name, "__init__.py") ? length - 1 : length + strcspn(name, ".");
    const char *module = cp_copy_n(arena, relative, length);
    return is_importable(module) ? module : NULL;
}

/* The module that is named as the package, else the outermost that holds its main binary, else the
 * one with the shortest name. A namespace such as `nvidia` is no file, and so is never taken. */
static const char *module_of(const cp_subject *package) {
    cp_arena *arena = package->arena;
    const char *top = cp_import_dir(package->machine, package->distribution);
    const char *own = cp_replace_char(arena, package->distribution->name, '-', '_');
    const cp_entry_point *entry = cp_at(&package->contents.entry_points, 0);
    const cp_inspection *main = entry ? cp_at(&entry->variants, 0) : NULL;
    cp_vector files = cp_files_named(package->machine, package->distribution, ".py", NULL);
    cp_extend(arena, &files, *cp_binaries_of(package->machine, package->distribution));
    const char *best = NULL;
    int best_rank = 0;
    CP_EACH(const cp_record_row, file, &files) {
        const char *module = module_at(arena, top, file->path);
        bool is_python = cp_ends_with(file->path, ".py");
        if (!module || (!is_python && cp_after(cp_basename(module), "lib")))
            continue;
        bool holds_main = main && cp_is_below(main->path, cp_join(arena, top, module));
        int rank = cp_equal_any_case(module, own) ? 4 : holds_main ? 3 : is_python ? 2 : 1;
        if (rank > best_rank || (rank == best_rank && strlen(module) < strlen(best))) {
            best = module;
            best_rank = rank;
        }
    }
    return best ? cp_replace_char(arena, best, '/', '.') : NULL;
}

cp_vector cp_probe_command(const cp_subject *package) {
    cp_arena *arena = package->arena;
    const cp_python *python = cp_python_of(package->machine);
    const char *module = package->row->module ? package->row->module : module_of(package);
    if (!module || !python->executable)
        return (cp_vector){0};
    /* A bare extension module counts on its framework's libraries being loaded. */
    if (package->links_to_host && package->host)
        module = cp_concat(arena, package->host_module, " ", module);
    const char *operation = cp_is_builder(package->resolver) ? NULL : package->row->probe;
    cp_vector words = CP_LIST(arena, cp_native_path(arena, python->executable), "-c", child_program,
                              module, operation ? operation : "");
    if (package->machine->config->hosted)
        cp_extend(arena, &words, python->path);
    return words;
}
