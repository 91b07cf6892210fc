/* Turns the paths and packages that a user names into the binaries to check. */
#include "check/check.h"
#include "judge/needs.h"
#include "sources/installed.h"
#include "sources/overlay.h"
#include "sources/python.h"

static void add_file(cp_check *check, cp_unit *unit, cp_inspection *file) {
    check->file_count++;
    if (unit)
        cp_push(check->arena, &unit->files, file);
}

/* `unit` is NULL for that of the package which the file lies in. */
static void gather_file(cp_check *check, const char *path, cp_unit *unit) {
    cp_machine *machine = unit ? unit->judge->machine : check->machine;
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
    bool is_library = cp_is_library_file_name(cp_basename(path)) || cp_ends_with(path, ".pyd");
    /* Linker scripts, stubs and builds for other processors lie in healthy directories. */
    if (cp_is_binary(&file->binary) && file->flaw != CP_FLAW_STUB) {
        if (file->binary.needed.count || machine->config->overlay ||
            cp_gpu_code_of(machine, file)->sets.count)
            add_file(check, unit ? unit : cp_unit_at(check, path, false), file);
    } else if (file->flaw == CP_FLAW_TRUNCATED || file->flaw == CP_FLAW_MISSING ||
               (is_library && file->flaw == CP_FLAW_EMPTY)) {
        add_file(check, unit ? unit : cp_unit_at(check, path, false), file);
    } else if (file->flaw == CP_FLAW_UNREADABLE || file->binary.form == CP_FORM_DAMAGED) {
        cp_cannot_check(check, CUPATH_WARNING, path, file->reason);
    }
}

static void gather_archive(cp_check *check, const char *path) {
    cp_unit *unit;
    cp_vector members = cp_open_archive(check, path, &unit);
    CP_EACH(const char, member, &members) {
        if (unit)
            gather_file(check, member, unit);
    }
}

static void gather_dir(cp_check *check, const char *dir, cp_unit *unit) {
    cp_vector paths = cp_binaries_below(check, dir);
    CP_EACH(const char, path, &paths) {
        if (!cp_is_package_file(path))
            gather_file(check, path, unit);
        else if (!check->machine->config->root)
            gather_archive(check, path);
    }
}

static void gather_distribution(cp_check *check, cp_distribution *distribution, cp_unit *unit) {
    CP_EACH(const cp_record_row, row, cp_binaries_of(check->machine, distribution)) {
        gather_file(check, row->path, unit);
    }
}

/* The directory or extension module that `import` takes for a dotted name, or NULL. */
static const char *module_named(cp_machine *machine, const char *name) {
    const char *relative = cp_replace_char(machine->arena, name, '.', '/');
    CP_EACH(const char, site, &cp_python_of(machine)->path) {
        const char *path = cp_join(machine->arena, site, relative);
        if (cp_disk_is_dir(machine, path))
            return path;
        const char *dir = cp_parent(machine->arena, path);
        CP_EACH(const char, entry, cp_disk_list(machine, dir)) {
            const char *rest = cp_after(entry, cp_basename(path));
            if (rest && *rest == '.' && cp_ends_with(rest, CP_PER_OS(".so", ".pyd")))
                return cp_join(machine->arena, dir, entry);
        }
    }
    return NULL;
}

static bool is_package_name(const char *name) {
    for (const char *at = name; *at; at++) {
        if (!cp_is_in_identifier(*at) && (at == name || !at[1] || !strchr(".-", *at)))
            return false;
    }
    return !strstr(name, "..");
}

static cp_distribution *native_package_named(cp_machine *machine, const char *name) {
    CP_EACH(cp_distribution, native, cp_native_packages(machine)) {
        if (cp_equal_any_case(native->name, name))
            return native;
    }
    return NULL;
}

/* By conda's name, its distribution's, or the one that it is imported by. False if there is none.
 */
static bool gather_package(cp_check *check, const char *name) {
    cp_machine *machine = check->machine;
    if (!is_package_name(name))
        return false;
    cp_distribution *distribution = cp_framework_of_module(machine, name);
    if (!distribution)
        distribution = native_package_named(machine, name);
    if (!distribution)
        distribution = cp_distribution_named(machine, cp_canonical_name(machine->arena, name));
    const char *module = module_named(machine, name);
    cp_unit *unit = distribution ? cp_unit_of_package(check, check->judge, distribution, name)
                    : module     ? cp_unit_at(check, module, false)
                                 : NULL;
    if (!unit)
        return distribution || module;
    unit->name = distribution ? cp_distribution_label(check->arena, unit->distribution) : name;
    unit->is_named = true;
    if (distribution) {
        cp_vector pieces = cp_distributions_like(
            machine, distribution->framework ? distribution->framework->pieces : NULL);
        cp_push(check->arena, &pieces, distribution);
        CP_EACH(cp_distribution, piece, &pieces) {
            gather_distribution(check, piece, unit);
        }
    } else if (cp_disk_is_dir(machine, module)) {
        gather_dir(check, module, unit);
    } else {
        gather_file(check, module, unit);
    }
    return true;
}

/* A package's own directory stands for the package, even where its binaries are elsewhere. */
static void gather_named_dir(cp_check *check, const char *dir) {
    gather_dir(check, dir, NULL);
    cp_unit *unit = cp_unit_at(check, dir, false);
    if (unit)
        unit->is_named |= *unit->distribution->version != '\0';
    if (cp_is_site_dir(dir))
        cp_add_units_of_site(check, dir);
}

static const char *why_unfit(cp_machine *machine, const cp_inspection *file) {
    if (file->flaw == CP_FLAW_STUB)
        return file->reason;
    if (cp_is_binary(&file->binary))
        return NULL;
    if (file->flaw != CP_FLAW_FORMAT || file->binary.form != CP_FORM_OTHER)
        return file->reason;
    const char *start = cp_disk_text(machine, file->path, 2);
    if ((start && cp_equal(start, "#!")) || cp_ends_with(file->path, ".py"))
        return "it is a script; name the program that it starts or the package that it imports";
    if (cp_matches_any("*.txt *.in *.lock pyproject.toml", cp_basename(file->path)))
        return "it is no program; for a requirement list, use -r";
    return cp_ends_with(file->path, ".tar")
               ? "it is a tar; for a container image, use --root"
               : "it is neither a program nor a shared library, nor GPU code, a wheel or a .conda";
}

void cp_gather(cp_check *check, const char *typed) {
    cp_machine *machine = check->machine;
    if (!*typed) {
        cp_fail(machine->arena, CUPATH_BAD_ARGUMENT, "a path to check is empty");
        return;
    }
    const char *path = cp_typed_path(machine, typed);
    bool is_name =
        cp_basename(typed) == typed && !(cp_is_absolute(path) && cp_disk_has_entry(machine, path));
    const char *command = is_name ? cp_which(machine, typed) : NULL;
    path = command ? command : path;
    if (cp_is_absolute(path) && cp_disk_is_dir(machine, path)) {
        gather_named_dir(check, path);
        return;
    }
    const char *archive = cp_archive_named(check, typed);
    if (archive) {
        gather_archive(check, archive);
        return;
    }
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
    cp_inspection *kernels = cp_as_gpu_file(machine, file);
    const char *reason = why_unfit(machine, kernels ? kernels : file);
    if (kernels && !reason)
        add_file(
            check,
            cp_unit_for(check, path,
                        (cp_unit){.name = path, check->judge, .is_named = true, .is_file = true}),
            kernels);
    /* Many a package installs a script of its own name. */
    else if (!reason)
        add_file(check, cp_unit_at(check, path, true), file);
    else if (!is_name || !gather_package(check, typed))
        cp_cannot_check(check, CUPATH_ERROR, path,
                        is_name && !command
                            ? "it does not exist, and no command or Python package has that name"
                            : reason);
}
