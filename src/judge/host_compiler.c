/* The C++ compiler that nvcc would start, and its glibc. Their versions come from the names of
 * their files, and the limits from nvcc's own headers. */
#include "base/shell.h"
#include "fix/toolchain.h"
#include "formats/c_headers.h"
#include "judge/nvcc.h"

typedef struct compiler {
    const char *path;
    bool is_clang;
    int major;          /* 0 if unknown. */
    const char *prefix; /* That of its installation. */
} compiler;

static const char *nvcc_flags(cp_machine *machine) {
    const char *first = cp_getenv(machine, "NVCC_PREPEND_FLAGS");
    const char *last = cp_getenv(machine, "NVCC_APPEND_FLAGS");
    return cp_concat(machine->arena, first ? first : "", " ", last ? last : "");
}

/* The last option counts, and outranks the variable. */
static const char *named_compiler(cp_machine *machine) {
    const char *named = cp_getenv(machine, "NVCC_CCBIN");
    bool is_next = false;
    CP_EACH_FIELD(machine->arena, word, nvcc_flags(machine), " \t=\"'") {
        named = is_next ? word : named;
        is_next = cp_is_among(word, "-ccbin --compiler-bindir");
    }
    return named;
}

/* A cache such as ccache stands in front of the compiler under the compiler's own name. */
static const char *behind_caches(cp_machine *machine, const char *name) {
    cp_vector dirs = cp_command_dirs(machine);
    CP_EACH(const char, dir, &dirs) {
        const char *path = cp_join(machine->arena, dir, name);
        if (cp_disk_is_executable(machine, path) &&
            !cp_is_among(cp_basename(cp_disk_link_target(machine, path)),
                         "ccache sccache distcc icecc"))
            return path;
    }
    return NULL;
}

static const char *compiler_path(cp_machine *machine) {
    cp_arena *arena = machine->arena;
    const char *named = named_compiler(machine), *path = NULL;
    if (named && cp_is_absolute(named))
        return cp_disk_is_dir(machine, named) ? cp_join(arena, named, CP_PER_OS("gcc", "cl.exe"))
                                              : named;
    if (named)
        return behind_caches(machine, named);
    CP_EACH_WORD(arena, name,
                 cp_for_processor(machine, CP_PER_OS("g++ c++ @-conda-linux-gnu-c++", "cl.exe"))) {
        path = path ? path : behind_caches(machine, name);
    }
    /* Where there is C++ at all, nvcc starts gcc, which may be of another version than g++. */
    const char *gcc = path && !CP_IS_WINDOWS ? behind_caches(machine, "gcc") : NULL;
    return gcc ? gcc : path;
}

/* The one version in its prefix that no compiler with a version in its name accounts for. */
static int major_by_directories(cp_machine *machine, const compiler *found) {
    cp_arena *arena = machine->arena;
    cp_vector dirs = {0};
    int major = 0;
    const char *patterns = found->is_clang ? "lib/clang/#*" : "lib/gcc/*/#* lib64/gcc/*/#*";
    CP_EACH_WORD(arena, pattern, patterns) {
        cp_disk_glob(machine, found->prefix, pattern, &dirs);
    }
    CP_EACH(const char, dir, &dirs) {
        int number = cp_version_parse(cp_basename(dir)).number[0];
        const char *versioned = cp_format(arena, "%s/bin/%s-%d", found->prefix,
                                          found->is_clang ? "clang" : "gcc", number);
        if (cp_disk_is_same(machine, versioned, found->path))
            return number;
        if (!cp_disk_is_file(machine, versioned) && number != major)
            major = major ? -1 : number;
    }
    return major > 0 ? major : 0;
}

static compiler identify(cp_machine *machine, const char *path) {
    cp_arena *arena = machine->arena;
    const char *real = cp_disk_real_path(machine, path), *name = cp_basename(real);
    compiler found = {.path = path,
                      .is_clang = strstr(name, "clang") != NULL,
                      .prefix = cp_parent(arena, cp_parent(arena, real))};
    const char *dash = strrchr(name, '-'), *start = cp_disk_text(machine, real, 4);
    /* A script may start any compiler. */
    if (!start || !cp_after(start, "\177ELF") ||
        !(found.is_clang || strstr(name, "gcc") || strstr(name, "++")))
        return found;
    found.major = dash && cp_is_digit(dash[1]) ? cp_version_parse(dash + 1).number[0]
                                               : major_by_directories(machine, &found);
    return found;
}

static const cp_fix *select_compiler(cp_nvcc_check *check, const char *path) {
    enum {
        SURE_TO_READ_CCBIN = 13
    };
    cp_arena *arena = check->arena;
    const char *flags = cp_getenv(check->machine, "NVCC_APPEND_FLAGS");
    if (cp_major_of(check->machine, check->nvcc) >= SURE_TO_READ_CCBIN &&
        !strstr(nvcc_flags(check->machine), "-ccbin"))
        return cp_fix_set(arena, "NVCC_CCBIN", path);
    const char *option = cp_concat(arena, flags ? " " : "", "-ccbin ", path);
    /* The user's flags may hold a credential, so the shell repeats them. */
    return flags ? cp_fix_shell(arena, cp_shell_set_from(arena, "NVCC_APPEND_FLAGS",
                                                         "NVCC_APPEND_FLAGS", option))
                 : cp_fix_set(arena, "NVCC_APPEND_FLAGS", option);
}

static void flag_new_compiler(cp_nvcc_check *check, const compiler *found,
                              cp_compiler_bounds bounds, cupath_severity severity) {
    enum {
        OLDEST_GCC = 7
    };
    cp_machine *machine = check->machine;
    cp_arena *arena = check->arena;
    const char *fitting = NULL, *family = found->is_clang ? "clang" : "gcc";
    for (int major = bounds.gcc; !fitting && major >= OLDEST_GCC; major--)
        fitting = behind_caches(machine, cp_format(arena, "g++-%d", major));
    const char *prefix = cp_conda_prefix_of(machine, check->nvcc);
    const char *package = cp_format(arena, "g++-%d", bounds.gcc);
    const cp_fix *install =
        fitting  ? NULL
        : prefix ? cp_fix_conda(machine, prefix, NULL,
                                CP_LIST(arena, cp_format(arena, "gxx=%d", bounds.gcc)))
                 : cp_fix_system_package(machine, NULL, package,
                                         cp_format(arena, "gcc%d-c++", bounds.gcc));
    const char *path = fitting  ? fitting
                       : prefix ? cp_join(arena, prefix, "bin/g++")
                                : cp_join(arena, "/usr/bin", package);
    CP_FLAG(check, CP_NEW_HOST_COMPILER, severity,
            cp_format(arena, "%s accepts %s %d at most, and would start %s %d (%s).",
                      cp_named_with_path(check->machine, check->nvcc), family,
                      found->is_clang ? bounds.clang : bounds.gcc, family, found->major,
                      found->path),
            {found->path},
            fitting || install ? cp_fix_then(arena, install, select_compiler(check, path)) : NULL,
            .advice = cp_concat(arena, fitting ? fitting : package, " fits.", ""));
}

/* That of the headers which it compiles against. Conda's compilers bring their own, and old. */
static cp_version glibc_of(cp_machine *machine, const compiler *found) {
    cp_arena *arena = machine->arena;
    if (cp_is_conda_prefix(machine, found->prefix))
        return (cp_version){0};
    const char *features = cp_disk_text(machine, "/usr/include/features.h", CP_LARGEST_HEADER);
    cp_version stated =
        cp_macros_version(arena, features ? features : "", "__GLIBC__ __GLIBC_MINOR__");
    return stated.count == 2 ? stated : cp_version_parse(cp_glibc_version(machine));
}

static void flag_new_glibc(cp_nvcc_check *check, cp_version glibc, cp_version bound,
                           cupath_severity severity) {
    static const cp_version last_for_13_0 = {2, {2, 41}};
    cp_arena *arena = check->arena;
    cp_version fitting = {2, {13, cp_version_older(last_for_13_0, glibc) ? 2 : 0}};
    /* The runtime moves with nvcc, which neither a framework nor the hardware may allow. */
    const cp_fix *install = !cp_cannot_run(check->resolver, fitting.number[0]) &&
                                    !cp_cuda_frameworks(check->machine)->count
                                ? cp_fix_toolchain(check->resolver, fitting, check->nvcc)
                                : NULL;
    CP_FLAG(check, CP_NEW_GLIBC, severity,
            cp_format(arena,
                      "The headers of %s contradict those of glibc after %s, and this is glibc %s.",
                      cp_named_with_path(check->machine, check->nvcc),
                      cp_version_text(arena, bound), cp_version_text(arena, glibc)),
            {check->nvcc->path},
            install && !install->obstacle ? cp_fix_then(arena, install, cp_fix_use_view(arena))
                                          : NULL,
            .advice = cp_format(arena, "nvcc %s or later fits.", cp_version_text(arena, fitting)),
            .alternative = "Use conda-forge's gxx as the host compiler, since it brings the "
                           "headers of an older glibc.");
}

static void flag_no_compiler(cp_nvcc_check *check) {
    const char *prefix = cp_conda_prefix_of(check->machine, check->nvcc);
    CP_FLAG(check, CP_NO_HOST_COMPILER, CUPATH_NOTE,
            cp_format(check->arena, "%s needs a host compiler, and there is no %s on PATH.",
                      cp_named_with_path(check->machine, check->nvcc), CP_PER_OS("g++", "cl.exe")),
            {check->nvcc->path},
            prefix
                ? cp_fix_conda(check->machine, prefix, NULL, CP_LIST(check->arena, "cxx-compiler"))
                : cp_fix_system_package(check->machine, NULL, "g++", "gcc-c++"),
            .advice = CP_PER_OS(NULL, "Visual Studio's x64 Native Tools Command Prompt has it."));
}

static const char *header_text(cp_machine *machine, const char *include, const char *name) {
    const char *text =
        include ? cp_disk_text(machine, cp_join(machine->arena, include, name), CP_LARGEST_HEADER)
                : NULL;
    return text ? text : "";
}

void cp_check_host_compiler(cp_nvcc_check *check, const char *include, cupath_severity severity) {
    const char *label = cp_label_of(check->machine, check->nvcc);
    cp_machine *machine = check->machine;
    cp_arena *arena = check->arena;
    const char *path = compiler_path(machine);
    check->host = path ? cp_basename(path) : named_compiler(machine);
    if (!check->host) {
        flag_no_compiler(check);
        cp_note_obstacle(check, "nvcc has no host compiler");
    }
    if (!path || CP_IS_WINDOWS)
        return;
    compiler found = identify(machine, path);
    if (found.major)
        check->host = cp_format(arena, "%s %d", found.is_clang ? "clang" : "gcc", found.major);
    cp_compiler_bounds bounds =
        cp_header_compiler_bounds(header_text(machine, include, "crt/host_config.h"));
    int newest = found.is_clang ? bounds.clang : bounds.gcc;
    if (newest && found.major > newest &&
        !strstr(nvcc_flags(machine), "-allow-unsupported-compiler")) {
        flag_new_compiler(check, &found, bounds, severity);
        cp_note_obstacle(check, cp_format(arena, "%s is too new for %s", check->host, label));
    }
    cp_version bound = cp_header_glibc_bound(header_text(machine, include, "crt/math_functions.h"));
    cp_version glibc = bound.count ? glibc_of(machine, &found) : bound;
    if (!cp_version_older(bound, glibc))
        return;
    flag_new_glibc(check, glibc, bound, severity);
    cp_note_obstacle(check, cp_format(arena, "glibc %s is too new for %s",
                                      cp_version_text(arena, glibc), label));
}
