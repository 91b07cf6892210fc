/* The files of a distribution that no record lists: those of an editable install or an egg, and of
 * one whose RECORD is gone. They are found through its top-level modules. */
#include "catalog/layouts.h"
#include "facts/distribution.h"
#include "formats/pth.h"

enum {
    LARGEST_HOOK = 16 << 20 /* It may name every source file. */
};

/* Appends what `import name` takes from `dir`: a package, or a module of one file. */
static void add_module(cp_machine *machine, const char *dir, const char *name, cp_vector *modules) {
    cp_arena *arena = machine->arena;
    if (cp_disk_has_entry(machine, cp_join(arena, dir, name))) {
        cp_push(arena, modules, cp_join(arena, dir, name));
        return;
    }
    CP_EACH(const char, entry, cp_disk_list_like(machine, dir, name, 2)) {
        const char *suffix = cp_after(entry, name);
        if (suffix && cp_matches_any(".py *.so *.pyd", suffix) && *suffix == '.')
            cp_push(arena, modules, cp_join(arena, dir, entry));
    }
}

/* The list of its top-level modules. Only setuptools writes that down. */
static const char *module_names(cp_machine *machine, const cp_distribution *distribution) {
    cp_arena *arena = machine->arena;
    const char *listed =
        cp_disk_text(machine, cp_join(arena, distribution->info, "top_level.txt"), CP_LARGEST_PTH);
    if (listed)
        return listed;
    if (distribution->framework && distribution->framework->module)
        return distribution->framework->module;
    const char *name = distribution->name;
    if (cp_named_release(name, "").count)
        name = cp_copy_n(arena, name, (size_t)(strrchr(name, '-') - name));
    return cp_replace_char(arena, name, '-', '_');
}

static cp_vector named_modules(cp_machine *machine, const cp_distribution *distribution,
                               const char *dir) {
    cp_arena *arena = machine->arena;
    cp_vector modules = {0};
    CP_EACH_FIELD(arena, name, module_names(machine, distribution), " \r\n") {
        /* Many wheels share this one, so its files are no one package's. */
        if (cp_equal(name, cp_toolkit_wheels_dir))
            continue;
        add_module(machine, dir, name, &modules);
        const char *vendored = cp_join(arena, dir, cp_concat(arena, name, ".libs", ""));
        if (cp_disk_is_dir(machine, vendored))
            cp_push(arena, &modules, vendored);
    }
    return modules;
}

/* A source tree may hold packages under other names than the distribution's. */
static cp_vector modules_in_source(cp_machine *machine, const cp_distribution *distribution,
                                   const char *dir) {
    cp_arena *arena = machine->arena;
    cp_vector modules = named_modules(machine, distribution, dir);
    if (modules.count)
        return modules;
    CP_EACH(const char, name, cp_disk_list(machine, dir)) {
        const char *package = cp_join(arena, dir, name);
        if (cp_disk_is_file(machine, cp_join(arena, package, "__init__.py")))
            cp_push(arena, &modules, package);
    }
    return modules;
}

static cp_vector paths_quoted_in(cp_machine *machine, const char *file) {
    return cp_quoted_paths(machine->arena, cp_disk_whole_text(machine, file, LARGEST_HOOK));
}

static void add_mapped(cp_machine *machine, const char *path, cp_vector *modules) {
    if (cp_equal(cp_basename(path), "__init__.py"))
        path = cp_parent(machine->arena, path);
    add_module(machine, cp_parent(machine->arena, path), cp_basename(path), modules);
}

/* The hooks of setuptools, scikit-build-core and `editables` map each module's name to its path.
 * That of meson-python names a build directory, where Meson lists what it would install. */
static void add_hooked(cp_machine *machine, const char *hook, cp_vector *modules) {
    cp_vector quoted = paths_quoted_in(machine, hook);
    CP_EACH(const cp_quoted_path, place, &quoted) {
        if (place->follows_name) {
            add_mapped(machine, place->path, modules);
            continue;
        }
        cp_vector plan = paths_quoted_in(
            machine, cp_join(machine->arena, place->path, "meson-info/intro-install_plan.json"));
        CP_EACH(const cp_quoted_path, file, &plan) {
            if (file->is_key)
                add_mapped(machine, file->path, modules);
        }
    }
}

cp_vector cp_modules_behind(cp_machine *machine, const cp_distribution *distribution,
                            const char *pth) {
    cp_arena *arena = machine->arena;
    cp_vector modules = {0};
    cp_vector entries =
        cp_pth_read(arena, distribution->site, cp_disk_whole_text(machine, pth, CP_LARGEST_PTH));
    CP_EACH(const cp_pth_entry, entry, &entries) {
        if (entry->kind == CP_PTH_IMPORT)
            add_hooked(machine, entry->path, &modules);
        else if (entry->kind == CP_PTH_DIR && !cp_is_below(entry->path, distribution->site))
            cp_extend(arena, &modules, modules_in_source(machine, distribution, entry->path));
    }
    return modules;
}

cp_vector cp_modules_beside(cp_machine *machine, const cp_distribution *distribution) {
    return named_modules(machine, distribution, cp_parent(machine->arena, distribution->info));
}

/* A source tree keeps the modules that were built in it for other versions of Python. */
static bool is_for_other_python(const char *name, cp_version python) {
    const char *tag = strstr(name, ".cpython-3");
    return tag && python.count == 2 &&
           cp_version_parse(tag + strlen(".cpython-3")).number[0] != python.number[1];
}

/* Only a name such as `lib` or `.libs` is tried as a directory, which spares most file calls. */
static bool may_be_dir(const char *name) {
    const char *dot = strrchr(name, '.');
    return (!dot || dot == name || cp_ends_with(name, ".libs")) &&
           !cp_is_among(name, "__pycache__ .git .venv");
}

cp_vector cp_files_of_modules(cp_machine *machine, const cp_distribution *distribution,
                              cp_vector modules) {
    cp_arena *arena = machine->arena;
    cp_version python = cp_python_of_site(arena, distribution->site);
    cp_vector pending = {0}, files = {0};
    cp_map seen = {0};
    cp_extend(arena, &pending, modules);
    CP_EACH(const char, path, &pending) {
        const char *name = cp_basename(path);
        bool is_module = path_index < modules.count;
        if (!cp_map_add(arena, &seen, path, path) || is_for_other_python(name, python))
            continue;
        if (!(is_module || may_be_dir(name)) || !cp_disk_is_dir(machine, path)) {
            cp_push(arena, &files, path);
        } else if (is_module || !cp_disk_read_link(machine, path)) { /* A link may lead back up. */
            CP_EACH(const char, entry, cp_disk_list(machine, path)) {
                cp_push(arena, &pending, cp_join(arena, path, entry));
            }
        }
    }
    cp_sort_strings(&files);
    return files;
}
