/* Another build of a package that conda installed. */
#include "catalog/hardware.h"
#include "facts/gpu.h"
#include "packages/remedies.h"

/* Conda's solver knows the builds. It needs to hear only which CUDA the hardware takes. */
cp_remedy cp_conda_build(const cp_judged *package, const char *prefix) {
    cp_arena *arena = package->arena;
    const cp_conda_record *record =
        cp_conda_package_of(package->machine, package->distribution, false);
    int major = cp_newest_major();
    while (cp_requirements_of(major).major && !cp_runs_major(package, major))
        major--;
    cp_vector gpus = cp_deciding_gpus(package->resolver);
    cp_version least = cp_first_release_for_gpus(&gpus);
    if (!record || !cp_requirements_of(major).major || least.number[0] > major)
        return (cp_remedy){0};
    const cp_fault *fault = cp_first_fault(package);
    if (fault->kind == CP_FAULT_GPU && major == cp_major_of_package(package) &&
        !cp_version_older(package->release, least))
        return (cp_remedy){0};
    const char *channel = cp_conda_channel(arena, record);
    const char *marker = channel && cp_equal(channel, "pytorch") ? "pytorch-cuda" : "cuda-version";
    cp_vector specs = CP_LIST(
        arena, cp_concat(arena, record->name, package->row->names ? "=*=*cuda*" : "", ""),
        cp_format(arena, "%s%s%s<%d", marker, least.count ? ">=" : "",
                  least.count ? cp_concat(arena, cp_version_text(arena, least), ",", "") : "",
                  major + 1));
    return (cp_remedy){.fix = cp_fix_conda(package->machine, prefix,
                                           cp_equal(marker, "pytorch-cuda") ? "-c nvidia" : NULL,
                                           specs)};
}
