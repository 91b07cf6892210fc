/* Where Python's `site` module finds its directories on Windows. */
#include "formats/settings.h"
#include "sources/python.h"

static const char site_packages[] = "Lib/site-packages";

/* As in "312", from python312.dll; NULL if the prefix holds no interpreter. */
static const char *version_in(cp_machine *machine, const char *prefix) {
    cp_vector libraries = {0};
    cp_disk_glob(machine, prefix, "python3#.dll", &libraries);
    if (!libraries.count)
        cp_disk_glob(machine, prefix, "python3#t.dll", &libraries);
    const char *rest = libraries.count ? cp_after(cp_basename(libraries.items[0]), "python") : NULL;
    return rest ? cp_copy_n(machine->arena, rest, strcspn(rest, ".")) : NULL;
}

static void add_shared_sites(cp_machine *machine, cp_python *python, const char *prefix) {
    cp_arena *arena = machine->arena;
    const char *base = cp_getenv(machine, "PYTHONUSERBASE");
    const char *roaming = cp_getenv(machine, "APPDATA");
    const char *disabled = cp_getenv(machine, "PYTHONNOUSERSITE");
    const char *version = version_in(machine, prefix);
    if (!base && roaming)
        base = cp_join(arena, roaming, "Python");
    if (version && base && cp_is_absolute(base) && (!disabled || cp_equal(disabled, "0")))
        cp_push_new_dir(machine, &python->sites,
                        cp_join(arena, cp_disk_tidy(machine, base),
                                cp_concat(arena, "Python", version, "/site-packages")));
    cp_push_new_dir(machine, &python->sites, cp_join(arena, prefix, site_packages));
}

static bool inspect_venv(cp_machine *machine, cp_python *python, const char *prefix) {
    cp_arena *arena = machine->arena;
    const char *settings =
        cp_disk_whole_text(machine, cp_join(arena, prefix, "pyvenv.cfg"), CP_LARGEST_SETTINGS);
    if (!settings)
        return false;
    python->prefix = prefix;
    cp_push_new_dir(machine, &python->sites, cp_join(arena, prefix, site_packages));
    const char *shares = cp_setting(arena, settings, "include-system-site-packages", '=');
    const char *home = cp_setting(arena, settings, "home", '=');
    if ((!shares || cp_equal_any_case(shares, "true")) && home && cp_is_absolute(home))
        add_shared_sites(machine, python, cp_disk_tidy(machine, home));
    return true;
}

static const char *executable_at(cp_machine *machine, const char *path) {
    cp_arena *arena = machine->arena;
    if (!cp_disk_is_dir(machine, path))
        return cp_disk_is_file(machine, path) ? path : cp_concat(arena, path, ".exe", "");
    const char *installed = cp_join(arena, path, "python.exe");
    return cp_disk_is_file(machine, installed) ? installed
                                               : cp_join(arena, path, "Scripts/python.exe");
}

bool cp_python_inspect(cp_machine *machine, const char *path, cp_python *python) {
    cp_arena *arena = machine->arena;
    *python = (cp_python){.executable = executable_at(machine, path)};
    bool exists = cp_disk_is_file(machine, python->executable);
    if (!exists && !cp_disk_is_dir(machine, path))
        return false;
    const char *dir = cp_parent(arena, python->executable);
    if (inspect_venv(machine, python, cp_parent(arena, dir)) || inspect_venv(machine, python, dir))
        return true;
    if (!exists)
        return false;
    const char *prefix = cp_parent(arena, cp_disk_link_target(machine, python->executable));
    /* py.exe and the shims of uv, Scoop and pyenv have no interpreter's DLL beside them. */
    python->is_shim = !version_in(machine, prefix);
    if (python->is_shim)
        return cp_after_any_case(cp_basename(python->executable), "py") != NULL;
    const char *home = cp_getenv(machine, "PYTHONHOME");
    python->prefix = home && cp_is_absolute(home) ? cp_disk_tidy(machine, home) : prefix;
    add_shared_sites(machine, python, python->prefix);
    return true;
}

/* Python's installers for Windows always bring it. */
const char *cp_python_header(cp_machine *machine, const cp_python *python) {
    (void)machine;
    (void)python;
    return NULL;
}
