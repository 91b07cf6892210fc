/* Installs components of one toolkit release, with the package manager that is in use. */
#include "fix/fix.h"
#include "sources/python.h"

static const char *as_conda_prefix(cp_machine *machine, const char *dir) {
    return cp_is_conda_prefix(machine, dir) ? dir : NULL;
}

const char *cp_conda_prefix_of(cp_machine *machine, const cp_candidate *candidate) {
    return cp_site_of(machine, candidate)
               ? NULL
               : as_conda_prefix(machine, cp_conda_prefix_around(machine->arena,
                                                                 cp_root_of(machine, candidate)));
}

/* The components that must share a release, all of which exist for each one. Others, such as
 * nvFatbin, began in the middle of a major. */
static bool is_tied_to_release(cp_arena *arena, const cp_component *component) {
    CP_EACH_WORD(arena, name, "cudart crt nvcc nvvm nvrtc nvjitlink") {
        if (cp_component_named(CUPATH_HEADER, name)->product == component->product)
            return true;
    }
    return false;
}

/* Only a product that is numbered as CUDA is sure to have a version that starts so. */
static const char *wheel_requirement(cp_arena *arena, const cp_component *component,
                                     cp_version release) {
    const char *name = cp_wheel_to_install(arena, component, release.number[0]);
    unsigned flags = component->product->flags;
    if (!name || !(flags & CP_NUMBERED_AS_CUDA) || flags & CP_ANY_MAJOR)
        return name;
    if (!is_tied_to_release(arena, component))
        release = cp_version_cut(release, 1);
    return release.count == 1 && cp_match("*-cu#", name)
               ? name
               : cp_format(arena, "%s==%s.*", name, cp_version_text(arena, release));
}

static const cp_fix *install_wheels(cp_machine *machine, const cp_vector *components,
                                    cp_version release, const char *site) {
    cp_arena *arena = machine->arena;
    cp_vector words = {0};
    CP_EACH(const cp_component, component, components) {
        const char *requirement = wheel_requirement(arena, component, release);
        cp_push_unique(arena, &words, requirement);
    }
    return words.count ? cp_fix_pip(machine, site, CP_INSTALL,
                                    release.count == 1 ? "--upgrade" : NULL, words)
                       : NULL;
}

static const cp_fix *install_conda_packages(cp_machine *machine, const cp_vector *components,
                                            cp_version release, const char *prefix) {
    cp_arena *arena = machine->arena;
    cp_vector words = {0};
    const char *version = cp_version_text(arena, release);
    CP_EACH(const cp_component, component, components) {
        const char *name = cp_conda_package_to_install(arena, component, release.number[0]);
        if (name && release.count > 1 && is_tied_to_release(arena, component))
            name = cp_concat(arena, name, "=", version);
        if (name)
            cp_push_unique(arena, &words, name);
    }
    if (!words.count)
        return NULL;
    cp_push(arena, &words, cp_concat(arena, "cuda-version=", version, ""));
    return cp_fix_conda(machine, prefix, NULL, words);
}

const cp_fix *cp_fix_install_all(cp_machine *machine, const cp_vector *components,
                                 cp_version release, const cp_candidate *beside) {
    const char *site = beside ? cp_site_of(machine, beside) : NULL;
    const char *prefix = beside ? cp_conda_prefix_of(machine, beside) : NULL;
    if (!site && !prefix)
        prefix = as_conda_prefix(machine, cp_python_of(machine)->prefix);
    release = cp_version_cut(release, 2);
    const cp_fix *fix = prefix ? install_conda_packages(machine, components, release, prefix)
                               : install_wheels(machine, components, release, site);
    return cp_fix_for_major(machine->arena, fix, release.number[0]);
}

const cp_fix *cp_fix_install(cp_machine *machine, const cp_component *component, cp_version release,
                             const cp_candidate *beside) {
    cp_vector one = {0};
    cp_push(machine->arena, &one, component);
    return cp_fix_install_all(machine, &one, release, beside);
}
