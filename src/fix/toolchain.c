#include "fix/toolchain.h"

#include "catalog/companions.h"
#include "catalog/products.h"
#include "catalog/releases.h"
#include "resolve/choice.h"
#include "sources/python.h"

bool cp_is_for_compiling(const cp_component *component) {
    return cp_goes_with_nvcc(component) ||
           (component->kind == CUPATH_HEADER && component->product->flags & CP_TOOLKIT);
}

static bool is_release_of(cp_version release, int major) {
    return release.count >= 2 && release.number[0] == major;
}

cp_version cp_release_to_compile_with(cp_resolver *resolver) {
    cp_machine *machine = resolver->machine;
    const cp_vector *frameworks = cp_cuda_frameworks(machine);
    int major = cp_major_to_install(resolver);
    if (frameworks->count && !resolver->config->cuda && !cp_evidence_of(resolver)->major)
        major = cp_stated_release(machine, frameworks->items[0]).number[0];
    CP_EACH(const cp_distribution, framework, frameworks) {
        if (is_release_of(cp_stated_release(machine, framework), major))
            return cp_version_cut(cp_stated_release(machine, framework), 2);
    }
    cp_candidate *installed[] = {cp_choose_named(resolver, CUPATH_HEADER, "cudart"),
                                 cp_choose_named(resolver, CUPATH_LIB, "cudart"),
                                 cp_choose_named(resolver, CUPATH_LIB, "nvrtc"),
                                 cp_choose_named(resolver, CUPATH_TOOL, "nvcc")};
    for (size_t index = 0; index < CP_COUNT(installed); index++) {
        if (installed[index] && is_release_of(cp_release_of(machine, installed[index]), major))
            return cp_version_cut(cp_release_of(machine, installed[index]), 2);
    }
    /* A newer nvcc writes PTX that the driver cannot compile. */
    cp_version drivers = cp_release_of_driver(cp_driver_branch(resolver));
    return is_release_of(drivers, major) ? drivers : cp_any_release_of(major);
}

/* The component, and those that every kernel needs unless an nvcc is there with its own. */
static cp_vector components_with(cp_resolver *resolver, const cp_component *component, int major) {
    cp_arena *arena = resolver->arena;
    cp_candidate *nvcc = cp_choose_named(resolver, CUPATH_TOOL, "nvcc");
    cp_vector all = {0};
    cp_push(arena, &all, component);
    if (nvcc && cp_major_of(resolver->machine, nvcc) == major && !cp_goes_with_nvcc(component))
        return all;
    cp_push(arena, &all, cp_component_named(CUPATH_TOOL, "nvcc"));
    CP_EACH_WORD(arena, name, "nvvm crt cudart cccl") {
        cp_push(arena, &all, cp_component_named(CUPATH_HEADER, name));
    }
    return all;
}

/* Only NVIDIA's metapackage knows which version of these belongs to a release. CCCL's wheel stopped
 * following the toolkit's numbers after 13.2. */
static bool is_numbered_apart(const cp_component *component, cp_version release) {
    static const cp_version last_alike = {2, {13, 2}};
    return cp_equal(component->name, "cccl")
               ? cp_version_older(last_alike, release)
               : cp_is_among(component->name, "cublas cufft curand cusolver cusparse npp nvjpeg");
}

static const char *wheel_for(cp_machine *machine, const cp_component *component,
                             cp_version release) {
    cp_arena *arena = machine->arena;
    const char *name = cp_wheel_to_install(arena, component, release.number[0]);
    const char *version = cp_version_text(arena, release);
    if (!name)
        return NULL;
    /* A package that pins the wheel knows best. */
    if (release.count > 1 && is_numbered_apart(component, release))
        return cp_demands_on(machine, name, true).count
                   ? name
                   : cp_format(arena, "cuda-toolkit[%s]==%s.*", component->name, version);
    /* Others, such as nvFatbin, began in the middle of a major. */
    if (!cp_goes_with_nvcc(component) &&
        !cp_is_among(component->name, "nvrtc nvjitlink nvml cupti nvtx profiler"))
        version = cp_version_text(arena, cp_version_cut(release, 1));
    return component->product->flags & CP_NUMBERED_AS_CUDA &&
                   (strchr(version, '.') || !cp_match("*-cu#", name))
               ? cp_format(arena, "%s==%s.*", name, version)
               : name;
}

cp_vector cp_toolchain_wheels(cp_resolver *resolver, const cp_component *component,
                              cp_version release) {
    cp_vector words = {0}, all = components_with(resolver, component, release.number[0]);
    if (!cp_wheel_to_install(resolver->arena, component, release.number[0]))
        return words;
    CP_EACH(const cp_component, wanted, &all) {
        cp_push_unique(resolver->arena, &words, wheel_for(resolver->machine, wanted, release));
    }
    return words;
}

cp_vector cp_toolchain_conda(cp_resolver *resolver, const cp_component *component,
                             cp_version release) {
    cp_arena *arena = resolver->arena;
    const char *own = cp_conda_package_to_install(arena, component, release.number[0]);
    if (!own || release.number[0] < CP_FIRST_SPLIT_CONDA)
        return (cp_vector){0};
    cp_vector words = CP_LIST(arena, own);
    /* It depends on the runtime's headers, CCCL and a host compiler. */
    if (components_with(resolver, component, release.number[0]).count > 1)
        cp_push_unique(arena, &words, "cuda-nvcc");
    cp_push(arena, &words, cp_concat(arena, "cuda-version=", cp_version_text(arena, release), ""));
    return words;
}

/* For a release whose nvcc has no wheel: a conda environment of its own, inside Python's. */
static const cp_fix *in_new_conda_prefix(cp_machine *machine, cp_version release) {
    cp_arena *arena = machine->arena;
    const char *base = cp_python_of(machine)->prefix, *version = cp_version_text(arena, release);
    if (!base || !cp_disk_is_file(machine, cp_join(arena, base, "pyvenv.cfg")))
        base = cp_getenv_path(machine, CP_PER_OS("HOME", "USERPROFILE"));
    if (!base || release.number[0] < CP_FIRST_SPLIT_CONDA)
        return NULL;
    const char *prefix = cp_concat(arena, base, "/cuda-", version);
    const cp_fix *create =
        cp_fix_conda(machine, prefix, NULL,
                     CP_LIST(arena, "cuda-nvcc-impl", "cuda-cudart-dev", "cuda-cccl",
                             cp_concat(arena, "cuda-version=", version, "")));
    /* The command is that of an install, but for its verb. */
    cupath_action *action = create ? cp_at(&create->actions, 0) : NULL;
    if (action && action->command.count > 1)
        action->command.items[1] = "create";
    const char *home = cp_join(arena, prefix, CP_PER_OS(".", "Library"));
    const cp_fix *select = cp_fix_set(arena, "CUDA_HOME", home);
    if (cp_getenv(machine, "CUDA_PATH"))
        select = cp_fix_then(arena, select, cp_fix_set(arena, "CUDA_PATH", home));
    return cp_fix_then(arena, create, select);
}

const cp_fix *cp_fix_toolchain(cp_resolver *resolver, cp_version release,
                               const cp_candidate *beside) {
    cp_machine *machine = resolver->machine;
    const cp_component *nvcc = cp_component_named(CUPATH_TOOL, "nvcc");
    const char *site = beside ? cp_site_of(machine, beside) : NULL;
    const char *prefix = beside ? cp_conda_prefix_of(machine, beside) : NULL;
    const char *pythons = cp_python_of(machine)->prefix;
    bool has_wheel = release.number[0] >= CP_FIRST_MERGED_WHEELS;
    if (!prefix && (!site || !has_wheel) && cp_is_conda_prefix(machine, pythons))
        prefix = pythons;
    cp_vector specs = cp_toolchain_conda(resolver, nvcc, release);
    if (!prefix && !has_wheel)
        return in_new_conda_prefix(machine, release);
    const cp_fix *fix = !prefix       ? cp_fix_pip(machine, site, CP_INSTALL, NULL,
                                                   cp_toolchain_wheels(resolver, nvcc, release))
                        : specs.count ? cp_fix_conda(machine, prefix, NULL, specs)
                                      : NULL;
    return cp_fix_for_major(machine->arena, fix, release.number[0]);
}

const char *cp_compiler_file_after(cp_machine *machine, const cp_fix *install,
                                   const cp_component *component, int major) {
    cp_arena *arena = machine->arena;
    const cupath_action *last = cp_at(&install->actions, install->actions.count - 1);
    const char *place = last && last->place ? last->place : cp_at(&cp_python_of(machine)->sites, 0);
    if (!last || !place)
        return NULL;
    const char *root = cp_is_conda_prefix(machine, place)
                           ? CP_PER_OS(place, cp_join(arena, place, "Library"))
                           : cp_wheel_root_in(arena, place, &cp_nvcc, major);
    const char *dir = component->kind == CUPATH_BITCODE ? "nvvm/libdevice" : "bin";
    return cp_join(arena, cp_join(arena, root, dir), component->file);
}

const cp_fix *cp_fix_use_view(cp_arena *arena) {
    return cp_fix_eval(arena, CP_LIST(arena, "cupath", "env"));
}

const cp_fix *cp_fix_remake_view(cp_machine *machine, const char *path) {
    enum {
        DEEPEST = 6
    };
    cp_arena *arena = machine->arena;
    for (int depth = 0; depth < DEEPEST; depth++) {
        path = cp_parent(arena, path);
        if (cp_disk_is_dir(machine, cp_join(arena, path, ".cupath-view")))
            return cp_fix_run(arena, CP_LIST(arena, "cupath", "view", path));
        if (cp_disk_is_file(machine, cp_join(arena, path, ".cupath-manifest")) &&
            !strstr(path, "/.cupath-view/"))
            return cp_fix_use_view(arena);
    }
    return NULL;
}
