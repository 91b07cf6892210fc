/* The compilers and their files that a package seeks at run time, each by its own search. */
#include "catalog/gpus.h"
#include "catalog/products.h"
#include "catalog/releases.h"
#include "catalog/targets.h"
#include "facts/gpu.h"
#include "fix/toolchain.h"
#include "judge/needs.h"
#include "judge/nvcc.h"
#include "judge/opened.h"
#include "judge/preloads.h"
#include "sources/python.h"

static const cp_component *component_of(const cp_sought *sought) {
    return cp_component_named(sought->kind, sought->name);
}

/* ---- Its search ---- */

/* Of NAME, or for NAME:OPTION that of the option among its words. NULL if there is none. */
static const char *value_of(cp_machine *machine, const char *name) {
    const char *option = strchr(name, ':');
    if (!option)
        return cp_getenv(machine, name);
    const char *rest = cp_getenv(machine, cp_copy_n(machine->arena, name, (size_t)(option - name)));
    const char *value = NULL;
    /* The last mention wins. */
    while (rest && (rest = strstr(rest, option + 1)) != NULL) {
        rest += strlen(option + 1);
        rest += *rest == '=';
        value = cp_next_field(machine->arena, &rest,
                              *rest == '"'    ? "\""
                              : *rest == '\'' ? "'"
                                              : " ");
    }
    return value;
}

/* Sets NAME, or for NAME:OPTION adds the option to its words. */
static const cp_fix *fix_value(cp_machine *machine, const char *name, const char *value) {
    cp_arena *arena = machine->arena;
    const char *option = strchr(name, ':');
    if (!option)
        return cp_fix_set(arena, name, value);
    const char *variable = cp_copy_n(arena, name, (size_t)(option - name));
    const char *quote = strchr(value, ' ') ? "\"" : "";
    cp_vector words = CP_LIST(arena, cp_getenv(machine, variable),
                              cp_format(arena, "%s=%s%s%s", option + 1, quote, value, quote));
    return cp_fix_set(arena, variable, cp_join_all(arena, &words, " "));
}

/* The directories or files that the start of a place stands for. Sets `rest` to what follows. */
static cp_vector bases_of(const cp_subject *package, const char *place, const char **rest) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    size_t length = strchr("$@", *place) ? strcspn(place, "/!") : 0;
    const char *start = cp_copy_n(arena, place, length);
    cp_vector bases = {0};
    *rest = cp_copy_n(arena, place + length, strcspn(place + length, "!"));
    *rest += length && **rest == '/';
    if (cp_equal(start, "$PATH"))
        return cp_command_dirs(machine);
    if (*start == '$')
        cp_absolute_entries(machine, value_of(machine, start + 1), CP_PATH_LIST_SEPARATOR, &bases);
    else if (cp_equal(start, "@conda"))
        cp_push(arena, &bases, cp_conda_prefix_of_site(machine, package->distribution->site));
    else if (cp_equal(start, "@driver"))
        cp_push(arena, &bases, cp_parent(arena, cp_loader_gives(machine, "libcuda.so.1")->path));
    else if (cp_equal(start, "@toolkit"))
        cp_push(arena, &bases,
                cp_concat(arena, "/usr/local/cuda-", cp_version_text(arena, package->release), ""));
    else if (cp_equal(start, "@wheel"))
        cp_push(arena, &bases,
                cp_wheel_root_in(arena, cp_import_dir(machine, package->distribution), &cp_nvcc,
                                 cp_major_of_package(package)));
    else
        cp_push(arena, &bases, cp_import_dir(machine, package->distribution));
    return bases;
}

/* The file that it would take, or NULL. `dead_end` gets the variable that ended the search. */
static const char *seek(const cp_subject *package, const cp_sought *sought, const char **dead_end) {
    cp_machine *machine = package->machine;
    const char *suffix = CP_PER_OS("", sought->kind == CUPATH_TOOL ? ".exe" : "");
    CP_EACH_WORD(package->arena, place, sought->places) {
        const char *rest;
        cp_vector bases = bases_of(package, place, &rest), paths = {0};
        CP_EACH(const char, base, &bases) {
            if (*rest)
                cp_disk_glob(machine, base, cp_concat(package->arena, rest, suffix, ""), &paths);
            else
                cp_push(package->arena, &paths, base);
        }
        CP_EACH(const char, path, &paths) {
            if (cp_disk_is_file(machine, path))
                return path;
        }
        if (bases.count && cp_ends_with(place, "!")) {
            *dead_end = cp_copy_n(package->arena, place + 1, strcspn(place + 1, "/!"));
            return NULL;
        }
    }
    return NULL;
}

/* ---- What it needs of a copy ---- */

static bool is_compiler(const cp_sought *sought) {
    return cp_is_among(sought->name, "nvcc ptxas tileiras") ||
           (sought->kind == CUPATH_LIB && cp_equal(sought->name, "nvvm"));
}

/* From the other compilers, PTX for an older GPU serves too. */
static bool must_know_the_gpu(const cp_sought *sought) {
    return sought->kind == CUPATH_TOOL && !sought->can_be_old;
}

static cp_version release_of(cp_machine *machine, cp_candidate *copy) {
    cp_version stated = cp_equal(copy->component->name, "ptxas")
                            ? cp_release_in_tool(machine, copy->path)
                            : (cp_version){0};
    return stated.count ? stated : cp_release_of(machine, copy);
}

/* Why this copy does not compile for the GPU and the driver, or NULL. */
static const char *misfit_of(const cp_subject *package, const cp_need *need, cp_candidate *copy) {
    cp_arena *arena = package->arena;
    cp_version release = is_compiler(need->sought) && need->gpu ? release_of(package->machine, copy)
                                                                : (cp_version){0};
    if (!release.count)
        return NULL;
    int gpu = need->gpu->architecture, major = release.number[0];
    const char *label =
        cp_format(arena, "%s %s", need->sought->name, cp_version_text(arena, release));
    bool is_too_old =
        must_know_the_gpu(need->sought) && cp_version_older(release, cp_first_release_for_gpu(gpu));
    if (is_too_old || gpu < cp_requirements_of(major).oldest_gpu)
        return cp_format(arena, "%s cannot compile for sm_%d", label, gpu);
    const char *why = cp_is_driver_branch(cp_driver_branch(package->resolver))
                          ? cp_driver_cannot_run(package->resolver, major)
                          : NULL;
    return why ? cp_format(arena, "%s is too new: %s", label, why) : NULL;
}

/* PyTorch's builder, and the packages that copy it, refuse an nvcc of another major. */
static const char *misfit_to_framework(const cp_subject *package, cp_candidate *nvcc) {
    int major = cp_major_of(package->machine, nvcc), wanted = cp_major_of_package(package);
    return major && wanted && major != wanted
               ? cp_format(package->arena, "%s is not for CUDA %d",
                           cp_label_of(package->machine, nvcc), wanted)
               : NULL;
}

/* ---- The fix ---- */

/* The release to install: its own or the usual one, unless the hardware needs another. */
static cp_version release_to_install(const cp_subject *package) {
    cp_resolver *resolver = package->resolver;
    cp_version release =
        package->release.count > 1 ? package->release : cp_release_to_compile_with(resolver);
    cp_version needed = cp_first_release_for_gpus(cp_visible_gpus(resolver));
    if (cp_version_differs(package->release, release))
        release = package->release;
    int runnable = cp_newest_runnable_major(resolver, release.number[0]);
    if (runnable && runnable != release.number[0])
        release = cp_any_release_of(runnable);
    return cp_version_older(release, needed) ? needed : release;
}

/* An option names one directory for all that it seeks, so those files must be of one major too. */
static bool takes_own_major(const cp_sought *sought) {
    return cp_equal(sought->name, "nvcc") || strchr(sought->places, ':');
}

static cp_candidate *fitting_copy(const cp_subject *package, const cp_need *need) {
    cp_resolver *resolver = package->resolver;
    cp_candidate *copy = cp_choose(resolver, cp_search_for(resolver, component_of(need->sought)));
    return copy && !misfit_of(package, need, copy) &&
                   !(takes_own_major(need->sought) && misfit_to_framework(package, copy))
               ? copy
               : NULL;
}

static bool is_whole(const cp_subject *package, cp_candidate *nvcc) {
    cp_nvcc_check check = {package->resolver, package->machine, package->arena, .nvcc = nvcc};
    cp_check_nvcc_installation(&check, true);
    return !check.obstacle;
}

/* The package's own variable that comes first in its search, else such an option, else NULL.
 * `below` gets the path from its value to the file. A view sets the others. */
static const char *variable_of(cp_arena *arena, const cp_sought *sought, const char **below) {
    const char *found = NULL;
    CP_EACH_WORD(arena, place, sought->places) {
        size_t length = strcspn(place, "/");
        const char *name = cp_copy_n(arena, place + 1, length ? length - 1 : 0);
        if (*place != '$' || cp_is_among(name, "PATH CUDA_HOME CUDA_PATH"))
            break;
        *below = place + length;
        found = name;
        if (!strchr(name, ':'))
            break;
    }
    return found;
}

static bool looks_where_installed(cp_machine *machine, const cp_sought *sought,
                                  cp_version release) {
    const char *places = sought->places;
    if (cp_is_conda_prefix(machine, cp_python_of(machine)->prefix))
        return strstr(places, "@conda") || strstr(places, "$PATH");
    return (strstr(places, "nvidia/cu") || strstr(places, "@wheel")) &&
           !(cp_equal(sought->name, "nvcc") && release.number[0] < CP_FIRST_MERGED_WHEELS);
}

/* Installs a copy that fits unless there is one, and then makes the package find it. */
static const cp_fix *supply(const cp_subject *package, const cp_need *need, bool has_wrong_copy) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const cp_sought *sought = need->sought;
    cp_candidate *good = fitting_copy(package, need);
    const char *below = "", *variable = variable_of(arena, sought, &below);
    cp_version release = release_to_install(package);
    bool is_nvcc = cp_equal(sought->name, "nvcc");
    const cp_fix *install = NULL;
    /* The wheel of ptxas holds nvcc too, and would bring that one's parts in any release. */
    bool brings_nvcc =
        cp_equal(sought->name, "ptxas") && release.number[0] >= CP_FIRST_MERGED_WHEELS;
    if (is_nvcc ? !(good && is_whole(package, good)) : !good && brings_nvcc)
        install = cp_fix_toolchain(package->resolver, release, NULL);
    else if (!good)
        install = cp_fix_install(machine, component_of(sought), release, NULL);
    if (!good && !install)
        return NULL;
    if (install && looks_where_installed(machine, sought, release) && !has_wrong_copy)
        return install;
    const char *path =
        install ? cp_compiler_file_after(machine, install, component_of(sought), release.number[0])
                : good->path;
    bool can_be_named = sought->kind == CUPATH_BITCODE || (sought->kind == CUPATH_TOOL && !is_nvcc);
    if (!variable || !can_be_named || !path || !cp_ends_with(path, below))
        return cp_fix_then(arena, install, cp_fix_use_view(arena));
    const char *value = cp_copy_n(arena, path, strlen(path) - strlen(below));
    return cp_fix_then(arena, install, fix_value(machine, variable, value));
}

/* ---- The need ---- */

static cp_problem judge_absent(const cp_subject *package, const cp_need *need,
                               const char *dead_end) {
    cp_arena *arena = package->arena;
    const char *title = cp_title_of_sought(arena, need->sought);
    const cp_candidate *good = fitting_copy(package, need);
    const char *where =
        dead_end ? cp_concat(arena, " in ", dead_end, "")
        : good && !(good->component->product->flags & CP_DRIVER)
            ? cp_concat(arena, ": it does not look in ", cp_parent(arena, good->path), "")
            : "";
    return (cp_problem){
        need->sought->kind == CUPATH_HEADER ? CP_PACKAGE_NO_HEADERS : CP_PACKAGE_NO_COMPILER,
        .reason = cp_format(arena, "it compiles kernels, and finds no %s%s", title, where),
        .fix = supply(package, need, dead_end != NULL)};
}

static cp_problem judge_nvcc(const cp_subject *package, const cp_need *need, cp_candidate *nvcc) {
    cp_nvcc_check check = {package->resolver, package->machine, package->arena, .nvcc = nvcc};
    cp_check_nvcc_installation(&check, true);
    cp_check_nvcc_surroundings(&check, CUPATH_ERROR);
    const cp_problem *first = cp_at(&check.problems, 0);
    const char *misfit = misfit_to_framework(package, nvcc);
    if (misfit)
        return (cp_problem){CP_PACKAGE_WRONG_COMPILER,
                            .reason = misfit,
                            {nvcc->path},
                            supply(package, need, true),
                            .proof = CP_LIKELY};
    cp_problem problem = {
        CP_PACKAGE_WRONG_COMPILER, .reason = check.obstacle, {first ? first->paths[0] : NULL}};
    CP_EACH(const cp_problem, each, &check.problems) {
        problem.fix = cp_fix_then(package->arena, problem.fix, each->fix);
    }
    return problem;
}

static cp_problem judge_sought(const cp_subject *package, const cp_need *need) {
    const char *dead_end = NULL, *path = seek(package, need->sought, &dead_end);
    if (!path)
        return judge_absent(package, need, dead_end);
    if (!is_compiler(need->sought))
        return (cp_problem){0};
    const cp_component *component = component_of(need->sought);
    cp_candidate *copy = cp_copy_at(package->resolver, component, path);
    const cp_inspection *file = cp_inspect(package->machine, component->kind, path);
    const char *misfit =
        file->flaw ? cp_format(package->arena, "%s cannot be used: %s", path, file->reason)
        : copy     ? misfit_of(package, need, copy)
                   : NULL;
    cp_problem problem = {0};
    if (misfit)
        problem = (cp_problem){
            CP_PACKAGE_WRONG_COMPILER, .reason = misfit, {path}, supply(package, need, true)};
    else if (copy && cp_equal(component->name, "nvcc"))
        problem = judge_nvcc(package, need, copy);
    if (!problem.reason && need->gpu && must_know_the_gpu(need->sought) &&
        !cp_is_gpu_architecture(need->gpu->architecture))
        problem =
            (cp_problem){.reason = cp_unlisted_gpu_text(package->arena, need->gpu->architecture)};
    if (problem.reason)
        problem.reason = cp_concat(package->arena, "it compiles kernels, and ", problem.reason, "");
    return problem;
}

/* Of the rows for one component, the last that holds for this GPU. */
static bool holds(const cp_subject *package, const cp_sought *sought, const cp_gpu *gpu) {
    if ((gpu ? gpu->architecture : 0) < sought->oldest_gpu ||
        !cp_has_sign(package->machine, package->distribution, sought->sign))
        return false;
    /* A stated driver is taken to be whole. */
    return !(component_of(sought)->product->flags & CP_DRIVER) ||
           (!package->machine->config->driver && cp_loader_gives(package->machine, "libcuda.so.1"));
}

static void need_on(cp_subject *package, const cp_sought *rows, const cp_gpu *gpu) {
    for (const cp_sought *sought = rows; sought->places; sought++) {
        bool is_last = holds(package, sought, gpu);
        for (const cp_sought *later = sought + 1; later->places; later++)
            is_last =
                is_last && !(cp_equal(later->name, sought->name) && holds(package, later, gpu));
        cp_proof proof = sought->for_most_uses ? CP_LIKELY : CP_PROVEN;
        if (is_last)
            cp_add_need(
                package->arena, &package->needs,
                (cp_need){judge_sought, CP_ON_THE_GPU, proof, .gpu = gpu, .sought = sought});
    }
}

void cp_need_sought(cp_subject *package) {
    const cp_sought *rows = package->row->seeks ? package->row->seeks : package->contents.seeks;
    if (!rows || !cp_is_installed(package) ||
        cp_distributions_like(package->machine, package->row->replaced_by).count)
        return;
    /* What it compiles goes into its framework's process. */
    cp_vector frameworks = cp_frameworks_of(package);
    CP_EACH(const cp_subject, framework, &frameworks) {
        package->release = package->release.count ? package->release : framework->release;
    }
    const cp_vector *gpus = &package->judge->deciding_gpus;
    CP_EACH(const cp_gpu, gpu, gpus) {
        need_on(package, rows, gpu->architecture ? gpu : NULL);
    }
    if (!gpus->count)
        need_on(package, rows, NULL);
}
