/* Turns the paths and packages that a user names into the binaries to check. */
#include "check/check.h"
#include "sources/installed.h"
#include "sources/python.h"

static cp_unit *new_unit(cp_check *check, cp_unit draft) {
    cp_unit *unit = cp_duplicate(check->resolver->arena, &draft, sizeof draft);
    cp_push(check->resolver->arena, &check->units, unit);
    return unit;
}

/* The files of a package that are found in a directory share one. */
static cp_unit *unit_for(const cp_subject *subject) {
    cp_check *check = subject->check;
    const cp_client *client = subject->is_named ? NULL : subject->client;
    const char *path =
        client ? cp_join(check->resolver->arena, client->site, client->name) : subject->file->path;
    cp_unit *unit = cp_map_get(&check->units_by_path, path);
    if (!unit) {
        unit = new_unit(check, (cp_unit){.name = client ? client->name : path, .path = path});
        cp_map_add(check->resolver->arena, &check->units_by_path, path, unit);
    }
    if (unit)
        unit->is_named |= subject->is_named;
    return unit;
}

/* `unit` is NULL but for a package that was named. */
static void add_subject(cp_check *check, cp_inspection *file, bool is_named, cp_unit *unit) {
    cp_subject *subject = CP_MAKE(check->resolver->arena, cp_subject, .check = check, .file = file,
                                  .is_named = is_named);
    if (!subject)
        return;
    cp_find_client(subject);
    subject->unit = unit ? unit : unit_for(subject);
    if (!subject->unit)
        return;
    cp_map_add(check->resolver->arena, &subject->unit->files, file->path, file);
    cp_push(check->resolver->arena, &check->subjects, subject);
}

static void gather_file(cp_check *check, const char *path, cp_unit *unit) {
    cp_machine *machine = check->resolver->machine;
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
    bool is_library = cp_is_library_file_name(cp_basename(path)) || cp_ends_with(path, ".pyd");
    /* Linker scripts, stubs and builds for other processors lie in healthy directories. */
    if (cp_is_binary(&file->binary) && file->flaw != CP_FLAW_STUB) {
        if (file->binary.needed.count || cp_gpu_code_of(machine, file)->sets.count)
            add_subject(check, file, false, unit);
    } else if (file->flaw == CP_FLAW_TRUNCATED || file->flaw == CP_FLAW_MISSING ||
               (is_library && file->flaw == CP_FLAW_EMPTY)) {
        cp_cannot_check(check, CUPATH_ERROR, path, file->reason);
        if (unit) {
            unit->problem = cp_format(machine->arena, "%s is broken", cp_basename(path));
            unit->severity = CUPATH_ERROR;
        }
    } else if (file->flaw == CP_FLAW_UNREADABLE || file->binary.form == CP_FORM_DAMAGED) {
        cp_cannot_check(check, CUPATH_WARNING, path, file->reason);
    }
}

static void gather_dir(cp_check *check, const char *dir, cp_unit *unit) {
    cp_vector paths = cp_binaries_below(check->resolver->machine, dir, check);
    CP_EACH(const char, path, &paths) {
        gather_file(check, path, unit);
    }
}

static void gather_distribution(cp_check *check, cp_distribution *distribution, cp_unit *unit) {
    CP_EACH(const cp_record_row, row, cp_binaries_of(check->resolver->machine, distribution)) {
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

/* By its distribution's name or the one that it is imported by. False if there is none. */
static bool gather_package(cp_check *check, const char *name) {
    cp_machine *machine = check->resolver->machine;
    if (!is_package_name(name))
        return false;
    cp_distribution *distribution = cp_framework_of_module(machine, name);
    if (!distribution)
        distribution = cp_distribution_named(machine, cp_canonical_name(machine->arena, name));
    const char *module = module_named(machine, name);
    if (!distribution && !module)
        return false;
    cp_unit *unit = new_unit(
        check,
        (cp_unit){.name = distribution ? cp_distribution_label(machine->arena, distribution) : name,
                  .distribution = distribution,
                  .is_named = true});
    if (!unit)
        return true;
    if (distribution && distribution->framework) {
        cp_vector pieces = cp_distributions_like(machine, distribution->framework->pieces);
        CP_EACH(cp_distribution, piece, &pieces) {
            gather_distribution(check, piece, unit);
        }
    }
    /* An editable install records none of its binaries. */
    if (distribution && (cp_binaries_of(machine, distribution)->count || !module))
        gather_distribution(check, distribution, unit);
    else if (cp_disk_is_dir(machine, module))
        gather_dir(check, module, unit);
    else
        gather_file(check, module, unit);
    return true;
}

static const char *why_unfit(cp_machine *machine, const cp_inspection *file) {
    if (file->flaw == CP_FLAW_STUB)
        return file->reason;
    if (cp_is_binary(&file->binary))
        return NULL;
    if (file->flaw != CP_FLAW_FORMAT || file->binary.form != CP_FORM_OTHER)
        return file->reason;
    const char *start = cp_disk_text(machine, file->path, 2);
    return (start && cp_equal(start, "#!")) || cp_ends_with(file->path, ".py")
               ? "it is a script; name the program that it starts or the package that it imports"
               : "it is neither a program nor a shared library";
}

void cp_gather(cp_check *check, const char *typed) {
    cp_machine *machine = check->resolver->machine;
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
        gather_dir(check, path, NULL);
        return;
    }
    cp_inspection *file = cp_inspect(machine, CUPATH_LIB, path);
    const char *reason = why_unfit(machine, file);
    /* Many a package installs a script of its own name. */
    if (!reason)
        add_subject(check, file, true, NULL);
    else if (!is_name || !gather_package(check, typed))
        cp_cannot_check(check, CUPATH_ERROR, path,
                        is_name && !command
                            ? "it does not exist, and no command or Python package has that name"
                            : reason);
}
