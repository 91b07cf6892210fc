/* How to call this machine's package managers. */
#include "base/shell.h"
#include "fix/fix.h"
#include "sources/python.h"

const char *cp_as_root(cp_machine *machine, const char *command) {
    return cp_concat(machine->arena, cp_which(machine, "sudo") ? "sudo " : "", command, "");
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
    const char *prefix = site ? cp_strip_elements(machine->arena, site,
                                                  CP_PER_OS("lib*/python*/*", "Lib/site-packages"))
                              : NULL;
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

const char *cp_fix_pip(cp_machine *machine, const char *site, const char *verb,
                       const char *arguments) {
    cp_arena *arena = machine->arena;
    cp_python python;
    bool is_owner = find_owner(machine, site, &python);
    const char *executable = python.executable ? python.executable : CP_PYTHON_COMMAND;
    const char *program = cp_shell_program(arena, executable);
    bool is_venv = has_file(machine, python.prefix, "pyvenv.cfg");
    bool lacks_pip = python.prefix && !has_pip(machine, &python);
    bool has_uv = cp_which(machine, "uv") != NULL;
    const char *pip = cp_concat(arena, program, " -m pip", "");
    if (lacks_pip)
        pip = cp_shell_then(arena, cp_concat(arena, program, " -m ensurepip", ""), pip);
    const char *for_python = cp_concat(arena, "--python ", cp_shell_word(arena, executable), "");

    /* pip's own --target would replace the whole `nvidia` directory, with every other wheel. */
    if (!is_owner) {
        const char *uv = cp_format(arena, "%s%s pip %s %s --target %s %s", has_uv ? "" : program,
                                   has_uv ? "uv" : " -m uv", verb, for_python,
                                   cp_shell_word(arena, site), arguments);
        return cp_shell_then(arena, has_uv ? NULL : cp_concat(arena, pip, " install uv", ""), uv);
    }
    /* The system's own interpreter is left alone, unless NVIDIA's wheels are in it already. */
    bool is_managed =
        !is_venv && has_file(machine, python.prefix, "lib/python3*/EXTERNALLY-MANAGED");
    if (is_managed && !site)
        return NULL;
    const char *consent = is_managed ? "--break-system-packages " : "";
    if (lacks_pip && has_uv)
        return cp_format(arena, "uv pip %s %s %s%s", verb, for_python, consent, arguments);
    return cp_format(arena, "%s %s %s%s%s", pip, verb, cp_equal(verb, "uninstall") ? "-y " : "",
                     consent, arguments);
}

static const char *conda_program(cp_machine *machine) {
    CP_EACH_WORD(machine->arena, name, "conda mamba micromamba") {
        if (cp_which(machine, name))
            return name;
    }
    CP_EACH_WORD(machine->arena, variable, "CONDA_EXE MAMBA_EXE") {
        const char *path = cp_getenv(machine, variable);
        if (path)
            return cp_shell_program(machine->arena, path);
    }
    return "conda";
}

const char *cp_fix_conda(cp_machine *machine, const char *prefix, const char *arguments) {
    return cp_format(machine->arena, "%s install -y -p %s -c conda-forge %s",
                     conda_program(machine), cp_shell_word(machine->arena, prefix), arguments);
}

const char *cp_fix_system_package(cp_machine *machine, const char *deb, const char *rpm) {
    bool has_apt = cp_which(machine, "apt-get") != NULL;
    if (!has_apt && !cp_which(machine, "dnf"))
        return NULL;
    return cp_as_root(machine, cp_concat(machine->arena, has_apt ? "apt-get" : "dnf", " install ",
                                         has_apt ? deb : rpm));
}
