/* A package's need of the other packages that hold its use of the GPU. */
#include "judge/needs.h"
#include "judge/python.h"

/* The module that a distribution's name stands for: cuda.bindings, or rmm for rmm-cu13. */
static const char *module_of(cp_arena *arena, const char *name, char separator) {
    const char *suffix = strrchr(name, '-');
    if (suffix && cp_matches_any("-cu# -cuda#x -cuda#", suffix))
        name = cp_copy_n(arena, name, (size_t)(suffix - name));
    return cp_replace_char(arena, name, '-', separator);
}

static bool is_there(const cp_subject *package, const char *module) {
    const char *path = cp_join(package->arena, package->distribution->site,
                               cp_replace_char(package->arena, module, '.', '/'));
    return cp_disk_is_dir(package->machine, path);
}

/* When importing the package imports the module of this distribution, if that is absent. */
static cp_when when_missed(const cp_subject *package, const char *name) {
    cp_when first = CP_RUNS_UNSEEN;
    for (const char *separator = "._"; *separator; separator++) {
        if (is_there(package, module_of(package->arena, name, *separator)))
            return CP_RUNS_UNSEEN;
    }
    for (const char *separator = "._"; *separator; separator++) {
        cp_when when = cp_when_it_imports(package->machine, package->distribution,
                                          module_of(package->arena, name, *separator));
        first = when < first ? when : first;
    }
    return first;
}

/* The list of its extras that are for the GPU: the one for its CUDA major, or else any such. */
static const char *gpu_extras(const cp_subject *package) {
    int major = cp_major_of_package(package);
    major = major ? major : cp_major_to_install(package->resolver);
    cp_vector extras = {0};
    CP_EACH(const char, extra, &cp_metadata_of(package->machine, package->distribution)->extras) {
        if (cp_is_among(extra, "gpu cuda") ||
            (cp_matches_any("cu# cuda#", extra) &&
             cp_version_parse(strpbrk(extra, "0123456789")).number[0] == major))
            cp_push(package->arena, &extras, extra);
    }
    return cp_join_all(package->arena, &extras, " ");
}

static cp_problem judge_requirement(const cp_subject *package, const cp_need *need) {
    cp_arena *arena = package->arena;
    const cp_requirement *requirement = need->demand->requirement;
    cp_when when = when_missed(package, requirement->name);
    /* One that is built for no CUDA of its own has no other way to the GPU. */
    if (when == CP_RUNS_UNSEEN || (when == CP_RUNS_MAYBE && package->release.count))
        return (cp_problem){0};
    const cp_distribution *own = package->distribution;
    const char *text =
        need->demand->is_optional
            ? cp_format(arena, "%s[%s]==%s", own->name,
                        cp_replace_char(arena, gpu_extras(package), ' ', ','), own->version)
            : cp_requirement_text(arena, requirement);
    return (cp_problem){
        CP_PACKAGE_NO_PACKAGE,
        .reason = cp_format(arena, "it needs %s, which is not installed", requirement->name),
        .fix = cp_fix_pip(package->machine, package->distribution->site, CP_INSTALL, NULL,
                          CP_LIST(arena, text)),
        .reach = when == CP_RUNS_ALWAYS ? CP_AT_START : CP_ON_THE_GPU,
        .leaves_cpu = when == CP_RUNS_GUARDED && package->contents.can_stay_on_cpu};
}

void cp_need_requirements(cp_subject *package) {
    if (!cp_is_installed(package) || package->row->names || !package->uses_cuda)
        return;
    cp_vector demands =
        cp_demands_with(package->machine, package->distribution, gpu_extras(package));
    CP_EACH(const cp_demand, demand, &demands) {
        const char *name = demand->requirement->name;
        if (cp_is_named_for_gpu(name) && !cp_product_of_wheel(package->machine, name) &&
            !cp_distribution_named(package->machine, name))
            cp_add_need(package->arena, &package->needs,
                        (cp_need){judge_requirement, .demand = demand});
    }
}
