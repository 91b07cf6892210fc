/* Takes each package through the steps, and turns its faults into a verdict. */
#include "catalog/hardware.h"
#include "packages/judging.h"

const cp_fault *cp_first_fault(const cp_judged *package) {
    const cp_fault *first = NULL;
    CP_EACH(const cp_fault, fault, &package->faults) {
        if (!first || fault->kind < first->kind)
            first = fault;
    }
    return first;
}

static cp_judged *judged_for(const cp_vector *packages, const cp_distribution *distribution) {
    CP_EACH(cp_judged, package, packages) {
        if (package->distribution == distribution)
            return package;
    }
    return NULL;
}

/* A framework that falls back does so where it lacks a library, or has only the CPU's code. */
static cupath_readiness readiness_with(const cp_judged *package, const cp_fault *fault) {
    bool falls_back = package->row->flags & CP_FALLS_BACK;
    bool is_cpu_code = fault->kind == CP_FAULT_CPU_BUILD ||
                       (fault->kind == CP_FAULT_OVERWRITTEN && !fault->library && falls_back);
    bool lacks = fault->kind == CP_FAULT_MISMATCH || fault->kind == CP_FAULT_NO_LIBRARY;
    if (fault->kind == CP_FAULT_HOST && package->host && !fault->stops_import)
        return package->host->readiness;
    return is_cpu_code || (falls_back && lacks) ? CUPATH_PACKAGE_CPU : CUPATH_PACKAGE_FAILS;
}

static const char *what_is_unjudged(const cp_judged *package) {
    if (cp_visibility_of(package->machine)->hides_all)
        return "its libraries are found, but CUDA_VISIBLE_DEVICES hides every GPU";
    if (!cp_visible_gpus(package->resolver)->count)
        return "its libraries are found, but there is no GPU here to check: name one with --gpu";
    if (!cp_driver_version(package->resolver) && package->machine->config->states_gpus)
        return "it supports the GPU, but there is no driver here to check: name one with --driver";
    return NULL;
}

static void conclude(cp_judged *package) {
    const cp_fault *fault = cp_first_fault(package);
    const char *doubt = package->doubt ? package->doubt : what_is_unjudged(package);
    bool stops_import = false;
    CP_EACH(const cp_fault, each, &package->faults) {
        stops_import |= each->stops_import;
    }
    if (!fault) {
        package->readiness = doubt ? CUPATH_PACKAGE_UNKNOWN : CUPATH_PACKAGE_READY;
        package->reason = doubt ? doubt : package->remark;
        return;
    }
    package->readiness = readiness_with(package, fault);
    package->reason = fault->reason;
    if (package->readiness == CUPATH_PACKAGE_FAILS && !stops_import &&
        cp_is_builder(package->resolver)) {
        package->readiness = CUPATH_PACKAGE_UNKNOWN;
        package->reason = cp_concat(
            package->arena, "no GPU is here, and on one it would fail: ", fault->reason, "");
    }
}

/* False where the host's own fault is all that there is to say. */
static bool follows_host(cp_judged *package, const char *module, bool is_only_cuda) {
    bool is_linked = package->links_to_host;
    cp_arena *arena = package->arena;
    const cp_judged *host = package->host;
    const cp_fault *fault = host ? cp_first_fault(host) : NULL;
    if (!host && is_linked)
        cp_add_fault(package, (cp_fault){.kind = CP_FAULT_HOST,
                                         .reason = cp_format(
                                             arena, "it needs %s, which is not installed", module),
                                         .stops_import = true});
    else if (fault && (is_linked || package->row->flags & (CP_OWN_COMPILER | CP_ONE_PER_RELEASE)))
        cp_add_fault(package, (cp_fault){.kind = CP_FAULT_HOST,
                                         .reason = cp_format(arena,
                                                             fault->kind == CP_FAULT_CPU_BUILD
                                                                 ? "it needs a CUDA build of %s"
                                                                 : "it needs %s to use the GPU",
                                                             module),
                                         .stops_import = fault->stops_import ||
                                                         (fault->kind == CP_FAULT_CPU_BUILD &&
                                                          is_linked && is_only_cuda)});
    else if (host && is_linked && !host->binaries.count)
        package->doubt = cp_format(arena, "the libraries of %s cannot be found", module);
    else
        return true;
    return false;
}

static cp_version required_major(cp_machine *machine, cp_distribution *distribution) {
    CP_EACH(const cp_demand, demand, cp_demands_of(machine, distribution)) {
        const char *name = demand->requirement->name;
        const cp_product *product = cp_product_of_wheel(machine, name);
        if (product && (!demand->is_optional || distribution->framework) &&
            product->flags & CP_TOOLKIT)
            return cp_match("*-cu#", name) ? cp_named_release(name, "")
                                           : cp_any_release_of(cp_newest_major());
    }
    return (cp_version){0};
}

/* Triton compiles for the GPU that PyTorch uses. Only compiled models need it. */
static void take_hosts_verdict(cp_judged *package) {
    enum {
        OLDEST_GPU = 70
    };
    const cp_judged *host = package->host;
    package->release = host ? host->release : package->release;
    package->doubt = host ? host->doubt : "it runs through PyTorch, which is not installed";
    cp_vector gpus = cp_deciding_gpus(package->resolver);
    CP_EACH(const cp_gpu, gpu, &gpus) {
        if (gpu->architecture && gpu->architecture < OLDEST_GPU)
            package->doubt = cp_format(
                package->arena, "only compiled models need it, and it does not support sm_%d",
                gpu->architecture);
    }
}

static void judge_build(cp_judged *package, const cp_package_contents *contents) {
    const cp_framework *row = package->row;
    const cp_distribution *distribution = package->distribution;
    const char *module =
        row->module
            ? cp_join(package->arena, cp_import_dir(package->machine, distribution), row->module)
            : NULL;
    bool is_cuda = contents->uses_cuda || package->release.count;
    if (module && !cp_disk_is_dir(package->machine, module)) {
        package->doubt = "its files are not in site-packages, as with an editable install";
    } else if (row->flags & CP_OWN_COMPILER) {
        take_hosts_verdict(package);
    } else if (cp_matches_any("*+rocm* *+xpu*", distribution->version) &&
               !cp_visible_gpus(package->resolver)->count) {
        package->doubt = "it is built for another maker's GPUs";
    } else if (row->names && !is_cuda && !(row->flags & CP_ONLY_CUDA)) {
        cp_add_fault(package, (cp_fault){.kind = CP_FAULT_CPU_BUILD,
                                         .reason = row->pieces ? "its CUDA plugin is not installed"
                                                               : "it is built without CUDA"});
    } else {
        cp_judge_versions(package);
        if (!package->release.count && row->checks)
            package->release = required_major(package->machine, package->distribution);
        cp_judge_loading(package, contents);
        if (!package->release.count && package->host)
            package->release = package->host->release;
        if (!package->release.count && !row->names)
            package->release = required_major(package->machine, package->distribution);
        if (row->flags & CP_NEEDS_HEADERS && package->binaries.count)
            cp_judge_headers(package);
        cp_judge_hardware(package);
        if (row->names && !package->doubt && !(package->binaries.count && package->release.count))
            package->doubt = package->release.count ? "its binaries cannot be found"
                                                    : "its files do not show which CUDA it is for";
    }
}

/* NULL for a package that turns out to have nothing to do with CUDA. */
static cp_judged *judge(cp_resolver *resolver, const char *library_path, const cp_vector *earlier,
                        const cp_subject_package *subject) {
    cp_distribution *distribution = subject->distribution;
    static const cp_framework unlisted = {0};
    cp_machine *machine = resolver->machine;
    const cp_framework *row = distribution->framework ? distribution->framework : &unlisted;
    cp_package_contents contents = subject->contents;
    const char *module = contents.host ? contents.host->module
                         : cp_has_sign(machine, distribution, row->host_sign) ? row->host
                                                                              : NULL;
    cp_judged *package =
        CP_MAKE(resolver->arena, cp_judged, resolver, machine, resolver->arena, library_path,
                .distribution = distribution, .row = row,
                .host = judged_for(earlier, cp_framework_of_module(machine, module)),
                .release = cp_stated_release(machine, distribution));
    if (!package)
        return NULL;
    package->links_to_host =
        contents.host || (row->host && contents.are_listed && contents.entry_points.count &&
                          !(row->flags & CP_ONE_PER_RELEASE));
    cp_judge_files(package);
    if (follows_host(package, module, contents.uses_cuda && !contents.has_cpu_code))
        judge_build(package, &contents);
    else if (!package->release.count)
        package->release = cp_linked_major(resolver->arena, &contents);
    conclude(package);
    /* An extension for the CPU is worth a line only if its framework's build breaks it. */
    const cp_fault *fault = cp_first_fault(package);
    return row->names || contents.uses_cuda || (fault && fault->kind == CP_FAULT_MISMATCH) ? package
                                                                                           : NULL;
}

cp_vector cp_judge_packages(cp_resolver *resolver, const char *library_path) {
    cp_vector packages = {0};
    CP_EACH(const cp_subject_package, subject, cp_subject_packages(resolver->machine)) {
        cp_push(resolver->arena, &packages, judge(resolver, library_path, &packages, subject));
    }
    return packages;
}

const char *cupath_readiness_name(cupath_readiness readiness) {
    static const char names[][8] = {"ready", "unknown", "cpu", "fails"};
    return (size_t)readiness < CP_COUNT(names) ? names[readiness] : NULL;
}
