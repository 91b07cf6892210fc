/* Where Python's `site` module finds its directories on Linux. */
#include "facts/facts.h"
#include "formats/settings.h"
#include "sources/posix/pyenv.h"
#include "sources/python.h"

static void add_site(cp_machine *machine, cp_python *python, const char *prefix, const char *lib,
                     const char *version, const char *leaf) {
    cp_arena *arena = machine->arena;
    cp_push_new_dir(machine, &python->sites,
                    cp_join(arena, prefix, cp_concat(arena, lib, version, leaf)));
}

static void add_plain_sites(cp_machine *machine, cp_python *python, const char *prefix,
                            const char *version) {
    add_site(machine, python, prefix, "lib/", version, "/site-packages");
    add_site(machine, python, prefix, "lib64/", version, "/site-packages");
}

static void add_shared_sites(cp_machine *machine, cp_python *python, const char *prefix,
                             const char *version) {
    cp_arena *arena = machine->arena;
    const char *base = cp_getenv(machine, "PYTHONUSERBASE");
    const char *home = cp_getenv(machine, "HOME");
    const char *disabled = cp_getenv(machine, "PYTHONNOUSERSITE");
    if (!base && home)
        base = cp_join(arena, home, ".local");
    if (base && cp_is_absolute(base) && (!disabled || cp_equal(disabled, "0")))
        add_site(machine, python, cp_disk_tidy(machine, base), "lib/", version, "/site-packages");
    if (!prefix)
        return;
    /* Debian renames the directories, and it and Fedora both add /usr/local. */
    if (cp_disk_is_dir(machine, cp_join(arena, prefix, "lib/python3/dist-packages"))) {
        add_site(machine, python, prefix, "local/lib/", version, "/dist-packages");
        add_site(machine, python, prefix, "lib/", "python3", "/dist-packages");
        add_site(machine, python, prefix, "lib/", version, "/dist-packages");
        return;
    }
    if (cp_equal(prefix, "/usr"))
        add_plain_sites(machine, python, "/usr/local", version);
    add_plain_sites(machine, python, prefix, version);
}

static bool has_standard_library(cp_machine *machine, const char *prefix, const char *version) {
    return cp_disk_is_file(machine,
                           cp_format(machine->arena, "%s/lib/%s/os.py", prefix, version)) ||
           cp_disk_is_file(machine,
                           cp_format(machine->arena, "%s/lib64/%s/os.py", prefix, version));
}

/* As in "python3.12" or "python3.14t": the stated version if the prefix has it, else the newest
 * there. */
static const char *version_dir(cp_machine *machine, const char *prefix, const char *text) {
    cp_arena *arena = machine->arena;
    cp_version stated = cp_version_parse(text);
    const char *plain = cp_fill_number(arena, cp_fill_number(arena, "python#.#", stated.number[0]),
                                       stated.number[1]);
    if (stated.count >= 2 &&
        cp_disk_is_dir(machine,
                       cp_join(arena, prefix, cp_concat(arena, "lib/", plain, "/site-packages"))))
        return plain;
    cp_vector dirs = {0};
    cp_disk_glob(machine, prefix, "lib/python3.#*", &dirs);
    cp_disk_glob(machine, prefix, dirs.count ? "lib/python3" : "lib64/python3.#*", &dirs);
    CP_EACH(const char, dir, &dirs) {
        cp_version version = cp_version_parse(cp_after(cp_basename(dir), "python"));
        if (version.count == 2 && !cp_version_differs(version, stated))
            return cp_basename(dir);
    }
    const char *newest = cp_at(&dirs, 0);
    if (stated.count >= 2 && !newest)
        return plain;
    return newest ? cp_basename(newest) : "python3";
}

/* A venv's home may be a directory of links, such as ~/.local/bin. */
static const char *base_prefix(cp_machine *machine, const cp_python *python, const char *home,
                               const char *version) {
    cp_arena *arena = machine->arena;
    const char *around_home = cp_parent(arena, cp_disk_real_path(machine, home));
    const char *links[] = {python->executable, cp_join(arena, home, version),
                           cp_join(arena, home, "python3"), cp_join(arena, home, "python")};
    for (size_t index = 0;
         index < CP_COUNT(links) && !has_standard_library(machine, around_home, version); index++) {
        const char *prefix =
            cp_parent(arena, cp_parent(arena, cp_disk_real_path(machine, links[index])));
        if (has_standard_library(machine, prefix, version))
            return prefix;
    }
    return around_home;
}

static void inspect_venv(cp_machine *machine, cp_python *python, const char *settings) {
    cp_arena *arena = machine->arena;
    const char *stated = cp_setting(arena, settings, "version", '=');
    if (!stated)
        stated = cp_setting(arena, settings, "version_info", '=');
    const char *version = version_dir(machine, python->prefix, stated ? stated : "");
    add_plain_sites(machine, python, python->prefix, version);

    const char *shares = cp_setting(arena, settings, "include-system-site-packages", '=');
    if (shares && !cp_equal_any_case(shares, "true"))
        return;
    const char *home = cp_setting(arena, settings, "home", '=');
    bool has_home = home && cp_is_absolute(home);
    add_shared_sites(machine, python, has_home ? base_prefix(machine, python, home, version) : NULL,
                     version);
}

static bool is_script(cp_machine *machine, const char *path) {
    const char *start = cp_disk_text(machine, path, 2);
    return start && cp_equal(start, "#!");
}

static bool is_named_as_python(const char *path) {
    return strstr(cp_basename(path), "python") || strstr(cp_basename(path), "pypy");
}

static bool inspect_installed(cp_machine *machine, cp_python *python) {
    cp_arena *arena = machine->arena;
    const char *real = cp_disk_link_target(machine, python->executable);
    const char *name = cp_basename(real);
    if (!is_named_as_python(real) && !is_named_as_python(python->executable))
        return false;
    python->is_shim = is_script(machine, python->executable);
    if (python->is_shim) {
        python->prefix = NULL;
        return true;
    }
    /* A conda environment keeps its prefix even where its python is a link to somewhere else. */
    if (!cp_is_conda_prefix(machine, python->prefix))
        python->prefix = cp_parent(arena, cp_disk_real_path(machine, cp_parent(arena, real)));
    const char *home = cp_getenv(machine, "PYTHONHOME");
    if (home && cp_is_absolute(home))
        python->prefix = cp_disk_tidy(machine, cp_copy_n(arena, home, strcspn(home, ":")));
    bool names_version = cp_match("python3.#", name) || cp_match("python3.#t", name);
    const char *version = names_version ? name : version_dir(machine, python->prefix, "");
    /* conda's free-threaded interpreter goes by python3.14, and its library by python3.14t. */
    const char *free_threaded = cp_concat(arena, version, "t", "");
    if (!has_standard_library(machine, python->prefix, version) &&
        has_standard_library(machine, python->prefix, free_threaded))
        version = free_threaded;
    add_shared_sites(machine, python, python->prefix, version);
    return true;
}

bool cp_python_inspect(cp_machine *machine, const char *path, cp_python *python) {
    cp_arena *arena = machine->arena;
    const char *selected = cp_behind_pyenv(machine, path);
    path = selected ? selected : path;
    *python = (cp_python){.executable = path};
    cp_file_type type = cp_disk_info(machine, path).type;
    if (type == CP_FILE_DIRECTORY) {
        python->executable = cp_join(arena, path, "bin/python3");
        if (!cp_disk_is_file(machine, python->executable))
            python->executable = cp_join(arena, path, "bin/python");
    } else if (type != CP_FILE_REGULAR) {
        return false;
    }
    /* Before links are resolved: a venv's python is a link that leads out of it. */
    const char *bin = cp_parent(arena, python->executable);
    python->prefix = cp_parent(arena, bin);
    const char *settings = cp_disk_whole_text(machine, cp_join(arena, python->prefix, "pyvenv.cfg"),
                                              CP_LARGEST_SETTINGS);
    if (!settings)
        settings =
            cp_disk_whole_text(machine, cp_join(arena, bin, "pyvenv.cfg"), CP_LARGEST_SETTINGS);
    if (!settings)
        return cp_disk_is_file(machine, python->executable) && inspect_installed(machine, python);
    inspect_venv(machine, python, settings);
    return true;
}

const char *cp_python_header(cp_machine *machine, const cp_python *python) {
    cp_arena *arena = machine->arena;
    if (!python->executable || !python->prefix)
        return NULL;
    const char *settings =
        cp_disk_text(machine, cp_join(arena, python->prefix, "pyvenv.cfg"), CP_LARGEST_SETTINGS);
    const char *home = settings ? cp_setting(arena, settings, "home", '=') : NULL;
    const char *name = cp_basename(cp_disk_real_path(machine, python->executable));
    const char *version = version_dir(machine, python->prefix, strpbrk(name, "0123456789"));
    const char *base =
        home && cp_is_absolute(home) ? base_prefix(machine, python, home, version) : python->prefix;
    return has_standard_library(machine, base, version)
               ? cp_format(arena, "%s/include/%s/Python.h", base, version)
               : NULL;
}
