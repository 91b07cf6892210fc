/* How to call this machine's package managers. */
#include "fix/fix.h"
#include "sources/python.h"

cp_vector cp_as_root(cp_machine *machine, cp_vector command) {
    cp_vector words = CP_LIST(machine->arena, cp_which(machine, "sudo") ? "sudo" : NULL);
    cp_extend(machine->arena, &words, command);
    return words;
}

const cp_fix *cp_fix_as_root(cp_machine *machine, cp_vector command) {
    return cp_fix_run(machine->arena, cp_as_root(machine, command));
}

const cp_fix *cp_fix_with_packages(cp_arena *arena, cupath_action action, const char *options) {
    CP_EACH_WORD(arena, option, options) {
        cp_push(arena, &action.command, option);
    }
    cp_extend(arena, &action.command, action.packages);
    return cp_fix_of(arena, action);
}

static bool has_file(cp_machine *machine, const char *dir, const char *pattern) {
    cp_vector paths = {0};
    if (dir)
        cp_disk_glob(machine, dir, pattern, &paths);
    CP_EACH(const char, path, &paths) {
        if (cp_disk_has_entry(machine, path))
            return true;
    }
    return false;
}

/* Finds the interpreter that installs into `site`. Without one, gives the resolver's and false. */
static bool find_owner(cp_machine *machine, const char *site, cp_python *owner) {
    const cp_python *own = cp_python_of(machine);
    const char *prefix = site ? cp_prefix_of_site(machine->arena, site) : NULL;
    /* A host gives only sys.path, which does not tell site directories from the rest. */
    const char *paths[] = {own->executable, prefix};
    for (size_t index = 0; index < CP_COUNT(paths); index++) {
        if (paths[index] && cp_python_inspect(machine, paths[index], owner) &&
            (!site || cp_disk_is_among(machine, &owner->sites, site)))
            return true;
    }
    *owner = *own;
    return !site;
}

static bool has_pip(cp_machine *machine, cp_python *python) {
    CP_EACH(const char, site, &python->sites) {
        if (has_file(machine, site, "pip"))
            return true;
    }
    return false;
}

/* As in python3.11, if it is Debian's and lacks ensurepip, which has a package of its own. */
static const char *without_ensurepip(cp_machine *machine, const cp_python *python) {
    const char *header = cp_python_header(machine, python);
    if (!header || !cp_is_below(header, "/usr/include"))
        return NULL;
    const char *name = cp_basename(cp_parent(machine->arena, header));
    const char *library = cp_join(machine->arena, "/usr/lib", name);
    return has_file(machine, library, "os.py") &&
                   !has_file(machine, library, "ensurepip/__init__.py")
               ? name
               : NULL;
}

static const cp_fix *bootstrap_pip(cp_machine *machine, const char *executable, const char *debians,
                                   bool is_venv) {
    cp_arena *arena = machine->arena;
    const cp_fix *run = cp_fix_run(arena, CP_LIST(arena, executable, "-m", "ensurepip"));
    if (!debians)
        return run;
    const char *package = is_venv ? cp_concat(arena, debians, "-venv", "") : "python3-pip";
    return cp_fix_then(arena, cp_fix_system_package(machine, NULL, package, NULL),
                       is_venv ? run : NULL);
}

const cp_fix *cp_fix_environment(cp_machine *machine, const char *site, cp_action_type type,
                                 const char *options, cp_vector packages) {
    cp_arena *arena = machine->arena;
    cp_python python;
    bool is_owner = find_owner(machine, site, &python);
    const char *executable = python.executable ? python.executable : CP_PYTHON_COMMAND;
    const char *verb = type == CP_INSTALL ? "install" : "uninstall";
    bool is_venv = has_file(machine, python.prefix, "pyvenv.cfg");
    bool lacks_pip = python.prefix && !has_pip(machine, &python);
    bool has_uv = cp_which(machine, "uv") != NULL;
    const char *debians = lacks_pip ? without_ensurepip(machine, &python) : NULL;
    const cp_fix *get_pip = lacks_pip ? bootstrap_pip(machine, executable, debians, is_venv) : NULL;
    cupath_action action = {.type = type, .tool = "uv", .place = site, .packages = packages};

    if (is_owner && cp_pixi_workspace_of(machine, python.prefix))
        return cp_fix_pixi(machine, python.prefix, action, options);
    /* pip's own --target would replace the whole `nvidia` directory, with every other wheel. */
    if (!is_owner) {
        cupath_action get_uv = {.type = CP_INSTALL,
                                .tool = "pip",
                                .packages = CP_LIST(arena, "uv"),
                                .command = CP_LIST(arena, executable, "-m", "pip", "install")};
        action.command = has_uv ? (cp_vector){0} : CP_LIST(arena, executable, "-m");
        cp_extend(arena, &action.command,
                  CP_LIST(arena, "uv", "pip", verb, "--python", executable, "--target", site));
        return cp_fix_then(
            arena,
            has_uv ? NULL : cp_fix_then(arena, get_pip, cp_fix_with_packages(arena, get_uv, NULL)),
            cp_fix_with_packages(arena, action, options));
    }
    /* The system's own interpreter is left alone, unless NVIDIA's wheels are in it already. */
    bool is_managed = !is_venv && (debians || has_file(machine, python.prefix,
                                                       "lib/python3*/EXTERNALLY-MANAGED"));
    if (is_managed && !site)
        return NULL;
    const char *consent = is_managed ? "--break-system-packages" : NULL;
    if (lacks_pip && has_uv) {
        action.command = CP_LIST(arena, "uv", "pip", verb, "--python", executable, consent);
        return cp_fix_with_packages(arena, action, options);
    }
    action.tool = "pip";
    action.command =
        CP_LIST(arena, executable, "-m", "pip", verb, type == CP_REMOVE ? "-y" : NULL, consent);
    return cp_fix_then(arena, get_pip, cp_fix_with_packages(arena, action, options));
}

const cp_fix *cp_fix_system_package(cp_machine *machine, const char *options, const char *deb,
                                    const char *rpm) {
    cp_arena *arena = machine->arena;
    bool has_apt = !rpm || cp_which(machine, "apt-get") != NULL;
    if (!has_apt && !cp_which(machine, "dnf"))
        return NULL;
    cupath_action action = {
        .type = CP_INSTALL,
        .tool = has_apt ? "apt" : "dnf",
        .packages = CP_LIST(arena, has_apt ? deb : rpm),
        .command = cp_as_root(machine, CP_LIST(arena, has_apt ? "apt-get" : "dnf", "install"))};
    return cp_fix_with_packages(arena, action, options);
}
