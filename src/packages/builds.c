/* Which of a framework's builds suit the driver, the GPUs and the other packages. */
#include "catalog/hardware.h"
#include "packages/remedies.h"

bool cp_runs_major(const cp_judged *package, int major) {
    cp_vector gpus = cp_deciding_gpus(package->resolver);
    CP_EACH(const cp_gpu, gpu, &gpus) {
        if (gpu->architecture && gpu->architecture < cp_requirements_of(major).oldest_gpu)
            return false;
    }
    return !cp_cannot_run(package->resolver, major);
}

bool cp_shares_cudnn(const cp_judged *package, const cp_vector *packages, int major,
                     const char *cudnn) {
    cp_machine *machine = package->machine;
    const cp_framework *row = package->row;
    bool needs_it = cp_is_among("cudnn", row->checks) || cp_is_among("cudnn", row->uses);
    cp_vector wheels = cp_distributions_like(machine, needs_it ? "nvidia-cudnn-cu#" : NULL);
    CP_EACH(const cp_distribution, wheel, &wheels) {
        bool differs = cp_named_release(wheel->name, "").number[0] != major ||
                       cp_version_differs(cp_version_cut(cp_version_parse(cudnn), 1),
                                          cp_version_parse(wheel->version));
        cp_vector demands = differs ? cp_demands_on(machine, wheel->name, false) : (cp_vector){0};
        CP_EACH(const cp_demand, demand, &demands) {
            if (demand->by != package->distribution && !cp_must_change(packages, demand->by))
                return false;
        }
    }
    return true;
}

static bool is_x86(const cp_judged *package) {
    return cp_equal(cp_processor_of(package->machine)->name, "x86_64");
}

bool cp_suits_hardware(const cp_judged *package, const cp_framework_build *build) {
    enum {
        OLDEST_FOR_ARM = 1206
    };
    cp_version release = cp_version_parse(build->cuda);
    cp_vector gpus = cp_deciding_gpus(package->resolver);
    CP_EACH(const cp_gpu, gpu, &gpus) {
        int sm = gpu->architecture;
        if (sm && (cp_is_jetson(sm) || sm < build->oldest_gpu ||
                   (build->newest_gpu && sm / 10 > build->newest_gpu / 10)))
            return false;
    }
    bool exists =
        is_x86(package) ||
        (package->row->index && release.number[0] * 100 + release.number[1] >= OLDEST_FOR_ARM);
    return exists && cp_runs_major(package, release.number[0]);
}

bool cp_is_on_pypi(const cp_judged *package, const cp_framework_build *build) {
    return !package->row->index || (build->is_on_pypi && is_x86(package) && !CP_IS_WINDOWS);
}

int cp_side_of(const cp_judged *package, const cp_framework_build *build) {
    cp_version installed = cp_version_cut(cp_version_parse(package->distribution->version), 2);
    cp_pep440 exact;
    if (cp_version_older(installed, cp_version_parse(build->first)))
        return 1;
    bool is_nightly = cp_pep440_parse(package->distribution->version, &exact) &&
                      (exact.dev >= 0 || exact.pre >= 0);
    return cp_version_older(installed, cp_version_parse(build->end)) && !is_nightly ? 0 : -1;
}

static bool is_installed(const cp_judged *package, const cp_framework_build *build) {
    return !cp_side_of(package, build) &&
           cp_version_same(cp_version_parse(build->cuda), package->release);
}

/* The same release if it can be, else the next newer, else the last older one. */
static bool is_no_further(const cp_judged *package, const cp_framework_build *build,
                          const cp_framework_build *best) {
    int side = cp_side_of(package, build), other = cp_side_of(package, best);
    if (side != other)
        return !side || (side > 0 && other);
    return !side ||
           (side > 0
                ? !cp_version_older(cp_version_parse(best->first), cp_version_parse(build->first))
                : !cp_version_older(cp_version_parse(build->end), cp_version_parse(best->end)));
}

const cp_framework_build *cp_nearest_build(const cp_judged *package, const cp_vector *packages,
                                           bool only_pypi) {
    const cp_framework_build *best = NULL;
    for (const cp_framework_build *build = package->row->builds; build && build->first; build++) {
        if (cp_suits_hardware(package, build) && !is_installed(package, build) &&
            (!only_pypi || cp_is_on_pypi(package, build)) &&
            (build->needs_no_cudnn ||
             cp_shares_cudnn(package, packages, cp_version_parse(build->cuda).number[0],
                             build->cudnn)) &&
            (!best || is_no_further(package, build, best)))
            best = build;
    }
    return best;
}
