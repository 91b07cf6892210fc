/* A package that builds a module for Python at run time needs a C compiler and Python's headers.
 * Slim images have neither. */
#include "judge/needs.h"
#include "sources/python.h"

/* The one in CC, else gcc or clang. NULL if it is not there. */
static const char *c_compiler(cp_machine *machine) {
    const char *named = cp_getenv(machine, "CC");
    if (named && strchr(named, '/'))
        return cp_disk_is_executable(machine, cp_typed_path(machine, named)) ? named : NULL;
    const char *found = cp_which(machine, named ? named : "gcc");
    return found || named ? found : cp_which(machine, "clang");
}

/* Debian's gcc only recommends the C library's headers. */
static const cp_fix *install_compiler(const cp_subject *package) {
    cp_machine *machine = package->machine;
    const char *prefix = cp_conda_prefix_of_site(machine, package->distribution->site);
    return prefix ? cp_fix_conda(machine, prefix, NULL, CP_LIST(package->arena, "gcc"))
                  : cp_fix_system_package(machine, NULL, "build-essential", "gcc");
}

static cp_problem judge_c_compiler(const cp_subject *package, const cp_need *need) {
    (void)need;
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const char *compiler = c_compiler(machine);
    cp_problem problem = {.code = CP_PACKAGE_NO_COMPILER};
    if (!compiler && cp_getenv(machine, "CC")) {
        problem.reason = "it needs a C compiler, and CC names none that is here";
        problem.fix =
            cp_fix_then(arena, cp_which(machine, "gcc") ? NULL : install_compiler(package),
                        cp_fix_set(arena, "CC", NULL));
    } else if (!compiler) {
        problem.reason = "it needs a C compiler, and finds no gcc or clang";
        problem.fix = install_compiler(package);
    } else if (cp_matches_any("/usr/bin/* /bin/*", compiler) &&
               !cp_disk_is_file(machine, "/usr/include/stdlib.h")) {
        problem.reason = "its C compiler lacks the C library's headers";
        problem.fix = cp_fix_system_package(machine, NULL, "libc6-dev", "glibc-devel");
    }
    return problem;
}

static bool is_on_include_path(cp_machine *machine, const char *name) {
    cp_vector dirs = {0};
    CP_EACH_WORD(machine->arena, variable, "CPATH C_INCLUDE_PATH") {
        cp_absolute_entries(machine, cp_getenv(machine, variable), CP_PATH_LIST_SEPARATOR, &dirs);
    }
    CP_EACH(const char, dir, &dirs) {
        if (cp_disk_is_file(machine, cp_join(machine->arena, dir, name)))
            return true;
    }
    return false;
}

static cp_problem judge_python_header(const cp_subject *package, const cp_need *need) {
    (void)need;
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const char *header = cp_python_header(machine, cp_python_of(machine));
    if (!header || cp_disk_is_file(machine, header) || is_on_include_path(machine, "Python.h"))
        return (cp_problem){0};
    const char *dir = cp_parent(arena, header), *python = cp_basename(dir);
    cp_problem problem = {CP_PACKAGE_NO_COMPILER,
                          .reason =
                              cp_concat(arena, "it needs Python.h, which is not in ", dir, "")};
    if (cp_is_below(dir, "/usr/include"))
        problem.fix = cp_fix_system_package(machine, NULL, cp_concat(arena, python, "-dev", ""),
                                            cp_concat(arena, python, "-devel", ""));
    else
        problem.advice = "Reinstall this Python with its headers.";
    return problem;
}

void cp_need_c_compiler(cp_subject *package) {
    /* Triton for Windows brings a compiler. */
    if (CP_IS_WINDOWS || !(package->row->flags & CP_BUILDS_C_MODULES) || !cp_is_installed(package))
        return;
    cp_add_need(package->arena, &package->needs,
                (cp_need){judge_c_compiler, .reach = CP_ON_THE_GPU});
    cp_add_need(package->arena, &package->needs,
                (cp_need){judge_python_header, .reach = CP_ON_THE_GPU});
}
