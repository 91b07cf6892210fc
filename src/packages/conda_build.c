/* Another build of a package that conda installed. */
#include "catalog/hardware.h"
#include "catalog/releases.h"
#include "facts/gpu.h"
#include "packages/remedies.h"

/* A package that has builds for the CPU too says in each build's name which it is. One that has
 * none, as CuPy, does not. */
static const char *cuda_build_of(const cp_subject *package, const cp_conda_record *record) {
    const cp_problem *problem = cp_first_problem(package);
    bool has_both =
        (problem && problem->package_code == CP_PACKAGE_CPU_BUILD) ||
        (record->build && (strstr(record->build, "cuda") || strstr(record->build, "cpu")));
    return cp_concat(package->arena, record->name, has_both ? "=*=*cuda*" : "=*", "");
}

/* The solver may drop a package that is not named, to make room. One that the framework itself
 * brought is the framework's to replace. */
static void add_extensions(const cp_subject *package, const cp_vector *packages, bool picks_builds,
                           cp_vector *specs) {
    const cp_conda_record *own =
        cp_conda_package_of(package->machine, package->distribution, false);
    CP_EACH(const cp_subject, other, packages) {
        const cp_conda_record *record =
            other->host == package
                ? cp_conda_package_of(package->machine, other->distribution, false)
                : NULL;
        if (record && !cp_conda_depends_on(package->arena, own, record->name))
            cp_push(package->arena, specs,
                    picks_builds && other->row->flags & CP_BUILT_WITH_HOST
                        ? cuda_build_of(other, record)
                        : record->name);
    }
}

/* These packages hold nothing, and keep another to its build for the CPU. */
static const cp_fix *drop_cpu_pins(cp_machine *machine, const char *prefix, const char *name) {
    cp_arena *arena = machine->arena;
    const cp_own_channel *own = &cp_framework_channel;
    cp_vector installed = {0}, pins = CP_LIST(arena, cp_concat(arena, name, "-cpu", ""),
                                              cp_equal(name, own->name) ? own->cpu_pin : NULL);
    CP_EACH(const char, pin, &pins) {
        cp_push(arena, &installed, cp_conda_package(machine, prefix, pin) ? pin : NULL);
    }
    return cp_fix_conda_unpin(machine, prefix, installed);
}

/* Conda's solver knows the builds. It needs to hear only which CUDA the hardware takes. */
cp_remedy cp_conda_build(const cp_subject *package, const cp_vector *packages, const char *prefix) {
    cp_machine *machine = package->machine;
    cp_arena *arena = package->arena;
    const cp_conda_record *record = cp_conda_package_of(machine, package->distribution, false);
    int major = cp_newest_major_for(package);
    if (!major)
        return (cp_remedy){.advice = cp_nodes_apart_by_major(package->resolver)};
    cp_vector gpus = cp_gpus_to_suit(package->resolver);
    cp_version least = cp_first_release_for_gpus(&gpus);
    if (!record || least.number[0] > major)
        return (cp_remedy){0};
    const cp_problem *problem = cp_first_problem(package);
    cp_problem_code code = problem ? problem->package_code : CP_DOUBT;
    if (code == CP_PACKAGE_WRONG_GPU && major == cp_major_of_package(package) &&
        !cp_version_older(package->release, least))
        return (cp_remedy){0};
    /* Within one major, only code from a later release is too new for a driver. */
    cp_version end = {1, {major + 1}};
    if (code == CP_PACKAGE_OLD_DRIVER && major == cp_major_of_package(package)) {
        end = cp_release_of_driver(cp_driver_to_suit(package->resolver));
        if (end.number[0] != major || cp_version_older(end, least))
            return (cp_remedy){0};
        end.number[1]++;
    }
    const char *channel = cp_conda_channel(arena, record);
    const cp_own_channel *own =
        channel && cp_equal(channel, cp_framework_channel.name) ? &cp_framework_channel : NULL;
    cp_vector specs = CP_LIST(arena, cuda_build_of(package, record));
    add_extensions(package, packages, !own, &specs);
    if (!own)
        cp_extend(arena, &specs, cp_bounds_for_gpu(package, package->row->checks, major));
    cp_push(arena, &specs,
            cp_format(arena, "%s%s<%s", own ? own->cuda_pin : "cuda-version",
                      least.count ? cp_concat(arena, ">=", cp_version_text(arena, least), ",") : "",
                      cp_version_text(arena, end)));
    const cp_fix *before = cp_fix_then(arena, drop_cpu_pins(machine, prefix, record->name),
                                       cp_fix_conda_driver(machine, prefix, major));
    const cp_fix *install = cp_fix_conda(machine, prefix, own ? own->options : NULL, specs);
    install = cp_fix_replacing(arena, install, CP_LIST(arena, package->distribution->name));
    return (cp_remedy){.fix = cp_fix_then(arena, before, install)};
}
